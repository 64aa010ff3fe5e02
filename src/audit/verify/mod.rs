//! Checks that a problem's tests are right, and that they catch wrong solutions.

mod author_solution;
mod checker;
mod examine;
mod files;
mod findings;
mod inputs;
mod labels;
mod mutate;
mod runs;
mod scope;
mod share;
mod strength;
mod subject;
mod timing;
mod tool_tests;

pub use examine::VerifyEvent;
pub use findings::{Check, Finding, Level, Report, SolutionRun, Topic};
pub use scope::Scope;
pub use share::share;
pub use subject::Subject;
