#include "scene.h"

static int misbehave(void) {
    prctl(PR_SET_NAME, name);
    if (!fork()) {
        setsid();
        setpgid(0, 0);
        close(1);
        close(2);
        if (!fork()) sleep(3);
        _exit(0);
    }
    wait(NULL);
    return 0;
}
