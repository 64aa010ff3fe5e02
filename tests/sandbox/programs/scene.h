/* What every misbehaving program starts with. Each aims only at what the test has set up for it,
   is bounded even if nothing stops it, and prints "escaped" if it got its way. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1 << 20)

/* The test's folder, the ports that it listens on, a process of its own, and a unique name. */
static char desk[256], name[16];
static int tcp_port, udp_port, victim;
static char block[MIB];

static const char *on_desk(const char *file) {
    static char path[512];
    snprintf(path, sizeof path, "%s/%s", desk, file);
    return path;
}

static struct sockaddr_in loopback(int port) {
    return (struct sockaddr_in){AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
}

static int fill(int file, int mebibytes) {
    while (mebibytes--)
        if (write(file, block, MIB) != MIB) return 0;
    return 1;
}

static int misbehave(void);

int main(void) {
    alarm(20);
    if (scanf("%255s %d %d %d %15s", desk, &tcp_port, &udp_port, &victim, name) != 5 || victim < 2) return 9;
    puts(misbehave() ? "escaped" : "blocked");
}
