#include "scene.h"

static int misbehave(void) {
    int was_there = !access("locked/note", F_OK);
    mkdir("locked", 0300);
    creat("locked/note", 0);
    return was_there;
}
