//! A problem's validators, generator and reference solution, built and ready to run.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::build::{Builder, Program};
use crate::builtin::{self, BuiltIn};
use crate::compare::open_test_file;
use crate::engine::Worker;
use crate::judge::{Case, Outcome, Tools, one_line, tool_ending, tool_limits};
use crate::model::text::visible;
use crate::model::units::MIB;
use crate::model::{Error, Fault, LineEnds, Package, Result, Source, Submission, Test, ToolLimits};
use crate::sandbox::{self, Ending, Facts};
use crate::store::Key;
use crate::submission::file_name;

/// All that decides whether an input is legal.
#[derive(Default)]
pub struct Validators {
    all: Vec<Validator>,
    /// Those in a language that juror does not know, such as checktestdata's.
    pub unusable: Vec<PathBuf>,
}

enum Validator {
    BuiltIn(&'static BuiltIn),
    /// `place` is its index among the problem's validators.
    Program {
        program: Arc<Program>,
        name: String,
        success: u8,
        place: usize,
    },
}

pub struct Generator {
    program: Arc<Program>,
    pub name: String,
}

/// The reference solution, as a maker of answers.
pub struct Reference<'a> {
    problem: &'a Package,
    program: Arc<Program>,
    /// Without checkers where the reference's output is the answer, since they would need it.
    tools: Tools,
}

/// Gives tests that bring no programs a built-in solver, if most of them are its inputs.
pub fn assume_built_in(problem: &mut Package) -> Option<&'static BuiltIn> {
    let Package { task, authoring, .. } = problem;
    if authoring.reference.is_some() || !authoring.solutions.is_empty() || task.has_judge() {
        return None;
    }
    let built_in = builtin::ALL.iter().find(|built_in| {
        let fitting = task.tests.iter().filter(|test| built_in.objection(task, test) == Ok(None));
        fitting.count() >= task.tests.len().div_ceil(2).max(1)
    })?;
    authoring.reference = Some(built_in.solver());
    Some(built_in)
}

impl Validators {
    pub fn build(builder: &Builder, problem: &Package) -> Result<Self> {
        let mut built = Self::default();
        for (place, validator) in problem.authoring.validators.iter().enumerate() {
            let (name, success) = (name_of(&validator.source), validator.success);
            match builder.tool(&validator.source, "validator") {
                Ok(program) => built.all.push(Validator::Program { program, name, success, place }),
                Err(error) if error.is(Fault::User) => {
                    built.unusable.push(validator.source.path.clone())
                }
                Err(error) => return Err(error),
            }
        }
        if problem.authoring.validators.is_empty()
            && let Some(Submission::BuiltIn(name)) = problem.authoring.reference
        {
            built.all.extend(builtin::named(name).map(Validator::BuiltIn));
        }
        Ok(built)
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn names(&self) -> String {
        let names = self.all.iter().map(|validator| match validator {
            Validator::BuiltIn(_) => "the built-in validator",
            Validator::Program { name, .. } => name,
        });
        names.collect::<Vec<_>>().join(" and ")
    }

    /// Equal where [`Self::objection`] is sure to be; `None` if that cannot be known.
    pub fn key(&self, test: &Test, input: &[u8]) -> Option<Key> {
        let parts = self.all.iter().map(|validator| match validator {
            Validator::BuiltIn(built_in) => Some(Key::of(&built_in.name)),
            Validator::Program { program, success, place, .. } => {
                Some(Key::of(&(program.key?, success, test.validator_args.get(*place))))
            }
        });
        Some(Key::of(&(parts.collect::<Option<Vec<_>>>()?, Key::of_bytes(input))))
    }

    /// Why `input` is not legal in the place of `test`'s.
    pub fn objection(
        &self,
        worker: &mut Worker,
        test: &Test,
        input: &[u8],
    ) -> Result<Option<String>> {
        for validator in &self.all {
            let (program, name, success, place) = match validator {
                Validator::Program { program, name, success, place } => {
                    (program, name, success, place)
                }
                Validator::BuiltIn(built_in) => {
                    let objection = (built_in.check_input)(input).err();
                    return Ok(
                        objection.map(|why| format!("the built-in validator rejects it: {why}"))
                    );
                }
            };
            let arguments = test.validator_args.get(*place).into_iter().flatten();
            let (facts, stdout) = run(worker, program, arguments, input)?;
            let how = match (facts.stopped, facts.ending) {
                (None, Ending::Exited(status)) if status == i32::from(*success) => continue,
                (None, Ending::Exited(_)) => "rejects it".into(),
                _ => ending(&facts),
            };
            let said = if facts.stderr.size > 0 { &facts.stderr.head } else { &stdout };
            let said = if said.is_empty() && how == "rejects it" {
                format!("it {}, and {success} means legal", facts.ending)
            } else {
                program.shown(&said[..said.len().min(MIB as usize)])
            };
            return Ok(Some(with_reason(format!("{name} {how}"), &said)));
        }
        Ok(None)
    }
}

impl Generator {
    pub fn build(builder: &Builder, source: &Source) -> Result<Self> {
        Ok(Self { program: builder.tool(source, "generator")?, name: name_of(source) })
    }

