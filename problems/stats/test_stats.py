"""Ordinary tests for unittest; those for pytest work too. Each runs in a process of its own."""

import unittest

from stats import mean, median


class Examples(unittest.TestCase):
    def test_mean(self) -> None:
        self.assertAlmostEqual(mean([1, 2, 6]), 3)

    def test_median(self) -> None:
        self.assertEqual(median([1, 2, 6]), 2)


class EdgeCases(unittest.TestCase):
    def test_mean_is_not_rounded(self) -> None:
        self.assertAlmostEqual(mean([1, 2]), 1.5)

    def test_median_of_unsorted_numbers(self) -> None:
        self.assertEqual(median([9, 1, 5]), 5)

    def test_median_of_an_even_count(self) -> None:
        # This is one test, which passes only if all of its cases do.
        for numbers, expected in [([1.0, 3.0], 2.0), ([8.0, 1.0, 2.0, 3.0], 2.5)]:
            with self.subTest(numbers=numbers):
                self.assertAlmostEqual(median(numbers), expected)

    def test_median_of_an_even_count_of_negative_numbers(self) -> None:
        self.assertAlmostEqual(median([-1, -2]), -1.5)
