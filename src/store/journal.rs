//! Test results by key, written as they arrive. `docs/internals/stored-results.md` has the format.
//!
//! Each process appends to a file of its own, since appending to a shared one is not safe on NFS.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::lock::locked;
use super::{Key, file};
use crate::model::{Error, Result, TestResult, Verdict};
use crate::os::FileExt;

const EXTENSION: &str = ".log";
const MACHINE_LABEL: &str = "host";
const CHECK_DIGITS: usize = 16;
/// A scheduler or a shutdown signals every process, so a program may die just before juror hears
/// of it. Failures this recent are not trusted after an interruption.
const DOUBTFUL: Duration = Duration::from_secs(2);
/// Up to this many files, unused results are kept too, in case a change is undone.
const MOST_FILES: usize = 16;

/// Where results were measured.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Machine {
    pub name: String,
    pub processor: String,
}

pub struct Journal {
    folder: PathBuf,
    state: Mutex<JournalState>,
}

#[derive(Default)]
struct JournalState {
    places: HashMap<Key, LineLocation>,
    files: Vec<(PathBuf, Arc<File>)>,
    /// The first is the machine on which this runs.
    machines: Vec<Machine>,
    /// The length of this process's file, which is the last, once there is one.
    written: Option<u64>,
    /// When and where recent failures were written.
    failures: VecDeque<(Instant, u64)>,
}

/// Only this is held in memory for each result.
#[derive(Clone, Copy)]
struct LineLocation {
    file: u32,
    machine: u32,
    offset: u64,
    length: u32,
    is_used: bool,
    /// Whether it stands for a run that this process made under another key.
    is_fresh_copy: bool,
}

impl Journal {
    /// Knows nothing of earlier runs until [`Self::load`].
    pub(super) fn new(folder: PathBuf, here: Machine) -> Self {
        Self {
            folder,
            state: Mutex::new(JournalState { machines: vec![here], ..JournalState::default() }),
        }
    }

    /// Of two results with one key, the later counts.
    pub fn load(self) -> Result<Self> {
        for path in files_in(&self.folder) {
            locked(&self.state).index(&path).map_err(|cause| Error::unreadable(&path, cause))?;
        }
        Ok(self)
    }

    /// A damaged result counts as absent, and so is judged again.
    pub fn get(&self, key: Key) -> Option<TestResult> {
        let (place, file) = {
            let state = &mut *locked(&self.state);
            let place = state.places.get_mut(&key)?;
            place.is_used = true;
            (*place, Arc::clone(&state.files[place.file as usize].1))
        };
        let result = decode(&place.read(&file).ok()?, &key.to_string())?;
        Some(TestResult { is_cached: !place.is_fresh_copy, ..result })
    }

    /// A judge error is left out.
    pub fn put(&self, key: Key, result: &TestResult) -> Result<()> {
        if result.verdict == Verdict::JudgeError {
            return Ok(());
        }
        let line = encode(&key.to_string(), result);
        let mut state = locked(&self.state);
        let place = state.append(&self.folder, &line).map_err(|cause| self.failure(cause))?;
        state.places.insert(key, place);
        if result.verdict.is_failure() {
            state.forget_old_failures();
            state.failures.push_back((Instant::now(), place.offset));
        }
        Ok(())
    }

    /// Lets the result under `from` stand under `to` as well, if it `holds` and none is there.
    pub fn copy(&self, from: Key, to: Key, holds: impl Fn(&TestResult) -> bool) -> Result<()> {
        let is_taken = locked(&self.state).places.contains_key(&to);
        let Some(result) = self.get(from).filter(|it| !is_taken && holds(it)) else {
            return Ok(());
        };
        self.put(to, &result)?;
        let places = &mut locked(&self.state).places;
        let source = places[&from].file;
        places.entry(to).and_modify(|copy| copy.is_fresh_copy = copy.file == source);
        Ok(())
    }

    /// The stored result, or else that of `run`, which is stored.
    pub fn get_or(&self, key: Key, run: impl FnOnce() -> Result<TestResult>) -> Result<TestResult> {
        self.get(key).map_or_else(|| run().and_then(|new| self.put(key, &new).map(|()| new)), Ok)
    }

    /// Takes back what the signal that interrupts juror may have caused.
    pub fn retract_recent_failures(&self) {
        let mut state = locked(&self.state);
        state.forget_old_failures();
        if let (Some((_, offset)), Some((_, own))) = (state.failures.front(), state.files.last()) {
            let _ = own.set_len(*offset);
        }
    }

    /// Waits until all that was put is on the disk.
    pub fn flush(&self) -> Result<()> {
        let state = locked(&self.state);
        let own = state.written.and(state.files.last());
        own.map_or(Ok(()), |(_, own)| own.sync_data().map_err(|cause| self.failure(cause)))
    }

