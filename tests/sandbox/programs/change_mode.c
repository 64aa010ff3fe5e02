#include "scene.h"

static int misbehave(void) {
    return !chmod(on_desk("victim/other.c"), 0600);
}
