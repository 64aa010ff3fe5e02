//! Finds the files that a command names, also through scripts.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::companions::{OUTPUT_FOLDER, holds_commands};
use super::words::{bare_words, possible_paths};
use crate::compare::is_binary;
use crate::model::units::KIB;
use crate::model::{Test, TestCommand};
use crate::package::files::{Folder, as_text, has_extension};
use crate::package::parts::languages;
use crate::package::parts::roles::COMPANION_EXTENSIONS;
use crate::package::settings::parse_pattern;

/// What commands call the folder of tests, whatever its name is now.
const TEST_FOLDER: &str = "tests";
/// Only so much of a file is searched for the names of others.
const SEARCHED_SIZE: u64 = 64 * KIB;
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{\w+\}|\$\w+").expect("the expression is valid"));

/// The problem's files, as commands may name them.
pub struct Sources<'a> {
    pub tops: &'a [&'a Folder],
    pub answers: HashSet<PathBuf>,
}

/// What one test names.
#[derive(Default)]
pub struct Named {
    /// By the path that is used for it.
    pub files: BTreeMap<PathBuf, PathBuf>,
    pub folders: BTreeSet<PathBuf>,
    /// The texts of the scripts among the files.
    pub scripts: BTreeMap<PathBuf, String>,
    /// The answers that a command or a script names.
    pub answers: BTreeMap<PathBuf, PathBuf>,
}

/// A folder that paths may start from, and what they call it.
type Base<'a> = (PathBuf, &'a Folder);

impl Sources<'_> {
    pub fn named_by(&self, test: &Test) -> Named {
        let mut named = Named::default();
        let Some(command) = &test.command else { return named };
        let bases = self.bases(command);
        let Some(shell) = &command.shell else {
            for path in test.args.iter().filter_map(|word| relative(word)) {
                let file = file_at(&bases, &path).filter(|file| self.may_give(file));
                named.files.extend(file.map(|file| (path, file)));
            }
            return named;
        };
        // Each text comes with whether it is surely commands, and not data.
        let mut texts = vec![([&*shell.pre, &shell.run, &shell.post].join("\n"), true)];
        let given = test.files.iter().filter_map(|it| Some((&it.name, text_of(&it.path)?)));
        texts.extend(given.map(|(name, text)| named.note_text(name, text)));
        while let Some((text, is_code)) = texts.pop() {
            for path in possible_paths(&text).iter().filter_map(|word| relative(word)) {
                let mut found = named.look_up(&bases, &path);
                if found.is_empty() && is_code {
                    found.extend(self.beside_tests(&path).map(|file| (path.clone(), file)));
                }
                // A word of prose in data must not bring the teacher's code.
                let is_meant =
                    |name: &Path| is_code || path.iter().count() > 1 || name.ends_with(&path);
                found
                    .retain(|(name, file)| is_meant(name) || languages::of_program(file).is_none());
                for (name, file) in found {
                    if !self.may_give(&file) {
                        if is_code && self.answers.contains(&file) {
                            named.answers.insert(name, file);
                        }
                    } else if named.files.insert(name.clone(), file.clone()).is_none() {
                        texts.extend(text_of(&file).map(|text| named.note_text(&name, text)));
                    }
                }
            }
        }
        named
    }

    /// The test's own folder and those above it, each also under its name.
    fn bases(&self, command: &TestCommand) -> Vec<Base<'_>> {
        let own = command.stem.as_deref().and_then(Path::parent);
        let mut chain = Vec::new();
        for top in self.tops {
            let below = own.map_or(Some("".as_ref()), |own| own.strip_prefix(&top.path).ok());
            chain.extend(
                below
                    .into_iter()
                    .flat_map(Path::ancestors)
                    .filter_map(|it| top.folder(it.to_str()?)),
            );
        }
        // A command that says `tests/` is written for the folder above, where the tests' files are not.
        let run = command.shell.as_ref().map_or("", |shell| &shell.run);
        let is_above = own.is_some_and(|own| own.ends_with(TEST_FOLDER))
            && bare_words(run).filter_map(relative).any(|path| path.starts_with(TEST_FOLDER));
        let plain =
            chain.iter().skip(usize::from(is_above)).map(|&folder| (PathBuf::new(), folder));
        let by_name = chain.iter().map(|&folder| (folder.name().into(), folder));
        plain.chain(by_name).chain(chain.iter().map(|&it| (TEST_FOLDER.into(), it))).collect()
    }

    /// Commands are written for the folder above `tests`, even where juror is given only that.
    fn beside_tests(&self, path: &Path) -> Option<PathBuf> {
        let tests = self.tops.iter().find(|top| top.name() == TEST_FOLDER)?;
        Some(tests.path.with_file_name("").join(path)).filter(|file| file.is_file())
    }

    fn may_give(&self, file: &Path) -> bool {
        let homes = self.tops.iter().flat_map(|top| top.path.ancestors().take(2));
        let below = homes.filter_map(|home| file.strip_prefix(home).ok()).next().unwrap_or(file);
        let is_private = |part: &std::ffi::OsStr| {
            ["solutions", "problem.toml", OUTPUT_FOLDER].iter().any(|name| part == *name)
                || has_extension(part, &["expected"])
        };
        !(self.answers.contains(file)
            || has_extension(file, &COMPANION_EXTENSIONS)
            || below.iter().any(is_private))
    }
}

