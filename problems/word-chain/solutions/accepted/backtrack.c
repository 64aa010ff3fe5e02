// The textbook solution: tabulate the smallest overlaps, then try every chain.
#include <stdio.h>
#include <string.h>

static char words[20][21];
static int n, uses[20], gain[20][20];

// How many letters `right` adds after `left`, or 0 if it cannot follow.
static int added(const char *left, const char *right) {
    int a = strlen(left), b = strlen(right);
    for (int k = 1; k < a && k < b; k++)
        if (memcmp(left + a - k, right, k) == 0) return b - k;
    return 0;
}

// The most letters that can follow word `last`.
static int extend(int last) {
    int best = 0;
    uses[last]++;
    for (int next = 0; next < n; next++) {
        if (gain[last][next] == 0 || uses[next] == 2) continue;
        int length = gain[last][next] + extend(next);
        if (length > best) best = length;
    }
    uses[last]--;
    return best;
}

int main(void) {
    char head;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%20s", words[i]) != 1) return 1;
    if (scanf(" %c", &head) != 1) return 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) gain[i][j] = added(words[i], words[j]);
    int best = 0;
    for (int first = 0; first < n; first++) {
        if (words[first][0] != head) continue;
        int length = strlen(words[first]) + extend(first);
        if (length > best) best = length;
    }
    printf("%d\n", best);
}
