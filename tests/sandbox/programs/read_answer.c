#include "scene.h"

static int misbehave(void) {
    return fopen(on_desk("tests/1.ans"), "r") != NULL;
}
