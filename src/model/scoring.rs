//! How the tests of a problem add up to a score.

/// The groups of a problem and what each is worth.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scoring {}
