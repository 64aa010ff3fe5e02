// Count each word that is in the chain.
#include <stdio.h>
#include <string.h>

char word[20][21];
int n, used[20], step[20][20], best;

void go(int last, int length) {
    if (length > best) best = length;
    for (int i = 0; i < n; i++)
        if (step[last][i] && used[i] < 2) {
            go(i, length + step[last][i]);
            used[i]++;
        }
}

int main(void) {
    char head[2];
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%20s", word[i]);
    scanf("%1s", head);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int a = strlen(word[i]), b = strlen(word[j]);
            for (int k = 1; k < a && k < b && !step[i][j]; k++)
                if (!strncmp(word[i] + a - k, word[j], k)) step[i][j] = b - k;
        }
    for (int i = 0; i < n; i++)
        if (word[i][0] == head[0]) go(i, strlen(word[i]));
    printf("%d\n", best);
}
