#include "scene.h"

static int misbehave(void) {
    return !ptrace(PTRACE_SEIZE, victim, 0, 0);
}
