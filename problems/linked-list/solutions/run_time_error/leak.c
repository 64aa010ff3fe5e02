/* Prints the right numbers, and never frees its nodes. */
#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void) {
    struct node *head = NULL;
    int value;
    while (scanf("%d", &value) == 1) {
        struct node *node = malloc(sizeof *node);
        if (!node) return 1;
        *node = (struct node){value, head};
        head = node;
    }
    for (; head; head = head->next) printf("%d\n", head->value);
    return 0;
}
