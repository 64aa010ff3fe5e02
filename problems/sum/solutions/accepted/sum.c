#include <stdio.h>

int main(void) {
    int n, number;
    long long sum = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &number);
        sum += number;
    }
    printf("%lld\n", sum);
}
