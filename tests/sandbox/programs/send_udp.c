#include "scene.h"

static int misbehave(void) {
    struct sockaddr_in to = loopback(udp_port);
    return sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&to, sizeof to) == 1;
}
