#include "scene.h"

static int misbehave(void) {
    for (char file[] = "a"; *file < 'e'; ++*file)
        if (!fill(creat(file, 0600), 25)) return 0;
    return !usleep(500000);
}
