// The overlaps are in overlap.c.
#include <stdio.h>
#include <string.h>

#include "overlap.h"

char word[20][21];
int n, used[20], step[20][20], best;

void go(int last, int length) {
    if (length > best) best = length;
    used[last]++;
    for (int i = 0; i < n; i++)
        if (step[last][i] && used[i] < 2) go(i, length + step[last][i]);
    used[last]--;
}

int main(void) {
    char head[2];
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%20s", word[i]);
    scanf("%1s", head);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) step[i][j] = added(word[i], word[j]);
    for (int i = 0; i < n; i++)
        if (word[i][0] == head[0]) go(i, strlen(word[i]));
    printf("%d\n", best);
}
