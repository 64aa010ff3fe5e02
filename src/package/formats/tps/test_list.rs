//! The tests that `gen/data` lists, or else those in `tests/mapping`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::model::{Diagnostic, Error, Origin, Package, Recipe, Result, Test};
use crate::package::files::Folder;
use crate::package::parts::olympiad;
use crate::package::settings::read_settings;

const MAPPING: &str = "tests/mapping";
/// The subtask whose tests stand in the statement.
const SAMPLES: &str = "samples";

/// The indices of each subtask's tests, by its name.
pub type Members = BTreeMap<String, BTreeSet<usize>>;

/// Adds the tests to the problem.
pub fn add_tests(folder: &Folder, problem: &mut Package) -> Result<Members> {
    let members = match (folder.file("gen/data"), folder.file(MAPPING)) {
        (Some(data), mapping) => {
            let members = from_data(folder, &data, problem)?;
            frame_inputs(folder, problem)?;
            keep_mapping(folder, mapping.as_deref(), &members, problem)?;
            members
        }
        (None, Some(mapping)) => from_mapping(folder, &mapping, problem)?,
        (None, None) => {
            return Err(Error::at(&folder.path, "there is neither gen/data nor tests/mapping"));
        }
    };
    for at in members.get(SAMPLES).into_iter().flatten() {
        problem.task.tests[*at].visible = true;
    }
    Ok(members)
}

fn add(folder: &Folder, name: &str, origin: Option<Origin>, problem: &mut Package) -> usize {
    let files =
        ["in", "out"].map(|extension| folder.path.join(format!("tests/{name}.{extension}")));
    olympiad::add_test(problem, name.into(), files, origin);
    problem.task.tests.len() - 1
}

fn from_mapping(folder: &Folder, file: &Path, problem: &mut Package) -> Result<Members> {
    let (mut members, mut known) = (Members::new(), BTreeMap::new());
    let text = read_settings(file)?;
    for (line, fault) in olympiad::numbered_lines(file, &text) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            [subtask, test] if Test::is_usable_name(test) => {
                let at = *known.entry(test).or_insert_with(|| add(folder, test, None, problem));
                members.entry(subtask.into()).or_default().insert(at);
            }
            _ => return Err(fault("expected the names of a subtask and a test".into())),
        }
    }
    Ok(members)
}

fn from_data(folder: &Folder, file: &Path, problem: &mut Package) -> Result<Members> {
    let (mut sets, mut subtasks) = (Members::new(), Vec::new());
    // The set's name, what its tests' names start with, and how many it has of its own.
    let mut current: Option<(&str, String, usize)> = None;
    let text = read_settings(file)?;
    for (line, fault) in olympiad::numbered_lines(file, &text) {
        match (&line.split_whitespace().collect::<Vec<_>>()[..], &mut current) {
            ([], _) => {}
            _ if line.starts_with('#') => {}
            ([command @ ("@subtask" | "@testset"), name, ..], _) => {
                if !Test::is_usable_name(name) || sets.insert((*name).into(), [].into()).is_some() {
                    return Err(fault(format!(
                        "`{name}` cannot be the name of another set of tests"
                    )));
                }
                let is_subtask = *command == "@subtask";
                let prefix = if is_subtask { subtasks.len().to_string() } else { (*name).into() };
                subtasks.extend(is_subtask.then_some(*name));
                current = Some((name, prefix, 0));
            }
            (_, None) => return Err(fault("this belongs below a @subtask or a @testset".into())),
            (["@include", others @ ..], Some((set, ..))) => {
                for other in others {
                    let unknown = || fault(format!("no line above defines `{other}`"));
                    let tests = sets.get(*other).cloned().ok_or_else(unknown)?;
                    sets.entry((*set).into()).or_default().extend(tests);
                }
            }
            _ if line.starts_with('@') => {
                return Err(fault(format!("cannot make sense of `{line}`")));
            }
            (_, Some((set, prefix, count))) => {
                *count += 1;
                let name = match problem.task.kind.is_output_only() {
                    true => format!("{:02}", problem.task.tests.len() + 1),
                    false => format!("{prefix}-{count:02}"),
                };
                // A task may come with its tests, and without what has made them.
                let is_there = folder.file(&format!("tests/{name}.in")).is_some();
                let origin = match origin(folder, line) {
                    Err(cause) if !is_there => return Err(fault(cause)),
                    found => found.ok(),
                };
                sets.entry((*set).into()).or_default().insert(add(folder, &name, origin, problem));
            }
        }
    }
    sets.retain(|name, _| subtasks.contains(&&name[..]));
    Ok(sets)
}

fn origin(folder: &Folder, line: &str) -> Result<Origin, String> {
    let copy = |path: String| {
        // The path may lead up, as far as the task's own folder.
        let path = path.strip_prefix("gen/../").unwrap_or(&path);
        folder.file(path).map(Origin::Copied).ok_or_else(|| format!("{path} is missing"))
    };
    match &shlex::split(line).unwrap_or_default()[..] {
        [command, name] if command == "manual" => copy(format!("gen/manual/{name}")),
        [command, path] if command == "copy" => copy(format!("gen/{path}")),
        [command, arguments @ ..] => {
            let file = |extension| folder.file(&format!("gen/{command}.{extension}"));
            let file = ["sh", "py", "cpp", "cc", "c", "pas", "java"].into_iter().find_map(file);
            let file = file.ok_or_else(|| format!("there is no generator gen/{command}.cpp"))?;
            Ok(Origin::printed_by(olympiad::tool(file), arguments.to_vec()))
        }
        [] => Err("a quote is not closed".into()),
    }
}

fn frame_inputs(folder: &Folder, problem: &mut Package) -> Result<()> {
    let read = |name| folder.file(name).map_or(Ok(String::new()), |file| read_settings(&file));
    let frame = [read("gen/input.header")?, read("gen/input.footer")?];
    problem.authoring.recipes.iter_mut().for_each(|recipe| recipe.frame = frame.clone());
    Ok(())
}

/// TPS writes the mapping with the tests, and judges by it. So a stale one tells of stale tests.
fn keep_mapping(
    folder: &Folder,
    old: Option<&Path>,
    members: &Members,
    problem: &mut Package,
) -> Result<()> {
    let tests = &problem.task.tests;
    let lines = members.iter().flat_map(|(subtask, members)| {
        members.iter().map(move |at| format!("{subtask} {}", tests[*at].name))
    });
    let lines: BTreeSet<_> = lines.collect();
    let mut text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    if let Some(file) = old {
        let old = read_settings(file)?;
        if old
            .lines()
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .map(String::from)
            .collect::<BTreeSet<_>>()
            == lines
        {
            text = old;
        } else {
            let doubt =
                Diagnostic::at(file, "it lists other tests than gen/data, which juror goes by");
            problem.doubt(doubt.help("run `juror generate`"));
        }
    }
    problem.authoring.recipes.push(Recipe::new(folder.path.join(MAPPING), Origin::Text(text)));
    Ok(())
}
