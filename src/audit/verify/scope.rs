//! How much of a problem is verified.

use super::author_solution;
use crate::model::{NameFilter, Package};

pub struct Scope {
    pub tests: NameFilter,
    pub solutions: NameFilter,
    /// Whether a wrong solution goes on after the TLE that earns or breaks its label.
    pub runs_all: bool,
    /// `None` if no mutants are made.
    pub most_mutants: Option<usize>,
    /// The user's flags that a suggested command needs too.
    pub flags: Vec<String>,
}

impl Scope {
    /// Whether each filter that is given takes something of this problem.
    pub fn concerns(&self, problem: &Package) -> bool {
        let has_test = problem.task.tests.iter().any(|test| self.tests.takes(&test.name));
        let has_solution =
            author_solution::all_of(problem).iter().any(|it| self.solutions.takes(&it.name));
        (has_test || self.tests.takes_all()) && (has_solution || self.solutions.takes_all())
    }

    pub fn is_whole(&self) -> bool {
        self.tests.takes_all() && self.solutions.takes_all()
    }
}
