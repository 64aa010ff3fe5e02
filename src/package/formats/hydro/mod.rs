//! Hydro's test data with `config.yaml`, by itself or inside an exported problem.

mod cases;
mod kinds;

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::format::Format;
use super::unread;
use crate::model::{
    Checker, CheckerStyle, Comparison, Customs, Kind, LineEnds, NamedFiles, Package, Result, Scale,
    ScoreFiles, Source, TestlibScales,
};
use crate::package::files::{Folder, TemporaryFiles};
use crate::package::options::Overrides;
use crate::package::parts::{languages, pairing, programs};
use crate::package::settings::{Table, parse_factor, parse_file_name, yaml};

pub const FORMAT: Format =
    Format { settings: &["config.yaml", "config.yml"], recognises: has_judge_settings, read };
/// A problem as Hydro exports it has a description, and the test data in a subfolder.
pub const EXPORT: Format =
    Format { settings: &["problem.yaml"], recognises: |it| exported_data(it).is_some(), read };

const HARMLESS: [&str; 4] = ["score", "subType", "target", "num_processes"];
const TESTLIB: CheckerStyle = CheckerStyle::Testlib(TestlibScales {
    points: Scale::FractionOrPercent,
    partially_correct: Scale::FractionOrPercent,
});

/// Many other tools have a `config.yml` too, such as those at the top of a contest's repository.
fn has_judge_settings(folder: &Folder) -> bool {
    let keys = ["subtasks", "cases", "type", "time", "memory", "checker_type"];
    let has_judge_keys = |yaml: Table| keys.iter().any(|key| yaml.peek(key).is_some());
    folder.first_file(FORMAT.settings).is_some_and(|file| {
        pairing::holds_tests(folder) || Table::read(Some(file)).is_ok_and(has_judge_keys)
    })
}

/// An export has ICPC's `problem.yaml`, but `testdata` in place of `data`.
fn exported_data(folder: &Folder) -> Option<&Folder> {
    let is_export = folder.folder("data").is_none() && folder.file("problem.yaml").is_some();
    folder.folder("testdata").filter(|_| is_export)
}

fn read(top: &Folder, _: &Overrides, temporary: &mut TemporaryFiles) -> Result<Vec<Package>> {
    let mut problem = Package { format: "Hydro", ..Package::default() };
    problem.task.title = Table::read(top.file("problem.yaml"))?.text("title")?;
    let folder = exported_data(top).unwrap_or(top);
    let settings = folder.first_file(FORMAT.settings);
    if settings.is_none() {
        unread::refuse(folder)?;
    }
    let mut yaml = Table::read(settings)?;
    let task = &mut problem.task;
    task.line_ends = LineEnds::Untouched;
    yaml.refuse(&[("redirect", "redirected problems"), ("multi_pass", "Hydro's passes")])?;
    let kind = yaml.text("type")?.unwrap_or("default".into());
    let [is_plain, is_interactive, is_managed, takes_outputs] =
        ["default", "interactive", "communication", "submit_answer"].map(|name| kind == name);
    if !(is_plain || is_interactive || is_managed || takes_outputs) {
        return Err(yaml.unsupported("type", format!("`{kind}` problems")));
    }
    let checker_type = yaml.text("checker_type")?.filter(|_| is_plain || takes_outputs);
    let (comparison, style) = match checker_type.as_deref() {
        None | Some("default") => (Comparison::Hydro, None),
        Some("strict") => (Comparison::HydroStrict, None),
        Some("testlib") => (Comparison::Hydro, Some(TESTLIB)),
        Some("lemon") => (Comparison::Hydro, Some(CheckerStyle::Lemon)),
        Some("kattis") => (Comparison::Hydro, Some(CheckerStyle::Icpc(ScoreFiles::Ignored))),
        Some(other) => return Err(yaml.unsupported("checker_type", format!("`{other}` checkers"))),
    };
    task.customs = customs(style, is_interactive);
    problem.authoring.statement = top.first_file(&["problem.md", "problem_en.md", "problem_zh.md"]);
    let judge_files = files(folder, &mut yaml, "judge_extra_files")?;
    let mut judge = |key, style: Option<CheckerStyle>| {
        let name = program_name(&mut yaml, key)?;
        let Some(style) = style else { return Ok(None) };
        let name = name.ok_or_else(|| yaml.error(key, "this kind of problem needs one"))?;
        let mut source = program(folder, &yaml, key, &name)?;
        source.additions.retain(|header| !judge_files.contains(&header.file.path));
        let extras = judge_files.iter().filter(|path| **path != source.path);
        source.additions.extend(extras.cloned().map(programs::addition));
        Ok(Some(Checker { source, style }))
    };
    task.checking.checkers.extend(judge("checker", style)?);
    task.take_interactor(judge("interactor", is_interactive.then_some(TESTLIB))?);
    let manager = judge("manager", is_managed.then_some(CheckerStyle::Cms))?;
    let validator = program_name(&mut yaml, "validator")?;
    let validator = validator.and_then(|name| program(folder, &yaml, "validator", &name).ok());
    problem.authoring.validators.extend(validator.map(programs::validator));

    let filename = yaml.text("filename")?.filter(|name| !name.is_empty());
    if let Some(name) = filename.as_ref().filter(|_| is_plain) {
        let name = parse_file_name(name).map_err(|cause| yaml.error("filename", cause))?;
        let [input, output] = ["in", "out"].map(|extension| Some(format!("{name}.{extension}")));
        task.kind = Kind::Batch(NamedFiles { input, output });
    }
    let names = yaml.texts("langs")?.filter(|names| !names.is_empty());
    task.building.languages = names.map(|names| names.iter().map(|name| language(name)).collect());
    task.time_factors = factors(&mut yaml, "time_limit_rate")?;
    task.memory_factors = factors(&mut yaml, "memory_limit_rate")?;
    let user_files = files(folder, &mut yaml, "user_extra_files")?;
    let is_script = |path: &PathBuf| path.ends_with("compile.sh") || path.ends_with("execute.sh");
    if user_files.iter().any(is_script) {
        return Err(yaml.unsupported("user_extra_files", "compile.sh and execute.sh"));
    }
    // Hydro compiles only the submission's own file, so sources among these are to be included.
    if let Some(path) = user_files.iter().find(|path| languages::of_program(path).is_some()) {
        let error = yaml.unsupported("user_extra_files", "extra sources such as this one");
        return Err(error.changed(|it| it.files.push(path.clone())));
    }
    task.building.additions = user_files.into_iter().map(programs::addition).collect();

    cases::read(folder, &mut yaml, &mut problem, temporary)?;
    if let Some(manager) = manager {
        kinds::communicate(&mut yaml, manager, &mut problem.task)?;
    } else if takes_outputs {
        kinds::submit_answers(&mut yaml, filename, &mut problem.task)?;
    }
    let shows_details = yaml.take("detail").is_none_or(|it| it == true || it == "full");
    for test in &mut problem.task.tests {
        test.comparison = comparison;
        test.visible &= shows_details;
    }
    yaml.finish(&HARMLESS, &mut problem.flaws)?;
    Ok(vec![problem])
}

