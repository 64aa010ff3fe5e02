//! The machine's state is never a verdict.
