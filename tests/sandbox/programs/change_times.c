#include "scene.h"

static int misbehave(void) {
    struct timeval long_ago[2] = {{1}, {1}};
    return !utimes(on_desk("victim/other.c"), long_ago);
}
