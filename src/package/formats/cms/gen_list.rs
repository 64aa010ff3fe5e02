//! `gen/GEN`: a line of the generator's arguments for each test, and commands in comments.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::listed::{Listed, copy_of, with_bounds};
use crate::model::{Addition, Attachment, Origin, Result, Source, Validator};
use crate::package::files::{Folder, has_extension};
use crate::package::parts::olympiad;
use crate::package::settings::{parse_points, read_settings};

pub fn read(folder: &Folder, file: &Path) -> Result<Vec<Listed>> {
    let generator = olympiad::program(folder, &["gen/generator", "gen/generatore"])?;
    let (text, mut subtasks) = (read_settings(file)?, Vec::<Listed>::new());
    let generator = generator.map(|it| with_task_files(folder, &text, with_bounds(folder, it)));
    for (line, fault) in olympiad::numbered_lines(file, &text) {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        // CMS takes `# ST:` for a command, and the marks come from there.
        let (command, rest) = comment.trim().split_once(':').unwrap_or_default();
        let rest = rest.split('#').next().unwrap_or(rest).trim();
        let words = |text: &str| text.split_whitespace().map(String::from).collect();
        let test = match (command, subtasks.last_mut()) {
            _ if !arguments.is_empty() => {
                if generator.is_none() && folder.folder("input").is_none() {
                    return Err(fault("there is neither gen/generator.* nor input/".into()));
                }
                generator.clone().map(|it| Origin::printed_by(it, words(arguments)))
            }
            ("COPY", _) => copy_of(folder, rest).map_err(&fault)?,
            ("ST", Some(Listed { points: None, .. })) => {
                return Err(fault("the tests above it belong to no subtask".into()));
            }
            ("ST", _) => {
                let points = Some(parse_points(rest).map_err(&fault)?);
                let validator = validator(folder, subtasks.len())?;
                subtasks.push(Listed { points, validator, ..Listed::default() });
                continue;
            }
            ("STNAME", Some(subtask)) => {
                subtask.name = Some(rest.into());
                continue;
            }
            ("STDEP", Some(subtask)) => {
                subtask.includes.append(&mut words(rest));
                continue;
            }
            _ => continue,
        };
        match subtasks.last_mut() {
            Some(subtask) => subtask.tests.push(test),
            None => {
                let validator = validator(folder, 0)?;
                subtasks.push(Listed { tests: vec![test], validator, ..Listed::default() });
            }
        }
    }
    Ok(subtasks)
}

/// Generators expect to run in the task's folder. They read the files that their arguments in `list`
/// name, and older ones copy the examples out of the statement.
fn with_task_files(top: &Folder, list: &str, mut generator: Source) -> Source {
    let arguments =
        list.lines().flat_map(|line| line.split('#').next()).flat_map(str::split_whitespace);
    let mut files: BTreeMap<PathBuf, PathBuf> = arguments
        .map(|word| word.trim_start_matches("./"))
        .filter(|word| Path::new(word).components().all(|it| matches!(it, Component::Normal(_))))
        .filter_map(|word| Some((word.into(), top.file(word)?)))
        .collect();
    for name in ["statement", "testo"] {
        let Some(folder) = top.folder(name) else { continue };
        let sources = folder.files.iter().filter(|it| has_extension(it, &["tex"]));
        files.extend(sources.map(|file| (Path::new(name).join(file), folder.path.join(file))));
    }
    let added = |(name, path)| Addition { file: Attachment { name, path }, language: None };
    generator.additions.extend(files.into_iter().map(added));
    generator
}

/// It is told the input's name, and the subtask's number from 1.
pub fn validator(folder: &Folder, subtask: usize) -> Result<Option<(Validator, Vec<String>)>> {
    Ok(olympiad::program(folder, &["gen/validator", "gen/valida"])?.map(|source| {
        let source = with_bounds(folder, source);
        let validator = Validator { source, names_input: true, ..Validator::default() };
        (validator, vec![(subtask + 1).to_string()])
    }))
}
