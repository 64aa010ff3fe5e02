//! The help is whole, its examples parse, and the pages that are made from the code are current.

mod commands_page;
mod settings_page;

use std::path::Path;
use std::{env, fs};

use clap::Command;

use super::GROUPS;
use crate::cli::{command_line, grade};

/// More flags than this need headings.
const MOST_LOOSE_FLAGS: usize = 3;

/// The lines of a command's examples, and the note that may follow them.
fn examples_and_note(command: &Command) -> (Vec<String>, String) {
    let text = command.get_after_help().unwrap_or_default().to_string();
    let (examples, note) = text.split_once("\n\n").unwrap_or((&text, ""));
    let examples = examples.strip_prefix("Examples:\n").unwrap_or_default();
    (examples.lines().map(|line| line.trim().into()).collect(), note.into())
}

/// The words of each call of juror in a line for the shell.
fn calls(line: &str) -> Vec<Vec<String>> {
    let words = shlex::split(line).unwrap();
    let parts = words.split(|word| ["&&", "|", "<", ">"].contains(&word.as_str()));
    parts.filter(|part| part[0] == "juror").map(<[_]>::to_vec).collect()
}

#[test]
fn every_command_is_in_one_group() {
    let juror = command_line();
    let mut commands: Vec<_> = juror.get_subcommands().map(Command::get_name).collect();
    let mut grouped = GROUPS.map(|(_, names)| names).concat();
    commands.sort_unstable();
    grouped.sort_unstable();
    assert_eq!(grouped, commands, "mend GROUPS in src/cli/help/mod.rs");
}

#[test]
fn every_command_has_examples_that_parse() {
    let juror = command_line();
    for command in juror.get_subcommands().chain([&juror]) {
        let (name, (examples, _)) = (command.get_name(), examples_and_note(command));
        assert!(!examples.is_empty(), "{name} has no examples");
        for line in examples {
            assert!(line.len() <= 78, "too long for a terminal: {line}");
            assert!(calls(&line).concat().iter().any(|word| word == name), "not of {name}: {line}");
            for mut call in calls(&line) {
                if call == ["juror", "grade"] {
                    // A grade.toml adds these before the call is parsed.
                    call.extend(["problems", "class", "--out=graded"].map(String::from));
                }
                if let Err(error) = juror.clone().try_get_matches_from(call) {
                    panic!("{line}\n{error}");
                }
            }
        }
    }
}

#[test]
fn every_argument_has_help_and_many_flags_have_headings() {
    for command in command_line().get_subcommands() {
        let name = command.get_name();
        let shown = || command.get_arguments().filter(|arg| !arg.is_hide_set());
        for arg in shown() {
            assert!(arg.get_help().is_some(), "{name}: {} has no help", arg.get_id());
            let is_misplaced =
                arg.is_positional() && !arg.is_last_set() && arg.get_help_heading().is_some();
            assert!(!is_misplaced, "{name}: {} is among the flags", arg.get_id());
        }
        let loose = shown().filter(|arg| !arg.is_positional() && arg.get_help_heading().is_none());
        assert!(loose.count() <= MOST_LOOSE_FLAGS, "{name}: give its flags headings");
    }
}

#[test]
fn the_generated_files_are_current() {
    let files = [
        ("docs/reference/commands.md", commands_page::page(&command_line())),
        ("docs/reference/settings.md", settings_page::page(&grade::command())),
        ("docs/schema/grade.json", grade::schema()),
    ];
    for (name, text) in files {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
        if env::var_os("JUROR_WRITE_DOCS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(
            fs::read_to_string(path).is_ok_and(|kept| kept == text),
            "{name} is stale; run `JUROR_WRITE_DOCS=1 cargo test --lib cli::help`"
        );
    }
}

/// A row of a Markdown table.
fn row(cells: &[&str]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}

fn table(titles: &[&str], rows: impl IntoIterator<Item = String>) -> String {
    let rows: String = rows.into_iter().collect();
    format!("{}{}{rows}\n", row(titles), row(&vec!["---"; titles.len()]))
}
