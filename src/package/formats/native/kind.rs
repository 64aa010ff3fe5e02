//! The keys that make a problem output-only, a communication task or a two-step one.

use std::collections::BTreeMap;

use toml::Spanned;

use super::settings::{Settings, TaskKind};
use crate::model::{Checker, CheckerStyle, Kind, Processes, Result, Source, Task, Test};
use crate::package::settings::TomlFile;

/// The task has the kind that follows from its other keys.
pub fn read(
    document: &TomlFile,
    settings: &Settings,
    manager: Option<Source>,
    task: &mut Task,
) -> Result<()> {
    let refuse = |span, message: &str, help| Err(document.error(span, message, help));
    let implied = settings.manager.as_ref().map(|it| (it.span(), TaskKind::Communication));
    let stated = settings.task.as_ref().map(|it| (it.span(), *it.get_ref())).or(implied);
    let managers_keys = [
        settings.manager.as_ref().map(Spanned::span),
        settings.processes.as_ref().map(Spanned::span),
        settings.named_pipes.as_ref().map(Spanned::span),
    ];
    if let Some(key) = managers_keys.into_iter().flatten().next()
        && stated.as_ref().is_none_or(|(_, kind)| *kind != TaskKind::Communication)
    {
        let help = "write task = \"communication\", or remove it";
        return refuse(key, "only a communication task has this key", help);
    }
    let Some((span, kind)) = stated else { return Ok(()) };
    let files = task.kind.named_files().clone();
    let has_files = files.all().next().is_some();
    let is_command = |test: &Test| test.command.is_some();
    task.kind = match (kind, &task.kind, manager) {
        (TaskKind::Batch, Kind::Batch(_), _) | (TaskKind::Interactive, Kind::Interactive(_), _) => {
            return Ok(());
        }
        (TaskKind::Interactive, ..) => {
            return refuse(span, "this needs an interactor", "name one with interactor = \"FILE\"");
        }
        (_, Kind::Interactive(_) | Kind::Suite(_), _) => {
            let message = "this kind of task has neither an interactor nor unit tests";
            return refuse(span, message, "remove one or the other");
        }
        _ if task.checking.max_passes.is_some() || task.tests.iter().any(is_command) => {
            let message = "this kind of task has neither passes nor tests that are commands";
            return refuse(span, message, "remove one or the other");
        }
        (TaskKind::OutputOnly, ..) => Kind::OutputOnly(files, BTreeMap::new()),
        _ if has_files => {
            let help = "remove input_file and output_file";
            return refuse(span, "this kind of task has no named files", help);
        }
        (TaskKind::TwoStep, ..) => Kind::TwoStep,
        (_, _, Some(source)) => {
            let manager = Checker { source, style: CheckerStyle::Cms };
            Kind::Communication(manager, processes(document, settings)?)
        }
        _ => return refuse(span, "this needs a manager", "name one with manager = \"FILE\""),
    };
    Ok(())
}

fn processes(document: &TomlFile, settings: &Settings) -> Result<Processes> {
    let use_named_pipes = settings.named_pipes.as_ref().is_some_and(|it| *it.get_ref());
    let one = Processes { use_named_pipes, ..Processes::default() };
    settings.processes.as_ref().map_or(Ok(one), |count| {
        one.times(*count.get_ref()).map_err(|cause| document.error(count.span(), cause, ""))
    })
}
