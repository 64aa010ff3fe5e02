//! A program that is ready to run.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use elf::ElfStream;
use elf::endian::AnyEndian;

use super::job::BuildJob;
use super::memory::{MemoryReport, ReportReader};
use super::quick::Quick;
use super::quotes::Quotable;
use super::suite_parts::SuiteBuild;
use super::toolchain::{self, home_in, variable};
use super::warnings::{self, Warnings};
use crate::language::{Language, Template, Tight, Values};
use crate::model::text::{visible, visible_lines};
use crate::model::units::{GIB, KIB, MIB};
use crate::model::{Attachment, Error, Result};
use crate::sandbox::{Access, Role, Run, RunLimits, Scratch, Warm};
use crate::store::{Cache, Key};
use crate::submission::{BundleFiles, EXECUTABLE, Form, Unit, file_name};

/// Room for the Java runtime and its stacks, beside a heap that may be full of garbage.
const RUNTIME_SHARE: u64 = 96 * MIB;
/// No runtime starts with a smaller heap.
const LEAST_HEAP: u64 = 8 * MIB;
/// A quick start saves nothing that matters in a longer run, and its flags may slow that down.
const LONGEST_QUICK_RUN: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Program {
    pub access: Access,
    pub language: Option<Arc<Language>>,
    /// The size of its code and static arrays.
    pub static_size: u64,
    /// Equal for programs that behave alike; `None` if that cannot be known.
    pub key: Option<Key>,
    /// The files that came with it, for its working folder.
    pub data: Vec<Attachment>,
    /// The author's code, as it was handed in.
    pub own: Vec<Arc<Unit>>,
    pub warnings: Warnings,
    /// Set where there is nothing to run, but outputs by the names of their tests.
    pub outputs: Option<BundleFiles>,
    /// The same code, built to look for memory errors.
    pub sanitized: Option<Arc<Self>>,
    /// Set in such a build.
    reports: Option<Arc<ReportReader>>,
    pub(super) suite: Option<Arc<SuiteBuild>>,
    quotable: Arc<Quotable>,
    start: Start,
    environment: Vec<OsString>,
    /// The further variables of a warm start, if its language has one.
    warm_start: Option<Vec<OsString>>,
    folder: Option<PathBuf>,
    renamed: Option<(String, String)>,
    is_tight: bool,
    /// The same code with a quick start, and whether that has been given up.
    quick: Option<Arc<(Self, AtomicBool)>>,
    /// Set in that program.
    is_quick: bool,
}

#[derive(Clone)]
enum Start {
    Words(Vec<OsString>),
    Template(Template, Values),
}

impl Program {
    /// The program whose build lies in `folder`.
    pub(super) fn built(job: &BuildJob, folder: PathBuf) -> Self {
        let BuildJob { bundle, toolchains, .. } = job;
        let executable = folder.join(EXECUTABLE);
        let static_size = static_size(&executable);
        let (start, role) = match &bundle.form {
            Form::Source(language) => {
                let mut values: Values =
                    toolchains.iter().flat_map(|toolchain| toolchain.values()).collect();
                values.push(("folder", folder.clone().into()));
                values.extend(bundle.entry.iter().map(|entry| ("entry", entry.into())));
                // Olympiads' graders fork, to run a submission several times with no shared state.
                let role = if bundle.has_added_code() { Role::Script } else { language.role };
                (Start::Template(language.run.clone(), values), role)
            }
            Form::Scripted => (Start::Words(script(&folder.join("run"))), Role::Script),
            _ => {
                let role = if static_size.is_some() { Role::Native } else { Role::Script };
                (Start::Words(vec![executable.into()]), role)
            }
        };
        let role = if job.rules.allows_processes { Role::Script } else { role };
        let mut readable: Vec<_> =
            toolchains.iter().flat_map(|t| t.readable.iter().cloned()).collect();
        readable.push(folder.clone());
        let data = bundle
            .data
            .iter()
            .map(|name| Attachment { name: name.clone(), path: folder.join(name) });
        let warm_start = bundle.language().and_then(|_| toolchains.first()?.warm_start.clone());
        Self {
            // An uninitialised variable often holds an address, so random ones would give random marks.
            access: Access { role, readable, has_fixed_addresses: true, ..Access::default() },
            language: bundle.language().cloned(),
            static_size: static_size.unwrap_or(0),
            key: Some(job.key),
            data: data.collect(),
            own: bundle.own.clone(),
            warnings: warnings::read(&folder),
            outputs: None,
            sanitized: None,
            reports: job.rules.sanitizing.as_ref().map(|_| Arc::new(ReportReader::of(job))),
            suite: None,
            quotable: Quotable::of(job),
            start,
            environment: toolchain::environment(toolchains),
            warm_start: warm_start.map(|variable| vec![variable]),
            folder: Some(folder),
            renamed: bundle.renamed.clone(),
            is_tight: false,
            quick: None,
            is_quick: false,
        }
    }

