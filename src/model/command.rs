//! What a test says of a program's start and end, beyond its input and answer.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::program::Attachment;

/// The part of a test that makes it a command. Its arguments and files are in the test itself.
#[derive(Clone, Debug, Default)]
pub struct TestCommand {
    pub shell: Option<ShellCommand>,
    /// The exit status that the test states. Without one, 0 is expected.
    pub status: Option<u8>,
    pub stdout_patterns: Vec<TextPattern>,
    pub stderr_patterns: Vec<TextPattern>,
    /// All that is expected on standard error.
    pub stderr: Option<PathBuf>,
    /// The files that must be in the working folder afterwards.
    pub expected_files: Vec<Attachment>,
    /// Made in the working folder, even if no file goes there.
    pub folders: Vec<PathBuf>,
    /// What the test is about, in the teacher's words.
    pub description: String,
    /// Whether the test's input is the teacher's, and not an empty file that stands in for none.
    pub has_input: bool,
    /// The test's files without their extension. It is `None` for a test in the settings.
    pub stem: Option<PathBuf>,
}

/// A command for bash that starts the program.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ShellCommand {
    pub run: String,
    pub pre: String,
    pub post: String,
    /// The name under which the program lies in the working folder.
    pub program: String,
    /// Whether the command names the test's input, which is then not on standard input too.
    pub names_input: bool,
    /// Where `pre` writes the expected standard output and standard error, if it does.
    pub written_answers: [Option<String>; 2],
    /// The teacher's scripts that the commands start.
    pub scripts: Vec<String>,
    /// How long the commands and scripts say that they sleep.
    pub sleep: Duration,
    /// Files among the tests that the command seems to need, and that do not exist.
    pub missing: Vec<String>,
    /// Files that the command names, and that the program must not see.
    pub withheld: Vec<String>,
}

/// Something that a stream must hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum TextPattern {
    Contains(String),
    /// A regular expression, in which `^` and `$` match at each line.
    Matches(String),
}

impl TestCommand {
    /// Whether it checks anything but the status and the answer.
    pub fn checks_more(&self) -> bool {
        self.stderr.is_some()
            || !(self.stdout_patterns.is_empty()
                && self.stderr_patterns.is_empty()
                && self.expected_files.is_empty())
    }

    /// The files that say what is right, apart from the test's answer.
    pub fn answers(&self) -> impl Iterator<Item = &PathBuf> {
        self.stderr.iter().chain(self.expected_files.iter().map(|file| &file.path))
    }
}

impl TextPattern {
    pub fn regex(&self, ignore_case: bool) -> Result<regex::bytes::Regex, regex::Error> {
        let source = match self {
            Self::Contains(text) => &regex::escape(text),
            Self::Matches(source) => source,
        };
        regex::bytes::RegexBuilder::new(source)
            .case_insensitive(ignore_case)
            .multi_line(true)
            .crlf(true)
            .build()
    }
}
