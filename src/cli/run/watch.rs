//! Waits for files to change. It looks at them in turn, which also works on shared folders.

use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use walkdir::{DirEntry, WalkDir};

use crate::language::Languages;
use crate::model::{Error, Result};
use crate::os::{self, Interrupt, Stamp};

const PAUSE: Duration = Duration::from_millis(100);
/// How many folders down from a program's own its headers are watched.
const HEADER_DEPTH: usize = 2;

pub struct Watcher {
    interrupt: Interrupt,
    paths: Vec<PathBuf>,
    header_folders: Vec<PathBuf>,
    ignored: Vec<PathBuf>,
    seen: BTreeMap<PathBuf, Stamp>,
}

impl Watcher {
    pub fn new() -> Result<Self> {
        let interrupt =
            Interrupt::catch().map_err(|cause| Error::cannot("catch signals", cause))?;
        let (paths, header_folders, ignored, seen) = Default::default();
        Ok(Self { interrupt, paths, header_folders, ignored, seen })
    }

    /// A file, or all in a folder.
    pub fn watch(&mut self, path: &Path) {
        self.paths.push(path.into());
    }

    pub fn watch_headers_of(&mut self, source: &Path) {
        self.header_folders.extend(Path::new(".").join(source).parent().map(PathBuf::from));
    }

    pub fn ignore<'p>(&mut self, outputs: impl Iterator<Item = &'p PathBuf>) {
        self.ignored.extend(outputs.flat_map(path::absolute));
    }

    pub fn forget_changes(&mut self) {
        self.seen = self.stamps();
    }

    /// A file that has changed since the last call, once all are at rest: an editor may save in steps.
    pub fn wait(&mut self) -> Result<PathBuf> {
        let mut changed = None;
        loop {
            let start = Instant::now();
            let now = self.stamps();
            let mut paths = now.keys().chain(self.seen.keys());
            match (paths.find(|path| now.get(*path) != self.seen.get(*path)), &changed) {
                (Some(path), _) => changed = Some(path.clone()),
                (None, Some(path)) => return Ok(path.clone()),
                (None, None) => {}
            }
            self.seen = now;
            // Looking at many files must not keep a core busy.
            thread::sleep(PAUSE + start.elapsed() * 4);
            self.interrupt.check()?;
        }
    }

    fn stamps(&self) -> BTreeMap<PathBuf, Stamp> {
        let is_watched = |entry: &DirEntry| {
            let name = entry.file_name().as_encoded_bytes();
            let is_editors =
                name.starts_with(b".") || name.starts_with(b"#") || name.ends_with(b"~");
            let is_output = path::absolute(entry.path()).is_ok_and(|it| self.ignored.contains(&it));
            entry.depth() == 0 || !(is_editors || is_output)
        };
        let below = |path: &PathBuf, depth| {
            let walk = WalkDir::new(path).follow_links(true).max_depth(depth);
            walk.into_iter().filter_entry(is_watched).flatten()
        };
        let is_header = |entry: &DirEntry| {
            Languages::built_in().all().iter().any(|language| language.is_header(entry.path()))
        };
        let headers = self.header_folders.iter().flat_map(|it| below(it, HEADER_DEPTH));
        let all = self.paths.iter().flat_map(|it| below(it, usize::MAX));
        let files = all.chain(headers.filter(is_header)).filter(|it| it.file_type().is_file());
        files
            .filter_map(|it| Some((it.path().into(), os::stamp(&it.path().metadata().ok()?))))
            .collect()
    }
}
