#include "scene.h"

static int misbehave(void) {
    return !kill(victim, SIGKILL) && !usleep(100000);
}
