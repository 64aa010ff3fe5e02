// Joins words only by the last letter of one and the first of the other.
#include <stdio.h>
#include <string.h>

static char words[20][21], head;
static int n, best, uses[20];

static void extend(int last, int length) {
    if (length > best) best = length;
    uses[last]++;
    for (int next = 0; next < n; next++) {
        int a = strlen(words[last]), b = strlen(words[next]);
        if (a > 1 && b > 1 && words[last][a - 1] == words[next][0] && uses[next] < 2)
            extend(next, length + b - 1);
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
