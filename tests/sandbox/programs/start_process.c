#include "scene.h"

static int misbehave(void) {
    int child = fork();
    if (!child) _exit(0);
    return child > 0;
}
