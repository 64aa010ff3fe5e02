//! The kinds of task, one file each, and the one place that tells them apart.

mod batch;
mod command;
mod communication;
mod dialogue;
mod interactive;
mod link;
mod output_only;
mod prompts;
mod relay;
mod shell;
mod suite;
mod terminal;
mod two_step;
mod typing;

use super::case::Case;
use super::outcome::{Outcome, in_passes};
use super::runners::Runners;
use crate::model::{Kind, Result};

/// Runs the program on one test. An error is the judge's own failure.
pub fn run(runners: &mut Runners, case: &Case) -> Result<Outcome> {
    let command = case.test.command.as_deref().filter(|it| it.shell.is_some() || it.checks_more());
    match &case.task.kind {
        Kind::Batch(_) if case.task.ignores_prompts => {
            in_passes(runners, case, &|runners, pass, limits| {
                terminal::run_pass(runners, case, pass, limits)
            })
        }
        Kind::Batch(files) => in_passes(runners, case, &|runners, pass, limits| match command {
            Some(command) => command::run_pass(runners, (case, command), files, pass, limits),
            None => batch::run_pass(runners, case, files, pass, limits),
        }),
        Kind::Interactive(_) => in_passes(runners, case, &|runners, pass, limits| {
            interactive::run_pass(runners, case, pass, limits)
        }),
        Kind::Communication(_, processes) => in_passes(runners, case, &|runners, pass, limits| {
            communication::run_pass(runners, case, *processes, pass, limits)
        }),
        Kind::OutputOnly(..) => in_passes(runners, case, &|runners, pass, limits| {
            output_only::run_pass(runners, case, pass, limits)
        }),
        Kind::TwoStep => in_passes(runners, case, &|runners, pass, limits| {
            two_step::run_pass(runners, case, pass, limits)
        }),
        Kind::Suite(suite) => suite::run(runners, case, suite),
    }
}
