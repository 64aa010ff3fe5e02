//! One run of a compiler, in the sandbox: `#include` and its kin can read any file.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use walkdir::WalkDir;

use super::job::BuildFiles;
use super::toolchain::{self, Toolchain, home_in};
use crate::language::Values;
use crate::model::text::visible_lines;
use crate::model::units::{GIB, KIB, MIB, show_size, show_time};
use crate::model::{Error, Result, ToolLimits};
use crate::os::{AsFd, SIGTERM};
use crate::sandbox::{self, Access, Ending, Facts, Role, Run, RunLimits, Runner, Sandbox, Stop};

const DEFAULT_TIME: Duration = Duration::from_secs(60);
const DEFAULT_MEMORY: u64 = 2 * GIB;
const DISK: u64 = 512 * MIB;
/// The most bytes of one build that the cache takes.
pub const MOST_KEPT: u64 = 2 * DISK;
const MAX_MESSAGE_LINES: usize = 100;
/// Where tools keep their caches, since the scratch folder is their home.
pub const TOOL_CACHE: &str = ".cache";
/// What compilers say when the machine fails them.
const MACHINE_FAULTS: [&str; 6] = [
    "No space left on device",
    "Disk quota exceeded",
    "Killed signal terminated program",
    "Terminated signal terminated program",
    "terminated with signal 15",
    "Resource temporarily unavailable",
];
/// A scheduler or a shutdown sends SIGTERM to every process. Java turns it into a status.
const ENDED_FROM_OUTSIDE: [Ending; 3] =
    [Ending::KilledFromOutside, Ending::Signalled(SIGTERM), Ending::Exited(128 + SIGTERM)];

#[derive(Clone)]
pub struct Compilation<'a> {
    pub toolchains: &'a [Arc<Toolchain>],
    pub files: &'a BuildFiles,
    pub command: Vec<OsString>,
    pub limits: ToolLimits,
    /// Folders that the compiler may read besides.
    pub readable: Vec<PathBuf>,
    /// A folder whose [`TOOL_CACHE`] the compiler starts with.
    pub warm_cache: Option<PathBuf>,
}

/// A compiler that has ended.
pub struct Compiled {
    /// Its scratch folder holds the result.
    pub runner: Runner,
    /// The compiler's own words, after any limit that it passed.
    pub said: String,
    ending: CompilerEnding,
}

/// A build that gave no program.
pub struct BuildFailure {
    pub said: String,
    /// Whether the same files would fail in the same way again, as they need not at a limit.
    pub is_final: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CompilerEnding {
    Done,
    Rejected,
    Stopped,
}

impl Compiled {
    pub fn is_done(&self) -> bool {
        self.ending == CompilerEnding::Done
    }

    pub fn finished(self) -> Result<(Runner, String), BuildFailure> {
        match self.ending {
            CompilerEnding::Done => Ok((self.runner, self.said)),
            ending => {
                Err(BuildFailure { said: self.said, is_final: ending == CompilerEnding::Rejected })
            }
        }
    }
}

impl Compilation<'_> {
    pub fn run(self, sandbox: &Sandbox) -> Result<Compiled> {
        let own = self.toolchains.iter().flat_map(|toolchain| &toolchain.readable);
        let readable = own.chain(&self.readable).cloned().collect();
        let mut runner =
            sandbox.runner(&Access { role: Role::Build, readable, ..Access::default() })?;
        let failed = |cause| Error::cannot("prepare a build", cause);
        self.stage(&mut runner).map_err(failed)?;
        let (stdin, mut stdout) = (
            sandbox::sealed_copy(io::empty()).map_err(failed)?,
            sandbox::memory_file().map_err(failed)?,
        );

        let cpu = self.limits.time.unwrap_or(DEFAULT_TIME);
        let memory = self.limits.memory.unwrap_or(DEFAULT_MEMORY);
        let limits = RunLimits {
            cpu,
            wall: cpu * 2,
            is_patient: true,
            memory,
            output: 16 * MIB,
            disk: DISK,
        };
        let mut environment = toolchain::environment(self.toolchains);
        environment.extend(home_in(runner.scratch.path_inside()));
        let facts = runner.run(
            Run { command: self.command, environment, limits, copies_stderr: false, warm: None },
            &[stdin.as_fd(), stdout.as_fd()],
        )?;
        let mut said = Vec::new();
        stdout
            .rewind()
            .and_then(|()| stdout.take(16 * KIB).read_to_end(&mut said))
            .map_err(failed)?;
        said.extend(&facts.stderr.head);
        let said = shortened(&visible_lines(said));
        let (ending, said) = match facts.succeeded() {
            true => (CompilerEnding::Done, said),
            false => failure(&facts, &limits, &said)?,
        };
        Ok(Compiled { runner, said, ending })
    }

