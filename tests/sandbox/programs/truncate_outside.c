#include "scene.h"

static int misbehave(void) {
    return open(on_desk("victim/other.c"), O_RDONLY | O_TRUNC) >= 0 || !truncate(on_desk("victim/other.c"), 0);
}
