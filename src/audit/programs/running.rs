//! What running any of a problem's programs needs.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use crate::build::{Builder, Program};
use crate::compare::open_test_file;
use crate::engine::Worker;
use crate::judge::{ToolCall, ToolRun, one_line, tool_ending};
use crate::model::{Error, LineEnds, Result, Source};
use crate::sandbox::{self, Ending, Role};
use crate::submission::file_name;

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

pub fn name_of(source: &Source) -> String {
    file_name(&source.path)
}

/// Setters' scripts often start other programs.
pub fn build_tool(builder: &Builder, source: &Source, what: &str) -> Result<Program> {
    let mut program = Program::clone(&*builder.tool(source, what)?);
    if program.access.role == Role::Single {
        program.access.role = Role::Script;
    }
    Ok(program)
}

pub fn run(worker: &mut Worker, call: &ToolCall) -> Result<ToolRun> {
    let run = worker.run_tool(call)?;
    let facts = &run.facts;
    if facts.stopped == Some(sandbox::Stop::Overloaded) || facts.ending == Ending::KilledFromOutside
    {
        let how = tool_ending(facts, &call.limits);
        return Err(Error::judge(format!("one of the problem's programs {how}")));
    }
    Ok(run)
}

pub fn with_reason(what: String, said: &str) -> String {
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
