#include "scene.h"

static int misbehave(void) {
    signal(SIGCHLD, SIG_IGN);
    for (int count = 0; count < 15; count++) {
        if (!fork()) {
            while (clock() < CLOCKS_PER_SEC / 10) {}
            _exit(0);
        }
        wait(NULL);
    }
    return 1;
}
