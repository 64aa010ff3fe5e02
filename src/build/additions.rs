//! Whether a failed build is the fault of the files that the problem adds to it.

use super::compile::Compiled;
use super::{Builder, Job, Purpose};
use crate::model::text::visible;
use crate::model::{Error, Problem, Result, Submission};

impl Builder {
    /// Fails if the added files do not compile without the submission either, of whose build the
    /// compiler `said` this. Where that cannot be shown, the submission keeps the blame.
    pub(super) fn check_additions(&self, job: &Job, problem: &Problem, said: &str) -> Result<()> {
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
        Err(Error::Judge(format!("the files that {name} adds do not compile, {how}:\n{said}")))
    }

    /// A header proves nothing by itself, since it may count on what comes before it.
    fn rejection_apart(&self, whole: &Job, problem: &Problem) -> Result<Option<String>> {
        let can_tell = whole.sources.language().is_some_and(|it| it.compile_apart.is_some());
        if !can_tell || !whole.sources.has_grader() {
            return Ok(None);
        }
        let mut sources = whole.sources.clone();
        sources.files.retain(|name, _| whole.sources.added.contains(name));
        sources.entry.take_if(|entry| !whole.sources.added.contains(entry));
        let job = Job { is_apart: true, ..self.job_for(sources, problem)? };
        self.graders_checked.get_or(job.key, || {
            let Some(Compiled::Rejected(said)) = self.compile(&job, None)? else { return Ok(None) };
            // A grader may include a file of the submission's, but would not call it <this>.
            let lacks_file = ["No such file", "not found"].iter().any(|sign| said.contains(sign));
            Ok((!lacks_file || said.contains("include <")).then_some(said))
        })
    }

    /// `None` unless the problem has other accepted solutions in this language, and all fail.
    fn rejection_of_accepted(&self, failed: &Job, problem: &Problem) -> Result<Option<String>> {
        let accepted = problem.solutions.iter().filter(|solution| solution.label == "accepted");
        let reference = problem.reference.iter().filter_map(|reference| match reference {
            Submission::Source(source) => Some(source),
            _ => None,
        });
        let language = failed.sources.language().map(|language| &language.id);
        let mut rejection = None;
        for source in reference.chain(accepted.map(|solution| &solution.source)) {
            let Ok(sources) = self.sources(source, problem, Purpose::Solution) else { continue };
            if sources.language().map(|language| &language.id) != language {
                continue;
            }
            let job = self.job_for(sources, problem)?;
            match self.build(&job)? {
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

fn names_addition(job: &Job, said: &str) -> bool {
    job.sources.added.iter().any(|name| said.contains(&*name.to_string_lossy()))
}
