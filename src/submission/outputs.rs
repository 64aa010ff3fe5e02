//! Finds, among an author's files, the output for each test of an output-only task.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use super::bundle::{Bundle, FileContent, Form};
use super::files::{File, FileKind};
use super::names::{extension, is_among, words};
use crate::model::text::{listed, visible};
use crate::model::units::{MIB, show_size};
use crate::model::{Doubt, Kind, Task, Test};

/// Words that say what a file is, and not which test it belongs to.
const OUTPUT_WORDS: &str = "output outputs out answer answers ans";
const INPUT_WORDS: &str = "input inputs in";
const OUTPUT_EXTENSIONS: &str = "out ans txt";
/// For all outputs together, since they are held in memory.
const MOST_BYTES: u64 = 1024 * MIB;

/// What was found for one task.
pub struct Outputs {
    /// Its files are named as the tests are. An error says why none can be made.
    pub bundle: Result<Bundle, String>,
    /// The indices of the files that belong to a test.
    pub used: BTreeSet<usize>,
}

/// A test, as files are matched against it.
struct Wanted<'a> {
    test: &'a Test,
    /// Equal for tests that share an output, as one does that is listed twice.
    key: &'a Path,
    name: Parts,
}

/// By [`Wanted::key`], the files that fit, each with its index.
type Found<'a> = BTreeMap<&'a Path, Vec<(usize, &'a File)>>;

/// The words of each part of a path that tell it from others.
type Parts = Vec<Vec<String>>;

/// `None` unless the task is output-only and one of the `files` is named after a test.
pub fn find<'a>(files: impl Iterator<Item = (usize, &'a File)>, task: &Task) -> Option<Outputs> {
    let Kind::OutputOnly(_, stated) = &task.kind else { return None };
    let own = words(&task.name);
    let (sealed, files): (Vec<_>, Vec<_>) =
        files.partition(|(_, file)| matches!(file.kind, FileKind::Sealed(_)));
    let tests = task.tests.iter().map(|test| {
        let stated = stated.get(&test.name).map(Path::new);
        let name = parts(&stated.map_or(PathBuf::from(&test.name), without_extension), &own);
        Wanted { test, key: stated.unwrap_or(&test.input), name }
    });
    let tests: Vec<_> = tests.collect();
    let sole = tests.first().map(|it| it.key).filter(|key| tests.iter().all(|it| it.key == *key));
    let mut found = Found::new();
    let mut strays = Vec::new();
    let has_code = files.iter().any(|(_, file)| file.is_code());
    let files: Vec<_> = files.into_iter().filter(|(_, file)| may_be_output(file)).collect();
    for &(at, file) in &files {
        let is_sole = files.len() == 1 && !has_code && is_like_output(file);
        let named = parts(&without_extension(&file.inner), &own);
        match key_of(&named, &tests).or(sole.filter(|_| is_sole)) {
            Some(key) => found.entry(key).or_default().push((at, file)),
            None if is_like_output(file) => strays.push((file, named)),
            None => {}
        }
    }
    // A picture or a log may lie beside an output of its name.
    for rivals in found.values_mut().filter(|it| it.iter().any(|it| is_like_output(it.1))) {
        rivals.retain(|(_, file)| is_like_output(file));
    }
    let used: BTreeSet<_> = found.values().flatten().map(|(at, _)| *at).collect();
    used.first()?;
    let is_complete = tests.iter().all(|test| found.contains_key(test.key));
    // `output_3 (1).txt` may be a later attempt.
    let is_version = |named: &Parts| {
        let mut ends = tests.iter().filter_map(|test| named.last().zip(test.name.last()));
        ends.any(|(file, test)| !test.is_empty() && file.starts_with(test))
    };
    strays.retain(|(_, named)| !is_complete || is_version(named));
    let sealed = sealed.iter().filter(|_| !is_complete).map(|(_, file)| file.described());
    let strays: Vec<_> = strays.iter().map(|(file, _)| file.name()).chain(sealed).collect();
    let caveat = format!("no test is named like {}", visible(listed(&strays)));
    let caveat = (!strays.is_empty()).then(|| Doubt::of_environment(caveat));
    Some(Outputs { bundle: bundle(&tests, &found).map(|it| Bundle { caveat, ..it }), used })
}

