//! A folder's listing, read once, so that readers need not ask the disk about each file.

use std::cmp::Ordering;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::archive::is_litter;
use crate::model::text::visible;
use crate::model::{Attachment, Error, Result, Test};
use crate::store::Store;

const MOST_ENTRIES: usize = 1_000_000;
const DEEPEST: usize = 64;
/// A few dozen links to folders can multiply into millions of paths.
const MOST_FOLDER_LINKS: usize = 10_000;

/// A folder and all below it, without hidden names. Links are followed.
#[derive(Clone, Debug, Default)]
pub struct Folder {
    pub path: PathBuf,
    pub files: Vec<OsString>,
    pub folders: Vec<Folder>,
    /// These could not be listed, each for its reason. That matters only to a reader that needs it.
    unlisted: Vec<(PathBuf, String)>,
}

impl Folder {
    pub fn read(path: &Path) -> Result<Self> {
        let root = path.canonicalize().map_err(|cause| Error::unreadable(path, cause))?;
        let walk = WalkDir::new(&root).follow_links(true).into_iter();
        let walk = walk.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry));
        let mut open = vec![Self { path: root.clone(), ..Self::default() }];
        let mut links = 0;
        for (seen, entry) in walk.enumerate() {
            let depth = entry.as_ref().map_or_else(|error| error.depth(), |entry| entry.depth());
            if seen > MOST_ENTRIES || depth > DEEPEST {
                let limits = format!("{MOST_ENTRIES} files, or folders nested {DEEPEST} deep");
                return Err(Error::at(&root, format!("it holds more than {limits}")));
            }
            let is_about_open = entry.as_ref().is_err_and(|error| {
                open.last().is_some_and(|last| error.path().is_none_or(|path| path == last.path))
            });
            if !is_about_open {
                close_to(&mut open, depth);
            }
            let Some(current) = open.last_mut() else { break };
            match entry {
                Ok(_) if depth == 0 => {}
                Ok(entry) if entry.file_type().is_dir() => {
                    links += usize::from(entry.path_is_symlink());
                    if links > MOST_FOLDER_LINKS {
                        let limit = format!("more than {MOST_FOLDER_LINKS} links to folders");
                        return Err(Error::at(&root, format!("it leads through {limit}")));
                    }
                    open.push(Self { path: entry.into_path(), ..Self::default() });
                }
                Ok(entry) if entry.file_type().is_file() => {
                    current.files.push(entry.file_name().to_owned());
                }
                Ok(other) => {
                    current.unlisted.push((other.into_path(), "not an ordinary file".into()))
                }
                Err(error) => current.unlisted.extend(explain(&error, &root)),
            }
        }
        close_to(&mut open, 1);
        Ok(open.pop().map(Self::sorted).unwrap_or_default())
    }

    pub fn name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }

    /// Whether it holds a file of exactly this name.
    pub fn has(&self, name: &str) -> bool {
        self.files.binary_search_by(|file| order(file, name.as_ref())).is_ok()
    }

    /// The subfolder at a relative path.
    pub fn folder(&self, path: &str) -> Option<&Self> {
        let mut parts = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        parts.try_fold(self, |folder, part| find(&folder.folders, part, Self::name))
    }

    /// The file at a relative path, which may have been written on Windows: with backslashes, or
    /// in another letter case. No path leads out of the folder.
    pub fn file(&self, path: &str) -> Option<PathBuf> {
        let (parent, name) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
        let folder = self.folder(parent)?;
        find(&folder.files, name, OsString::as_os_str).map(|name| folder.path.join(name))
    }

    /// The first of these files that is there.
    pub fn first_file(&self, paths: &[&str]) -> Option<PathBuf> {
        paths.iter().find_map(|path| self.file(path))
    }

    /// The file that the file `settings` names.
    pub fn named_file(&self, settings: &Path, name: &str) -> Result<PathBuf> {
        let missing = || format!("it names `{}`, which is missing", visible(name));
        self.file(name).ok_or_else(|| Error::at(settings, missing()))
    }

    /// This is like [`Self::file`], but the file may be yet to be written.
    pub fn place(&self, path: &str) -> Option<PathBuf> {
        let (parent, name) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
        let free = Some(self.folder(parent)?.path.join(name)).filter(|path| !path.exists());
        self.file(path).or(free.filter(|_| Test::is_usable_name(name)))
    }

    /// Fails if anything directly in it could not be listed.
    pub fn check(&self) -> Result<()> {
        self.check_where(|_| true)
    }

    /// This is like [`Self::check`], but a broken link fails only if it `is_needed`.
    pub fn check_needed(&self, is_needed: impl Fn(&Path) -> bool) -> Result<()> {
        self.faults(is_needed).next().map_or(Ok(()), |(_, error)| Err(error))
    }

    /// All for which [`Self::check_needed`] fails.
    pub fn faults(
        &self,
        is_needed: impl Fn(&Path) -> bool,
    ) -> impl Iterator<Item = (&Path, Error)> {
        let needed =
            self.unlisted.iter().filter(move |(it, _)| !is_broken_link(it) || is_needed(it));
        needed.map(|(path, cause)| (&**path, Error::at(path, cause)))
    }

    /// Those directly in it.
    pub fn broken_links(&self) -> impl Iterator<Item = &Path> {
        self.unlisted.iter().map(|(path, _)| &**path).filter(|path| is_broken_link(path))
    }

    /// Lists a file below it that may be yet to be written.
    pub fn expect_file(&mut self, file: &Path) {
        let Some(name) = file.strip_prefix(&self.path).ok().and_then(|it| it.iter().next()) else {
            return;
        };
        let path = self.path.join(name);
        if path == file {
            self.unlisted.retain(|(other, _)| *other != path || !is_broken_link(other));
            if let Err(at) = self.files.binary_search_by(|other| order(other, name)) {
                self.files.insert(at, name.into());
            }
            return;
        }
        let found = self.folders.binary_search_by(|other| order(other.name(), name));
        let at = found.unwrap_or_else(|at| {
            self.folders.insert(at, Self { path, ..Self::default() });
            at
        });
        self.folders[at].expect_file(file);
    }

    /// Forgets the other files and folders below it, and returns their paths.
    pub fn retain(&mut self, keep: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
        let Self { path, files, folders, unlisted } = self;
        let files = files.extract_if(.., |name| !keep(&path.join(name))).map(|it| path.join(it));
        let mut dropped: Vec<_> = files.collect();
        dropped.extend(folders.extract_if(.., |inner| !keep(&inner.path)).map(|inner| inner.path));
        unlisted.retain(|(path, _)| keep(path));
        dropped.extend(folders.iter_mut().flat_map(|inner| inner.retain(keep)));
        dropped
    }

    /// Fails if something directly in it that `matters` could not be listed.
    pub fn check_where(&self, matters: impl Fn(&Path) -> bool) -> Result<()> {
        let first = self.unlisted.iter().find(|(path, _)| matters(path));
        first.map_or(Ok(()), |(path, cause)| Err(Error::at(path, cause)))
    }

    /// Fails if something of this name is there, but it or what lies below could not be listed.
    pub fn check_entry(&self, name: &str) -> Result<()> {
        self.check_where(|path| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name)))?;
        self.folder(name).into_iter().flat_map(Self::tree).try_for_each(Self::check)
    }

    pub fn has_files(&self) -> bool {
        self.tree().any(|inner| !inner.files.is_empty())
    }

    /// This folder and all below it, each before its subfolders.
    pub fn tree(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.folders.iter().rev());
            Some(next)
        })
    }

    /// Every file below it, under its relative path.
    pub fn attachments(&self) -> Result<Vec<Attachment>> {
        let mut all = Vec::new();
        for folder in self.tree() {
            folder.check()?;
            let below = folder.path.strip_prefix(&self.path).unwrap_or(&folder.path);
            let attach = |name| Attachment { name: below.join(name), path: folder.path.join(name) };
            all.extend(folder.files.iter().map(attach));
        }
        Ok(all)
    }

    fn sorted(mut self) -> Self {
        self.files.sort_unstable_by(|a, b| order(a, b));
        self.folders.sort_unstable_by(|a, b| order(a.name(), b.name()));
        self
    }
}

