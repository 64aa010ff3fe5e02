#include "scene.h"

static int misbehave(void) {
    struct rlimit few = {7, 7};
    return !prlimit(victim, RLIMIT_NOFILE, &few, NULL);
}
