//! Plain data: problems, tests, limits, verdicts and results.

mod attention;
mod checker;
mod command;
mod comparison;
mod customs;
mod diagnostic;
pub mod disclosure;
mod doubt;
mod graded;
#[cfg(test)]
pub mod invented;
mod late_rule;
mod leniency;
mod limits;
mod marking;
mod mismatch;
mod name_filter;
mod once;
mod package;
mod points;
mod program;
mod recipe;
mod results;
mod scoring;
mod shard;
pub mod similarity;
mod solution;
mod source_text;
mod student;
mod suite;
mod task;
mod test;
pub mod text;
pub mod units;
mod verdict;

pub use attention::{Attention, csv_cell, is_formula, override_line};
pub use checker::{
    Checker, CheckerStyle, Scale, ScoreFiles, TestlibScales, ToolLimits, Validation, Validator,
};
pub use command::{ShellCommand, TestCommand, TextPattern};
pub use comparison::{Comparison, ErrorMode, IcpcFlags, Rule};
pub use customs::{Customs, Variable};
pub use diagnostic::{Diagnostic, Error, Fault, FileSpan, Result, printable, visible_path};
pub use doubt::{Cause, Doubt, Hindrance};
pub use graded::{
    Attempt, Cell, EXPLAINED_FAILURES, GradedClass, GradedProblem, GradedStudent, GradedTest, Host,
};
pub use late_rule::{AttemptRule, Delay, LateRule, Penalty, Timing};
pub use leniency::Leniency;
pub use limits::Limits;
pub use marking::{ManualColumn, Marking, OverridesText, RuledCell, Ruling};
pub use mismatch::{DiffLine, Mismatch, Side, Span};
pub use name_filter::NameFilter;
pub use once::OncePerKey;
pub use package::{Authoring, Claim, Flaws, Package, ToolTest, Total};
pub use points::{Points, exact};
pub use program::{Addition, Attachment, BUILT_IN_PREFIX, Source, Submission};
pub use recipe::{GeneratorCall, Origin, Recipe};
pub use results::{Credit, Detail, GroupScore, Score, SubmissionResult, TestResult, Usage};
pub use scoring::{Combine, Group, Member, Passes, Scoring};
pub use shard::{MAX_SHARDS, Shard};
pub use solution::{DerivedTimeLimit, Expectation, Solution};
pub use source_text::SourceText;
pub use student::{Account, Student, Team, unique};
pub use suite::{
    Extract, Framework, Owner, Suite, SuiteFile, SuiteLanguage, SuitePart, UnitTest, Wanted,
};
pub use task::{Building, Checking, Kind, NamedFiles, Processes, Task};
pub use test::{LineEnds, Test};
pub use verdict::Verdict;