    /// The machines whose results were used or put, or else this machine.
    pub fn machines(&self) -> BTreeSet<Machine> {
        let state = locked(&self.state);
        let used = state.places.values().filter(|place| place.is_used);
        let mut numbers: BTreeSet<_> = used.map(|place| place.machine as usize).collect();
        numbers.extend(numbers.is_empty().then_some(0));
        numbers.into_iter().map(|number| state.machines[number].clone()).collect()
    }

    /// Once enough has piled up, keeps only the results that were used or put. Call it after a
    /// whole run that holds the store alone.
    pub fn tidy(self) -> io::Result<()> {
        let state = locked(&self.state);
        if state.files.len() <= MOST_FILES {
            return Ok(());
        }
        let mut used: Vec<_> = state.places.values().filter(|place| place.is_used).collect();
        used.sort_by_key(|place| (place.machine, place.file, place.offset));
        file::replace(&fresh_name(&self.folder), |out| {
            used.chunk_by(|a, b| a.machine == b.machine).try_for_each(|places| {
                let machine = &state.machines[places[0].machine as usize];
                out.write_all(&encode(MACHINE_LABEL, machine))?;
                places.iter().try_for_each(|place| {
                    out.write_all(&place.read(&state.files[place.file as usize].1)?)
                })
            })
        })?;
        state.files.iter().try_for_each(|(path, _)| fs::remove_file(path))
    }

    fn failure(&self, cause: io::Error) -> Error {
        let folder = self.folder.display();
        Error::judge(format!(
            "cannot store results in {folder}: {cause}\n\
             Those so far are kept. Once this is mended, the same command carries on."
        ))
    }
}

impl JournalState {
    fn index(&mut self, path: &Path) -> io::Result<()> {
        let file = Arc::new(File::open(path)?);
        let mut reader = BufReader::with_capacity(1 << 16, &*file);
        let number = self.files.len() as u32;
        let (mut line, mut offset, mut machine) = (Vec::new(), 0, None);
        // A kill can leave the last line unfinished.
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            let label = line.split(|&byte| byte == b' ').next().unwrap_or_default();
            if let (Some(key), Some(machine)) = (Key::parse(label), machine) {
                let length = line.len() as u32;
                let place = LineLocation {
                    file: number,
                    machine,
                    offset,
                    length,
                    is_used: false,
                    is_fresh_copy: false,
                };
                self.places.insert(key, place);
            } else if let Some(found) = decode(&line, MACHINE_LABEL) {
                machine = Some(self.machines.len() as u32);
                self.machines.push(found);
            }
            offset += line.len() as u64;
            line.clear();
        }
        self.files.push((path.into(), file));
        Ok(())
    }

    fn append(&mut self, folder: &Path, line: &[u8]) -> io::Result<LineLocation> {
        let offset = match self.written {
            Some(length) => length,
            None => self.start_file(folder)?,
        };
        let file = self.files.len() - 1;
        self.files[file].1.write_all_at(line, offset)?;
        self.written = Some(offset + line.len() as u64);
        Ok(LineLocation {
            file: file as u32,
            machine: 0,
            offset,
            length: line.len() as u32,
            is_used: true,
            is_fresh_copy: false,
        })
    }

    fn start_file(&mut self, folder: &Path) -> io::Result<u64> {
        fs::create_dir_all(folder)?;
        let path = fresh_name(folder);
        let file = File::create_new(&path)?;
        let header = encode(MACHINE_LABEL, &self.machines[0]);
        file.write_all_at(&header, 0)?;
        self.files.push((path, Arc::new(file)));
        Ok(*self.written.insert(header.len() as u64))
    }

    fn forget_old_failures(&mut self) {
        while self.failures.pop_front_if(|(when, _)| when.elapsed() > DOUBTFUL).is_some() {}
    }
}

impl LineLocation {
    fn read(&self, file: &File) -> io::Result<Vec<u8>> {
        let mut line = vec![0; self.length as usize];
        file.read_exact_at(&mut line, self.offset).map(|()| line)
    }
}

/// Lists the oldest first.
pub(super) fn files_in(folder: &Path) -> Vec<PathBuf> {
    file::list(folder, |name| name.ends_with(EXTENSION))
}

fn fresh_name(folder: &Path) -> PathBuf {
    use std::hash::{BuildHasher, RandomState};
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    folder.join(format!("{now:017}-{:016x}{EXTENSION}", RandomState::new().hash_one(now)))
}

fn encode(label: &str, value: &impl Serialize) -> Vec<u8> {
    let json = serde_json::to_string(value).expect("results are plain data");
    format!("{label} {} {json}\n", check(label, &json)).into()
}

fn decode<T: DeserializeOwned>(line: &[u8], label: &str) -> Option<T> {
    let rest = str::from_utf8(line).ok()?.strip_prefix(label)?.trim_ascii();
    let (stated, json) = rest.split_once(' ')?;
    (stated == check(label, json)).then(|| serde_json::from_str(json).ok())?
}

fn check(label: &str, json: &str) -> String {
    let hash = blake3::Hasher::new().update(label.as_bytes()).update(json.as_bytes()).finalize();
    hash.to_hex()[..CHECK_DIGITS].into()
}
