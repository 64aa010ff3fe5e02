//! All that is needed to judge a program, whichever format it came from.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::checker::{Checker, ToolLimits};
use super::customs::Customs;
use super::points::Points;
use super::program::{Addition, Source};
use super::scoring::{Group, Scoring};
use super::suite::Suite;
use super::test::{LineEnds, Test};

#[derive(Clone, Debug, Default)]
pub struct Task {
    pub name: String,
    pub title: Option<String>,
    /// Where its files lie. Submissions must not see into these.
    pub folders: Vec<PathBuf>,
    pub kind: Kind,
    /// In the order in which they are judged and reported.
    pub tests: Vec<Test>,
    pub scoring: Scoring,
    pub line_ends: LineEnds,
    /// Whether input is typed on a terminal, and prompts are not held against a program.
    pub ignores_prompts: bool,
    pub building: Building,
    pub checking: Checking,
    pub customs: Customs,
    /// By language id: what each test's time limit is multiplied by.
    pub time_factors: BTreeMap<String, f64>,
    /// By language id: what each test's memory limit is multiplied by.
    pub memory_factors: BTreeMap<String, f64>,
}

/// How a program is run on a test. `judge/kind/` has a file for each.
#[derive(Clone, Debug)]
pub enum Kind {
    /// It reads an input and writes an output.
    Batch(NamedFiles),
    /// It talks to this program, whose word is final unless there are checkers.
    Interactive(Checker),
    /// The teacher's unit tests call it. A test's `input` is the file that holds it.
    Suite(Arc<Suite>),
    /// Its processes talk to this manager, which has the CMS style. Where there are checkers, they
    /// judge what the manager prints.
    Communication(Checker, Processes),
    /// Outputs are handed in; a program is run as for [`Self::Batch`]. With it come the names of
    /// the outputs by test, where the problem states them.
    OutputOnly(NamedFiles, BTreeMap<String, String>),
    /// It is run with `0 FILE` on the input and writes that file, and then with `1 FILE` and no
    /// input, and writes the output.
    TwoStep,
}

/// How a submission is started to talk to a manager.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Processes {
    /// From 1 to [`Self::MOST`]. If there are several, each gets its number as an argument.
    pub count: usize,
    /// Whether each gets the paths of its pipes as its first arguments, to read and to write,
    /// instead of talking on standard input and output.
    pub use_named_pipes: bool,
    /// Whether the time limit is for all together.
    pub share_time_limit: bool,
}

impl Processes {
    pub const MOST: usize = 16;

    /// The same with another count, or why there cannot be so many.
    pub fn times(self, count: usize) -> Result<Self, String> {
        let fitting = (1..=Self::MOST).contains(&count).then_some(Self { count, ..self });
        fitting.ok_or_else(|| format!("juror runs from 1 to {} processes", Self::MOST))
    }
}

impl Default for Processes {
    fn default() -> Self {
        Self { count: 1, use_named_pipes: false, share_time_limit: true }
    }
}

/// The files that a submission uses instead of standard input and output.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// What a task says about the build of a submission.
#[derive(Clone, Debug, Default)]
pub struct Building {
    /// Files added to every build. Those that are not code lie in the working folder too.
    pub additions: Vec<Addition>,
    pub limits: ToolLimits,
    /// The most bytes of source that a submission may have; more is CE.
    pub code_limit: Option<u64>,
    /// The ids of the languages that a submission may use; `None` is any.
    pub languages: Option<Vec<String>>,
    /// Right solutions. If none of them builds with the `additions`, those are at fault.
    pub right_solutions: Vec<Source>,
    /// The name of the program: what a Makefile makes, and what a test's command starts.
    pub program: Option<String>,
    /// Whether a submission may start processes.
    pub allows_processes: bool,
    /// By language id: what is added to the compiler's command.
    pub flags: BTreeMap<String, Vec<String>>,
    /// Whether a submission is built by its own Makefile, and in no other way.
    pub uses_make: bool,
    /// The names that a submission's code may not use or import.
    pub forbidden: Vec<String>,
}

/// The task's own programs that judge what a submission gives.
#[derive(Clone, Debug, Default)]
pub struct Checking {
    /// They replace the tests' comparisons, and all must accept. Only a lone one gives credit.
    pub checkers: Vec<Checker>,
    /// Scores the groups that have `grader_args`. It reads a line `VERDICT SCORE` for each member,
    /// and prints one for the group. The verdicts are AC, WA, TLE and RTE.
    pub grader: Option<Source>,
    /// Set for a multi-pass task, whose one checker or interactor has the ICPC style.
    ///
    /// If that exits 42 and leaves `nextpass.in` in the feedback folder, the file is taken out
    /// and is the input of another pass, for it and the submission, with fresh limits. Other
    /// feedback files stay. Leaving it with exit 43, or after this many passes, is a judge error.
    pub max_passes: Option<u32>,
    /// For each run of one of these programs, or of an interactor.
    pub limits: ToolLimits,
}

