"""Tries every chain, over lists of the words that can follow each word."""

import sys

_, *words, head = sys.stdin.read().split()
uses = [0] * len(words)


def followers(left: str) -> list[tuple[int, int]]:
    """Each word that can follow `left`, with the most letters that it adds."""
    found = []
    for index, right in enumerate(words):
        for overlap in range(1, min(len(left), len(right))):
            if left.endswith(right[:overlap]):
                found.append((index, len(right) - overlap))
                break
    return found


def longest(choices: list[tuple[int, int]]) -> int:
    """The most letters that a chain adds by starting with one of `choices`."""
    best = 0
    for index, gain in choices:
        if uses[index] < 2:
            uses[index] += 1
            best = max(best, gain + longest(table[index]))
            uses[index] -= 1
    return best


table = [followers(word) for word in words]
print(longest([(i, len(word)) for i, word in enumerate(words) if word[0] == head]))