/// The files in the working folder of a checker of this style, or else of an interactor.
fn customs(style: Option<CheckerStyle>, is_interactive: bool) -> Customs {
    let (test_names, code_name) = match style {
        Some(CheckerStyle::Lemon) => (["input", "usrout", "answer"], None),
        Some(CheckerStyle::Icpc(_)) => (["input", "output", "answer_file"], None),
        _ if is_interactive => (["in", "tout", "out"], None),
        _ => (["in", "user_out", "answer"], Some("user_code")),
    };
    Customs { gives_own_data: true, test_names: Some(test_names), code_name, ..Customs::default() }
}

/// A program is named by itself, or under `file`.
fn program_name(yaml: &mut Table, key: &'static str) -> Result<Option<String>> {
    let name = if yaml.is_table(key) { yaml.table(key)?.text("file")? } else { yaml.text(key)? };
    Ok(name.filter(|name| !name.is_empty()))
}

fn program(folder: &Folder, yaml: &Table, key: &str, name: &str) -> Result<Source> {
    let path = if name.contains('.') {
        folder.named_file(yaml.file(), name)?
    } else {
        folder.file(&format!("{name}.cpp")).ok_or_else(|| {
            let help = format!("put {name}.cpp, from testlib, beside the tests");
            yaml.error(key, "juror does not carry testlib's stock checkers").help(help)
        })?
    };
    Ok(programs::with_headers(path, &[&folder.path]))
}

fn files(folder: &Folder, yaml: &mut Table, key: &'static str) -> Result<Vec<PathBuf>> {
    let names = yaml.texts(key)?.unwrap_or_default();
    names.iter().map(|name| folder.named_file(yaml.file(), name)).collect()
}

/// The id for a name such as `cc.cc17o2` or `py.py3`.
fn language(name: &str) -> String {
    languages::id(name.split('.').next().unwrap_or(name))
}

fn factors(yaml: &mut Table, key: &str) -> Result<BTreeMap<String, f64>> {
    let table = yaml.table(key)?;
    let mut factors = BTreeMap::new();
    for name in table.keys() {
        let text = table.peek(&name).map(yaml::plain).unwrap_or_default();
        let factor = parse_factor(&text).map_err(|it| table.error(&name, it))?;
        // juror has one compiler a language, so of Hydro's variants the most lenient counts.
        let known = factors.entry(language(&name)).or_insert(factor);
        *known = factor.max(*known);
    }
    Ok(factors)
}
