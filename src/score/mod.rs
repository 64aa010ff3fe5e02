//! From the results of tests to a verdict and a score.
