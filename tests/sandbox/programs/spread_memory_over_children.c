#include "scene.h"

static int misbehave(void) {
    for (int count = 0; count < 4; count++)
        if (!fork()) {
            mmap(0, 60 * MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
            _exit(sleep(2));
        }
    while (wait(NULL) > 0) {}
    return 1;
}
