"""Starts the harness. A warm start loads it once, where a script would be compiled for each test."""

import juror_harness

if __name__ == "__main__":
    juror_harness.main()
