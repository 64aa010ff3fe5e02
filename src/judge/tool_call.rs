//! One run of a validator or a generator.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::runners::capture;
use super::surroundings::put_files;
use crate::build::Program;
use crate::model::{Attachment, Error, Result};
use crate::sandbox::{Facts, RunLimits, Runner};

pub struct ToolCall<'a> {
    pub program: &'a Program,
    pub arguments: &'a [String],
    pub stdin: &'a File,
    pub limits: RunLimits,
    /// Files for its working folder, beside its own data.
    pub given: &'a [Attachment],
    /// A further such file, by its name and content.
    pub named_input: Option<(&'a Path, &'a [u8])>,
    /// The files that it may leave there.
    pub wanted: &'a [Attachment],
}

pub struct ToolRun {
    pub facts: Facts,
    pub stdout: File,
    /// The path and the content of each wanted file that it left.
    pub left: Vec<(PathBuf, Vec<u8>)>,
}

impl ToolCall<'_> {
    pub fn run(&self, runner: &mut Runner) -> Result<ToolRun> {
        let failed = |cause| Error::cannot("exchange files with the problem's program", cause);
        put_files(&mut runner.scratch, self.program.data.iter().chain(self.given))
            .map_err(failed)?;
        if let Some((name, content)) = self.named_input {
            runner.scratch.put(name, content).map_err(failed)?;
        }
        let (facts, stdout) =
            capture(runner, self.program, self.arguments, self.stdin, self.limits)?;
        let mut left = Vec::new();
        for Attachment { name, path } in self.wanted {
            if let Some(mut file) = runner.scratch.open(name).map_err(failed)? {
                let mut content = Vec::new();
                file.read_to_end(&mut content).map_err(failed)?;
                left.push((path.clone(), content));
            }
        }
        Ok(ToolRun { facts, stdout, left })
    }
}