impl Named {
    /// The files that a path or a pattern stands for. A folder stands for all that is in it, unless
    /// it holds tests; later words may then name files in it, as after `cd` or in a search path.
    fn look_up(&mut self, bases: &[Base], path: &Path) -> Vec<(PathBuf, PathBuf)> {
        let parent = path.parent().unwrap_or(path);
        let entered = self.folders.iter().map(|folder| folder.join(path));
        let mut spellings = [path.to_owned()].into_iter().chain(entered);
        if let Some(found) = spellings.find_map(|it| file_at(bases, &it).map(|file| (it, file))) {
            return vec![found];
        }
        if let Some(folder) = folder_at(bases, path) {
            self.folders.insert(path.into());
            if folder.tree().any(holds_commands) || bases.iter().any(|it| it.1.path == folder.path)
            {
                return Vec::new();
            }
            let inner = folder.tree().filter_map(|it| it.path.strip_prefix(&folder.path).ok());
            self.folders.extend(inner.map(|inner| path.join(inner)));
            let files = folder.attachments().unwrap_or_default().into_iter();
            return files.map(|file| (path.join(file.name), file.path)).collect();
        }
        let folder = folder_at(bases, parent).filter(|_| parent != Path::new(""));
        if folder.is_some() || parent == Path::new(OUTPUT_FOLDER) {
            self.folders.insert(parent.into());
        }
        let name = as_text(path.file_name().unwrap_or_default());
        // A variable alone could be any file at all.
        let is_pattern = name.contains(['*', '?', '[', '{', '$'])
            && (folder.is_some() || name.contains('.') && parent == Path::new(""));
        let pattern = is_pattern.then(|| parse_pattern(&VARIABLE.replace_all(&name, "*"), true));
        let (Some(Ok(pattern)), Some(folder)) = (pattern, folder_at(bases, parent)) else {
            return Vec::new();
        };
        let matcher = pattern.compile_matcher();
        let matches = folder.files.iter().filter(|name| matcher.is_match(name));
        matches.map(|name| (parent.join(name), folder.path.join(name))).collect()
    }

    /// Returns the text, and whether it is a script's.
    fn note_text(&mut self, name: &Path, text: String) -> (String, bool) {
        let is_script = text.starts_with("#!") || has_extension(name, &["sh", "bash"]);
        if is_script {
            self.scripts.insert(name.into(), text.clone());
        }
        (text, is_script)
    }
}

/// The word as a path that stays below the working folder.
pub fn relative(word: &str) -> Option<PathBuf> {
    let parts = Path::new(word).components().filter(|part| *part != Component::CurDir);
    let is_plain = parts.clone().all(|part| matches!(part, Component::Normal(_)));
    Some(parts.collect()).filter(|path: &PathBuf| is_plain && path.file_name().is_some())
}

fn file_at(bases: &[Base], path: &Path) -> Option<PathBuf> {
    let find = |(name, folder): &Base| folder.file(path.strip_prefix(name).ok()?.to_str()?);
    // The listing would forgive another letter case, and so take words of prose for files.
    bases.iter().filter_map(find).find(|file| file.file_name() == path.file_name())
}

fn folder_at<'a>(bases: &[Base<'a>], path: &Path) -> Option<&'a Folder> {
    bases.iter().find_map(|(name, folder)| folder.folder(path.strip_prefix(name).ok()?.to_str()?))
}

/// The beginning of a file that is text.
pub fn text_of(file: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    File::open(file).ok()?.take(SEARCHED_SIZE).read_to_end(&mut bytes).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    (!is_binary(&bytes)).then(|| text.trim_start_matches('\u{feff}').into())
}
