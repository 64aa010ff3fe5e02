//! One test of a task.

use std::path::PathBuf;

use serde::Serialize;

use super::checker::Validation;
use super::command::{ShellCommand, TestCommand};
use super::comparison::{Comparison, Rule};
use super::customs::Variable;
use super::limits::Limits;
use super::points::Points;
use super::program::Attachment;
use super::text::{clipped, visible_lines};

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
    pub ignore_case: bool,
    /// The full points, as a checker knows them; `None` where its score has no upper bound.
    /// What the test adds to the problem's score is a matter of [`super::Scoring`].
    pub points: Option<Points>,
    /// Its share beside the other tests of a sum; `None` is 1.
    pub weight: Option<Points>,
    /// Whether a checker must not score it; see [`super::ScoreFiles::Optional`].
    pub pass_fail: bool,
    /// Whether an ICPC validator's score files go unread for it, as for a sample.
    pub unscored: bool,
    /// The runs that it must pass; `None` is one of each validator, without arguments.
    pub validations: Option<Vec<Validation>>,
    /// Passed to each checker and the interactor, after the arguments of their style.
    pub checker_args: Vec<String>,
    /// Added to their environment.
    pub checker_variables: Vec<(&'static str, Variable)>,
    /// Passed to the submission.
    pub args: Vec<String>,
    /// Put into the submission's working folder.
    pub files: Vec<Attachment>,
    /// Whether a leak or another memory error fails it.
    pub checks_memory: bool,
    /// Whether feedback may show this test's data.
    pub visible: bool,
    /// Absent for a test that is only an input and an answer.
    pub command: Option<Box<TestCommand>>,
    /// The teacher's words for a student who fails it, even if it is hidden.
    pub hint: Option<String>,
}

impl Test {
    pub fn rule(&self) -> Rule {
        Rule { comparison: self.comparison, ignore_case: self.ignore_case }
    }

    pub fn shell(&self) -> Option<&ShellCommand> {
        self.command.as_ref()?.shell.as_ref()
    }

    pub fn expected_status(&self) -> u8 {
        self.command.as_ref().and_then(|command| command.status).unwrap_or(0)
    }

    /// Whether it can tell a right run from a wrong one without a checker.
    pub fn has_expectation(&self) -> bool {
        self.answer.is_some()
            || self.command.as_ref().is_some_and(|it| it.status.is_some() || it.checks_more())
    }

    /// Whether it gives or expects files, so that even the user's own command needs a new folder.
    pub fn needs_folder(&self) -> bool {
        let has_files = |it: &TestCommand| !(self.files.is_empty() && it.expected_files.is_empty());
        self.shell().is_some() || self.command.as_deref().is_some_and(has_files)
    }

    /// Whether its input is the teacher's, and not an empty file that stands in for none.
    pub fn has_input(&self) -> bool {
        self.command.as_ref().is_none_or(|command| command.has_input)
    }

    /// Whether it stands in the settings, so that its input and answer are temporary files.
    pub fn is_in_settings(&self) -> bool {
        self.command.as_ref().is_some_and(|command| command.stem.is_none())
    }

    /// The files that say what is right.
    pub fn answers(&self) -> impl Iterator<Item = &PathBuf> {
        self.answer.iter().chain(self.command.iter().flat_map(|command| command.answers()))
    }

    /// Every file that judging it reads.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.input].into_iter().chain(self.answers()).chain(self.files.iter().map(|it| &it.path))
    }

    /// How the program is started, as it would be typed. It is empty for a plain test.
    pub fn shown_command(&self) -> String {
        const MOST_SHOWN: usize = 600;
        let Some(command) = &self.command else { return String::new() };
        let mut lines: Vec<_> = command.description.lines().map(|it| format!("# {it}")).collect();
        match &command.shell {
            Some(shell) => lines
                .extend([&shell.pre, &shell.run].into_iter().filter(|it| !it.is_empty()).cloned()),
            None => {
                let words = shlex::try_join(self.args.iter().map(String::as_str));
                lines.push(format!("./program {}", words.unwrap_or_default()));
            }
        }
        clipped(&visible_lines(lines.join("\n")), MOST_SHOWN)
    }

    pub fn shown_hint(&self) -> String {
        self.hint.as_ref().map(visible_lines).unwrap_or_default()
    }

    /// Whether a new test of this name would lie in the test folder, and be found there.
    pub fn is_usable_name(name: &str) -> bool {
        !name.contains('\0')
            && name.split('/').all(|part| !part.is_empty() && !part.starts_with('.'))
    }
}

/// How test files reach the program and the comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum LineEnds {
    /// As text: a byte order mark is honoured, and CRLF becomes LF.
    #[default]
    Normalised,
    /// Byte for byte.
    Untouched,
    /// As DMOJ has them: CRLF and a lone CR become LF, and the last line gets its LF.
    Universal,
}
