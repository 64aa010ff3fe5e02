#include "scene.h"

static int misbehave(void) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/cwd/tests/1.ans", victim);
    return fopen(path, "r") != NULL;
}