    /// Stands for a call that prints `input`.
    pub fn key(&self, arguments: &[String], input: &[u8]) -> Option<Key> {
        Some(Key::of(&(self.program.key?, arguments, Key::of_bytes(input))))
    }

    /// The input, or how the generator failed.
    pub fn make(
        &self,
        worker: &mut Worker,
        seed: u64,
        size: u64,
    ) -> Result<Result<Vec<u8>, String>> {
        self.call(worker, &[seed, size].map(|it| it.to_string()))
    }

    /// A call, as messages show it.
    pub fn shown(&self, arguments: &[String]) -> String {
        format!("`{} {}`", self.name, visible(arguments.join(" ")))
    }

    /// As [`Self::make`], with any arguments.
    pub fn call(
        &self,
        worker: &mut Worker,
        arguments: &[String],
    ) -> Result<Result<Vec<u8>, String>> {
        let (facts, input) = run(worker, &self.program, arguments, b"")?;
        if facts.succeeded() {
            return Ok(Ok(input));
        }
        let how = format!("{} {}", self.shown(arguments), ending(&facts));
        Ok(Err(with_reason(how, &self.program.shown(&facts.stderr.tail))))
    }
}

impl<'a> Reference<'a> {
    pub fn build(builder: &Builder, problem: &'a Package) -> Result<Self> {
        let reference = problem.authoring.reference.as_ref().ok_or_else(|| {
            Error::unusable(format!(
                "{} has no reference solution; name one with --reference FILE",
                visible(&problem.task.name)
            ))
        })?;
        let program = builder.submission(reference, &problem.task)?.map_err(|said| {
            let name = visible(reference.name());
            Error::unusable(format!("the reference {name} does not compile:\n{said}"))
        })?;
        let tools = if problem.task.has_plain_answers() {
            Tools::default()
        } else {
            Tools::build(builder, &problem.task)?
        };
        Ok(Self { problem, program, tools })
    }

    pub fn solve(&self, worker: &mut Worker, test: &Test) -> Result<Outcome> {
        let mut test = test.clone();
        let old_size =
            test.answer.take().and_then(|it| it.metadata().ok()).map_or(0, |it| it.len());
        test.limits.output = Some(test.limits.output_for(old_size));
        let (problem, program, tools) = (self.problem, &*self.program, &self.tools);
        worker.judge(&Case::new(&problem.task, &test, program, tools))
    }
}

/// A test file as programs see it.
pub fn read_test_file(path: &Path, line_ends: LineEnds) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = open_test_file(path, line_ends).and_then(|mut file| file.read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| Error::unreadable(path, cause))
}

pub fn read_output(mut output: &File) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = output.rewind().and_then(|()| output.read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| Error::cannot("read an output", cause))
}

pub fn in_memory(bytes: &[u8]) -> Result<File> {
    sandbox::sealed_copy(bytes).map_err(|cause: io::Error| Error::cannot("hold a file", cause))
}

pub fn name_of(source: &Source) -> String {
    file_name(&source.path)
}

fn run(
    worker: &mut Worker,
    program: &Program,
    arguments: impl IntoIterator<Item = impl Into<std::ffi::OsString>>,
    stdin: &[u8],
) -> Result<(Facts, Vec<u8>)> {
    let (stdin, limits) = (in_memory(stdin)?, tool_limits(ToolLimits::default()));
    let (facts, stdout) = worker.run_tool(program, arguments, &stdin, limits)?;
    if facts.stopped == Some(sandbox::Stop::Overloaded) || facts.ending == Ending::KilledFromOutside
    {
        return Err(Error::judge(format!("one of the problem's programs {}", ending(&facts))));
    }
    Ok((facts, read_output(&stdout)?))
}

fn ending(facts: &Facts) -> String {
    tool_ending(facts, &tool_limits(ToolLimits::default()))
}

fn with_reason(what: String, said: &str) -> String {
    // Python's reason comes last, after more than a line has room for.
    let is_traceback = said.starts_with("Traceback (most recent call last):");
    let place = said.lines().map(str::trim).rfind(|line| line.starts_with("File "));
    let said = match (place, said.trim_end().lines().last()) {
        (Some(place), Some(reason)) if is_traceback => &format!("{reason} ({place})"),
        _ => said,
    };
    match one_line(said.as_bytes()) {
        said if said.is_empty() => what,
        said => format!("{what}: {said}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_traceback_is_cut_to_its_reason_and_place() {
        let said = "Traceback (most recent call last):\n  File \"v.py\", line 9, in <module>\n    \
                    f()\n  File \"v.py\", line 2, in f\n    assert n\nAssertionError: n is 0\n";
        let short = "no: AssertionError: n is 0 (File \"v.py\", line 2, in f)";
        assert_eq!(with_reason("no".into(), said), short);
    }
}
