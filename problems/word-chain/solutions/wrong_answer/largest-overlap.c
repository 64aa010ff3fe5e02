// Joins words by their largest overlap, where the smallest makes a longer chain.
#include <stdio.h>
#include <string.h>

static char words[20][21], head;
static int n, best, uses[20];

static int overlap(const char *left, const char *right) {
    int a = strlen(left), b = strlen(right);
    for (int k = (a < b ? a : b) - 1; k > 0; k--)
        if (memcmp(left + a - k, right, k) == 0) return k;
    return 0;
}

static void extend(int last, int length) {
    if (length > best) best = length;
    uses[last]++;
    for (int next = 0; next < n; next++) {
        int k = overlap(words[last], words[next]);
        if (k > 0 && uses[next] < 2) extend(next, length + strlen(words[next]) - k);
    }
    uses[last]--;
}

int main(void) {
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%20s", words[i]) != 1) return 1;
    if (scanf(" %c", &head) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (words[i][0] == head) extend(i, strlen(words[i]));
    printf("%d\n", best);
}
