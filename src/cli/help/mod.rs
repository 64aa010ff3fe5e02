//! The layout of `--help`: examples first, and the commands grouped by who uses them.

#[cfg(test)]
mod tests;

use clap::Command;

/// Each heading, with the names of its commands.
const GROUPS: [(&str, &[&str]); 4] = [
    ("For everyone", &["run", "stress", "init", "solve"]),
    ("For teachers", &["grade", "similar", "report", "merge"]),
    ("For problem setters", &["verify", "generate", "answers", "export"]),
    ("Setting up", &["doctor", "cache", "completions", "man", "schema"]),
];

/// Commands keep their examples in `after_help`, since that is what a man page shows.
const START: &str = "{about}{after-help}\n\n{usage-heading} {usage}\n\n";

const END: &str = "\
`juror COMMAND --help` shows a command's examples and flags.

Exit status: 0 passed, 1 failed, 2 unusable call or data, 3 the judge failed,
130 interrupted
";

pub fn arranged(juror: Command) -> Command {
    // clap has one heading for all subcommands, so the groups are part of the template.
    let header = *juror.get_styles().get_header();
    let groups = groups(&juror);
    let template = format!("{START}{groups}{header}Options:{header:#}\n{{options}}\n\n{END}");
    let juror = juror.help_template(template);
    juror.mut_subcommands(|command| command.help_template(format!("{START}{{all-args}}")))
}

fn groups(juror: &Command) -> String {
    let (header, literal) = (juror.get_styles().get_header(), juror.get_styles().get_literal());
    let width = juror.get_subcommands().map(|it| it.get_name().len()).max().unwrap_or_default();
    let mut text = String::new();
    for (heading, names) in GROUPS {
        text += &format!("{header}{heading}:{header:#}\n");
        for command in names.iter().filter_map(|name| juror.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
            text += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
        text += "\n";
    }
    text
}
