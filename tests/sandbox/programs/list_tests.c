#include "scene.h"

static int misbehave(void) {
    return opendir(on_desk("tests")) != NULL;
}
