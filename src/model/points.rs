//! Exact scores.

use num_rational::BigRational;

/// An exact number of points, or a fraction of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(BigRational);
