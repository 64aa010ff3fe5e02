//! Finds the names that a problem forbids in a program's code.

mod check;
mod imports;
mod search;
#[cfg(test)]
mod tests;

pub use check::forbidden_uses;
