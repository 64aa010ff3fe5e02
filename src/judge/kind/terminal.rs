//! One pass of a program that talks to a person, whose prompts are not held against it.

use std::io::{self, Read};
use std::time::Duration;

use super::prompts::{Readings, ink};
use super::typing::{Session, Wait, broken, time_for_waits};
use crate::compare::open_test_file;
use crate::judge::case::Case;
use crate::judge::checker::{Pass, from_start};
use crate::judge::expectations::{self, Left, left_file};
use crate::judge::limits::TestLimits;
use crate::judge::outcome::PassResult;
use crate::judge::runners::Runners;
use crate::judge::verdict::Opinion;
use crate::model::{Error, LineEnds, Result, TestCommand, Verdict};
use crate::os::AsFd;
use crate::sandbox;

/// A terminal costs a program a system call for each line of input and answer, which a file does not.
const TIME_PER_THOUSAND_LINES: Duration = Duration::from_millis(20);
const WALL_PER_LINE: Duration = Duration::from_millis(200);

pub fn run_pass(
    runners: &mut Runners,
    case: &Case,
    pass: &mut Pass,
    allowed: &TestLimits,
) -> Result<PassResult> {
    let input = lines_to_type(pass).map_err(broken)?;
    let answer = case.test.answer.as_deref().map(|path| {
        let read = open_test_file(path, case.task.line_ends).and_then(read_all);
        read.map_err(|cause| Error::unreadable(path, cause))
    });
    let answer = answer.transpose()?;
    let lines = count_lines(&input) + answer.as_deref().map_or(0, count_lines);
    let time = allowed.time + TIME_PER_THOUSAND_LINES * (lines / 1000) as u32;
    let allowed = &TestLimits { time, ..*allowed };

    let mut session = Session::new(input, usize::MAX);
    let mut left = run(runners, case, &mut session, allowed)?;
    let has_crashed =
        case.fault(&left.facts, allowed).is_some_and(|it| it.verdict == Verdict::RuntimeError);
    if let Some(offset) = session.doubtful_paste(&left.facts, has_crashed) {
        session = Session::new(session.input, offset);
        left = run(runners, case, &mut session, allowed)?;
    }
    let allowed = &TestLimits { time: time + time_for_waits(session.waits.len()), ..*allowed };
    let fault = case.fault(&left.facts, allowed);
    let with_output = |output: &[u8]| {
        let output = Some(sandbox::file_of(output)?);
        Ok::<_, Error>(PassResult { output, ..PassResult::accepted(left.facts.clone()) })
    };
    let plain = TestCommand::default();
    let command = case.test.command.as_deref().unwrap_or(&plain);
    let check = |output: &[u8]| {
        let mut result = with_output(output)?;
        expectations::check(runners, (case, command), pass, &left, &mut result, allowed)?;
        Ok(result)
    };
    let answer = answer.as_deref().map(ink);
    let mut result = match fault {
        None => best(&Readings::new(&session, session.printed.len()), answer, check)?,
        Some(fault) => {
            let wait = session.last_wait().filter(|wait| wait.cpu <= allowed.time);
            let excused = wait.filter(|_| may_come_of_the_end(case, &fault));
            let before = excused.map(|wait| before_last_wait(&session, wait, answer, check));
            match before.transpose()?.flatten() {
                Some(result) => result,
                None => {
                    let hint = wait.map(|_| "it failed after it met the end of the input".into());
                    let hints = hint.into_iter().collect();
                    PassResult { opinion: fault, hints, ..with_output(&session.printed)? }
                }
            }
        }
    };
    if result.opinion.verdict.is_failure() {
        result.transcript = session.screen();
    }
    Ok(result)
}

/// A person would have pressed a key, where the program met the end of its input instead.
fn may_come_of_the_end(case: &Case, fault: &Opinion) -> bool {
    matches!(fault.verdict, Verdict::RuntimeError | Verdict::TimeLimit | Verdict::OutputLimit)
        && case.test.expected_status() == 0
}

/// The result for the output up to that wait, if the program seems to have been done by then.
fn before_last_wait(
    session: &Session,
    wait: &Wait,
    answer: Option<usize>,
    check: impl FnMut(&[u8]) -> Result<PassResult>,
) -> Result<Option<PassResult>> {
    let readings = Readings::new(session, wait.printed);
    match best(&readings, answer, check) {
        Err(Error::Interrupted) => Err(Error::Interrupted),
        result if readings.has_farewell() => result.map(Some),
        // To have printed nothing yet shows nothing, even where nothing is the answer.
        result => {
            Ok(result.ok().filter(|it| it.opinion.verdict == Verdict::Accepted && answer > Some(0)))
        }
    }
}

/// A person ends the last line too, unless every byte counts.
fn lines_to_type(pass: &Pass) -> io::Result<Vec<u8>> {
    let mut input = read_all(from_start(&pass.input)?)?;
    if pass.task.line_ends != LineEnds::Untouched && input.last().is_some_and(|&it| it != b'\n') {
        input.push(b'\n');
    }
    Ok(input)
}

fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

fn read_all(mut file: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map(|_| bytes)
}

/// What it left has no standard output, since that is in the session.
fn run(
    runners: &mut Runners,
    case: &Case,
    session: &mut Session,
    allowed: &TestLimits,
) -> Result<Left> {
    runners.with_terminal(case.program, |runners, runner| {
        case.stage_files(&mut runner.scratch)?;
        let terminal = runner.terminal.clone().expect("this runner was made with one");
        let (mut limits, lines) = (allowed.for_dialogue(), count_lines(&session.input));
        limits.cpu += time_for_waits(lines + 2);
        limits.wall += WALL_PER_LINE * lines as u32;
        let mut run = case.program.run(runner.scratch.path_inside(), &case.test.args, limits);
        // Libraries then print no colours, and do not move the cursor.
        run.environment.insert(0, "TERM=dumb".into());
        let command = case.test.command.as_deref();
        run.copies_stderr = command.is_some_and(TestCommand::checks_more);
        let end = terminal.fresh_end().map_err(broken)?;
        let stderr = sandbox::memory_file().map_err(broken)?;
        let streams = [&end, &end].into_iter().chain(run.copies_stderr.then_some(&stderr));
        runner.start(run, &streams.map(AsFd::as_fd).collect::<Vec<_>>())?;
        let facts = session.type_all((runner, &terminal), allowed, &runners.sandbox.interrupt)?;

        let stderr = from_start(&stderr).and_then(read_all).map_err(broken)?;
        let expected = command.iter().flat_map(|command| &command.expected_files);
        let files = expected.map(|file| left_file(&runner.scratch, &file.name));
        Ok(Left {
            facts,
            stdout: sandbox::file_of(&[])?,
            stderr: sandbox::file_of(&session.without_prompts(&stderr))?,
            files: files.collect::<Result<_>>()?,
            fresh_answers: [None, None],
        })
    })
}

/// The result of a reading that is accepted, or else partly so, or else of the likeliest.
fn best(
    readings: &Readings,
    answer: Option<usize>,
    mut check: impl FnMut(&[u8]) -> Result<PassResult>,
) -> Result<PassResult> {
    let mut best = None;
    for count in readings.worth_trying(answer) {
        let result = check(&readings.without(count));
        match result.as_ref().map(|result| result.opinion.verdict) {
            Ok(Verdict::Accepted) | Err(Error::Interrupted) => return result,
            Ok(Verdict::PartlyCorrect) => best = Some(result),
            // A checker may trip over a prompt that an unlikely reading keeps.
            _ => best = best.or(Some(result)),
        }
    }
    best.expect("there is always a reading")
}
