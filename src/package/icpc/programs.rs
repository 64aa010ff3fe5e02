//! Validators and included files, and the constants that are filled into programs.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use memchr::memmem;
use walkdir::WalkDir;

use super::metadata::Metadata;
use crate::model::units::show_size;
use crate::model::{Addition, Error, Package, Result, Source, Validator};
use crate::package::folder::{Folder, LARGEST_SETTINGS, has_extension, is_no_program};
use crate::package::pairing::text;
use crate::package::programs::with_headers;
use crate::package::{Scratch, fault, languages, wording};

const LONGEST_CONSTANT_NAME: usize = 256;

pub fn has_files(folder: &Folder) -> bool {
    folder.tree().any(|inner| !inner.files.is_empty())
}

/// None where the default validator judges.
pub fn output_validators(package: &Folder, metadata: &Metadata) -> Result<Vec<Source>> {
    if metadata.is_legacy && !metadata.is_custom {
        return Ok(Vec::new());
    }
    let (single, several) =
        (package.folder("output_validator"), package.folder("output_validators"));
    package.check_entry("output_validators")?;
    let mut validators = match single.filter(|folder| has_files(folder)) {
        Some(folder) if !folder.files.is_empty() => vec![Source::at(&folder.path)],
        // Packages that were converted from the legacy layout keep one more level.
        folder => folder.or(several).map(programs_in).unwrap_or_default(),
    };
    if validators.is_empty() && metadata.is_custom {
        let advice = "add the validator, or remove what asks for it";
        let message =
            format!("problem.yaml needs an output validator, but there is none; {advice}");
        return Err(fault(&package.path, message));
    }
    if validators.len() > 1
        && (metadata.is_interactive || metadata.is_multi_pass || metadata.validator_scores)
    {
        let feature = "several output validators that interact, score or start passes";
        return Err(fault(&package.path, format!("juror does not support {feature}")));
    }
    validators.iter_mut().for_each(note_python_2);
    Ok(validators)
}

/// A warning for validators that a legacy package has but does not ask for.
pub fn unused_validators(package: &Folder) -> Option<String> {
    let folders = ["output_validators", "output_validator"].map(|name| package.folder(name));
    let unused = folders.into_iter().flatten().find(|it| !programs_in(it).is_empty())?;
    let path = wording::path(&unused.path);
    Some(format!("{path} is not used, since problem.yaml lacks `validation: custom`"))
}

pub fn grader(package: &Folder) -> Result<Source> {
    let found = package.folder("graders").map(programs_in).unwrap_or_default();
    let [mut grader] = <[_; 1]>::try_from(found).map_err(|found| {
        let message =
            format!("`grading: custom` needs one program in graders/, not {}", found.len());
        fault(&package.path, message)
    })?;
    note_python_2(&mut grader);
    Ok(grader)
}

/// Python 3 would run much of such a program, and divide or compare differently.
pub fn note_python_2(source: &mut Source) {
    let first_line =
        |path: &Path| BufReader::new(File::open(path).ok()?.take(200)).lines().next()?.ok();
    let is_python_2 = |path: &Path| {
        has_extension(path, &["py"])
            && path.is_file()
            && first_line(path)
                .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
    };
    let mut files = WalkDir::new(&source.path).into_iter().flatten();
    if source.language.is_none() && files.any(|file| is_python_2(file.path())) {
        source.language = Some("python2".into());
    }
}

pub fn input_validators(package: &Folder) -> Vec<Validator> {
    let folders = ["input_validators", "input_format_validators"].map(|name| package.folder(name));
    let sources = folders.into_iter().flatten().flat_map(programs_in);
    sources.map(|source| Validator { source, success: 42 }).collect()
}

