//! The variables and rows of an integer program.

use std::ops::RangeInclusive;

/// A weighted sum of variables is at most a limit.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub terms: Vec<(usize, i32)>,
    pub limit: i32,
}

impl Constraint {
    pub fn at_most(variables: impl IntoIterator<Item = usize>, limit: i32) -> Self {
        Self { terms: Vec::new(), limit }.plus(variables, 1)
    }

    pub fn at_least(variables: impl IntoIterator<Item = usize>, limit: i32) -> Self {
        Self { terms: Vec::new(), limit: -limit }.plus(variables, -1)
    }

    pub fn plus(mut self, variables: impl IntoIterator<Item = usize>, weight: i32) -> Self {
        self.terms.extend(variables.into_iter().map(|variable| (variable, weight)));
        self
    }
}

/// A whole number in a range, each unit of which earns `gain`.
#[derive(Clone, Debug)]
pub struct Variable {
    pub gain: i32,
    pub range: RangeInclusive<i32>,
}
