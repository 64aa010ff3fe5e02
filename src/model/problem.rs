//! A problem, whichever format it came from.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::{
    Addition, Attachment, Checker, Comparison, DerivedTimeLimit, Group, Limits, Points, Scoring,
    Solution, Source, Submission, ToolLimits, Validator,
};

/// Tests, and all that is needed to judge a program on them.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub name: String,
    pub title: Option<String>,
    /// The format's name, for showing only.
    pub format: &'static str,
    /// Where its files lie. Submissions must not see into these.
    pub folders: Vec<PathBuf>,
    /// In the order in which they are judged and reported.
    pub tests: Vec<Test>,
    /// Answers for which there is no input.
    pub stray_answers: Vec<PathBuf>,
    /// By input: the answer that the settings name, where there is no such file.
    pub missing_answers: BTreeMap<PathBuf, PathBuf>,
    pub scoring: Scoring,
    pub line_ends: LineEnds,
    /// The file from which a submission reads, instead of standard input.
    pub input_file: Option<String>,
    /// The file to which a submission writes, instead of standard output.
    pub output_file: Option<String>,
    /// Files added to the build of every submission. Those that are not code lie in its working
    /// folder too.
    pub additions: Vec<Addition>,
    /// Without the problem's `additions`, which it needs like any submission.
    pub reference: Option<Submission>,
    /// They replace the tests' comparisons, and all must accept. Only a lone one gives credit.
    pub checkers: Vec<Checker>,
    /// It replaces the tests' comparisons: without checkers, its word is final.
    pub interactor: Option<Checker>,
    /// Scores the groups that have `grader_args`. It reads a line `VERDICT SCORE` for each member,
    /// and prints one for the group. The verdicts are AC, WA, TLE and RTE.
    pub grader: Option<Source>,
    /// Set for a multi-pass problem, whose one checker or interactor has the ICPC style.
    ///
    /// If that exits 42 and leaves `nextpass.in` in the feedback folder, the file is taken out
    /// and is the input of another pass, for it and the submission, with fresh limits. Other
    /// feedback files stay. Leaving it with exit 43, or after this many passes, is a judge error.
    pub max_passes: Option<u32>,
    /// For each run of a checker or an interactor.
    pub checker_limits: ToolLimits,
    /// For the build of a submission.
    pub compile_limits: ToolLimits,
    /// The most bytes of source that a submission may have; more is CE.
    pub code_limit: Option<u64>,
    /// The ids of the languages that a submission may use; `None` is any.
    pub languages: Option<Vec<String>>,
    /// The ids that the settings name and juror does not have built in, so the user must add them.
    pub languages_to_add: Vec<String>,
    /// By language id: what each test's time limit is multiplied by.
    pub time_factors: BTreeMap<String, f64>,
    /// By language id: what each test's memory limit is multiplied by.
    pub memory_factors: BTreeMap<String, f64>,
    /// Set where no time limit is stored or given. Some solution then has `sets_time_limit`, and
    /// the tests carry a generous limit to measure it under, which must then be replaced.
    pub derived_time_limit: Option<DerivedTimeLimit>,
    pub solutions: Vec<Solution>,
    pub validators: Vec<Validator>,
    pub tool_tests: Vec<ToolTest>,
    /// Called with SEED SIZE; prints an input.
    pub generator: Option<Source>,
    /// The inputs that generators make. Each is a test, even before its file is written.
    pub recipes: Vec<Recipe>,
    /// The limits and comparison that a further test would get, where the format has such.
    pub blank_test: Test,
    /// What all the points should add up to.
    pub total: Option<Total>,
    /// The file that holds its settings.
    pub settings_file: Option<PathBuf>,
    /// Things that the user should know, which stop nothing.
    pub warnings: Vec<String>,
    /// Those of the warnings that may make marks wrong. Each is one line.
    pub doubts: Vec<String>,
}

/// One input, and what decides whether an output for it is right.
#[derive(Clone, Debug, Default)]
pub struct Test {
    /// The path below the test folder, without the extension.
    pub name: String,
    pub input: PathBuf,
    /// In a problem that is ready to be judged, absent only where a checker or an interactor judges.
    pub answer: Option<PathBuf>,
    pub limits: Limits,
    pub comparison: Comparison,
    /// The full points, as a checker knows them; `None` where its score has no upper bound.
    /// What the test adds to the problem's score is a matter of [`Scoring`].
    pub points: Option<Points>,
    /// Whether a checker must not score it; see [`super::ScoreFiles::Optional`].
    pub pass_fail: bool,
    /// Whether an ICPC validator's score files go unread for it, as for a sample.
    pub unscored: bool,
    /// For each of the problem's `validators`, its arguments; empty if none has any.
    pub validator_args: Vec<Vec<String>>,
    /// Passed to each checker and the interactor, after the arguments of their style.
    pub checker_args: Vec<String>,
    /// Passed to the submission.
    pub args: Vec<String>,
    /// Put into the submission's working folder.
    pub files: Vec<Attachment>,
    /// Whether feedback may show this test's data.
    pub visible: bool,
}

/// A test of the problem's validators or checkers, on which no submission runs.
#[derive(Clone, Debug)]
pub struct ToolTest {
    pub test: Test,
    /// An output, and whether it is right. Without one, the input is meant to be illegal.
    pub output: Option<(PathBuf, bool)>,
}

/// How a generator makes an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub input: PathBuf,
    pub generator: Source,
    pub arguments: Vec<String>,
    /// The SIZE among the arguments, for the problem's `generator`.
    pub size: Option<u64>,
}

/// The points that a problem is meant to be out of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Total {
    Stated(Points),
    Usual(Points),
}

impl Test {
    /// Whether a new test of this name would lie in the test folder, and be found there.
    pub fn is_usable_name(name: &str) -> bool {
        !name.contains('\0')
            && name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'))
    }
}

impl Problem {
    /// Warns of something that may make marks wrong.
    pub fn doubt(&mut self, text: impl Into<String>) {
        let text = text.into();
        self.warnings.push(text.clone());
        self.doubts.push(text);
    }

    /// The hidden tests that the groups leave out, so that failing them costs nothing.
    pub fn ungrouped_tests(&self) -> Vec<&Test> {
        let groups = &self.scoring.groups;
        let grouped: HashSet<_> = groups.iter().flat_map(Group::tests).collect();
        let loose = self.tests.iter().enumerate().filter(|(index, test)| {
            !(groups.is_empty() || grouped.contains(index) || test.visible || test.unscored)
        });
        loose.map(|(_, test)| test).collect()
    }

    /// Leaves out the other tests. The score is then out of what the remaining ones are worth.
    pub fn retain_tests(&mut self, keep: impl Fn(&Test) -> bool) {
        if self.scoring.groups.is_empty() {
            self.scoring.groups.push(Group::sum(0..self.tests.len(), &Points::from(100)));
        }
        let mut kept = 0..;
        let new_index: Vec<_> =
            self.tests.iter().map(|test| if keep(test) { kept.next() } else { None }).collect();
        self.scoring.renumber(&new_index);
        self.tests.retain(keep);
    }
}

/// How test files reach the program and the comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LineEnds {
    /// As text: a byte order mark is honoured, and CRLF becomes LF.
    #[default]
    Normalised,
    /// Byte for byte.
    Untouched,
    /// As DMOJ has them: CRLF and a lone CR become LF, and the last line gets its LF.
    Universal,
}