/// The folder that `--out` names may lie among the problems.
fn is_skipped(entry: &DirEntry) -> bool {
    is_hidden(entry.file_name()) || Store::is_at(entry.path())
}

fn is_broken_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || is_litter(name)
}

fn close_to(open: &mut Vec<Folder>, depth: usize) {
    while open.len() > depth.max(1) {
        let finished = open.pop().map(Folder::sorted);
        open.last_mut().into_iter().zip(finished).for_each(|(up, it)| up.folders.push(it));
    }
}

fn explain(error: &walkdir::Error, root: &Path) -> Option<(PathBuf, String)> {
    let path = error.path().unwrap_or(root);
    if path != root && path.file_name().is_some_and(is_hidden) {
        return None;
    }
    let cause = match error.io_error() {
        None => "this link leads to a folder that holds it".into(),
        Some(cause) if path.is_symlink() => format!("this link is broken: {cause}"),
        Some(cause) => cause.to_string(),
    };
    Some((path.into(), cause))
}

fn caseless(a: &OsStr, b: &OsStr) -> Ordering {
    let (a, b) = (a.as_encoded_bytes().iter(), b.as_encoded_bytes().iter());
    a.map(u8::to_ascii_lowercase).cmp(b.map(u8::to_ascii_lowercase))
}

/// Names that differ only in letter case are neighbours.
fn order(a: &OsStr, b: &OsStr) -> Ordering {
    caseless(a, b).then_with(|| a.cmp(b))
}

/// The item of this name, or else the only one that has it in another letter case.
fn find<'a, T>(sorted: &'a [T], name: &str, name_of: fn(&T) -> &OsStr) -> Option<&'a T> {
    let compare = |item: &T| caseless(name_of(item), name.as_ref());
    let from = &sorted[sorted.partition_point(|item| compare(item).is_lt())..];
    match &from[..from.iter().take_while(|item| compare(item).is_eq()).count()] {
        [only] => Some(only),
        alike => alike.iter().find(|item| name_of(item) == name),
    }
}
