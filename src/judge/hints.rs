//! What a student should know about a run that failed.

use std::path::Path;

use super::case::Case;
use crate::model::Hindrance;
use crate::model::text::{clipped, visible};
use crate::sandbox::{Denial, Excerpt, Facts};

const STDERR_LINES: usize = 12;
const STDERR_LINE_WIDTH: usize = 200;
const SANITIZER_SIGNS: [&str; 2] = ["==ERROR: AddressSanitizer: ", "WARNING: ThreadSanitizer: "];
/// What shells and other programs whose opens go unwatched say when a file is kept from them.
const SIGNS_OF_A_WALL: [&str; 3] =
    ["No such file or directory", "Permission denied", "Read-only file system"];

/// The actions that the sandbox denied, in plain words.
pub fn denials(case: &Case, facts: &Facts, are_files_protected: bool) -> Vec<String> {
    // A command may well be about a file that is not there.
    let is_command = case.test.command.is_some();
    let denied = facts.denied.iter().filter(|it| !(is_command && matches!(it, Denial::Absent(_))));
    let mut hints: Vec<_> = denied.map(|denial| explain(case, denial)).collect();
    let is_confined = are_files_protected && !case.program.access.is_trusted && !is_command;
    if hints.is_empty()
        && is_confined
        && SIGNS_OF_A_WALL.iter().any(|sign| facts.stderr.contains(sign))
    {
        hints.push("the sandbox lets a program use only the files in its own, empty folder".into());
    }
    hints
}

/// What stood in the run's way, and would not have on its author's machine.
pub fn hindrances(case: &Case, facts: &Facts) -> Vec<Hindrance> {
    let is_temporary =
        |path: &Path| path.parent().is_some_and(|it| it.ends_with("tmp") && it.iter().count() <= 3);
    let denied = facts.denied.iter().map(|denial| match denial {
        Denial::Process => Hindrance::Process,
        Denial::Absent(path) | Denial::Outside(path) if !is_temporary(path) => {
            Hindrance::Unopened(visible(path.as_os_str().as_encoded_bytes()))
        }
        _ => Hindrance::Refused(explain(case, denial)),
    });
    let said = [&facts.stderr.head, &facts.stderr.tail].map(|end| case.program.shown(end));
    let lack = case.program.language.as_ref().and_then(|language| language.lack(&said.join("\n")));
    lack.map(|lack| Hindrance::Lack(lack.reason)).into_iter().chain(denied).collect()
}

fn explain(case: &Case, denial: &Denial) -> String {
    let shown = |path: &Path| visible(path.as_os_str().as_encoded_bytes());
    let tried = match denial {
        Denial::Absent(path) => {
            let source = case
                .task
                .kind
                .named_files()
                .input
                .as_ref()
                .map_or("standard input".into(), visible);
            return format!(
                "it tried to read the file {}, which is not there; the input is in {source}",
                shown(path)
            );
        }
        Denial::Outside(path) => format!("open {}, outside its own folder", shown(path)),
        Denial::Process => "start another program, as `system(\"pause\")` does".into(),
        Denial::Network => "open a network socket".into(),
        Denial::Signal => "send a signal to another process".into(),
        Denial::Trace => "trace a process".into(),
        Denial::SharedMemory => "set up shared memory".into(),
        Denial::FileChange => "change a file's mode, owner, times or size, or make a link".into(),
    };
    format!("it tried to {tried}, which the sandbox does not allow")
}

/// The last lines of standard error. Stack traces say what matters first, so of those that are too
/// long the first lines are kept too.
pub fn stderr_end(case: &Case, stderr: &Excerpt) -> String {
    if let Some(report) = sanitizers_report(case, stderr) {
        return report;
    }
    let tail = case.program.shown(&stderr.tail);
    let mut lines: Vec<_> = tail.lines().collect();
    let head;
    if lines.len() > STDERR_LINES || stderr.size > stderr.tail.len() as u64 {
        head = case.program.shown(&stderr.head[..stderr.head.len().min(1024)]);
        let last = lines.split_off(lines.len().saturating_sub(STDERR_LINES - 3));
        lines = head.lines().take(2).chain(["…"]).chain(last).collect();
    }
    let lines: Vec<_> = lines.into_iter().map(|line| clipped(line, STDERR_LINE_WIDTH)).collect();
    lines.join("\n")
}

/// The start of it, which has the error and its line. The end is a legend.
fn sanitizers_report(case: &Case, stderr: &Excerpt) -> Option<String> {
    [&stderr.head, &stderr.tail].into_iter().find_map(|end| {
        let text = case.program.shown(end);
        let is_start = |line: &&str| SANITIZER_SIGNS.iter().any(|sign| line.contains(sign));
        let lines = text.lines().skip_while(|line| !is_start(line)).take(STDERR_LINES);
        let lines: Vec<_> = lines.map(|line| clipped(line, STDERR_LINE_WIDTH)).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    })
}
