//! The keys of `problem.toml` that say how a submission is built, and what it may do.

use super::settings::Settings;
use crate::model::{Package, Result};
use crate::package::settings::{SpannedText, TomlFile, parse_file_name};

pub fn read(document: &TomlFile, settings: &Settings, problem: &mut Package) -> Result<()> {
    let building = &mut problem.task.building;
    building.program = settings.program.as_ref().map(|it| program(document, it)).transpose()?;
    building.allows_processes = settings.allow_processes;
    Ok(())
}

fn program(document: &TomlFile, name: &SpannedText) -> Result<String> {
    parse_file_name(name.get_ref().trim_start_matches("./"))
        .map_err(|cause| document.error(name.span(), cause, "write a name alone, like \"wish\""))
}
