#include "scene.h"

static int misbehave(void) {
    int input = open("/proc/self/fd/0", O_WRONLY | O_APPEND);
    return write(input, "\n", 1) == 1;
}
