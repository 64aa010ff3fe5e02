#include "scene.h"

static int misbehave(void) {
    /* By default this signal does nothing. */
    return !kill(getppid(), SIGURG);
}
