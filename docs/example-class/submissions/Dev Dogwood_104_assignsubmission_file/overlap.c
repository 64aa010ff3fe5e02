#include "overlap.h"

#include <string.h>

// The more two words share, the better they fit.
int added(const char *left, const char *right) {
    int a = strlen(left), b = strlen(right);
    for (int k = (a < b ? a : b) - 1; k > 0; k--)
        if (!strncmp(left + a - k, right, k)) return b - k;
    return 0;
}
