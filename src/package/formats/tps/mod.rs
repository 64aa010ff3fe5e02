//! The Task Preparation System of the IOI: `problem.json`, `subtasks.json` and `gen/data`.

mod solutions;
mod subtasks;
mod test_list;

use std::collections::BTreeMap;

use super::format::Format;
use crate::model::{Kind, Limits, NamedFiles, Package, Processes, Result};
use crate::package::files::{Folder, TemporaryFiles};
use crate::package::options::Overrides;
use crate::package::parts::olympiad;
use crate::package::settings::{Table, read_settings};

pub const FORMAT: Format = Format { settings: &[SETTINGS], recognises, read };

const SETTINGS: &str = "problem.json";
const HARMLESS: &str = "code description score_precision feedback_level tps_web_url web_url \
    cpp_enabled java_enabled pascal_enabled python_enabled";

/// Other judges have a `problem.json` too.
fn recognises(folder: &Folder) -> bool {
    let signs = ["subtasks.json", "solutions.json", "gen/data", "tests/mapping"];
    folder.has(SETTINGS) && folder.first_file(&signs).is_some()
}

fn read(folder: &Folder, _: &Overrides, _: &mut TemporaryFiles) -> Result<Vec<Package>> {
    let mut json = Table::read_json(folder.path.join(SETTINGS))?;
    let missing = |json: &Table, key| json.error(key, "it is missing").help("add it");
    let kind = kind(folder, &mut json)?;
    let mut problem = olympiad::package("TPS", folder, json.text("name")?, kind);
    let Package { task, authoring, .. } = &mut problem;
    task.title = json.text("title")?;
    authoring.blank_test.limits = Limits {
        time: json.time("time_limit", "s")?.ok_or_else(|| missing(&json, "time_limit"))?,
        memory: json.size("memory_limit", "M")?.ok_or_else(|| missing(&json, "memory_limit"))?,
        output: None,
    };
    authoring.statement = folder.first_file(&["statement/index.md", "statement/statement.tex"]);
    let is_managed = task.kind.interactor().is_some();
    if json.flag("has_checker")?.unwrap_or_else(|| !is_managed || has_old_scripts(folder)) {
        let checker = olympiad::judge(folder, &["checker/checker"])?;
        let lack =
            || json.error("has_checker", "it is not false, but there is no checker/checker.cpp");
        task.checking.checkers.push(checker.ok_or_else(lack)?);
    }
    let grader = json.text("grader_name")?.unwrap_or("grader".into());
    if json.flag("has_grader")?.unwrap_or(!task.kind.is_output_only()) {
        for language in folder.folder("grader").iter().flat_map(|graders| &graders.folders) {
            olympiad::add_graders(&mut task.building, language, &grader)?;
        }
        if task.building.languages.is_none() {
            let message = format!("it is not false, but there is no grader/cpp/{grader}.cpp");
            return Err(json.error("has_grader", message));
        }
    }
    let labelled = solutions::listed(folder)?;
    authoring.reference = solutions::reference(&labelled);
    let members = test_list::add_tests(folder, &mut problem)?;
    subtasks::read(folder, &members, &mut problem)?;
    solutions::add(labelled, &members, &mut problem);
    json.finish(&HARMLESS.split_whitespace().collect::<Vec<_>>(), &mut problem.flaws)?;
    Ok(vec![problem])
}

fn kind(folder: &Folder, json: &mut Table) -> Result<Kind> {
    let name = json.text("type")?.unwrap_or_default();
    let count = json.integer("num_processes")?.unwrap_or(1);
    let is_managed = name == "Communication";
    if json.flag("has_manager")?.is_some_and(|it| it != is_managed) {
        return Err(json.unsupported("has_manager", "this for a task of this type"));
    }
    Ok(match &name[..] {
        "Batch" => Kind::default(),
        "OutputOnly" => Kind::OutputOnly(NamedFiles::default(), BTreeMap::new()),
        "TwoSteps" => Kind::TwoStep,
        "Communication" => {
            let manager = olympiad::judge(folder, &["grader/manager"])?;
            let manager =
                manager.ok_or_else(|| json.error("type", "grader/manager.cpp is missing"));
            let processes =
                Processes { use_named_pipes: true, ..Processes::default() }.times(count);
            Kind::Communication(manager?, processes.map_err(|it| json.error("num_processes", it))?)
        }
        other => return Err(json.unsupported("type", format!("tasks of the type {other:?}"))),
    })
}

/// A task brings its own copy of the scripts. Before they knew `has_checker`, they always ran one.
fn has_old_scripts(folder: &Folder) -> bool {
    let script = folder.file("scripts/internal/problem_data.sh");
    script.is_some_and(|file| read_settings(&file).is_ok_and(|text| !text.contains("has_checker")))
}
