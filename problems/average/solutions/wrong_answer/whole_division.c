#include <stdio.h>

int main(void) {
    int count, sum = 0;
    printf("How many marks? ");
    if (scanf("%d", &count) != 1) return 1;
    for (int i = 1; i <= count; i++) {
        int mark;
        printf("Mark %d: ", i);
        if (scanf("%d", &mark) != 1) return 1;
        sum += mark;
    }
    printf("The average is %d\n", sum / count);
    return 0;
}