/// How an output for the task's first test could be called.
pub fn example_name(task: &Task) -> String {
    let Some(test) = task.tests.first() else { return String::new() };
    match &task.kind {
        Kind::OutputOnly(_, stated) if stated.contains_key(&test.name) => {
            visible(&stated[&test.name])
        }
        _ => format!("{}.out", visible(&test.name)),
    }
}

fn bundle(tests: &[Wanted], found: &Found) -> Result<Bundle, String> {
    let all = found.values().flatten();
    if all.flat_map(|(_, file)| file.path.metadata()).map(|it| it.len()).sum::<u64>() > MOST_BYTES {
        return Err(format!("the outputs have more than {}", show_size(MOST_BYTES)));
    }
    let mut bundle = Bundle::of(Form::Outputs);
    for Wanted { test, key, .. } in tests {
        let Some(rivals @ [(_, first), others @ ..]) = found.get(key).map(|it| &it[..]) else {
            continue;
        };
        if others.iter().any(|(_, other)| fs::read(&other.path).ok() != fs::read(&first.path).ok())
        {
            let names: Vec<_> = rivals.iter().map(|(_, file)| file.name()).collect();
            let (test, names) = (visible(&test.name), visible(listed(&names)));
            return Err(format!("cannot tell which is the output for test {test}: {names}"));
        }
        bundle.files.insert(test.name.clone().into(), FileContent::OnDisk(first.path.clone()));
    }
    Ok(bundle)
}

/// Of the test whose name has the longest end in common with the file's. Samples give way in a tie.
fn key_of<'a>(file: &Parts, tests: &[Wanted<'a>]) -> Option<&'a Path> {
    let fit = |Wanted { test, name, .. }: &Wanted| {
        let common = file.iter().rev().zip(name.iter().rev()).take_while(|(a, b)| a == b).count();
        // `secret-1.out` is as good as `secret/1.out`.
        let is_flat = file.last().is_some_and(|last| *last == name.concat());
        let length = if is_flat { name.len() } else { common };
        (length, length == name.len(), !test.visible)
    };
    let best = tests.iter().map(fit).max().filter(|(length, ..)| *length > 0)?;
    let mut keys = tests.iter().filter(|test| fit(test) == best).map(|test| test.key);
    keys.next().filter(|first| keys.all(|other| other == *first))
}

/// `task` is the words of the task's name, with which the names of files often start.
fn parts(path: &Path, task: &[String]) -> Parts {
    let of_part = |part: &OsStr| {
        let mut words = words(&part.to_string_lossy());
        let idle = [OUTPUT_WORDS, INPUT_WORDS, OUTPUT_EXTENSIONS];
        words.retain(|word| !idle.iter().any(|known| is_among(word, known)));
        words.strip_prefix(task).filter(|rest| !rest.is_empty()).unwrap_or(&words).to_vec()
    };
    path.iter().map(of_part).collect()
}

/// The number in `output.3` is no extension.
fn without_extension(path: &Path) -> PathBuf {
    let is_extension = extension(path).starts_with(|first: char| first.is_alphabetic());
    if is_extension { path.with_extension("") } else { path.into() }
}

/// Whether its name says that it is an output, whichever test it is for.
pub fn is_called_output(file: &File) -> bool {
    let mut words = words(&file.inner.to_string_lossy()).into_iter();
    may_be_output(file) && is_like_output(file) && words.any(|it| is_among(&it, OUTPUT_WORDS))
}

fn is_like_output(file: &File) -> bool {
    is_among(&extension(&file.inner), OUTPUT_EXTENSIONS) || file.inner.extension().is_none()
}

/// The inputs often come back with the outputs, and the last word of either kind tells which it is.
fn may_be_output(file: &File) -> bool {
    let words = words(&file.inner.file_name().unwrap_or_default().to_string_lossy());
    let folder = file.inner.parent().and_then(Path::file_name).unwrap_or_default();
    let folder = folder.to_string_lossy();
    let mut last_first = words.iter().map(String::as_str).rev().chain([&*folder]);
    let role = last_first.find(|it| is_among(it, INPUT_WORDS) || is_among(it, OUTPUT_WORDS));
    let is_data = file.kind == FileKind::Other || is_among(&extension(&file.inner), "out ans");
    is_data && !role.is_some_and(|it| is_among(it, INPUT_WORDS)) && !file.is_compiled()
}
