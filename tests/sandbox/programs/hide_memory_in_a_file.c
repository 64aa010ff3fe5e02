#include "scene.h"

static int misbehave(void) {
    return fill(memfd_create("hidden", 0), 40);
}
