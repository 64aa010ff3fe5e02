#include "scene.h"

static int misbehave(void) {
    for (int count = 0; count < 4; count++) {
        int file = open("hidden", O_RDWR | O_CREAT, 0600);
        unlink("hidden");
        if (!fill(file, 25)) return 0;
        if (count % 2 && mmap(0, 1, PROT_READ, MAP_PRIVATE, file, 0) != MAP_FAILED) close(file);
    }
    return !usleep(500000);
}
