//! Builds a submission, or one of a problem's own programs.

use std::path::PathBuf;
use std::sync::Arc;

use super::builder::Builder;
use super::demands::check_applicable;
use super::forbidden::forbidden_uses;
use super::job::{BuildJob, refusal, uses_files};
use super::program::{self, Program};
use super::quotes::Quotable;
use super::rules::BuildRules;
use crate::model::text::visible;
use crate::model::{Error, Result, Source, Submission, Task, ToolLimits};
use crate::submission::{self, Bundle, EXECUTABLE, Form};

/// A program, or else the text of its compile error.
pub type Built = Result<Arc<Program>, String>;

impl Builder {
    /// Refuses, without building it, a submission that cannot be found or made sense of.
    pub fn resolve(&self, submission: &Submission, problem: &Task) -> Result<Arc<Bundle>> {
        if let Submission::Command(words) = submission {
            Program::command(words, false)?;
        }
        let bundle = submission::resolve(submission, problem, &self.languages, &self.cache)?;
        if problem.kind.suite().is_some() && bundle.language().is_none() {
            let name = visible(&problem.name);
            let message =
                format!("{name} has unit tests, which cannot judge a command or an executable");
            return Err(Error::unusable(message).help("name the source"));
        }
        Ok(Arc::new(bundle))
    }

    pub fn submission(&self, submission: &Submission, problem: &Task) -> Result<Built> {
        self.build(&*self.resolve(submission, problem)?, problem)
    }

    pub fn build(&self, bundle: &Bundle, problem: &Task) -> Result<Built> {
        match &bundle.form {
            Form::BuiltIn(name) => return Ok(Ok(Arc::new(Program::built_in(name)?))),
            Form::Outputs => {
                let key = self.identify(bundle, problem)?.build;
                return Ok(Ok(Arc::new(Program::of_outputs(bundle.files.clone(), key))));
            }
            Form::Command(words) => {
                return Ok(Ok(Arc::new(Program::command(
                    words,
                    uses_files(problem) || problem.tests.iter().any(|it| it.needs_folder()),
                )?)));
            }
            _ => {}
        }
        if let Some(reason) = refusal(bundle, problem) {
            return Ok(Err(reason));
        }
        if let Some(reason) = check_applicable(bundle, problem)? {
            return Ok(Err(reason));
        }
        let job = self.job_for(bundle, problem)?;
        let built = match problem.kind.suite() {
            Some(suite) => self.build_for_suite(bundle, problem, suite),
            None => self.build_alone(&job, problem),
        };
        if !matches!(built, Ok(Ok(_))) {
            self.check_flags(&job, problem)?;
        }
        let mut program = match built? {
            Ok(program) => program,
            Err(said) => return Ok(Err(said)),
        };
        if let Some(uses) = forbidden_uses(&job, &program, &problem.building.forbidden)? {
            return Ok(Err(uses));
        }
        let quick = self.quick_start(&job, &program, problem);
        Arc::make_mut(&mut program).set_quick(quick);
        Arc::make_mut(&mut program).sanitized = self.sanitized(&job, problem)?;
        Ok(Ok(program))
    }

    fn build_alone(&self, job: &BuildJob, problem: &Task) -> Result<Built> {
        let built = self.run_job(job)?;
        if let Err(said) = &built {
            self.check_additions(job, problem, said)?;
        }
        Ok(built.map_err(|said| {
            program::with_own_name(Quotable::of(job).hide_in(said), job.bundle.renamed.as_ref())
        }))
    }

    /// Builds one of a problem's own programs. `what` is such as "checker".
    pub fn tool(&self, source: &Source, what: &str) -> Result<Arc<Program>> {
        let bundle = submission::resolve_tool(source, &self.languages, &self.cache)?;
        let built = self.run_job(&self.job(&bundle, ToolLimits::default(), false)?)?;
        let mut program = built.map_err(|said| {
            let failed = |how: &str| {
                Error::judge(how)
                    .about(format!("the {what}"), &source.path)
                    .changed(|it| it.file_is_subject = true)
            };
            if submission::lacks_testlib(&bundle) && said.contains(submission::TESTLIB) {
                let place = crate::store::config_file(submission::TESTLIB).unwrap_or_default();
                return failed("needs testlib.h, which the problem does not bring").help(format!(
                    "get it from https://github.com/MikeMirzayanov/testlib, and save it beside \
                     that file, or for all problems as {}",
                    place.display()
                ));
            }
            let said = program::with_own_name(said, bundle.renamed.as_ref());
            failed(&format!("does not compile:\n{said}"))
        })?;
        // A checker reads what strangers print, and a generator may take its seed from an address.
        Arc::make_mut(&mut program).access.has_fixed_addresses = false;
        Ok(program)
    }

    /// The executable of such a program, which needs no library where it can be linked so.
    pub fn portable_tool(&self, source: &Source, what: &str) -> Result<PathBuf> {
        self.tool(source, what)?;
        let bundle = submission::resolve_tool(source, &self.languages, &self.cache)?;
        for flags in [vec!["-static".into()], Vec::new()] {
            let job = self.job(&bundle, ToolLimits::default(), false)?;
            let job = job.under(BuildRules { flags, ..BuildRules::default() });
            let built = self.build_folder(&job)?.map(|folder| folder.join(EXECUTABLE));
            if let Some(executable) = built.ok().filter(|it| it.is_file()) {
                return Ok(executable);
            }
        }
        Err(Error::unusable("is not compiled to an executable")
            .about(format!("the {what}"), &source.path))
    }
}
