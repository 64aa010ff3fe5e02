//! Makes docs/reference/commands.md from the command line's definition.

use clap::{Arg, Command};

use super::{GROUPS, examples_and_note, row, table};

const START: &str = "\
<!-- Made from src/cli by `JUROR_WRITE_DOCS=1 cargo test --lib cli::help`. -->
# Commands

`juror COMMAND --help` shows the same, with examples. Flags that several commands take are listed
once, under [shared flags](#shared-flags).

";

const TITLES: [&str; 2] = ["argument", "meaning"];

/// A heading of the help, with the rows that every command with that heading has under it.
type Shared<'a> = (&'a str, Vec<String>);

pub fn page(juror: &Command) -> String {
    let mut juror = juror.clone();
    juror.build();
    let shared = shared(&juror);
    let groups = GROUPS.map(|(heading, names)| {
        let links: Vec<_> = names.iter().map(|name| link(name)).collect();
        format!("- {heading}: {}\n", links.join(", "))
    });
    let mut page = format!("{START}{}\n", groups.concat());
    for name in GROUPS.map(|(_, names)| names).concat() {
        page += &section(juror.find_subcommand(name).unwrap(), &shared);
    }
    page += "## Shared flags\n\n";
    for (heading, rows) in shared {
        page += &format!("### {heading}\n\n{}", table(&TITLES, rows));
    }
    page.trim_end().to_owned() + "\n"
}

fn section(command: &Command, shared: &[Shared]) -> String {
    let (name, about) = (command.get_name(), command.get_about().unwrap());
    let usage = command.clone().render_usage().to_string();
    let usage = usage.trim_start_matches("Usage: ").replace(" [OPTIONS]", "");
    let mut text = format!("## {name}\n\n{about}: `{usage}`\n\n");

    let taken: Vec<_> = shared.iter().filter(|it| !rows_under(command, it.0).is_empty()).collect();
    let mut own: Vec<_> = arguments(command).collect();
    own.sort_by_key(|arg| (!arg.is_positional(), arg.get_help_heading().is_some()));
    let mut rows: Vec<_> = own.into_iter().map(argument_row).collect();
    rows.retain(|row| !taken.iter().any(|(_, rows)| rows.contains(row)));
    for action in command.get_subcommands().filter(|it| it.get_name() != "help") {
        let about = action.get_about().unwrap().to_string();
        rows.push(row(&[&format!("`{}`", action.get_name()), &about]));
    }
    if !rows.is_empty() {
        text += &table(&TITLES, rows);
    }
    if !taken.is_empty() {
        let links: Vec<_> = taken.iter().map(|(heading, _)| link(heading)).collect();
        text += &format!("Shared flags: {}.\n\n", links.join(", "));
    }
    match examples_and_note(command) {
        (_, note) if note.is_empty() => text,
        (_, note) => format!("{text}{note}\n\n"),
    }
}

fn shared(juror: &Command) -> Vec<Shared<'_>> {
    let mut shared = Vec::<Shared>::new();
    for heading in juror.get_subcommands().flat_map(arguments).filter_map(Arg::get_help_heading) {
        let all = juror.get_subcommands().map(|command| rows_under(command, heading));
        let all: Vec<_> = all.filter(|rows| !rows.is_empty()).collect();
        let mut common = all[0].clone();
        common.retain(|row| all.iter().all(|rows| rows.contains(row)));
        // A single row is shorter than a section and the links to it.
        if all.len() > 1 && common.len() > 1 && shared.iter().all(|it| it.0 != heading) {
            shared.push((heading, common));
        }
    }
    shared
}

fn arguments(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|arg| !arg.is_hide_set() && arg.get_id() != "help")
}

fn rows_under(command: &Command, heading: &str) -> Vec<String> {
    let under = arguments(command).filter(|arg| arg.get_help_heading() == Some(heading));
    under.map(argument_row).collect()
}

fn argument_row(arg: &Arg) -> String {
    let short = arg.get_short().map(|short| format!("-{short}, ")).unwrap_or_default();
    let dashes = if arg.is_last_set() { "-- " } else { "" };
    let mut name = arg.to_string().replace(['<', '>', '[', ']'], "");
    let mut meaning = arg.get_help().unwrap().to_string();
    if arg.get_action().takes_values() {
        let choices = arg.get_possible_values();
        if !choices.is_empty() && !arg.is_hide_possible_values_set() {
            let choices: Vec<_> = choices.iter().map(|it| it.get_name()).collect();
            let flag = arg.get_long().map(|long| format!("--{long} ")).unwrap_or_default();
            name = flag + &choices.join("|");
        }
        for default in arg.get_default_values() {
            meaning += &format!(" [default: {}]", default.display());
        }
    }
    if let Some(variable) = arg.get_env() {
        meaning += &format!("; also `{}`", variable.display());
    }
    row(&[&format!("`{short}{dashes}{name}`"), &meaning])
}

fn link(heading: &str) -> String {
    format!("[{heading}](#{})", heading.to_lowercase().replace(' ', "-").replace('\'', ""))
}
