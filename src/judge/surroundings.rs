//! What a checker or an interactor finds around it, beside its arguments.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::conventions::{ANSWER, FEEDBACK, INPUT, OUTPUT};
use crate::build::Program;
use crate::model::units::MIB;
use crate::model::{Attachment, Task, Test, Usage, Variable};
use crate::sandbox::Scratch;

/// The run whose output is judged.
#[derive(Clone, Copy)]
pub struct JudgedRun<'a> {
    pub program: &'a Program,
    /// Nothing, until it has ended.
    pub usage: Usage,
}

pub fn put_files<'a>(
    scratch: &mut Scratch,
    files: impl IntoIterator<Item = &'a Attachment>,
) -> io::Result<()> {
    files.into_iter().try_for_each(|file| scratch.put(&file.name, File::open(&file.path)?))
}

/// Adds what the home judge gives to a folder that already holds the test.
pub fn furnish(
    scratch: &mut Scratch,
    task: &Task,
    tool: &Program,
    judged: Option<JudgedRun>,
) -> io::Result<()> {
    let (folder, customs) = (scratch.path_outside(), task.customs);
    for (name, other) in [INPUT, OUTPUT, ANSWER].iter().zip(customs.test_names.iter().flatten()) {
        if folder.join(name).exists() && !folder.join(other).exists() {
            fs::hard_link(folder.join(name), folder.join(other))?;
        }
    }
    let code = judged.map_or(&[][..], |run| &run.program.own);
    if let Some(name) = customs.code_name {
        scratch.put(name, &code.iter().map(|unit| &*unit.text).collect::<Vec<_>>().concat()[..])?;
    }
    if customs.gives_own_data {
        put_files(scratch, tool.data.iter().filter(|file| !folder.join(&file.name).exists()))?;
    }
    if let Some(JudgedRun { program, .. }) = judged.filter(|_| customs.gives_submission) {
        let language = program.language.as_ref().map(|language| &language.id);
        let added = task.building.additions.iter();
        let added = added.filter(|it| it.language.is_none() || it.language.as_ref() == language);
        let files = added.map(|it| &it.file).chain(&program.data);
        // The first file of a name stays. One that cannot be placed must not stop the judging.
        let is_free = |name: &Path| is_harmless(name) && !folder.join(name).exists();
        for file in files.filter(|file| is_free(&file.name)) {
            _ = put_files(scratch, [file]);
        }
        for unit in code.iter().filter(|unit| is_free(&unit.path)) {
            _ = scratch.put(&unit.path, &*unit.text);
        }
    }
    Ok(())
}

/// The folder is the tool's home too, where runtimes look for hidden files. And a score must not
/// be forged.
fn is_harmless(name: &Path) -> bool {
    name.is_relative()
        && name.iter().all(|part| !part.as_encoded_bytes().starts_with(b"."))
        && ![INPUT, OUTPUT, ANSWER, FEEDBACK].iter().any(|own| name.starts_with(own))
}

/// Each entry is `NAME=value`.
pub fn environment(test: &Test, judged: Option<JudgedRun>) -> impl Iterator<Item = OsString> {
    let usage = judged.map(|run| run.usage).unwrap_or_default();
    let language = judged.and_then(|run| run.program.language.as_ref());
    let id = language.map_or("", |language| &language.id);
    test.checker_variables.iter().map(move |(name, variable)| {
        let value = match variable {
            Variable::Text(text) => text.clone(),
            Variable::Language(names) => {
                names.iter().find(|(own, _)| *own == id).map_or(id, |(_, name)| name).into()
            }
            Variable::Milliseconds => usage.cpu.as_millis().to_string(),
            Variable::Mebibytes => (usage.memory / MIB).to_string(),
        };
        format!("{name}={value}").into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_submitted_file_can_steer_the_checker() {
        for name in ["feedback/score.txt", "output", "answer/a.py", ".local/lib/a.pth", "../a.py"] {
            assert!(!is_harmless(name.as_ref()), "{name}");
        }
        assert!(is_harmless("input.py".as_ref()));
    }
}
