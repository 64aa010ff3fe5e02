//! One student's repositories: when their files were committed, and what they held at a moment.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::checkout::{self, Written};
use super::history::{Commit, History};
use super::objects::Unreadable;
use crate::model::Result;
use crate::roster::downloads::TopEntry;
use crate::submission::files::File;
use crate::submission::listing::children;
use crate::submission::names::{ProblemNames, is_archive};
use crate::submission::unpacker::Unpacker;

/// The search for a file's time may stop at a commit that is early enough.
type IsEarly<'a> = &'a dyn Fn(Timestamp) -> bool;

pub struct Clones {
    all: Vec<Repository>,
    written: Written,
}

struct Repository {
    top: TopEntry,
    history: Result<History, Unreadable>,
    /// The commit that was last written out, and where.
    checked_out: Option<(Commit, PathBuf)>,
}

impl Clones {
    /// The repositories among these entries, or directly inside them.
    pub fn among(tops: &[TopEntry]) -> Self {
        let is_clone = |top: &TopEntry| top.path.join(".git").symlink_metadata().is_ok();
        // What is uploaded to a platform is handed in when it is uploaded.
        let own = tops.iter().filter(|it| it.is_named_freely() && it.attempt.is_none());
        let folders = own.filter(|top| top.is_folder()).flat_map(|top| match is_clone(top) {
            true => vec![top.clone()],
            false => children(&top.path).into_iter().flatten().map(|it| top.child(it)).collect(),
        });
        let open = |top: TopEntry| Repository {
            history: History::open(&top.path),
            top,
            checked_out: None,
        };
        let all = folders.filter(|it| it.is_folder() && is_clone(it)).map(open).collect();
        Self { all, written: Written::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether the file lies in one of them.
    pub fn hold(&self, file: &File) -> bool {
        self.all.iter().any(|clone| clone.path_of(file).is_some())
    }

    /// The times of all commits, latest first.
    pub fn times(&mut self) -> Result<Vec<Timestamp>, Unreadable> {
        let mut times = Vec::new();
        for clone in &mut self.all {
            times.extend(clone.history()?.commits()?.iter().map(|commit| commit.time));
        }
        times.sort_by(|a, b| b.cmp(a));
        times.dedup();
        Ok(times)
    }

    /// Writes out each one's last commit up to `time`. The outer error is a failure of the judge.
    pub fn check_out(
        &mut self,
        time: Timestamp,
        problems: &ProblemNames,
        scratch: &mut Unpacker,
    ) -> Result<Result<Vec<TopEntry>, Unreadable>> {
        let mut tops = Vec::new();
        for clone in &mut self.all {
            let path = scratch.new_path()?;
            let written = clone.history().and_then(|history| {
                let commit = history.commits()?.into_iter().find(|commit| commit.time <= time);
                if let Some(commit) = &commit {
                    checkout::write(history, commit.tree, &path, &mut self.written, problems)?;
                }
                Ok(commit)
            });
            match written {
                Ok(commit) => clone.checked_out = commit.map(|commit| (commit, path.clone())),
                Err(why) => return Ok(Err(why)),
            }
            let is_there = clone.checked_out.is_some();
            tops.extend(is_there.then(|| TopEntry { path, ..clone.top.clone() }));
        }
        Ok(Ok(tops))
    }

    /// Gives files, of the working trees or else of the last checkout, the times of their commits.
    pub fn date(&mut self, files: &mut [File], is_early: IsEarly) {
        // If a long history uses up the steps, the code at least has its times.
        let (code, others): (Vec<_>, Vec<_>) = files.iter_mut().partition(|file| file.is_code());
        for file in code.into_iter().chain(others) {
            for clone in &mut self.all {
                if let Some(path) = clone.path_of(file) {
                    (file.handed_in, file.received) = (clone.time_of(&path, is_early), None);
                }
            }
        }
    }

    /// The short id of the commit that this file of the last checkout is from.
    pub fn commit_of(&self, shown: &str) -> Option<String> {
        let clone = self.all.iter().find(|it| Path::new(shown).starts_with(&it.top.shown))?;
        Some(clone.checked_out.as_ref()?.0.id.to_hex_with_len(7).to_string())
    }
}

impl Repository {
    fn history(&mut self) -> Result<&mut History, Unreadable> {
        self.history.as_mut().map_err(|why| why.clone())
    }

    /// The file's path in the repository, or that of the archive there that holds it.
    fn path_of(&self, file: &File) -> Option<PathBuf> {
        let shown = Path::new(&file.shown).strip_prefix(&self.top.shown).ok()?;
        let folder = self.checked_out.as_ref().map_or(&self.top.path, |(_, folder)| folder);
        let archive = shown.ancestors().filter(|part| is_archive(part)).last();
        Some(file.path.strip_prefix(folder).ok().or(archive).unwrap_or(shown).to_owned())
    }

    fn time_of(&mut self, path: &Path, is_early: IsEarly) -> Option<Timestamp> {
        let history = self.history.as_mut().ok()?;
        let commit = match &self.checked_out {
            Some((commit, _)) => commit.clone(),
            None => history.head_with(path, &self.top.path.join(path))?,
        };
        history.time_of(commit, path, is_early).ok()
    }
}
