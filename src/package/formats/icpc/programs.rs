//! Validators, graders and included files.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::metadata::Metadata;
use crate::model::{Addition, Error, Result, Source, Validator};
use crate::package::files::{Folder, as_text, files_at, has_extension};
use crate::package::parts::languages;
use crate::package::parts::programs::{is_header, is_no_program, with_headers};

/// There are none where the default validator judges.
pub fn output_validators(package: &Folder, metadata: &Metadata) -> Result<Vec<Source>> {
    if metadata.is_legacy && !metadata.is_custom {
        return Ok(Vec::new());
    }
    let (single, several) =
        (package.folder("output_validator"), package.folder("output_validators"));
    package.check_entry("output_validators")?;
    let mut validators = match single.filter(|folder| folder.has_files()) {
        Some(folder) if !folder.files.is_empty() => vec![Source::at(&folder.path)],
        // Packages that were converted from the legacy layout keep one more level.
        folder => folder.or(several).map(programs_in).unwrap_or_default(),
    };
    if validators.is_empty() && metadata.is_custom {
        let message = "problem.yaml needs an output validator, but there is none";
        let help = "add the validator, or remove what asks for it";
        return Err(Error::at(&package.path, message).help(help));
    }
    if validators.len() > 1
        && (metadata.is_interactive || metadata.is_multi_pass || metadata.validator_scores)
    {
        let feature = "several output validators that interact, score or start passes";
        return Err(Error::at(&package.path, format!("juror does not support {feature}")));
    }
    validators.iter_mut().for_each(note_python_2);
    Ok(validators)
}

/// The folder of the validators that a legacy package has but does not ask for.
pub fn unused_validators(package: &Folder) -> Option<&Folder> {
    let folders = ["output_validators", "output_validator"].map(|name| package.folder(name));
    folders.into_iter().flatten().find(|it| !programs_in(it).is_empty())
}

pub fn grader(package: &Folder) -> Result<Source> {
    let found = package.folder("graders").map(programs_in).unwrap_or_default();
    let [mut grader] = <[_; 1]>::try_from(found).map_err(|found| {
        let message =
            format!("`grading: custom` needs one program in graders/, not {}", found.len());
        Error::at(&package.path, message)
    })?;
    note_python_2(&mut grader);
    Ok(grader)
}

/// Python 3 would run much of such a program, and divide or compare differently.
pub fn note_python_2(source: &mut Source) {
    let first_line =
        |path: &Path| BufReader::new(File::open(path).ok()?.take(200)).lines().next()?.ok();
    let is_for_python_2 = |line: String| line.starts_with("#!") && line.contains("python2");
    let scripts = files_at(&source.path).filter(|file| has_extension(file, &["py"]));
    if source.language.is_none() && scripts.filter_map(|it| first_line(&it)).any(is_for_python_2) {
        source.language = Some("python2".into());
    }
}

/// Those of the inputs, and BAPCtools' for the answers.
pub fn validators(package: &Folder) -> Vec<Validator> {
    let folders = [
        ("input_validators", false),
        ("input_format_validators", false),
        ("answer_validators", true),
    ];
    let mut all = Vec::new();
    for (name, judges_answer) in folders {
        all.extend(package.folder(name).into_iter().flat_map(programs_in).map(|source| {
            let is_grammar = is_grammar(&source);
            let success = if is_grammar { 0 } else { 42 };
            Validator { source, success, names_input: judges_answer && !is_grammar, judges_answer }
        }));
    }
    all
}

/// Checktestdata takes no arguments, and exits with 0 for a legal file.
pub fn is_grammar(source: &Source) -> bool {
    languages::of_program(&source.path) == Some("checktestdata")
}

/// The files of `include/LANGUAGE`, and those of `include/default` for the other languages.
pub fn included(package: &Folder) -> Result<Vec<Addition>> {
    let Some(include) = package.folder("include") else { return Ok(Vec::new()) };
    let own = |folder: &Folder| languages::id(&as_text(folder.name()));
    let specific: Vec<_> = include.folders.iter().map(own).filter(|id| id != "default").collect();
    let mut additions = Vec::new();
    for folder in &include.folders {
        let languages = match own(folder) {
            id if id != "default" => vec![Some(id)],
            _ if specific.is_empty() => vec![None],
            _ => (languages::ids().map(String::from))
                .filter(|id| !specific.contains(id))
                .map(Some)
                .collect(),
        };
        for file in folder.attachments()? {
            let for_each = languages.iter().cloned();
            additions.extend(for_each.map(|language| Addition { file: file.clone(), language }));
        }
    }
    Ok(additions)
}

fn programs_in(folder: &Folder) -> Vec<Source> {
    let files = folder.files.iter();
    let files = files
        .filter(|name| !is_no_program(name) && !is_header(name))
        .map(|name| with_headers(folder.path.join(name), &[]));
    let folders = folder.folders.iter().filter(|it| it.has_files() && !is_no_program(it.name()));
    files.chain(folders.map(|inner| Source::at(&inner.path))).collect()
}
