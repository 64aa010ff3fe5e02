//! Tells when a command failed because of its test or the machine, and not because of the program.

use std::path::Path;

use super::script::{Notes, is_program_alone};
use crate::model::text::{clipped, visible};
use crate::model::{Error, ShellCommand};
use crate::sandbox::{Ending, Facts, Scratch};

const NO_FILE: &str = "No such file or directory";

/// The judge's error, if the program is not why the command failed its test.
pub fn of_failure(
    shell: &ShellCommand,
    notes: &Notes,
    facts: &Facts,
    scratch: &Scratch,
) -> Option<Error> {
    let is_absent = |name: &&String| !scratch.path_outside().join(name).exists();
    let error = if let Some(tool) = unknown_tool(&shell.run, notes) {
        tool
    } else if let Some(name) = shell.withheld.first() {
        Error::judge(format!("the command names {}, which programs must not see", visible(name)))
            .help("no test gets an answer, and no visible test gets a hidden test's file")
    } else if let Some(name) = shell.missing.iter().find(is_absent) {
        Error::judge(format!("the command names {}, which is missing", visible(name)))
            .help("add the file, or generate it")
    } else if !notes.has_started && facts.stopped.is_none() {
        let program = visible(&shell.program);
        Error::judge(format!("the command did not start ./{program}: {}", ending(facts)))
    } else {
        let stderr = String::from_utf8_lossy(&facts.stderr.head);
        let line = stderr.lines().find(|line| is_about_test(shell, line))?;
        Error::judge(format!("the command cannot run here: {}", clipped(&visible(line), 200)))
    };
    Some(error)
}

/// The judge's error, if `.pre` failed. Its status may be the program's, or part of an answer.
pub fn of_preparation(shell: &ShellCommand, notes: &Notes, facts: &Facts) -> Option<Error> {
    let may_fail = notes.has_started
        || facts.stopped.is_none() && shell.written_answers.iter().any(Option::is_some);
    let has_failed = facts.stopped.is_some() || facts.ending != Ending::Exited(0);
    unknown_tool(&shell.pre, notes).or_else(|| {
        let message = || format!("the test's .pre command failed: {}", ending(facts));
        (has_failed && !may_fail).then(|| Error::judge(message()))
    })
}

pub fn unknown_tool(command: &str, notes: &Notes) -> Option<Error> {
    let tool = notes.unknown_command.as_ref().filter(|tool| command.contains(*tool))?;
    let message = format!("the test needs the command `{}`, which is not installed", visible(tool));
    Some(Error::judge(message).help("install it in /usr/bin or /usr/local/bin"))
}

/// Whether a line of standard error is a complaint of the shell, a script or a tool about something
/// that the program could not have made.
fn is_about_test(shell: &ShellCommand, line: &str) -> bool {
    let Some((speaker, complaint)) = line.split_once(": ") else { return false };
    let is_script = shell.scripts.iter().any(|name| Path::new(speaker).ends_with(name));
    if is_script {
        return complaint.ends_with("not found");
    }
    let before_program =
        shell.run.split(&format!("./{}", shell.program)).next().unwrap_or_default();
    let mut subjects = complaint.split(": ").map(|part| part.trim_matches(['\'', '‘', '’']));
    let is_lack = [NO_FILE, "required file not found"].iter().any(|it| complaint.ends_with(it));
    is_lack
        && !is_program_alone(shell)
        && (speaker == "bash" || before_program.contains(speaker))
        && subjects.any(|subject| {
            let is_named = |text: &str| {
                text.split_whitespace().any(|it| it.trim_start_matches('<') == subject)
            };
            let is_tool = subject.starts_with(['/', '.']) && speaker == "bash";
            is_named(before_program) || is_tool && is_named(&shell.run)
        })
}

/// What a shell said last, or else how it ended.
fn ending(facts: &Facts) -> String {
    let mut lines = facts.stderr.tail.trim_ascii_end().rsplit(|&byte| byte == b'\n');
    match lines.next().filter(|line| !line.is_empty()) {
        _ if facts.stopped.is_some() => "it went over a limit".into(),
        Some(line) => clipped(&visible(line), 200),
        None => format!("it {}", facts.ending),
    }
}
