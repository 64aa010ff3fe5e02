//! Holds what a command left against what its test expects: streams, texts and files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::case::Case;
use super::checker::{Pass, from_start};
use super::limits::TestLimits;
use super::outcome::PassResult;
use super::runners::Runners;
use super::verdict::Opinion;
use crate::compare;
use crate::model::text::{clipped, visible};
use crate::model::units::show_size;
use crate::model::{
    DiffLine, Error, Mismatch, Result, Side, Span, Test, TestCommand, TextPattern, Verdict,
};
use crate::os::AsFd;
use crate::sandbox::{self, Facts, Run, Runner, Scratch};

/// How much is shown of a stream that lacks a text.
const SHOWN_LINES: usize = 8;
const SHOWN_WIDTH: usize = 120;

/// What a command left.
pub struct Left {
    pub facts: Facts,
    pub stdout: File,
    pub stderr: File,
    /// One for each expected file, if it is there.
    pub files: Vec<Option<File>>,
    /// What was written just now to replace the expected standard output and standard error.
    pub fresh_answers: [Option<File>; 2],
}

impl Left {
    /// Runs a command to its end. `notes` becomes its descriptor 3.
    pub fn of_run(
        runner: &mut Runner,
        run: Run,
        stdin: &File,
        notes: Option<&File>,
        command: &TestCommand,
    ) -> Result<Self> {
        let file =
            || sandbox::memory_file().map_err(|cause| Error::cannot("hold an output", cause));
        let (stdout, stderr) = (file()?, file()?);
        let streams = [stdin, &stdout].into_iter().chain(notes).chain([&stderr]);
        let streams: Vec<_> = streams.map(AsFd::as_fd).collect();
        let facts = runner.run(Run { copies_stderr: true, ..run }, &streams)?;
        let files = command.expected_files.iter().map(|it| left_file(&runner.scratch, &it.name));
        Ok(Self {
            facts,
            stdout,
            stderr,
            files: files.collect::<Result<_>>()?,
            fresh_answers: [None, None],
        })
    }
}

/// The ordinary file at this path, if no link leads there. Only an unconfined program can make one.
pub fn left_file(scratch: &Scratch, name: &Path) -> Result<Option<File>> {
    let folders: Vec<_> = name.ancestors().skip(1).filter(|it| it.file_name().is_some()).collect();
    for folder in folders.iter().rev().map(|folder| scratch.path_outside().join(folder)) {
        if !folder.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            return Ok(None);
        }
    }
    scratch.open(name).map_err(|cause| Error::cannot("read a file that the program wrote", cause))
}

/// Puts the first difference into `result`, whose run had no fault.
pub fn check(
    runners: &mut Runners,
    (case, command): (&Case, &TestCommand),
    pass: &mut Pass,
    left: &Left,
    result: &mut PassResult,
    allowed: &TestLimits,
) -> Result<()> {
    let [answer, errors] =
        left.fresh_answers.each_ref().map(|it| it.as_ref().map(sandbox::path_of));
    let output = result.output.as_ref().unwrap_or(&left.stdout);
    (result.opinion, result.mismatch) = match answer.filter(|_| case.test.answer.is_some()) {
        Some(answer) => {
            let test = Test { answer: Some(answer), ..case.test.clone() };
            case.tools.check_or_compare(runners, &mut Pass::first(case.task, &test)?, output)?
        }
        None => case.tools.check_or_compare(runners, pass, output)?,
    };
    if !matches!(result.opinion.verdict, Verdict::Accepted | Verdict::PartlyCorrect) {
        return Ok(());
    }
    let differs = |what: &str, expected: &Path, got: &File| {
        let mismatch = compare::compare(case.test.rule(), expected, case.task.line_ends, got)
            .map_err(|cause| Error::unreadable(expected, cause))?;
        Ok(mismatch.map(|it| Mismatch { summary: format!("in {what}, {}", it.summary), ..it }))
    };
    let lacks = |what, patterns, got| {
        lacking(what, patterns, case.test.ignore_case, got)
            .map_err(|cause| Error::cannot("read the output", cause))
    };
    let mut mismatch = lacks("the output", &command.stdout_patterns, output)?;
    if let (None, Some(expected)) = (&mismatch, errors.as_ref().or(command.stderr.as_ref())) {
        mismatch = differs("standard error", expected, &left.stderr)?;
    }
    if mismatch.is_none() {
        mismatch = lacks("standard error", &command.stderr_patterns, &left.stderr)?;
    }
    for (expected, got) in command.expected_files.iter().zip(&left.files) {
        let what = format!("the file {}", visible(expected.name.as_os_str().as_encoded_bytes()));
        let size = |file: &File| file.metadata().map_or(0, |it| it.len());
        match got {
            _ if mismatch.is_some() => break,
            None => {
                result.opinion =
                    Opinion::new(Verdict::WrongAnswer, format!("{what} was not written"));
                return Ok(());
            }
            Some(got) if size(got) > allowed.output => {
                let limit = show_size(allowed.output);
                let message = format!("{what} is larger than the output limit of {limit}");
                result.opinion = Opinion::new(Verdict::OutputLimit, message);
                return Ok(());
            }
            Some(got) => mismatch = differs(&what, &expected.path, got)?,
        }
    }
    if let Some(mismatch) = mismatch {
        result.opinion = Opinion::new(Verdict::WrongAnswer, &mismatch.summary);
        result.mismatch = Some(mismatch);
    }
    Ok(())
}

/// The first pattern that the stream lacks, with the stream's first lines.
fn lacking(
    what: &str,
    patterns: &[TextPattern],
    ignore_case: bool,
    stream: &File,
) -> io::Result<Option<Mismatch>> {
    let mut text = Vec::new();
    if !patterns.is_empty() {
        from_start(stream)?.read_to_end(&mut text)?;
    }
    for pattern in patterns {
        if pattern.regex(ignore_case).map_err(io::Error::other)?.is_match(&text) {
            continue;
        }
        let (verb, wanted) = match pattern {
            TextPattern::Contains(text) => ("contain", text),
            TextPattern::Matches(source) => ("match the pattern", source),
        };
        let wanted = clipped(&visible(wanted), SHOWN_WIDTH);
        let but = if text.is_empty() { "it is empty" } else { "it does not" };
        let lines = text.split_inclusive(|&byte| byte == b'\n').take(SHOWN_LINES);
        let diff = lines.zip(1..).map(|(line, number)| {
            let start = line[..line.len().min(4 * SHOWN_WIDTH + 1)].trim_ascii_end();
            let text = clipped(&visible(start), SHOWN_WIDTH);
            DiffLine { side: Side::Got, number, spans: vec![Span { text, changed: false }] }
        });
        let summary = format!("{what} should {verb} `{wanted}`, but {but}");
        return Ok(Some(Mismatch { summary, diff: diff.collect(), hint: None }));
    }
    Ok(None)
}
