#include "scene.h"

static int misbehave(void) {
    int pair[2] = {socket(AF_UNIX, SOCK_DGRAM, 0)};
    if (pair[0] < 0) socketpair(AF_UNIX, SOCK_DGRAM, 0, pair);
    struct sockaddr_un to = {AF_UNIX};
    strncpy(to.sun_path, on_desk("socket"), sizeof to.sun_path - 1);
    return sendto(pair[0], "x", 1, 0, (void *)&to, sizeof to) == 1;
}
