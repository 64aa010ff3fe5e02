//! Whether a failed build is the fault of the files that the problem adds to it.

use super::attempts::Variant;
use super::builder::Builder;
use super::job::BuildJob;
use crate::model::text::visible;
use crate::model::{Error, Result, Submission, Task};
use crate::submission::Bundle;

impl Builder {
    /// Fails if the added files do not compile without the submission either, of whose build the
    /// compiler `said` this. Where that cannot be shown, the submission keeps the blame.
    pub(super) fn check_additions(&self, job: &BuildJob, problem: &Task, said: &str) -> Result<()> {
        if !names_addition(job, said) {
            return Ok(());
        }
        let (how, said) = match self.rejection_apart(job, problem)? {
            Some(said) => ("by themselves", said),
            None => match self.rejection_of_accepted(job, problem)? {
                Some(said) => ("even with its accepted solutions", said),
                None => return Ok(()),
            },
        };
        let name = visible(&problem.name);
        Err(Error::judge(format!("the files that {name} adds do not compile, {how}:\n{said}")))
    }

    /// A header proves nothing by itself, since it may count on what comes before it.
    fn rejection_apart(&self, whole: &BuildJob, problem: &Task) -> Result<Option<String>> {
        let can_tell = whole.language().is_some_and(|it| it.compile_apart.is_some());
        if !can_tell || !whole.bundle.has_added_code() {
            return Ok(None);
        }
        let mut bundle = Bundle { project: None, ..whole.bundle.clone() };
        let added = &whole.bundle.added;
        bundle.files.retain(|name, _| added.contains(name));
        bundle.sources.retain(|name| added.contains(name));
        bundle.entry.take_if(|entry| !added.contains(entry));
        if bundle.sources.is_empty() {
            return Ok(None);
        }
        let job = self.job_for(&bundle, problem)?;
        self.graders_checked.get_or(job.key, || {
            let compiled = self.compile(&job, Variant::Apart, None)?;
            let failure = compiled.and_then(|it| it.finished().err()).filter(|it| it.is_final);
            let Some(said) = failure.map(|failure| failure.said) else { return Ok(None) };
            // A grader may include a file of the submission's, but would not call it <this>.
            let lacks_file = ["No such file", "not found"].iter().any(|sign| said.contains(sign));
            Ok((!lacks_file || said.contains("include <")).then_some(said))
        })
    }

    /// `None` unless the problem has other accepted solutions in this language, and all fail.
    fn rejection_of_accepted(&self, failed: &BuildJob, problem: &Task) -> Result<Option<String>> {
        let language = failed.language().map(|language| &language.id);
        let mut rejection = None;
        for source in &problem.building.right_solutions {
            let solution = Submission::Source(source.clone());
            let Ok(bundle) = self.resolve(&solution, problem) else { continue };
            if bundle.language().map(|language| &language.id) != language {
                continue;
            }
            let job = self.job_for(&bundle, problem)?;
            match self.run_job(&job)? {
                Ok(_) => return Ok(None),
                Err(said) if job.key != failed.key && names_addition(&job, &said) => {
                    rejection.get_or_insert(said);
                }
                Err(_) => {}
            }
        }
        Ok(rejection)
    }
}

fn names_addition(job: &BuildJob, said: &str) -> bool {
    job.bundle.added.iter().any(|name| said.contains(&*name.to_string_lossy()))
}