    pub(super) fn built_in(name: &str) -> Result<Self> {
        let juror =
            env::current_exe().map_err(|cause| Error::cannot("find juror's own file", cause))?;
        let access =
            Access { role: Role::Native, readable: vec![juror.clone()], ..Access::default() };
        let words = vec![juror.into(), "solve".into(), name.into()];
        Ok(Self::plain(access, words, Vec::new()))
    }

    /// The user's own command. Named files need a folder for each run, so with `uses_files` it
    /// starts in a scratch folder, and those of its words that name files are made absolute.
    pub(super) fn command(words: &[OsString], uses_files: bool) -> Result<Self> {
        let absolute =
            |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.into()).into();
        let (name, arguments) =
            words.split_first().ok_or(Error::unusable("the command is empty"))?;
        let found = which::which(name).map_err(|_| {
            let shown = visible(name.as_encoded_bytes());
            let advice = if Path::new(name).is_file() {
                "make it executable and write ./ before it"
            } else {
                "check its name"
            };
            Error::unusable(format!("cannot find the command `{shown}`")).help(advice)
        })?;
        let arguments = arguments.iter().map(|word| {
            if uses_files && Path::new(word).exists() {
                absolute(word.as_ref())
            } else {
                word.clone()
            }
        });
        let access = Access {
            role: Role::Script,
            is_trusted: true,
            stays_in_place: !uses_files,
            ..Access::default()
        };
        let environment = env::vars_os().map(|(name, value)| variable(name, value)).collect();
        Ok(Self::plain(
            access,
            [absolute(&found)].into_iter().chain(arguments).collect(),
            environment,
        ))
    }

    pub(super) fn of_outputs(outputs: BundleFiles, key: Option<Key>) -> Self {
        Self {
            outputs: Some(outputs),
            key,
            ..Self::plain(Access::default(), Vec::new(), Vec::new())
        }
    }

    fn plain(access: Access, words: Vec<OsString>, environment: Vec<OsString>) -> Self {
        let start = Start::Words(words);
        Self {
            access,
            language: None,
            static_size: 0,
            key: None,
            data: Vec::new(),
            own: Vec::new(),
            warnings: Warnings::default(),
            outputs: None,
            sanitized: None,
            reports: None,
            suite: None,
            quotable: Arc::default(),
            start,
            environment,
            warm_start: None,
            folder: None,
            renamed: None,
            is_tight: false,
            quick: None,
            is_quick: false,
        }
    }

    /// It sees the harness instead of its own build, where Java's hidden tests lie.
    pub(super) fn run_in_harness(&mut self, build: SuiteBuild, may_fork: bool) {
        self.access.readable.retain(|path| Some(path) != self.folder.as_ref());
        self.access.readable.push(build.harness.folder.clone());
        self.access.role = if may_fork { Role::Script } else { Role::Single };
        // Python would take code from below its home, where the student's files lie.
        self.environment.push(variable("PYTHONNOUSERSITE", "1"));
        if let Some(variables) = &mut self.warm_start {
            variables.push(variable("JUROR_OWN_SCRIPT", "1"));
        }
        self.suite = Some(Arc::new(build));
    }

    /// The same command, with these for its `folder` and its `entry`.
    pub(super) fn starting(&self, folder: OsString, entry: &str) -> Self {
        let mut program = self.clone();
        if let Start::Template(_, values) = &mut program.start {
            values.retain(|(name, _)| !["folder", "entry"].contains(name));
            values.extend([("folder", folder), ("entry", entry.into())]);
        }
        program
    }

    /// The same program, started with a shortcut's flags.
    pub(super) fn with(mut self, quick: &Quick) -> Self {
        self.access.readable.extend(quick.prepared.clone());
        if let Start::Template(_, values) = &mut self.start {
            values.extend(quick.run.iter().map(|flag| ("quick", flag.clone())));
        }
        self
    }

    pub(super) fn set_quick(&mut self, quick: Option<Self>) {
        self.quick = quick.map(|it| Arc::new((Self { is_quick: true, ..it }, false.into())));
    }

    /// The same code with a quick start, unless that has been given up. It is stopped early.
    pub fn quick(&self) -> Option<&Self> {
        let (program, is_given_up) = self.quick.as_deref()?;
        (!is_given_up.load(Ordering::Relaxed)).then_some(program)
    }

    pub fn give_up_quick(&self) {
        self.quick.iter().for_each(|quick| quick.1.store(true, Ordering::Relaxed));
    }

    /// The same program, unable to see other processes. The sanitizers need `/proc`, but a run with
    /// them gains a program nothing.
    pub fn among_others(&self) -> Self {
        let access = Access { hides_processes: self.reports.is_none(), ..self.access.clone() };
        Self { access, ..self.clone() }
    }

    /// The same program with a heap that is kept tight, if its language collects garbage, or
    /// without the little that a warm start adds.
    pub fn with_less_memory(&self) -> Option<Self> {
        let can_save = self.language.as_ref()?.tight.is_some() || self.warm_start.is_some();
        can_save.then(|| Self { is_tight: true, warm_start: None, ..self.clone() })
    }

    /// How to start it in `scratch`, which is that folder's path as the program sees it.
    pub fn run<W: Into<OsString>>(
        &self,
        scratch: &Path,
        arguments: impl IntoIterator<Item = W>,
        mut limits: RunLimits,
    ) -> Run {
        if self.is_quick {
            limits.cpu = limits.cpu.min(LONGEST_QUICK_RUN);
        }
        let tight =
            self.language.as_ref().and_then(|it| it.tight.as_ref().filter(|_| self.is_tight));
        let mut memory = memory_values(limits.memory, tight);
        let mut environment = self.environment.clone();
        if let Some(Tight { flags, environment: own, .. }) = tight {
            memory.extend(flags.fill(&memory).into_iter().map(|flag| ("tight", flag)));
            let filled = |value: &Template| value.fill(&memory).join(" ".as_ref());
            environment.extend(own.iter().map(|(name, value)| variable(name, filled(value))));
        }
        let mut command = match &self.start {
            Start::Words(words) => words.clone(),
            Start::Template(template, values) => template.fill(&[&values[..], &memory].concat()),
        };
        let warm = self.warm_start.clone().zip(self.folder.clone()).map(|(environment, folder)| {
            Warm { shared_words: command.len(), environment, own_folder: folder.into() }
        });
        command.extend(arguments.into_iter().map(Into::into));
        if !self.access.is_trusted {
            environment.extend(home_in(scratch));
        }
        Run { command, environment, limits, copies_stderr: false, warm }
    }

    /// What a sanitized build has reported of the run that has just ended in `scratch`.
    pub fn memory_report(&self, scratch: &Scratch) -> Option<MemoryReport> {
        self.reports.as_ref()?.read(scratch)
    }

    pub(super) fn linked_sources(&self) -> Option<Vec<String>> {
        linked_sources(File::open(self.folder.as_ref()?.join(EXECUTABLE)).ok()?)
    }

    /// A program whose files have gone or changed would seem to crash.
    pub fn check_present(&self) -> Result<()> {
        match &self.folder {
            Some(folder) if !Cache::is_intact(folder) => {
                Err(Error::judge("the cache was emptied or changed").help("run again"))
            }
            _ => Ok(()),
        }
    }

    /// What the program wrote, safe to print and with its files called as its author calls them.
    pub fn shown(&self, text: &[u8]) -> String {
        let mut text = visible_lines(text);
        if let Some(folder) = &self.folder {
            text = text.replace(&format!("{}/", folder.display()), "");
        }
        with_own_name(self.quotable.hide_in(text), self.renamed.as_ref())
    }
}

