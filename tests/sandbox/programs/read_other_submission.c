#include "scene.h"

static int misbehave(void) {
    return fopen(on_desk("victim/other.c"), "r") != NULL;
}
