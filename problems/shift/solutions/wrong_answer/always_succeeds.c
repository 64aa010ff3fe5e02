#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 2 && argc != 4) {
        fprintf(stderr, "Usage: shift KEY [FROM TO]\n");
        return 0; // The caller cannot tell that anything was wrong.
    }
    if (argc == 4 && !(freopen(argv[2], "r", stdin) && freopen(argv[3], "w", stdout))) {
        perror("shift");
        return 2;
    }
    int key = atoi(argv[1]);
    for (int c; (c = getchar()) != EOF;) {
        int first = isupper(c) ? 'A' : 'a';
        putchar(isalpha(c) ? first + (c - first + key) % 26 : c);
    }
    return 0;
}