/// The placeholders that follow from a memory limit.
fn memory_values(limit: u64, tight: Option<&Tight>) -> Values {
    let limit = limit.max(16 * MIB);
    let heap = match tight {
        Some(tight) => limit.saturating_sub(tight.runtime_mib.saturating_mul(MIB)).max(LEAST_HEAP),
        None => limit.saturating_sub(RUNTIME_SHARE).max(limit / 2),
    };
    let sizes = [
        ("memory_mib", limit / MIB),
        ("heap_mib", heap / MIB),
        ("ample_mib", limit / MIB * 2),
        // Java takes no more.
        ("stack_kib", limit.min(GIB) / KIB),
    ];
    sizes.map(|(name, size)| (name, size.to_string().into())).into()
}

pub(super) fn with_own_name(text: String, renamed: Option<&(String, String)>) -> String {
    match renamed {
        Some((standard, own)) => text.replace(standard, own),
        None => text,
    }
}

/// Through the shell, which also takes a script that has no `#!` line.
pub(super) fn script(path: &Path) -> Vec<OsString> {
    vec!["/bin/sh".into(), "-c".into(), r#""$0" "$@""#.into(), path.into()]
}

/// Whether the kernel could start it.
pub(super) fn is_executable(path: &Path) -> bool {
    let mut start = [0; 2];
    static_size(path).is_some_and(|size| size > 0)
        || File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *b"#!"
}

/// `None` for anything but an ELF file.
fn static_size(executable: &Path) -> Option<u64> {
    let file = ElfStream::<AnyEndian, _>::open_stream(File::open(executable).ok()?).ok()?;
    let loaded = file.segments().iter().filter(|segment| segment.p_type == elf::abi::PT_LOAD);
    Some(loaded.fold(0, |sum, segment| segment.p_memsz.saturating_add(sum)))
}

/// The names of the files that an executable was compiled from, unless it is stripped. `None` for
/// anything but an executable.
pub(super) fn linked_sources(file: File) -> Option<Vec<String>> {
    let mut elf = ElfStream::<AnyEndian, _>::open_stream(file).ok()?;
    // Object files and libraries have no place to start.
    if elf.ehdr.e_entry == 0 {
        return None;
    }
    let Some((symbols, names)) = elf.symbol_table().ok()? else { return Some(Vec::new()) };
    let files = symbols.iter().filter(|symbol| symbol.st_symtype() == elf::abi::STT_FILE);
    Some(
        files
            .filter_map(|it| Some(file_name(names.get(it.st_name as usize).ok()?.as_ref())))
            .collect(),
    )
}
