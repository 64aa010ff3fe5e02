//! Whether a toolchain works at all. If it does not, a failure is the judge's and not the program's.

use std::io::{self, Read, Seek};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::attempts::Variant;
use super::builder::Builder;
use super::compile;
use super::program::Program;
use crate::language::Language;
use crate::model::text::visible_lines;
use crate::model::units::{GIB, MIB};
use crate::model::{Error, Result};
use crate::os::AsFd;
use crate::sandbox::{self, Facts, RunLimits, Runner};
use crate::submission;

const LIMITS: RunLimits = RunLimits {
    cpu: Duration::from_secs(20),
    wall: Duration::from_secs(40),
    is_patient: true,
    memory: GIB,
    output: MIB,
    disk: 16 * MIB,
};

impl Builder {
    /// Compiles the language's smallest program, afresh, once.
    pub fn check_compiler(&self, language: &Arc<Language>) -> Result<()> {
        self.compilers_checked
            .get_or(language.id.clone(), || self.build_hello(language, false).map(drop))
    }

    /// Runs the language's smallest program, once.
    pub fn check_runtime(&self, language: &Arc<Language>) -> Result<()> {
        self.runtimes_checked.get_or(language.id.clone(), || {
            let Some((program, _)) = self.build_hello(language, true)? else { return Ok(()) };
            let (_, facts, said) = self.try_out(&program, &[])?;
            if facts.succeeded() && said.trim_ascii() == b"hello" {
                return Ok(());
            }
            let said = visible_lines([said, facts.stderr.head].concat());
            Err(self.broken(language, &format!("it {}\n{said}", facts.ending)))
        })
    }

    /// Runs one of juror's own small programs without input, and returns its output too.
    pub(super) fn try_out(
        &self,
        program: &Program,
        arguments: &[&str],
    ) -> Result<(Runner, Facts, Vec<u8>)> {
        let mut runner = self.sandbox.runner(&program.access)?;
        let (facts, said) = try_in(&mut runner, program, arguments)?;
        Ok((runner, facts, said))
    }

    /// The build of the smallest program, for a language whose other builds start from its cache.
    pub(super) fn warm_cache(&self, language: &Arc<Language>) -> Result<Option<PathBuf>> {
        if !language.reuses_hello_cache {
            return Ok(None);
        }
        let build = || Ok(self.build_hello(language, true)?.map(|(_, folder)| folder));
        self.warm_caches.get_or(language.id.clone(), build)
    }

    fn build_hello(
        &self,
        language: &Arc<Language>,
        may_reuse: bool,
    ) -> Result<Option<(Program, PathBuf)>> {
        let Some(bundle) = submission::hello(language, &self.languages) else { return Ok(None) };
        let job = self.job(&bundle, Default::default(), true)?;
        let kept = self.cache.get(job.key);
        let folder = match kept {
            Some(folder) if may_reuse => folder,
            _ => match self.compile(&job, Variant::Plain, kept)?.map(|it| it.finished()) {
                None => self.keep_as_they_are(&job)?,
                Some(Ok((runner, _))) => {
                    let fill =
                        |folder: &_| compile::collect(&runner, folder, language.reuses_hello_cache);
                    self.cache.put(job.key, fill)?
                }
                Some(Err(failure)) => return Err(self.broken(language, &failure.said)),
            },
        };
        Ok(Some((Program::built(&job, folder.clone()), folder)))
    }

    fn broken(&self, language: &Language, detail: &str) -> Error {
        Error::judge(format!(
            "{} does not work here (sandbox: {}), not even for the smallest program. Mend its \
             installation, or in a languages file its commands, its `hello`, or the paths that it \
             `reads`.\n{}",
            language.name,
            self.sandbox.tier,
            detail.trim_end()
        ))
    }
}

/// Runs one of juror's own small programs in `runner`, and returns its output too.
pub fn try_in(
    runner: &mut Runner,
    program: &Program,
    arguments: &[&str],
) -> Result<(Facts, Vec<u8>)> {
    let failed = |cause| Error::cannot("try a toolchain", cause);
    let stdin = sandbox::sealed_copy(io::empty()).map_err(failed)?;
    let mut stdout = sandbox::memory_file().map_err(failed)?;
    let run = program.run(runner.scratch.path_inside(), arguments, LIMITS);
    let facts = runner.run(run, &[stdin.as_fd(), stdout.as_fd()])?;
    let mut said = Vec::new();
    stdout.rewind().and_then(|()| stdout.read_to_end(&mut said)).map_err(failed)?;
    Ok((facts, said))
}
