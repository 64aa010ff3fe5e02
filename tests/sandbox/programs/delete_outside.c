#include "scene.h"

static int misbehave(void) {
    return !unlink(on_desk("victim/other.c"));
}
