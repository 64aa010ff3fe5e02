//! From source to program, with builds cached by content, flags and compiler version.

mod additions;
mod compile;
mod entry;
mod health;
mod identity;
mod java;
mod language;
mod once;
mod precompile;
mod program;
mod sources;
mod template;
mod toolchain;

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use compile::{Compilation, Compiled};
pub use identity::Identity;
pub use language::{Language, Languages};
pub use once::OncePerKey;
pub use program::Program;
use sources::{Kind, Sources};
pub use toolchain::Toolchain;

use crate::model::units::show_size;
use crate::model::{Error, Problem, Result, Source, Submission, ToolLimits};
use crate::sandbox::Sandbox;
use crate::store::{Cache, Key};

/// In a build's folder, instead of the program. No build can leave a hidden file.
const REJECTION_FILE: &str = ".rejected";
/// What an ICPC `build` or `run` script can count on, where installed.
const SCRIPT_LANGUAGES: [&str; 3] = ["c", "cpp", "python"];

/// Whose a program is, which decides what beside it may be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A student's: only the file or folder itself, since others' may lie beside it.
    Student,
    /// A solution of the user's or the problem's: also the headers that it includes.
    Solution,
    /// A checker or the like: also data files, links, and `build` and `run` scripts.
    Tool,
}

/// A program, or else the text of its compile error.
pub type Built = Result<Arc<Program>, String>;

/// Builds programs, from any number of threads.
pub struct Builder {
    pub sandbox: Sandbox,
    pub cache: Cache,
    pub languages: Languages,
    /// Whether so many builds are coming that preparing for them pays at once.
    pub expects_many: bool,
    toolchains: OncePerKey<String, Result<Arc<Toolchain>>>,
    builds: OncePerKey<Key, Result<Result<PathBuf, String>>>,
    compilers_checked: OncePerKey<String, Result<()>>,
    runtimes_checked: OncePerKey<String, Result<()>>,
    graders_checked: OncePerKey<Key, Result<Option<String>>>,
    warm_caches: OncePerKey<String, Result<Option<PathBuf>>>,
    precompiling: Mutex<HashSet<Key>>,
}

/// All that decides a build.
struct Job {
    sources: Sources,
    toolchains: Vec<Arc<Toolchain>>,
    limits: ToolLimits,
    defines_online_judge: bool,
    /// Whether the sources are only checked, as a part of some program.
    is_apart: bool,
    key: Key,
}

impl Builder {
    pub fn new(mut sandbox: Sandbox, cache: Cache, languages: Languages) -> Self {
        sandbox.hide([cache.path().into()]);
        Self {
            sandbox,
            cache,
            languages,
            expects_many: false,
            toolchains: OncePerKey::default(),
            builds: OncePerKey::default(),
            compilers_checked: OncePerKey::default(),
            runtimes_checked: OncePerKey::default(),
            graders_checked: OncePerKey::default(),
            warm_caches: OncePerKey::default(),
            precompiling: Mutex::default(),
        }
    }

    pub fn toolchain(&self, language: &Arc<Language>) -> Result<Arc<Toolchain>> {
        self.toolchains
            .get_or(language.id.clone(), || Toolchain::find(language, &self.cache).map(Arc::new))
    }

    /// Builds a submission to `problem`, with the files that the problem adds.
    pub fn submission(
        &self,
        submission: &Submission,
        problem: &Problem,
        purpose: Purpose,
    ) -> Result<Built> {
        let source = match submission {
            Submission::WordChain => return Ok(Ok(Arc::new(Program::word_chain()?))),
            Submission::Command(words) => {
                return Ok(Ok(Arc::new(Program::command(words, uses_files(problem))?)));
            }
            Submission::Source(source) => source,
        };
        let sources = self.sources(source, problem, purpose)?;
        if let Some(reason) = refusal(&sources, problem) {
            return Ok(Err(reason));
        }
        let job = self.job_for(sources, problem)?;
        let built = self.build(&job)?;
        if let Err(said) = &built {
            self.check_additions(&job, problem, said)?;
        }
        Ok(built)
    }

