//! What a shard leaves for `merge`: a note while it runs, and a record once it has finished.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::{SHARDS, damaged, read_json};
use super::{Flags, Store, file};
use crate::model::{Attempt, Attention, GradedClass, Result, Shard};

const NOTE: &str = "progress";
const FLAGS: &str = "flags";
const RECORD: &str = "json";

#[derive(Debug, Serialize, Deserialize)]
pub struct ShardRecord {
    pub inputs: Inputs,
    /// The whole class, with every hand-in still unsettled.
    pub frame: GradedClass,
    pub attempts: Vec<Placed>,
}

/// What shards must have in common. None of it depends on the machine or on paths.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    /// juror's version.
    pub version: String,
    /// A hash of the tests, checkers, limits and points.
    pub problems: String,
    /// A hash of the students and what they handed in.
    pub submissions: String,
    /// A hash of the languages' definitions and the flags that change results.
    pub settings: String,
}

/// An attempt, and the indices of its cell.
#[derive(Debug, Serialize, Deserialize)]
pub struct Placed {
    pub student: usize,
    pub problem: usize,
    /// How many of the cell's attempts that are judged came later.
    #[serde(default)]
    pub rank: usize,
    pub attempt: Box<Attempt>,
    /// Why the attempt gives no mark. It is read from older shards, and never written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<Attention>,
}

impl Store {
    /// Waits for an earlier run of the same shard, and discards its record and those of any other
    /// division. The results of tests stay.
    pub fn start_shard(&mut self, shard: Shard, waiting: super::Waiting) -> Result<()> {
        self.hold_part(&stem(shard), waiting)?;
        self.discard_shards(|other| other == shard || other.count != shard.count)?;
        file::replace(&self.shard_file(shard, NOTE), |out| writeln!(out, "0"))
            .map_err(|cause| self.unwritable(cause))
    }

    /// It only feeds a progress bar, so a failure is ignored.
    pub fn note_progress(&self, shard: Shard, tests_done: usize) {
        let _ = fs::write(self.shard_file(shard, NOTE), format!("{tests_done}\n"));
    }

    pub fn progress(&self, shard: Shard) -> Option<usize> {
        fs::read_to_string(self.shard_file(shard, NOTE)).ok()?.trim().parse().ok()
    }

    pub fn finish_shard(&self, shard: Shard, record: &ShardRecord) -> Result<()> {
        self.upgrade()?;
        self.write_json(&self.shard_file(shard, RECORD), record)
    }

    pub fn save_shard_flags(&self, shard: Shard, flags: &Flags) -> Result<()> {
        self.write_json(&self.shard_file(shard, FLAGS), flags)
    }

    /// Every flag that one of the finished shards had.
    pub fn shard_flags(&self) -> Result<Flags> {
        let mut all = Flags::new();
        for shard in self.finished_shards() {
            all.extend(read_json::<Flags>(&self.shard_file(shard, FLAGS))?.unwrap_or_default());
        }
        Ok(all)
    }

    pub fn started_shards(&self) -> Vec<Shard> {
        self.shards_with(NOTE)
    }

    pub fn finished_shards(&self) -> Vec<Shard> {
        self.shards_with(RECORD)
    }

    pub fn shard_record(&self, shard: Shard) -> Result<ShardRecord> {
        let path = self.shard_file(shard, RECORD);
        let record: ShardRecord = read_json(&path)?.ok_or_else(|| damaged(&path, "it is gone"))?;
        let fits = |placed: &Placed| {
            let problem = record.frame.problems.get(placed.problem);
            placed.student < record.frame.students.len()
                && problem.is_some_and(|problem| placed.attempt.fits(problem))
        };
        let is_sound = record.frame.is_consistent() && record.attempts.iter().all(fits);
        if is_sound { Ok(record) } else { Err(damaged(&path, "its parts do not fit")) }
    }

    pub fn discard_shards(&self, is_stale: impl Fn(Shard) -> bool) -> Result<()> {
        [RECORD, NOTE].into_iter().try_for_each(|kind| {
            let stale = self.shards_with(kind).into_iter().filter(|&shard| is_stale(shard));
            self.remove(stale.map(|shard| self.shard_file(shard, kind)))
        })
    }

    /// This lists the folder, since an NFS client remembers for a while that a name was absent.
    fn shards_with(&self, kind: &str) -> Vec<Shard> {
        let read = |path: &Path| {
            let stem = path.file_stem().filter(|_| path.extension() == Some(kind.as_ref()))?;
            stem.to_str()?.replace("-of-", "/").parse().ok()
        };
        let paths = file::list(&self.root.join(SHARDS), |_| true);
        let mut shards: Vec<_> = paths.iter().filter_map(|path| read(path)).collect();
        shards.sort();
        shards
    }

    fn shard_file(&self, shard: Shard, kind: &str) -> PathBuf {
        self.root.join(SHARDS).join(stem(shard)).with_extension(kind)
    }
}

fn stem(shard: Shard) -> String {
    format!("{}-of-{}", shard.number, shard.count)
}
