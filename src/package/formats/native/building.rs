//! The keys of `problem.toml` that say how a submission is built, and what it may do.

use super::settings::{BuildTool, Settings};
use crate::model::{Package, Result};
use crate::package::parts::languages;
use crate::package::settings::{SpannedText, TomlFile, parse_file_name};

pub fn read(document: &TomlFile, settings: &Settings, problem: &mut Package) -> Result<()> {
    let building = &mut problem.task.building;
    building.program = settings.program.as_ref().map(|it| program(document, it)).transpose()?;
    building.allows_processes = settings.allow_processes;
    building.uses_make = settings.build == Some(BuildTool::Make);
    building.limits.time = settings.build_time_limit.map(|time| time.0);
    for name in &settings.forbid {
        building.forbidden.push(forbidden(document, name)?);
    }
    for (name, flags) in &settings.flags {
        let words = shlex::split(flags.get_ref()).ok_or_else(|| {
            document.error(flags.span(), "a quote is not closed", "write the flags as in a shell")
        })?;
        let name = name.get_ref();
        let id = languages::named(&name.to_lowercase()).unwrap_or(name);
        building.flags.entry(id.into()).or_default().extend(words);
    }
    building.flags.retain(|_, words| !words.is_empty());
    Ok(())
}

/// Whether tests are checked, unless their groups say otherwise. A course that builds with
/// AddressSanitizer expects leaks to be found, which only this check does in the sandbox.
pub fn checks_memory(settings: &Settings) -> bool {
    let flags = settings.flags.values().flat_map(|flags| flags.get_ref().split_whitespace());
    let mut sanitizers =
        flags.filter_map(|it| it.strip_prefix("-fsanitize=")).flat_map(|it| it.split(','));
    settings.check_memory.unwrap_or_else(|| sanitizers.any(|it| ["address", "leak"].contains(&it)))
}

fn program(document: &TomlFile, name: &SpannedText) -> Result<String> {
    parse_file_name(name.get_ref().trim_start_matches("./"))
        .map_err(|cause| document.error(name.span(), cause, "write a name alone, like \"wish\""))
}

/// An entry that could never match would let all code pass.
fn forbidden(document: &TomlFile, entry: &SpannedText) -> Result<String> {
    let name = entry.get_ref().trim();
    let name = ["#include", "import "].iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name);
    let name = name.trim().trim_matches('"');
    let name = [".*", "::*", "()"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name);
    let is_name = |text: &str| {
        text.contains(char::is_alphanumeric)
            && text.chars().all(|c| c.is_alphanumeric() || "_$.:/+-".contains(c))
    };
    let is_operator = !name.is_empty() && name.chars().all(|c| "+-*/%<>=!&|^~?[".contains(c));
    let header = name.strip_prefix('<').and_then(|it| it.strip_suffix('>'));
    if is_operator || is_name(header.unwrap_or(name)) {
        return Ok(name.into());
    }
    let help = "write one in each entry, like \"sorted\", \"std::sort\" or \"<algorithm>\"";
    Err(document.error(entry.span(), "this is not a name, a header or an operator", help))
}
