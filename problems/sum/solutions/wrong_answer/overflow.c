// The sum does not fit in 32 bits.
#include <stdio.h>

int main(void) {
    int n, number;
    unsigned sum = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &number);
        sum += number;
    }
    printf("%u\n", sum);
}
