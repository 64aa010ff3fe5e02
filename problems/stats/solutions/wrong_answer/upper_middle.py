def mean(numbers: list[float]) -> float:
    return sum(numbers) / len(numbers)


def median(numbers: list[float]) -> float:
    # An even count has two middle numbers, and this takes the upper one.
    return sorted(numbers)[len(numbers) // 2]
