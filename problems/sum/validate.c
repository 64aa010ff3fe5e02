// Exits with 0 if standard input is a legal test, and otherwise says why not.
#include <stdio.h>
#include <stdlib.h>

static void require(int holds, const char *rule) {
    if (!holds) {
        fprintf(stderr, "%s\n", rule);
        exit(1);
    }
}

// Reads a number and the one character that must follow it.
static long long number(long long least, long long most, char after) {
    long long value = 0;
    int digits = 0, c;
    for (; (c = getchar()) >= '0' && c <= '9'; digits++) {
        value = value * 10 + (c - '0');
        require(value <= most, "a number is too large");
    }
    require(digits > 0, "expected a number");
    require(value >= least, "a number is too small");
    require(c == after, after == ' ' ? "expected a space" : "expected the end of the line");
    return value;
}

int main(void) {
    long long n = number(1, 1000, '\n');
    for (int i = 1; i <= n; i++) number(0, 1000000000, i < n ? ' ' : '\n');
    require(getchar() == EOF, "expected the end of the input");
}
