"""Starts the harness for pytest. A warm start loads both once, for all of a program's tests."""

import juror_harness

juror_harness.import_pytest()

if __name__ == "__main__":
    juror_harness.main()