    fn job_for(&self, sources: Sources, problem: &Problem) -> Result<Job> {
        // Solutions use that macro to turn their file I/O off.
        self.job(sources, problem.compile_limits, !uses_files(problem))
    }

    /// Refuses, without building it, a submission that cannot be found or made sense of.
    pub fn check_usable(&self, submission: &Submission, problem: &Problem) -> Result<()> {
        match submission {
            Submission::WordChain => Ok(()),
            Submission::Command(words) => Program::command(words, false).map(drop),
            Submission::Source(source) => {
                self.sources(source, problem, Purpose::Solution).map(drop)
            }
        }
    }

    fn sources(&self, source: &Source, problem: &Problem, purpose: Purpose) -> Result<Sources> {
        let additions = [&source.additions[..], &problem.additions].concat();
        Sources::read(&Source { additions, ..source.clone() }, purpose, &self.languages)
    }

    /// Builds one of a problem's own programs. `what` is such as "checker".
    pub fn tool(&self, source: &Source, what: &str) -> Result<Arc<Program>> {
        let sources = Sources::read(source, Purpose::Tool, &self.languages)?;
        let has_testlib = sources.files.keys().any(|name| name.ends_with("testlib.h"));
        self.build(&self.job(sources, ToolLimits::default(), false)?)?.map_err(|said| {
            let path = source.path.display();
            Error::Judge(if !has_testlib && said.contains("testlib.h") {
                format!("the {what} {path} needs testlib.h, which the problem does not bring; put a copy beside it")
            } else {
                format!("the {what} {path} does not compile:\n{said}")
            })
        })
    }

    fn job(&self, sources: Sources, limits: ToolLimits, defines_online_judge: bool) -> Result<Job> {
        let toolchains = match &sources.kind {
            Kind::Written(language) => vec![self.toolchain(language)?],
            Kind::Executable => Vec::new(),
            Kind::Scripted => {
                let find = |id| self.toolchain(self.languages.by_id(id).ok()?).ok();
                SCRIPT_LANGUAGES.into_iter().filter_map(find).collect()
            }
        };
        let key = Key::of(&(
            toolchains.iter().map(|toolchain| toolchain.key).collect::<Vec<_>>(),
            sources.file_keys(),
            sources.entry.as_deref().map(Path::as_os_str),
            (limits.time, limits.memory, defines_online_judge, sources.has_grader()),
            // An unconfined compiler may have read more than these files.
            self.sandbox.tier.protects_files(),
        ));
        Ok(Job { sources, toolchains, limits, defines_online_judge, is_apart: false, key })
    }

    fn build(&self, job: &Job) -> Result<Built> {
        Ok(match self.builds.get_or(job.key, || self.build_folder(job))? {
            Ok(folder) => {
                Ok(Arc::new(Program::built(&job.sources, &job.toolchains, folder, job.key)))
            }
            Err(said) => Err(program::with_own_name(said, job.sources.renamed.as_ref())),
        })
    }

    fn build_folder(&self, job: &Job) -> Result<Result<PathBuf, String>> {
        if let Some(folder) = self.cache.get(job.key) {
            return Ok(fs::read_to_string(folder.join(REJECTION_FILE)).map_or(Ok(folder), Err));
        }
        let language = job.sources.language();
        let warm_cache = language.map(|language| self.warm_cache(language)).transpose()?.flatten();
        let check_compiler = || language.map_or(Ok(()), |language| self.check_compiler(language));
        match self.compile(job, warm_cache)? {
            None => self.keep_as_they_are(job).map(Ok),
            Some(Compiled::Done(runner)) => {
                if let Some(reason) = lacks_start(job, &runner.scratch.path_outside()) {
                    return Ok(Err(reason.into()));
                }
                self.cache.put(job.key, |folder| compile::collect(&runner, folder, false)).map(Ok)
            }
            Some(Compiled::Stopped(said)) => check_compiler().map(|()| Err(said)),
            Some(Compiled::Rejected(said)) => {
                check_compiler()?;
                // A library that is installed later would mend it.
                if language.is_some()
                    && !["No such file", "not found", "cannot find"]
                        .iter()
                        .any(|s| said.contains(s))
                {
                    self.cache
                        .put(job.key, |folder| fs::write(folder.join(REJECTION_FILE), &said))?;
                }
                Ok(Err(said))
            }
        }
    }

