//! Compares an output with its answer, and explains a difference.