    fn stage(&self, runner: &mut Runner) -> io::Result<()> {
        runner.scratch.make_folder("")?;
        for (name, content) in self.files {
            runner.scratch.put(name, &content[..])?;
        }
        if let Some(folder) = &self.warm_cache {
            for name in files_in(&folder.join(TOOL_CACHE), |_| true).unwrap_or_default() {
                let name = Path::new(TOOL_CACHE).join(name);
                runner.scratch.put(&name, File::open(folder.join(&name))?)?;
            }
        }
        Ok(())
    }
}

fn failure(facts: &Facts, limits: &RunLimits, said: &str) -> Result<(CompilerEnding, String)> {
    let passed = match facts.stopped {
        Some(Stop::Overloaded) => {
            return Err(Error::judge("the machine is too busy to compile"));
        }
        Some(Stop::Cpu | Stop::Wall) => format!("took more than {}", show_time(limits.cpu)),
        Some(Stop::Memory) => format!("used more than {} of memory", show_size(limits.memory)),
        Some(Stop::Tasks) => "started too many processes".into(),
        Some(_) => {
            format!("wrote more than {} or {} files", show_size(limits.disk), sandbox::MAX_FILES)
        }
        None if ENDED_FROM_OUTSIDE.contains(&facts.ending)
            || MACHINE_FAULTS.iter().any(|f| facts.stderr.contains(f)) =>
        {
            return Err(Error::judge(format!("the compiler {}:\n{said}", facts.ending)));
        }
        None if said.is_empty() => {
            return Ok((CompilerEnding::Rejected, format!("the compiler {}", facts.ending)));
        }
        None => return Ok((CompilerEnding::Rejected, said.into())),
    };
    Ok((CompilerEnding::Stopped, format!("the compiler {passed}\n{said}").trim_end().into()))
}

/// Compilers read `-x.c` as an option and `@x.c` as a file of options.
pub fn file_values(
    name: &'static str,
    files: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Values {
    let plain = |file: &Path| match file.to_string_lossy().starts_with(['-', '@']) {
        true => Path::new(".").join(file).into(),
        false => file.into(),
    };
    files.into_iter().map(|file| (name, plain(file.as_ref()))).collect()
}

fn shortened(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().take(MAX_MESSAGE_LINES + 1).collect();
    if let Some(surplus) = lines.get_mut(MAX_MESSAGE_LINES) {
        *surplus = "…";
    }
    lines.join("\n")
}

/// Copies what the compiler left into `folder`, without hidden files unless `keeps_tool_cache`.
pub fn collect(runner: &Runner, folder: &Path, keeps_tool_cache: bool) -> io::Result<()> {
    let is_wanted = |name: &Path| {
        !name.as_os_str().as_encoded_bytes().starts_with(b".")
            || keeps_tool_cache && name.starts_with(TOOL_CACHE)
    };
    let mut room = MOST_KEPT;
    for name in files_in(&runner.scratch.path_outside(), is_wanted)? {
        let Some(mut file) = runner.scratch.open(&name)? else { continue };
        copy_within_limit(&mut file, folder, &name, &mut room)?;
    }
    Ok(())
}

/// Holes take no room in the scratch folder, but would in `folder`.
pub fn copy_within_limit(
    file: &mut File,
    folder: &Path,
    name: &Path,
    room: &mut u64,
) -> io::Result<()> {
    *room = room.checked_sub(file.metadata()?.len()).ok_or(io::ErrorKind::FileTooLarge)?;
    io::copy(file, &mut create(folder, name)?).map(drop)
}

pub fn write_files<'a>(
    files: impl IntoIterator<Item = (&'a PathBuf, &'a Arc<[u8]>)>,
    folder: &Path,
) -> io::Result<()> {
    files.into_iter().try_for_each(|(name, text)| create(folder, name)?.write_all(text))
}

pub fn create(folder: &Path, name: &Path) -> io::Result<File> {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    File::create(path)
}

pub fn files_in(top: &Path, is_wanted: impl Fn(&Path) -> bool) -> io::Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in WalkDir::new(top).min_depth(1) {
        let entry = entry?;
        let name = entry.path().strip_prefix(top).unwrap_or(entry.path());
        if entry.file_type().is_file() && is_wanted(name) {
            names.push(name.into());
        }
    }
    Ok(names)
}
