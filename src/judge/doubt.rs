//! Whether a lost mark may be juror's doing. Nothing here touches the machine.

use std::collections::BTreeSet;
use std::path::Path;

use crate::model::text::{listed, visible};
use crate::model::{Cause, Detail, Doubt, Hindrance, SubmissionResult, Verdict};
use crate::submission::{Bundle, Macro, Unit, file_name};

/// Shell commands that only tidy a Windows console. A program works as well without them.
const CONSOLE_COMMANDS: [&str; 6] = ["pause", "cls", "clear", "color", "title", "chcp"];
const OTHER_STARTS: [&str; 7] = ["fork", "exec", "popen", "process", "Process", "spawn", "Command"];
/// How runtimes say that a file is not there.
const ABSENT: [&str; 3] = ["No such file", "no such file", "NotFound"];
/// Errors that code makes by itself, whatever it is given.
const SLIPS: [&str; 3] = ["NameError", "SyntaxError", "ReferenceError"];

/// `None` for a program that has lost nothing, or is simply wrong.
pub fn doubt(bundle: &Bundle, result: &SubmissionResult) -> Option<Doubt> {
    let score = &result.score;
    if score.verdict == Verdict::Accepted
        || score.points.is_none()
        || score.points == score.max_points
    {
        return None;
    }
    let details: Vec<_> = result.tests.iter().filter_map(|test| test.detail.as_deref()).collect();
    let passes_none = !result.tests.iter().any(|test| test.verdict == Verdict::Accepted);
    let unset_macro = bundle.macros.iter().find(|it| names_code(&result.message, &it.name));
    left_out(bundle, result, &details)
        .or_else(|| lack_in_build(bundle, &result.message))
        .or_else(|| details.iter().find_map(|detail| hindrance(bundle, detail)))
        .or_else(|| unset_macro.map(Macro::doubt))
        .or_else(|| bundle.caveat.clone())
        .or_else(|| bundle.guess.clone().filter(|_| passes_none))
        .or_else(|| failure_in_driver(bundle, result))
}

fn lack_in_build(bundle: &Bundle, said: &str) -> Option<Doubt> {
    let lack = bundle.language()?.lack(said)?;
    // Whoever hands in `list.c` without `list.h` has forgotten a file.
    let stem = Path::new(&lack.name).file_stem().unwrap_or_default();
    let is_forgotten =
        lack.name.contains('.') && bundle.own.iter().any(|unit| *unit.module == *stem);
    (!is_forgotten).then(|| Doubt::of_environment(lack.reason))
}

fn hindrance(bundle: &Bundle, detail: &Detail) -> Option<Doubt> {
    detail.hindrances.iter().find_map(|hindrance| match hindrance {
        Hindrance::Process if bundle.own.iter().all(|unit| only_tidies_console(unit)) => None,
        Hindrance::Process => Some(Doubt::of_environment(
            "it tried to start a process, which the sandbox does not allow without `allow_processes`",
        )),
        Hindrance::Refused(reason) | Hindrance::Lack(reason) => Some(Doubt::of_environment(reason)),
        Hindrance::Unopened(path) => {
            let name = last_part(path);
            let is_there = bundle.data.iter().any(|it| file_name(it).eq_ignore_ascii_case(name));
            let reason = || format!("it looked for its own file {name} at {path}, where it is not");
            is_there.then(|| Doubt::of_environment(reason()))
        }
    })
}

fn only_tidies_console(unit: &Unit) -> bool {
    let text = String::from_utf8_lossy(&unit.text).to_lowercase();
    let mut calls = text.split("system").skip(1).filter_map(|it| it.trim_start().strip_prefix('('));
    let is_console = |call: &str| {
        let command = call.trim_start().trim_start_matches(['"', '\'']);
        CONSOLE_COMMANDS.iter().any(|known| command.starts_with(known))
    };
    let has_other = OTHER_STARTS.iter().any(|word| unit.mentions(word));
    !has_other && (!text.contains("system") || calls.all(is_console))
}

/// The files beside the program that its failure points to.
fn left_out(bundle: &Bundle, result: &SubmissionResult, details: &[&Detail]) -> Option<Doubt> {
    let with = |text: &'_ str, signs: &[&str]| {
        let lines = text.lines().filter(|line| signs.iter().any(|sign| line.contains(sign)));
        lines.map(String::from).collect::<Vec<_>>()
    };
    let mut absent = BTreeSet::from_iter(with(&result.message, &ABSENT));
    for detail in details {
        absent.extend(with(&detail.stderr, &ABSENT));
        absent.extend(detail.hindrances.iter().filter_map(|hindrance| match hindrance {
            Hindrance::Unopened(path) => Some(path.clone()),
            _ => None,
        }));
    }
    let is_own = |name: &str| bundle.own.iter().any(|unit| file_name(&unit.path) == name);
    let wanted = bundle.left_out.iter().filter(|path| {
        let name = file_name(path);
        !is_own(&name) && absent.iter().any(|line| has_word(line, &name))
    });
    let paths: Vec<_> = wanted.map(|path| visible(path.as_os_str().as_encoded_bytes())).collect();
    let reason = format!("it may need {}, which juror left out", listed(&paths));
    (!paths.is_empty()).then_some(Doubt { reason, cause: Cause::LeftOut(paths) })
}

/// An error that names the problem's code and nothing of the program's.
fn failure_in_driver(bundle: &Bundle, result: &SubmissionResult) -> Option<Doubt> {
    let crashes = result.tests.iter().filter(|test| test.verdict == Verdict::RuntimeError);
    let said = crashes.filter_map(|test| Some(&test.detail.as_ref()?.stderr));
    [&result.message].into_iter().chain(said).find_map(|said| {
        // A compile error in unit tests is shown without its file.
        let is_unplaced = bundle.is_for_suite() && result.tests.is_empty();
        let theirs = bundle.added.iter().chain(&bundle.suite_files).map(|path| file_name(path));
        let added = theirs.into_iter().find(|it| is_unplaced || has_word(said, it))?;
        let mut own = bundle.files.keys().filter(|path| !bundle.added.contains(path));
        let mut names = bundle.own.iter().flat_map(|unit| {
            unit.outline().definitions.iter().chain([&unit.module]).filter(|name| *name != "main")
        });
        let added_stem = Path::new(&added).file_stem().unwrap_or_default();
        if own.any(|path| has_word(said, &file_name(path)))
            || bundle.renamed.as_ref().is_some_and(|(_, own)| has_word(said, own))
            || !is_unplaced && names.any(|name| **name != *added_stem && names_code(said, name))
        {
            return None;
        }
        // After `from stats import *`, a function that the student left out is a NameError.
        let is_slip = !bundle.is_for_suite() && SLIPS.iter().any(|slip| said.contains(slip));
        let cause = if is_slip { Cause::Environment } else { Cause::Driver };
        let place = if is_unplaced { "unit tests" } else { &added };
        Some(Doubt { reason: format!("it fails inside the problem's own {place}"), cause })
    })
}

/// Whether `name` stands in a message as a name from the code, and not as a word of English.
fn names_code(said: &str, name: &str) -> bool {
    let marks = ["'", "‘", "`", "\"", "class ", "type ", "undefined: "];
    let is_marked = marks.iter().any(|mark| has_word(said, &format!("{mark}{name}")));
    is_marked || has_word(said, name) && said.contains(&format!("{name}("))
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn has_word(text: &str, word: &str) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    !word.is_empty()
        && text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word)
        })
}
