//! The Italian format of CMS, which task-maker builds: `task.yaml`, `gen/`, `sol/` and `check/`.

mod cases_gen;
mod gen_list;
mod listed;
mod plan;
mod scoring;
mod solutions;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::format::Format;
use crate::model::units::{GIB, show_size, show_time};
use crate::model::{Diagnostic, Error, Kind, Limits, Package, Processes, Result};
use crate::package::files::{Folder, TemporaryFiles, as_text};
use crate::package::options::Overrides;
use crate::package::parts::olympiad;
use crate::package::settings::{Table, parse_named_files};

pub const FORMAT: Format = Format { settings: &[ORIGINAL, SETTINGS], recognises, read };

const SETTINGS: &str = "task.yaml";
/// task-maker writes `task.yaml` from this, and has other defaults for it.
const ORIGINAL: &str = "task.yaml.orig";
const FIRST_INPUT: &str = "input/input0.txt";
/// task-maker sets no limit where a task states none.
const AMPLE: Limits = Limits { time: Duration::from_secs(60), memory: 2 * GIB, output: None };
/// These concern the contest's server or the booklet.
const HARMLESS: &str = "public_testcases risultati feedback_level score_mode score_precision \
    primary_language version difficulty syllabuslevel max_submission_number max_user_test_number \
    min_submission_interval min_user_test_interval token_mode token_max_number token_min_interval \
    token_gen_initial token_gen_number token_gen_interval token_gen_max token_initial token_total \
    token_gen_time token_max controller_time_limit controller_wall_time_limit \
    controller_memory_limit controller_process_limit interactive_concurrent";

fn recognises(folder: &Folder) -> bool {
    settings_file(folder).is_some() || is_in_toml(folder)
}

fn is_in_toml(folder: &Folder) -> bool {
    folder.has("task.toml") && folder.folder("gen").is_some()
}

/// Old contests keep `NAME.yaml` beside the task's folder.
fn settings_file(folder: &Folder) -> Option<PathBuf> {
    folder.first_file(FORMAT.settings).or_else(|| {
        folder.first_file(&["gen/GEN", FIRST_INPUT])?;
        let beside = folder.path.with_file_name(format!("{}.yaml", as_text(folder.name())));
        beside.is_file().then_some(beside)
    })
}

fn read(folder: &Folder, overrides: &Overrides, _: &mut TemporaryFiles) -> Result<Vec<Package>> {
    let file = settings_file(folder);
    if is_in_toml(folder) && (file.is_none() || folder.file(FIRST_INPUT).is_none()) {
        let error = Error::at(&folder.path, "juror does not support task-maker's task.toml");
        return Err(error.help("run task-maker first, which writes task.yaml and the tests"));
    }
    let mut yaml = Table::read(file)?;
    if yaml.peek("max_score").is_some() && folder.folder("managers").is_some() {
        let what = "tasks for Terry, which makes another input for each contestant";
        return Err(Error::at(yaml.file(), format!("juror does not support {what}")));
    }
    if ["gen", "input"].iter().all(|name| folder.folder(name).is_none()) {
        let message = "juror reads this as a task for CMS, but there is neither gen/ nor input/";
        return Err(Error::at(yaml.file(), message));
    }
    let is_original = yaml.file().ends_with(ORIGINAL);
    let name = yaml.text("name")?.or(yaml.text("nome_breve")?).filter(|_| !is_original);
    let kind = kind(folder, &mut yaml, is_original)?;
    let mut problem = olympiad::package("CMS", folder, name, kind);
    set_limits(&mut yaml, overrides, &mut problem)?;
    let Package { task, authoring, .. } = &mut problem;
    task.title = yaml.text("title")?.or(yaml.text("nome")?);
    let mut statements = ["statement", "testo"].into_iter().flat_map(|stem| {
        ["pdf", "md", "typ", "tex"].map(|extension| format!("{stem}/{stem}.{extension}"))
    });
    authoring.statement = statements.find_map(|it| folder.file(&it));
    if task.kind.interactor().is_none() {
        let checker = olympiad::judge(folder, &["check/checker", "cor/correttore"])?;
        task.checking.checkers.extend(checker);
    }
    if let Some(sources) = folder.folder("sol") {
        let stem = solutions::grader_stem(folder, &task.kind);
        olympiad::add_graders(&mut task.building, sources, stem)?;
    }
    authoring.reference = solutions::reference(folder);

    let stated_count = yaml.integer("n_input")?;
    let mut subtasks = plan::add_tests(folder, &yaml, stated_count, &mut problem)?;
    scoring::read(&mut yaml, &mut subtasks, is_original, &mut problem)?;
    solutions::read(folder, &subtasks, &mut problem)?;
    yaml.finish(&HARMLESS.split_whitespace().collect::<Vec<_>>(), &mut problem.flaws)?;
    Ok(vec![problem])
}

fn kind(folder: &Folder, yaml: &mut Table, is_original: bool) -> Result<Kind> {
    let mixed = "tasks that take both a program and outputs";
    yaml.refuse(&[("output_only_testcases", mixed), ("output_optional_testcases", mixed)])?;
    if let Some(it) = olympiad::program(folder, &["check/controller", "cor/controller"])? {
        return Err(Error::at(&it.path, "juror does not support task-maker's controllers"));
    }
    let mut name = |key, default: &str| {
        let default = if is_original { "" } else { default };
        Ok::<_, Error>(Some(yaml.text(key)?.unwrap_or(default.into())).filter(|it| !it.is_empty()))
    };
    let (input, output) = (name("infile", "input.txt")?, name("outfile", "output.txt")?);
    let batch = parse_named_files([input.as_deref(), output.as_deref()]);
    let batch = batch.map_err(|cause| Error::at(yaml.file(), cause))?;
    let count = yaml.integer("num_processes")?.unwrap_or(1);
    let on_pipes = yaml.choice("user_io", &[("fifo_io", true), ("std_io", false)])?;
    if yaml.flag("output_only")? == Some(true) {
        return Ok(Kind::OutputOnly(batch.named_files().clone(), BTreeMap::new()));
    }
    let Some(manager) = olympiad::judge(folder, &["check/manager", "cor/manager"])? else {
        return Ok(batch);
    };
    let use_named_pipes = on_pipes.unwrap_or(!is_original && solutions::has_grader(folder));
    let processes = Processes { use_named_pipes, ..Processes::default() }.times(count);
    Ok(Kind::Communication(manager, processes.map_err(|it| yaml.error("num_processes", it))?))
}

fn set_limits(yaml: &mut Table, overrides: &Overrides, problem: &mut Package) -> Result<()> {
    let time = yaml.time("time_limit", "s")?.or(yaml.time("timeout", "s")?);
    let memory = yaml.size("memory_limit", "M")?.or(yaml.size("memlimit", "M")?);
    let (time, memory) = (time.or(overrides.time_limit), memory.or(overrides.memory_limit));
    let limits = Limits {
        time: time.unwrap_or(AMPLE.time),
        memory: memory.unwrap_or(AMPLE.memory),
        ..AMPLE
    };
    if time.and(memory).is_none() && !problem.task.kind.is_output_only() {
        let (time, memory) = (show_time(limits.time), show_size(limits.memory));
        let message = format!("it lacks a limit, so programs get {time} and {memory}");
        problem.doubt(Diagnostic::at(yaml.file(), message).help("add time_limit and memory_limit"));
    }
    problem.authoring.blank_test.limits = limits;
    Ok(())
}
