//! Writes the tests that a problem has recipes for.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::answers::AnswerWriter;
use super::naming::answer_path;
use super::programs::{Generator, Made, Reference, Validators};
use super::rewrite::links_last;
use super::{FileStatus, Rewriter, Workspace, WrittenFile, tidy};
use crate::engine::{Worker, WorkerPool};
use crate::judge::tool_limits;
use crate::model::{Error, Origin, Package, Recipe, Result, Submission, Test};

struct TestWriter<'a> {
    workspace: Workspace<'a>,
    problem: &'a Package,
    rewriter: &'a Rewriter<'a>,
    validators: Validators,
    by_input: HashMap<&'a Path, Vec<&'a Test>>,
}

/// One entry for each file. `on_step` is called as each recipe is done.
pub fn write_tests(
    workspace: Workspace,
    problem: &Package,
    rewriter: &Rewriter,
    on_step: &(dyn Fn() + Sync),
) -> Result<Vec<WrittenFile>> {
    let validators = Validators::build(&workspace.engine.builder, problem)?;
    // Another judge's tests were validated at home, so there a warning is enough.
    if let Some(path) = validators.unusable.first().filter(|_| problem.authoring.checks_recipes) {
        let message = format!("juror cannot run the validator {}", workspace.found.shown(path));
        return Err(Error::unusable(message).help(Validators::remedy(path)));
    }
    let mut by_input = HashMap::<_, Vec<_>>::new();
    problem.task.tests.iter().for_each(|test| by_input.entry(&*test.input).or_default().push(test));
    let writer = TestWriter { workspace, problem, rewriter, validators, by_input };
    let (mut pool, mut written) = (WorkerPool::new(workspace.engine), Vec::new());
    for recipes in links_last(&problem.authoring.recipes, |recipe| &recipe.file) {
        let follow = |worker: &mut Worker, it| writer.follow(worker, it).inspect(|_| on_step());
        written.extend(pool.map(recipes, follow)?.into_iter().flatten());
    }
    if written.iter().all(|entry| entry.status != FileStatus::Failed) {
        let leftovers = links_last(&problem.authoring.leftovers, |file| file);
        // A link must go before the file that it leads to.
        for file in leftovers.into_iter().rev().flatten() {
            rewriter.retire(file)?;
            written.push(WrittenFile::new(file, FileStatus::Removed, "it is no longer listed"));
        }
    }
    Ok(written)
}

impl TestWriter<'_> {
    fn follow(&self, worker: &mut Worker, recipe: &Recipe) -> Result<Vec<WrittenFile>> {
        let failed = |why| Ok(vec![WrittenFile::new(&recipe.file, FileStatus::Failed, why)]);
        let (mut files, mut varies) = (HashMap::new(), false);
        let companions = recipe.companions.iter().map(|(path, origin)| (path, origin));
        for (path, origin) in [(&recipe.file, &recipe.origin)].into_iter().chain(companions) {
            match self.make(worker, origin, &mut varies)? {
                Ok(Made { printed, written }) => {
                    files.entry(path.clone()).or_insert(printed);
                    files.extend(written);
                }
                Err(why) => return failed(why),
            }
        }
        let [header, footer] = recipe.frame.each_ref().map(String::as_bytes);
        let mut input = [header, &files.remove(&recipe.file).unwrap_or_default(), footer].concat();
        // Programs may have been judged on the test that is there.
        if varies && recipe.file.exists() {
            input =
                fs::read(&recipe.file).map_err(|cause| Error::unreadable(&recipe.file, cause))?;
            files.clear();
        }
        let tests = self.by_input.get(&*recipe.file).map_or(&[][..], |tests| tests);
        for test in tests {
            if let Some(why) = self.validators.objection(worker, test, &input)? {
                return failed(why);
            }
        }
        let old_answer = tests.first().and_then(|test| test.answer.as_ref());
        let old_answer = old_answer.filter(|it| it.exists() && !files.contains_key(*it));
        let mut first = self.write(&recipe.file, &input, old_answer)?;
        if old_answer.is_some_and(|it| !it.exists()) && recipe.solver.is_none() {
            first.note = "its old answer is set aside".into();
        }
        if varies {
            first.note = "its generator prints something else each time, so keep this file".into();
        }
        let mut files = Vec::from_iter(files);
        files.sort();
        let mut written = vec![first];
        for (path, content) in files {
            written.push(self.write(&path, &content, None)?);
        }
        if let Some((solver, test)) = recipe.solver.as_ref().zip(tests.first()) {
            written.extend(self.solve(worker, solver, test)?);
        }
        Ok(written)
    }

    /// The content, or why there is none. Other judges' tools allow a generator that `varies`.
    fn make(
        &self,
        worker: &mut Worker,
        origin: &Origin,
        varies: &mut bool,
    ) -> Result<Result<Made, String>> {
        let plain = |printed| Made { printed, written: Vec::new() };
        let call = match origin {
            Origin::Generated(call) => call,
            Origin::Text(text) => return Ok(Ok(plain(text.clone().into_bytes()))),
            Origin::Copied(path) => {
                let shown = self.workspace.found.shown(path);
                let unreadable = |cause| format!("cannot read {shown}: {cause}");
                return Ok(fs::read(path).map(plain).map_err(unreadable));
            }
        };
        let builder = &self.workspace.engine.builder;
        let generator = Generator::build(builder, self.problem, &call.generator)?;
        let first = generator.call(worker, call)?;
        *varies |= first.is_ok() && first != generator.call(worker, call)?;
        if *varies && self.problem.authoring.checks_recipes {
            return Ok(Err(format!(
                "{} prints something else each time; take all randomness from the seed",
                generator.shown(&call.arguments)
            )));
        }
        Ok(first)
    }

    fn write(&self, path: &Path, content: &[u8], answer: Option<&PathBuf>) -> Result<WrittenFile> {
        let status = if !path.exists() {
            self.rewriter.create(path, content)?;
            FileStatus::Written
        } else if tidy::holds(path, content)? {
            FileStatus::Unchanged
        } else {
            // Left in place, the old answer would fail every right program.
            answer.into_iter().try_for_each(|answer| self.rewriter.retire(answer))?;
            self.rewriter.replace(path, content)?;
            FileStatus::Replaced
        };
        Ok(WrittenFile::new(path, status, ""))
    }

    /// Writes the test's answer, if it lacks one and an output can be one.
    fn solve(
        &self,
        worker: &mut Worker,
        solver: &Submission,
        test: &Test,
    ) -> Result<Option<WrittenFile>> {
        let (problem, builder) = (self.problem, &self.workspace.engine.builder);
        let path = test.answer.clone().unwrap_or_else(|| answer_path(problem, &test.input));
        if path.exists() || !problem.task.has_plain_answers() {
            return Ok(None);
        }
        let mut test = Test { answer: None, ..test.clone() };
        // The solution that writes answers need not be one that is fast enough.
        test.limits.time = test.limits.time.max(tool_limits(problem.authoring.limits).cpu);
        let reference = Reference::of(builder, problem, solver)?;
        let writer = AnswerWriter::new(builder, problem, reference, (self.rewriter, false))?;
        writer.answer(worker, &test, path).map(Some)
    }
}
