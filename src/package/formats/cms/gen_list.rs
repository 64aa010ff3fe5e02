//! `gen/GEN`: a line of the generator's arguments for each test, and commands in comments.

use std::path::Path;

use super::listed::{Listed, copy_of, with_bounds};
use crate::model::{Addition, Attachment, Origin, Result, Source, Validator};
use crate::package::files::{Folder, has_extension};
use crate::package::parts::olympiad;
use crate::package::settings::{parse_points, read_settings};

pub fn read(folder: &Folder, file: &Path) -> Result<Vec<Listed>> {
    let generator = olympiad::program(folder, &["gen/generator", "gen/generatore"])?;
    let generator = generator.map(|source| with_statements(folder, with_bounds(folder, source)));
    let (text, mut subtasks) = (read_settings(file)?, Vec::<Listed>::new());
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

/// Older generators copy the examples out of the statement.
fn with_statements(top: &Folder, mut generator: Source) -> Source {
    for name in ["statement", "testo"] {
        let Some(folder) = top.folder(name) else { continue };
        for file in folder.files.iter().filter(|it| has_extension(it, &["tex"])) {
            let file =
                Attachment { name: Path::new(name).join(file), path: folder.path.join(file) };
            generator.additions.push(Addition { file, language: None });
        }
    }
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