impl Default for Kind {
    fn default() -> Self {
        Self::Batch(NamedFiles::default())
    }
}

impl Kind {
    /// Such as "interactive", as it stands in `problem.toml`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Batch(_) => "batch",
            Self::Interactive(_) => "interactive",
            Self::Suite(_) => "unit tests",
            Self::Communication(..) => "communication",
            Self::OutputOnly(..) => "output-only",
            Self::TwoStep => "two-step",
        }
    }

    /// The interactor or the manager.
    pub fn interactor(&self) -> Option<&Checker> {
        match self {
            Self::Interactive(interactor) | Self::Communication(interactor, _) => Some(interactor),
            Self::Batch(_) | Self::Suite(_) | Self::OutputOnly(..) | Self::TwoStep => None,
        }
    }

    /// What [`Self::interactor`] is called.
    pub fn interactor_role(&self) -> &'static str {
        if self.processes().is_some() { "manager" } else { "interactor" }
    }

    pub fn processes(&self) -> Option<Processes> {
        if let Self::Communication(_, processes) = self { Some(*processes) } else { None }
    }

    pub fn is_output_only(&self) -> bool {
        matches!(self, Self::OutputOnly(..))
    }

    pub fn suite(&self) -> Option<&Suite> {
        if let Self::Suite(suite) = self { Some(suite) } else { None }
    }

    pub fn named_files(&self) -> &NamedFiles {
        match self {
            Self::Batch(files) | Self::OutputOnly(files, _) => files,
            Self::Interactive(_) | Self::Suite(_) | Self::Communication(..) | Self::TwoStep => {
                &NamedFiles { input: None, output: None }
            }
        }
    }
}

impl NamedFiles {
    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.input.iter().chain(&self.output)
    }
}

impl Task {
    /// Makes the task interactive, if there is an interactor.
    pub fn take_interactor(&mut self, interactor: Option<Checker>) {
        if let Some(interactor) = interactor {
            self.kind = Kind::Interactive(interactor);
        }
    }

    /// The programs that say whether an output is right. The interactor comes first.
    pub fn judges(&self) -> impl Iterator<Item = &Checker> {
        self.kind.interactor().into_iter().chain(&self.checking.checkers)
    }

    /// Whether a program decides what is right, so that a test needs no answer.
    pub fn has_judge(&self) -> bool {
        self.judges().next().is_some() || self.kind.suite().is_some()
    }

    /// Whether a right output is an answer, as it is not in a dialogue or over several passes.
    pub fn has_plain_answers(&self) -> bool {
        matches!(self.kind, Kind::Batch(_) | Kind::OutputOnly(..) | Kind::TwoStep)
            && self.checking.max_passes.is_none()
    }

    /// Why its input cannot be typed on a terminal, to follow "the problem".
    pub fn why_not_typed(&self) -> Option<&'static str> {
        match &self.kind {
            Kind::Batch(files) if files.all().next().is_some() => {
                Some("reads or writes a named file")
            }
            Kind::Batch(_) if self.tests.iter().any(|test| test.shell().is_some()) => {
                Some("has tests that are shell commands")
            }
            Kind::Batch(_) => self.checking.max_passes.map(|_| "has several passes"),
            Kind::Interactive(_) => Some("has an interactor"),
            Kind::Suite(_) => Some("has unit tests"),
            Kind::Communication(..) => Some("has a manager"),
            Kind::OutputOnly(..) => Some("is output-only"),
            Kind::TwoStep => Some("has two steps"),
        }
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

    /// Has these tests judged before the others. The score stays the same.
    pub fn move_first(&mut self, is_early: impl Fn(&Test) -> bool) {
        let mut numbered: Vec<_> = self.tests.drain(..).enumerate().collect();
        numbered.sort_by_cached_key(|(_, test)| !is_early(test));
        let mut new_index = vec![None; numbered.len()];
        numbered.iter().enumerate().for_each(|(new, (old, _))| new_index[*old] = Some(new));
        self.scoring.renumber(&new_index);
        self.tests.extend(numbered.into_iter().map(|(_, test)| test));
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
