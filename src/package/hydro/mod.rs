//! Hydro's test data with `config.yaml`, by itself or inside an exported problem.

mod subtasks;

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::folder::Folder;
use super::listed::named_file;
use super::yaml::Table;
use super::{Scratch, fault, languages, parse_factor, programs};
use crate::model::{
    Checker, CheckerStyle, Comparison, Kind, LineEnds, NamedFiles, Package, Result, Scale,
    ScoreFiles, Source, TestlibScales, Validator,
};

const HARMLESS: [&str; 5] = ["score", "subType", "target", "num_processes", "manager"];
const TESTLIB: CheckerStyle = CheckerStyle::Testlib(TestlibScales {
    points: Scale::FractionOrPercent,
    partially_correct: Scale::FractionOrPercent,
});

pub fn settings_file(folder: &Folder) -> Option<PathBuf> {
    folder.file("config.yaml").or_else(|| folder.file("config.yml"))
}

/// A problem as Hydro exports it: a description, and the test data in a subfolder.
pub fn read_export(folder: &Folder, data: &Folder, scratch: &mut Scratch) -> Result<Package> {
    let title = Table::read(folder.file("problem.yaml"))?.text("title")?;
    let mut package = read(data, Table::read(settings_file(data))?, scratch)?;
    package.task.title = title;
    Ok(package)
}

pub fn read(folder: &Folder, mut yaml: Table, scratch: &mut Scratch) -> Result<Package> {
    if let Some(file) = folder.file("config.ini").filter(|_| settings_file(folder).is_none()) {
        return Err(fault(&file, "juror does not support Hydro's config.ini; use config.yaml"));
    }
    let mut problem = Package { format: "Hydro", ..Package::default() };
    problem.task.line_ends = LineEnds::Untouched;
    yaml.refuse(&[("redirect", "redirected problems"), ("multi_pass", "Hydro's passes")])?;
    let is_interactive = match yaml.text("type")?.as_deref() {
        None | Some("default") => false,
        Some("interactive") => true,
        Some(other) => return Err(yaml.unsupported("type", format!("`{other}` problems"))),
    };
    let checker_type = yaml.text("checker_type")?.filter(|_| !is_interactive);
    let (comparison, style) = match checker_type.as_deref() {
        None | Some("default") => (Comparison::Hydro, None),
        Some("strict") => (Comparison::HydroStrict, None),
        Some("testlib") => (Comparison::Hydro, Some(TESTLIB)),
        Some("lemon") => (Comparison::Hydro, Some(CheckerStyle::Lemon)),
        Some("kattis") => (Comparison::Hydro, Some(CheckerStyle::Icpc(ScoreFiles::Ignored))),
        Some(other) => return Err(yaml.unsupported("checker_type", format!("`{other}` checkers"))),
    };
    let judge_files = files(folder, &mut yaml, "judge_extra_files")?;
    let mut judge = |key, style: Option<CheckerStyle>| {
        let name = program_name(&mut yaml, key)?;
        let Some(style) = style else { return Ok(None) };
        let name = name.ok_or_else(|| yaml.fault(key, "this kind of problem needs one"))?;
        let mut source = program(folder, &yaml, key, &name)?;
        source.additions.retain(|header| !judge_files.contains(&header.file.path));
        let extras = judge_files.iter().filter(|path| **path != source.path);
        source.additions.extend(extras.cloned().map(programs::addition));
        Ok(Some(Checker { source, style }))
    };
    problem.task.checking.checkers.extend(judge("checker", style)?);
    problem.task.take_interactor(judge("interactor", is_interactive.then_some(TESTLIB))?);
    let validator = program_name(&mut yaml, "validator")?;
    let validator = validator.and_then(|name| program(folder, &yaml, "validator", &name).ok());
    problem.authoring.validators.extend(validator.map(|source| Validator { source, success: 0 }));

    let filename = yaml.text("filename")?.filter(|name| !name.is_empty() && !is_interactive);
    if let Some(name) = filename {
        let name = programs::file_name(&name).map_err(|cause| yaml.fault("filename", cause))?;
        let [input, output] = ["in", "out"].map(|extension| Some(format!("{name}.{extension}")));
        problem.task.kind = Kind::Batch(NamedFiles { input, output });
    }
    let names = yaml.texts("langs")?.filter(|names| !names.is_empty());
    problem.task.building.languages =
        names.map(|names| names.iter().map(|name| language(name)).collect());
    problem.task.time_factors = factors(&mut yaml, "time_limit_rate")?;
    problem.task.memory_factors = factors(&mut yaml, "memory_limit_rate")?;
    let user_files = files(folder, &mut yaml, "user_extra_files")?;
    let is_script = |path: &PathBuf| path.ends_with("compile.sh") || path.ends_with("execute.sh");
    if user_files.iter().any(is_script) {
        return Err(yaml.unsupported("user_extra_files", "compile.sh and execute.sh"));
    }
    // Hydro compiles only the submission's own file, so sources among these are to be included.
    if let Some(path) = user_files.iter().find(|path| languages::of_program(path).is_some()) {
        let name = super::wording::path(path);
        return Err(yaml.unsupported("user_extra_files", format!("extra sources such as {name}")));
    }
    problem.task.building.additions = user_files.into_iter().map(programs::addition).collect();

    subtasks::read(folder, &mut yaml, &mut problem, scratch)?;
    let shows_details = yaml.take("detail").is_none_or(|it| it == true || it == "full");
    for test in &mut problem.task.tests {
        test.comparison = comparison;
        test.visible &= shows_details;
    }
    yaml.finish(&HARMLESS, &mut problem.flaws.warnings)?;
    Ok(problem)
}

/// A program is named by itself, or under `file`.
fn program_name(yaml: &mut Table, key: &'static str) -> Result<Option<String>> {
    let is_table = yaml.peek(key).is_some_and(serde_json::Value::is_object);
    let name = if is_table { yaml.table(key)?.text("file")? } else { yaml.text(key)? };
    Ok(name.filter(|name| !name.is_empty()))
}

fn program(folder: &Folder, yaml: &Table, key: &str, name: &str) -> Result<Source> {
    let path = if name.contains('.') {
        named_file(folder, yaml.file(), name)?
    } else {
        folder.file(&format!("{name}.cpp")).ok_or_else(|| {
            let advice = format!("put {name}.cpp and testlib.h, from testlib, beside the tests");
            yaml.fault(key, format!("juror does not carry testlib's stock checkers; {advice}"))
        })?
    };
    Ok(programs::with_headers(path, &[&folder.path]))
}

fn files(folder: &Folder, yaml: &mut Table, key: &'static str) -> Result<Vec<PathBuf>> {
    let names = yaml.texts(key)?.unwrap_or_default();
    names.iter().map(|name| named_file(folder, yaml.file(), name)).collect()
}

/// The id for a name such as `cc.cc17o2` or `py.py3`.
fn language(name: &str) -> String {
    languages::id(name.split('.').next().unwrap_or(name))
}

fn factors(yaml: &mut Table, key: &str) -> Result<BTreeMap<String, f64>> {
    let table = yaml.table(key)?;
    let mut factors = BTreeMap::new();
    for name in table.keys() {
        let text = table.peek(&name).map(ToString::to_string).unwrap_or_default();
        let factor = parse_factor(text.trim_matches('"')).map_err(|it| table.fault(&name, it))?;
        // juror has one compiler a language, so of Hydro's variants the most lenient counts.
        let known = factors.entry(language(&name)).or_insert(factor);
        *known = factor.max(*known);
    }
    Ok(factors)
}
