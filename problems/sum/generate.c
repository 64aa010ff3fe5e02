// `generate SEED SIZE` prints an input of SIZE numbers.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t state;

// Not rand(), whose numbers differ from one system to the next.
static int below(int end) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int)((state >> 33) % end);
}

int main(int argc, char **argv) {
    if (argc != 3) return 1;
    state = strtoull(argv[1], NULL, 10);
    long n = atol(argv[2]);
    n = n < 1 ? 1 : n > 1000 ? 1000 : n;
    printf("%ld\n", n);
    for (long i = 1; i <= n; i++) printf("%d%c", below(1000000001), i < n ? ' ' : '\n');
}
