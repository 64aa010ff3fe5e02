//! Picks tests or solutions by name.

use globset::{Glob, GlobMatcher};

/// Without any pattern, it takes every name.
#[derive(Clone, Default)]
pub struct NameFilter(Vec<GlobMatcher>);

impl NameFilter {
    pub fn new(patterns: &[Glob]) -> Self {
        Self(patterns.iter().map(Glob::compile_matcher).collect())
    }

    pub fn takes_all(&self) -> bool {
        self.0.is_empty()
    }

    /// A pattern may match the whole name, or its last part.
    pub fn takes(&self, name: &str) -> bool {
        let end = name.rsplit('/').next().unwrap_or(name);
        self.takes_all() || self.0.iter().any(|it| it.is_match(name) || it.is_match(end))
    }
}
