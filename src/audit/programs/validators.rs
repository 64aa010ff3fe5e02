//! The programs that say whether a test's files are legal.

use std::fs;
use std::path::{Path, PathBuf};

use super::running::{build_tool, name_of, read_output, run, with_reason};
use crate::build::{Builder, Program};
use crate::builtin::{self, BuiltIn};
use crate::engine::Worker;
use crate::judge::{ToolCall, ToolRun, tool_ending, tool_limits};
use crate::model::text::visible;
use crate::model::units::MIB;
use crate::model::{Fault, Package, Result, Submission, Test, Validator};
use crate::sandbox::{self, Ending, RunLimits};
use crate::store::Key;

const NAMED_INPUT: &str = "testcase.in";

/// All that decides whether an input is legal, or else all that decides it of an answer.
pub struct Validators {
    programs: Vec<BuiltValidator>,
    built_in: Option<&'static BuiltIn>,
    limits: RunLimits,
    /// Those in a language that juror does not know, such as VIVA, or that need Checktestdata.
    pub unusable: Vec<PathBuf>,
}

struct BuiltValidator {
    program: Program,
    declared: Validator,
    /// Its index among the problem's validators.
    place: usize,
}

impl Validators {
    /// Those that judge inputs.
    pub fn build(builder: &Builder, problem: &Package) -> Result<Self> {
        let mut built = Self::of_kind(builder, problem, false)?;
        if problem.authoring.validators.is_empty()
            && let Some(Submission::BuiltIn(name)) = problem.authoring.reference
        {
            built.built_in = builtin::named(name);
        }
        Ok(built)
    }

    pub fn of_answers(builder: &Builder, problem: &Package) -> Result<Self> {
        Self::of_kind(builder, problem, true)
    }

    fn of_kind(builder: &Builder, problem: &Package, judges_answer: bool) -> Result<Self> {
        let (mut programs, mut unusable) = (Vec::new(), Vec::new());
        let all = problem.authoring.validators.iter().cloned().enumerate();
        for (place, declared) in all.filter(|(_, it)| it.judges_answer == judges_answer) {
            // Few machines have Checktestdata, and packages seldom rely on it alone.
            if is_checktestdata(&declared.source.path)
                && builder
                    .languages
                    .by_id("checktestdata")
                    .and_then(|it| builder.toolchain(it))
                    .is_err()
            {
                unusable.push(declared.source.path);
                continue;
            }
            match build_tool(builder, &declared.source, "validator") {
                Ok(program) => programs.push(BuiltValidator { program, declared, place }),
                Err(error) if error.is(Fault::User) => unusable.push(declared.source.path),
                Err(error) => return Err(error),
            }
        }
        let limits = tool_limits(problem.authoring.limits);
        Ok(Self { programs, built_in: None, limits, unusable })
    }

    /// What would let the validator at `path` run, which is among the unusable ones.
    pub fn remedy(path: &Path) -> &'static str {
        match is_checktestdata(path) {
            true => "install Checktestdata, as with `pipx install checktestdata`",
            false => "add its language with --languages",
        }
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty() && self.built_in.is_none()
    }

    pub fn names(&self) -> String {
        let names = self.programs.iter().map(|it| name_of(&it.declared.source));
        let names = names.chain(self.built_in.map(|_| "the built-in validator".into()));
        names.collect::<Vec<_>>().join(" and ")
    }

    /// Equal where [`Self::objection`] is sure to be; `None` if that cannot be known.
    pub fn key(&self, test: &Test, input: &[u8]) -> Option<Key> {
        let runs = self.runs(test).map(|(it, arguments)| {
            Some((it.program.key?, it.declared.success, it.declared.names_input, arguments))
        });
        let files = test
            .files
            .iter()
            .map(|file| Some((file.name.as_os_str(), Key::of_bytes(&fs::read(&file.path).ok()?))));
        let (runs, files) = (runs.collect::<Option<Vec<_>>>()?, files.collect::<Option<Vec<_>>>()?);
        Some(Key::of(&(self.built_in.map(|it| it.name), runs, files, Key::of_bytes(input))))
    }

    /// Why `input` is not legal in the place of `test`'s.
    pub fn objection(
        &self,
        worker: &mut Worker,
        test: &Test,
        input: &[u8],
    ) -> Result<Option<String>> {
        match self.built_in.and_then(|it| (it.check_input)(input).err()) {
            Some(why) => Ok(Some(format!("the built-in validator rejects it: {why}"))),
            None => self.objection_to(worker, test, input, input),
        }
    }

    /// Why `judged`, which is `input` or an answer to it, is not legal.
    pub fn objection_to(
        &self,
        worker: &mut Worker,
        test: &Test,
        input: &[u8],
        judged: &[u8],
    ) -> Result<Option<String>> {
        for (BuiltValidator { program, declared, .. }, own) in self.runs(test) {
            let named_input = declared.names_input.then_some((Path::new(NAMED_INPUT), input));
            let arguments = named_input.map(|_| NAMED_INPUT.into()).into_iter();
            let call = ToolCall {
                program,
                arguments: &Vec::from_iter(arguments.chain(own.iter().cloned())),
                stdin: &sandbox::file_of(judged)?,
                limits: self.limits,
                given: &test.files,
                named_input,
                wanted: &[],
            };
            let (ToolRun { facts, stdout, .. }, success) = (run(worker, &call)?, declared.success);
            let status = match (facts.stopped, facts.ending) {
                (None, Ending::Exited(status)) if status == i32::from(success) => continue,
                (None, Ending::Exited(status)) => Some(status),
                _ => None,
            };
            let how = status.map_or(tool_ending(&facts, &self.limits), |_| "rejects it".into());
            let stdout = read_output(&stdout)?;
            let said = if facts.stderr.size > 0 { &facts.stderr.head } else { &stdout };
            let said = if said.is_empty() && status.is_some() {
                format!("it {}, and {success} means legal", facts.ending)
            } else {
                program.shown(&said[..said.len().min(MIB as usize)])
            };
            let name = name_of(&declared.source);
            let name =
                if own.is_empty() { name } else { format!("`{name} {}`", visible(own.join(" "))) };
            return Ok(Some(with_reason(format!("{name} {how}"), &said)));
        }
        Ok(None)
    }

    /// Each validator that the test must pass, as often as it has arguments for it.
    fn runs<'a>(
        &'a self,
        test: &'a Test,
    ) -> impl Iterator<Item = (&'a BuiltValidator, &'a [String])> {
        self.programs.iter().flat_map(move |validator| {
            let listed = test.validations.iter().flatten();
            let own =
                listed.filter(|it| it.validator == validator.place).map(|it| &it.arguments[..]);
            let plain = test.validations.is_none().then_some(&[][..]);
            own.chain(plain).map(move |arguments| (validator, arguments))
        })
    }
}

fn is_checktestdata(program: &Path) -> bool {
    let inside = program.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    inside.chain([program.into()]).any(|file| file.extension().is_some_and(|it| it == "ctd"))
}