/// The files of `include/LANGUAGE`, and those of `include/default` for the other languages.
pub fn included(package: &Folder) -> Result<Vec<Addition>> {
    let Some(include) = package.folder("include") else { return Ok(Vec::new()) };
    let own = |folder: &Folder| languages::id(&text(folder.name()));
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

/// Replaces each program that uses a constant by a copy that has its value.
pub fn fill_in_constants(
    constants: &BTreeMap<String, String>,
    output_validators: &mut [Source],
    problem: &mut Package,
    scratch: &mut Scratch,
) -> Result<()> {
    if constants.is_empty() {
        return Ok(());
    }
    let sources = (output_validators.iter_mut())
        .chain(problem.authoring.validators.iter_mut().map(|validator| &mut validator.source))
        .chain(problem.authoring.solutions.iter_mut().map(|solution| &mut solution.source));
    let mut paths: Vec<_> =
        problem.task.building.additions.iter_mut().map(|it| &mut it.file.path).collect();
    for source in sources {
        paths.extend(source.additions.iter_mut().map(|it| &mut it.file.path));
        paths.push(&mut source.path);
    }
    for path in paths {
        if let Some(copy) = filled_in(path, constants, scratch)? {
            problem.task.folders.extend(copy.parent().map(Path::to_owned));
            *path = copy;
        }
    }
    Ok(())
}

/// The text of `file` with each known `{{name}}` replaced.
pub fn substitute(
    file: &Path,
    mut rest: &[u8],
    constants: &BTreeMap<String, String>,
) -> Result<Vec<u8>> {
    let room = rest.len() as u64 + LARGEST_SETTINGS;
    let mut filled = Vec::with_capacity(rest.len());
    while let Some(start) = memmem::find(rest, b"{{") {
        let inside = &rest[start + 2..];
        let end = memmem::find(&inside[..inside.len().min(LONGEST_CONSTANT_NAME)], b"}}");
        let known =
            end.and_then(|end| constants.get_key_value(str::from_utf8(&inside[..end]).ok()?));
        filled.extend(&rest[..start]);
        filled.extend(known.map_or("{", |(_, value)| value).as_bytes());
        rest = known.map_or(&rest[start + 1..], |(name, _)| &inside[name.len() + 2..]);
        if filled.len() as u64 > room {
            let limit = show_size(LARGEST_SETTINGS);
            return Err(fault(file, format!("its constants add more than {limit}")));
        }
    }
    filled.extend(rest);
    Ok(filled)
}

fn filled_in(
    program: &Path,
    constants: &BTreeMap<String, String>,
    scratch: &mut Scratch,
) -> Result<Option<PathBuf>> {
    let name = Path::new(program.file_name().unwrap_or_default());
    let files = if program.is_dir() {
        let files = Folder::read(program)?.attachments()?;
        files.into_iter().map(|file| (name.join(file.name), file.path)).collect()
    } else {
        vec![(name.to_owned(), program.to_owned())]
    };
    let (mut texts, mut is_changed) = (Vec::new(), false);
    for (_, path) in &files {
        let text = fs::read(path).map_err(|cause| fault(path, cause))?;
        let filled = substitute(path, &text, constants)?;
        is_changed |= filled != text;
        texts.push(filled);
    }
    if !is_changed {
        return Ok(None);
    }
    let folder = scratch.folder()?;
    for ((name, original), text) in files.iter().zip(texts) {
        let copy = folder.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(&folder))
            .and_then(|()| fs::write(&copy, text))
            .and_then(|()| fs::set_permissions(&copy, original.metadata()?.permissions()))
            .map_err(|cause| Error::cannot("fill in the problem's constants", cause))?;
    }
    Ok(Some(folder.join(name)))
}

fn programs_in(folder: &Folder) -> Vec<Source> {
    let files = folder.files.iter();
    let files = files
        .filter(|name| !is_no_program(name) && !has_extension(name, &["h", "hh", "hpp"]))
        .map(|name| with_headers(folder.path.join(name), &[]));
    let folders = folder.folders.iter().filter(|it| has_files(it) && !is_no_program(it.name()));
    files.chain(folders.map(|inner| Source::at(&inner.path))).collect()
}
