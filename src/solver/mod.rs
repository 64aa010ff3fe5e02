//! The built-in problem, word chain.
