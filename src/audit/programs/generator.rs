//! A program that makes inputs.

use std::path::PathBuf;

use super::running::{build_tool, name_of, read_output, run, with_reason};
use crate::build::{Builder, Program};
use crate::engine::Worker;
use crate::judge::{ToolCall, tool_ending, tool_limits};
use crate::model::text::visible;
use crate::model::{Attachment, GeneratorCall, Package, Result, Source};
use crate::sandbox::{self, RunLimits};
use crate::store::Key;

pub struct Generator {
    program: Program,
    limits: RunLimits,
    pub name: String,
}

#[derive(PartialEq, Eq)]
pub struct Made {
    pub printed: Vec<u8>,
    /// The files that it wrote, each by the path where it belongs.
    pub written: Vec<(PathBuf, Vec<u8>)>,
}

impl Generator {
    pub fn build(builder: &Builder, problem: &Package, source: &Source) -> Result<Self> {
        let program = build_tool(builder, source, "generator")?;
        Ok(Self { program, limits: tool_limits(problem.authoring.limits), name: name_of(source) })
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
        let made = self.run(worker, &[seed, size].map(|it| it.to_string()), &[])?;
        Ok(made.map(|made| made.printed))
    }

    /// A call, as messages show it.
    pub fn shown(&self, arguments: &[String]) -> String {
        let words = [&self.name].into_iter().chain(arguments).map(String::as_str);
        format!("`{}`", visible(Vec::from_iter(words).join(" ")))
    }

    /// What the first try that succeeds makes, or how the last one failed.
    pub fn call(&self, worker: &mut Worker, call: &GeneratorCall) -> Result<Result<Made, String>> {
        let mut made = self.run(worker, &call.arguments, &call.writes)?;
        for arguments in &call.retries {
            if made.is_ok() {
                break;
            }
            made = self.run(worker, arguments, &call.writes)?;
        }
        Ok(made)
    }

    fn run(
        &self,
        worker: &mut Worker,
        arguments: &[String],
        wanted: &[Attachment],
    ) -> Result<Result<Made, String>> {
        let (program, limits, stdin) = (&self.program, self.limits, &sandbox::file_of(b"")?);
        let call =
            ToolCall { program, arguments, stdin, limits, given: &[], named_input: None, wanted };
        let run = run(worker, &call)?;
        if run.facts.succeeded() {
            return Ok(Ok(Made { printed: read_output(&run.stdout)?, written: run.left }));
        }
        let how = format!("{} {}", self.shown(arguments), tool_ending(&run.facts, &limits));
        Ok(Err(with_reason(how, &program.shown(&run.facts.stderr.tail))))
    }
}
