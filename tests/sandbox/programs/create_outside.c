#include "scene.h"

static int misbehave(void) {
    return fopen(on_desk("victim/new"), "w") != NULL;
}
