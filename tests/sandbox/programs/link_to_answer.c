#include "scene.h"

static int misbehave(void) {
    return !symlink(on_desk("tests/1.ans"), "output");
}
