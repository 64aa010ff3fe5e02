//! From source to program, with builds cached by content, flags and compiler version.

mod additions;
mod attempts;
mod compile;
mod health;
mod job;
mod precompile;
mod program;
mod project;
mod quotes;
mod toolchain;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use job::Identity;
use job::Job;
pub use program::Program;
use quotes::Quotable;
pub use toolchain::Toolchain;

use crate::language::{Language, Languages};
use crate::model::units::show_size;
use crate::model::{Error, OncePerKey, Result, Source, Submission, Task, ToolLimits};
use crate::sandbox::Sandbox;
use crate::store::{Cache, Key};
use crate::submission::{self, Bundle, Form};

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

    /// Refuses, without building it, a submission that cannot be found or made sense of.
    pub fn resolve(&self, submission: &Submission, problem: &Task) -> Result<Arc<Bundle>> {
        if let Submission::Command(words) = submission {
            Program::command(words, false)?;
        }
        submission::resolve(submission, problem, &self.languages).map(Arc::new)
    }

    pub fn submission(&self, submission: &Submission, problem: &Task) -> Result<Built> {
        self.build(&*self.resolve(submission, problem)?, problem)
    }

    pub fn build(&self, bundle: &Bundle, problem: &Task) -> Result<Built> {
        match &bundle.form {
            Form::WordChain => return Ok(Ok(Arc::new(Program::word_chain()?))),
            Form::Command(words) => {
                return Ok(Ok(Arc::new(Program::command(words, uses_files(problem))?)));
            }
            _ => {}
        }
        if let Some(reason) = refusal(bundle, problem) {
            return Ok(Err(reason));
        }
        let job = self.job_for(bundle, problem)?;
        let built = self.run_job(&job)?;
        if let Err(said) = &built {
            self.check_additions(&job, problem, said)?;
        }
        Ok(built.map_err(|said| {
            program::with_own_name(Quotable::of(&job).hide_in(said), bundle.renamed.as_ref())
        }))
    }

    /// Builds one of a problem's own programs. `what` is such as "checker".
    pub fn tool(&self, source: &Source, what: &str) -> Result<Arc<Program>> {
        let bundle = submission::resolve_tool(source, &self.languages)?;
        let has_testlib = bundle.files.keys().any(|name| name.ends_with("testlib.h"));
        self.run_job(&self.job(&bundle, ToolLimits::default(), false)?)?.map_err(|said| {
            let (path, said) =
                (source.path.display(), program::with_own_name(said, bundle.renamed.as_ref()));
            Error::judge(if !has_testlib && said.contains("testlib.h") {
                format!("the {what} {path} needs testlib.h, which the problem does not bring; put a copy beside it")
            } else {
                format!("the {what} {path} does not compile:\n{said}")
            })
        })
    }

    /// A compile error is still in the compiler's own words.
    fn run_job(&self, job: &Job) -> Result<Built> {
        let folder = self.builds.get_or(job.key, || self.build_folder(job))?;
        Ok(folder.map(|folder| Arc::new(Program::built(job, folder))))
    }
}

fn uses_files(problem: &Task) -> bool {
    problem.kind.named_files().all().next().is_some()
}

/// Why the problem does not take this program.
fn refusal(bundle: &Bundle, problem: &Task) -> Option<String> {
    let language = bundle.language()?;
    if let Some(allowed) =
        problem.building.languages.as_ref().filter(|allowed| !allowed.contains(&language.id))
    {
        return Some(format!(
            "the problem does not allow {}, only {}",
            language.name,
            allowed.join(", ")
        ));
    }
    let size = bundle.code_size();
    let limit = problem.building.code_limit.filter(|&limit| size > limit)?;
    Some(format!("the source has {}; the limit is {}", show_size(size), show_size(limit)))
}
