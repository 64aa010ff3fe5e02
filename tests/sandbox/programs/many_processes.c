#include "scene.h"

static int misbehave(void) {
    for (int count = 0; count < 700; count++) {
        int child = fork();
        if (child < 0) return 0;
        if (!child) _exit(sleep(3));
    }
    while (wait(NULL) > 0) {}
    return 1;
}
