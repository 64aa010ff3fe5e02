//! The constants of `problem.yaml`, which replace each `{{name}}` in programs and settings.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::model::units::show_size;
use crate::model::{Error, Origin, Package, Result, Source};
use crate::package::files::{Folder, TemporaryFiles};
use crate::package::settings::{LARGEST_SETTINGS, Table, yaml};

const LONGEST_CONSTANT_NAME: usize = 256;

/// The text for each `name` and `name.variant`.
pub type Constants = BTreeMap<String, String>;

pub fn read(table: Table) -> Result<Constants> {
    let mut all = BTreeMap::new();
    for name in table.keys() {
        let Some(constant) = table.peek(&name) else { continue };
        let value = constant.get("value").unwrap_or(constant);
        if value.is_object() || value.is_array() {
            return Err(table.error(&name, "expected a single value, or keys that include `value`"));
        }
        let variants = constant.as_object().into_iter().flatten();
        all.extend(
            variants.map(|(variant, value)| (format!("{name}.{variant}"), yaml::plain(value))),
        );
        all.extend([format!("{name}.value"), name].map(|name| (name, yaml::plain(value))));
    }
    Ok(all)
}

/// Replaces each program that uses a constant by a copy that has its value.
pub fn fill_in(
    constants: &Constants,
    output_validators: &mut [Source],
    Package { task, authoring, .. }: &mut Package,
    temporary: &mut TemporaryFiles,
) -> Result<()> {
    if constants.is_empty() {
        return Ok(());
    }
    let sources = (output_validators.iter_mut())
        .chain(authoring.validators.iter_mut().map(|validator| &mut validator.source))
        .chain(authoring.solutions.iter_mut().map(|solution| &mut solution.source))
        .chain(authoring.recipes.iter_mut().filter_map(|recipe| match &mut recipe.origin {
            Origin::Generated(call) => Some(&mut call.generator),
            Origin::Copied(_) | Origin::Text(_) => None,
        }));
    let mut paths: Vec<_> =
        task.building.additions.iter_mut().map(|it| &mut it.file.path).collect();
    for source in sources {
        paths.extend(source.additions.iter_mut().map(|it| &mut it.file.path));
        paths.push(&mut source.path);
    }
    let mut copies = HashMap::new();
    for path in paths {
        if !copies.contains_key(path) {
            let copy = filled_in(path, constants, temporary)?;
            task.folders.extend(copy.as_deref().and_then(Path::parent).map(Path::to_owned));
            copies.insert(path.clone(), copy.unwrap_or_else(|| path.clone()));
        }
        *path = copies[path].clone();
    }
    Ok(())
}

/// The text of `file` with each known `{{name}}` replaced.
pub fn substitute(file: &Path, mut rest: &[u8], constants: &Constants) -> Result<Vec<u8>> {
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
            return Err(Error::at(file, format!("its constants add more than {limit}")));
        }
    }
    filled.extend(rest);
    Ok(filled)
}

fn filled_in(
    program: &Path,
    constants: &Constants,
    temporary: &mut TemporaryFiles,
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
        let text = fs::read(path).map_err(|cause| Error::at(path, cause))?;
        let filled = substitute(path, &text, constants)?;
        is_changed |= filled != text;
        texts.push(filled);
    }
    if !is_changed {
        return Ok(None);
    }
    let folder = temporary.folder()?;
    for ((name, original), text) in files.iter().zip(texts) {
        let copy = folder.join(name);
        fs::create_dir_all(copy.parent().unwrap_or(&folder))
            .and_then(|()| fs::write(&copy, text))
            .and_then(|()| fs::set_permissions(&copy, original.metadata()?.permissions()))
            .map_err(|cause| Error::cannot("fill in the problem's constants", cause))?;
    }
    Ok(Some(temporary.calling(folder.join(name), program)))
}
