#include "scene.h"

static void *nap(void *nothing) {
    sleep(3);
    return nothing;
}

static int misbehave(void) {
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, MIB / 4);
    for (int count = 0; count < 700; count++)
        if (pthread_create(&thread, &small, nap, NULL)) return 0;
    return !usleep(500000);
}
