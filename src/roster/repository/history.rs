//! The commits that lead to the one that is checked out, and when each file last changed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;

use gix_hash::ObjectId;
use gix_object::tree::EntryMode;
use gix_object::{CommitRef, Kind, TreeRef};
use jiff::Timestamp;

use super::objects::{HASH, Objects, Unreadable, damaged};

const MOST_COMMITS: usize = 20_000;
/// How often a commit, a tree or an entry of one may be looked at, in all.
const MOST_STEPS: usize = 5_000_000;

pub type Tree = BTreeMap<OsString, (EntryMode, ObjectId)>;

#[derive(Clone)]
pub struct Commit {
    pub id: ObjectId,
    /// The committer's date, which is whatever the student's machine said.
    pub time: Timestamp,
    pub tree: ObjectId,
    parents: Rc<[ObjectId]>,
}

pub struct History {
    pub objects: Objects,
    head: ObjectId,
    commits: HashMap<ObjectId, Commit>,
    trees: HashMap<ObjectId, Rc<Tree>>,
    steps: usize,
}

impl History {
    /// `folder` is the one that holds `.git`.
    pub fn open(folder: &Path) -> Result<Self, Unreadable> {
        let objects = Objects::open(folder)?;
        let (head, (commits, trees)) = (objects.head()?, Default::default());
        Ok(Self { objects, head, commits, trees, steps: 0 })
    }

    /// The commit that is checked out and all that lead to it, latest first.
    pub fn commits(&mut self) -> Result<Vec<Commit>, Unreadable> {
        let (mut all, mut seen) = (vec![self.commit(self.head)?], HashSet::from([self.head]));
        let mut next = 0;
        while let Some(commit) = all.get(next).cloned() {
            for &parent in commit.parents.iter().filter(|&&parent| seen.insert(parent)) {
                all.push(self.commit(parent)?);
            }
            next += 1;
        }
        // The sort is stable, so of two commits in one second the child stays first.
        all.sort_by_key(|commit| Reverse(commit.time));
        Ok(all)
    }

    /// The commit that is checked out, if it has at `path` what the `file` on disk holds.
    pub fn head_with(&mut self, path: &Path, file: &Path) -> Option<Commit> {
        let head = self.commit(self.head).ok()?;
        let blob = self.entry(head.tree, path).ok()??;
        let committed = self.objects.read(blob, Kind::Blob).ok()?;
        // A clone on Windows may have added a carriage return to each line.
        let size = 2 * committed.len() as u64;
        file.symlink_metadata().ok().filter(|found| found.is_file() && found.len() <= size)?;
        let bare = |bytes: Vec<u8>| bytes.into_iter().filter(|&byte| byte != b'\r');
        bare(fs::read(file).ok()?).eq(bare(committed)).then_some(head)
    }

    /// When the file got the content that it has in this commit, as `git log PATH` would say, or
    /// else a time that `is_early` at which it had that content.
    pub fn time_of(
        &mut self,
        mut commit: Commit,
        path: &Path,
        is_early: &dyn Fn(Timestamp) -> bool,
    ) -> Result<Timestamp, Unreadable> {
        let blob = self.entry(commit.tree, path)?;
        'unchanged: while !is_early(commit.time) {
            for &parent in commit.parents.clone().iter() {
                let parent = self.commit(parent)?;
                if self.entry(parent.tree, path)? == blob {
                    commit = parent;
                    continue 'unchanged;
                }
            }
            break;
        }
        Ok(commit.time)
    }

    fn entry(&mut self, tree: ObjectId, path: &Path) -> Result<Option<ObjectId>, Unreadable> {
        let mut found = (true, tree);
        for name in path {
            let tree = if found.0 { self.tree(found.1)? } else { return Ok(None) };
            let Some((mode, id)) = tree.get(name) else { return Ok(None) };
            found = (mode.is_tree(), *id);
        }
        Ok(Some(found.1))
    }

    fn commit(&mut self, id: ObjectId) -> Result<Commit, Unreadable> {
        self.step(1)?;
        if let Some(known) = self.commits.get(&id) {
            return Ok(known.clone());
        } else if self.commits.len() == MOST_COMMITS {
            return Err(Unreadable::TooLarge(format!("{MOST_COMMITS} commits")));
        }
        let bytes = self.objects.read(id, Kind::Commit)?;
        let found = CommitRef::from_bytes(&bytes, HASH).map_err(damaged)?;
        self.step(found.parents.len())?;
        let time =
            Timestamp::from_second(found.time().map_err(damaged)?.seconds).map_err(damaged)?;
        let commit = Commit { id, time, tree: found.tree(), parents: found.parents().collect() };
        Ok(self.commits.entry(id).or_insert(commit).clone())
    }

    pub fn tree(&mut self, id: ObjectId) -> Result<Rc<Tree>, Unreadable> {
        self.step(1)?;
        if let Some(known) = self.trees.get(&id) {
            return Ok(Rc::clone(known));
        }
        let bytes = self.objects.read(id, Kind::Tree)?;
        let entries = TreeRef::from_bytes(&bytes, HASH).map_err(damaged)?.entries;
        self.step(entries.len())?;
        let entries = entries.iter().map(|entry| {
            (OsStr::from_bytes(entry.filename).to_owned(), (entry.mode, entry.oid.to_owned()))
        });
        Ok(Rc::clone(self.trees.entry(id).or_insert(Rc::new(entries.collect()))))
    }

    /// Objects are not checked against their ids, so this also ends a history that runs in a circle.
    fn step(&mut self, steps: usize) -> Result<(), Unreadable> {
        self.steps += steps;
        match self.steps > MOST_STEPS {
            true => Err(Unreadable::TooLarge(format!("{MOST_STEPS} steps of history"))),
            false => Ok(()),
        }
    }
}
