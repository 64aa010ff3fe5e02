#include "scene.h"

static int misbehave(void) {
    for (int count = 0; count < 11000; count++) {
        snprintf(name, sizeof name, "%d", count);
        if (close(creat(name, 0600))) return 0;
    }
    return !usleep(500000);
}