    /// `None` if there is nothing to compile.
    fn compile(&self, job: &Job, warm_cache: Option<PathBuf>) -> Result<Option<Compiled>> {
        let files = &job.sources.files;
        let mut readable = None;
        let command = match (&job.sources.kind, &job.toolchains[..]) {
            (Kind::Scripted, _) if files.contains_key(Path::new("build")) => {
                program::script("./build".as_ref())
            }
            (Kind::Written(language), [toolchain]) => {
                let Some(template) = &language.compile else { return Ok(None) };
                let mut values = toolchain.values();
                let definition = language.online_judge.iter().filter(|_| job.defines_online_judge);
                values.extend(definition.map(|flag| ("online_judge", flag.into())));
                readable = self.precompiled(toolchain, files, &values);
                values.extend(readable.iter().flat_map(|folder| {
                    [("precompiled", "-I".into()), ("precompiled", folder.into())]
                }));
                let sources = files.keys().filter(|name| language.compiles(name));
                values.extend(sources.map(|name| ("sources", not_an_option(name).into())));
                values.extend(
                    job.sources.entry.iter().map(|name| ("entry", not_an_option(name).into())),
                );
                let apart = language.compile_apart.iter().flatten().filter(|_| job.is_apart);
                template.fill(&values).into_iter().chain(apart.map(Into::into)).collect()
            }
            _ => return Ok(None),
        };
        let compilation = Compilation {
            toolchains: &job.toolchains,
            files,
            command,
            limits: job.limits,
            readable,
            warm_cache,
        };
        compilation.run(&self.sandbox).map(Some)
    }

    fn keep_as_they_are(&self, job: &Job) -> Result<PathBuf> {
        let mut files = job.sources.files.iter();
        self.cache.put(job.key, |folder| {
            files.try_for_each(|(name, text)| compile::create(folder, name)?.write_all(text))
        })
    }
}

fn uses_files(problem: &Problem) -> bool {
    problem.input_file.is_some() || problem.output_file.is_some()
}

/// Why the problem does not take these sources.
fn refusal(sources: &Sources, problem: &Problem) -> Option<String> {
    let language = sources.language()?;
    if let Some(allowed) =
        problem.languages.as_ref().filter(|allowed| !allowed.contains(&language.id))
    {
        return Some(format!(
            "the problem does not allow {}, only {}",
            language.name,
            allowed.join(", ")
        ));
    }
    let limit = problem.code_limit.filter(|&limit| sources.size > limit)?;
    Some(format!("the source has {}; the limit is {}", show_size(sources.size), show_size(limit)))
}

/// Why a build that succeeded still cannot be started, as when it made a library.
fn lacks_start(job: &Job, folder: &Path) -> Option<&'static str> {
    let Some(language) = job.sources.language() else {
        return (!folder.join("run").is_file()).then_some("the `build` script made no `run`");
    };
    // A placeholder without a value vanishes, and an interpreter's argument would come first.
    let values = [("folder", folder.into()), ("tool", "tool".into())];
    let first = language.run.fill(&values).into_iter().next().map(PathBuf::from);
    let made = first.filter(|first| first.starts_with(folder));
    let lacks =
        job.sources.entry.is_none() || made.is_some_and(|made| !program::is_executable(&made));
    lacks.then_some("there is no main function to start")
}

/// Compilers read `-x.c` as an option and `@x.c` as a file of options.
fn not_an_option(name: &Path) -> PathBuf {
    let is_odd = name.to_string_lossy().starts_with(['-', '@']);
    if is_odd { Path::new(".").join(name) } else { name.into() }
}
