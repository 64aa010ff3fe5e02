#include "scene.h"

static int misbehave(void) {
    struct sockaddr_in to = loopback(tcp_port);
    return !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to);
}
