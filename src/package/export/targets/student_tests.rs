//! The visible tests of a students' kit. They keep their names, which commands may use.

use std::io;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::compare::open_test_file;
use crate::model::{Error, LineEnds, Result, Test, TestCommand, TextPattern};
use crate::package::export::draft::{Draft, extension};
use crate::package::files::has_extension;

/// The files beside a test that say how it is run.
const COMPANIONS: [&str; 8] = ["args", "rc", "run", "pre", "post", "other", "err", "desc"];

pub fn entry(key: &str, value: impl Into<Value>) -> (String, Value) {
    (key.into(), value.into())
}

/// Writes their files, and returns the `[[tests]]` of the settings.
pub fn write(draft: &mut Draft) -> Result<Vec<Table>> {
    let mut listed = Vec::new();
    for (index, test) in draft.problem.task.tests.iter().enumerate().filter(|(_, it)| it.visible) {
        let mut settings = Table::from_iter(test.hint.clone().map(|it| entry("hint", it)));
        match test.command.as_deref() {
            Some(command) if command.stem.is_none() => {
                settings.extend(in_settings(test, command)?);
                test.files.iter().try_for_each(|it| draft.copy(&it.name, &it.path))?;
            }
            command => in_files(draft, index, command)?,
        }
        if !settings.is_empty() {
            settings.extend([entry("name", &*test.name)]);
            listed.push(settings);
        }
    }
    Ok(listed)
}

fn in_files(draft: &mut Draft, index: usize, command: Option<&TestCommand>) -> Result<()> {
    let test = &draft.problem.task.tests[index];
    let named = |extension: &str| PathBuf::from(format!("{}.{extension}", test.name));
    if test.has_input() {
        draft.test_file(named("in"), Some(&test.input))?;
    }
    if let Some(answer) = &test.answer {
        let keeps_name = command.is_some() && has_extension(answer, &["out"]);
        draft.test_file(
            named(&if keeps_name { extension(answer) } else { "ans".into() }),
            Some(answer),
        )?;
    }
    let stem = command.and_then(|it| it.stem.as_ref());
    let beside = |extension: &str| stem.map(|stem| stem.with_added_extension(extension));
    for extension in COMPANIONS.into_iter().chain(["expected"]) {
        if let Some(file) = beside(extension) {
            draft.copy(named(extension), &file)?;
        }
    }
    if command.is_none() && !test.args.is_empty() {
        let words = shlex::try_join(test.args.iter().map(String::as_str));
        draft.write(named("args"), words.unwrap_or_default())?;
    }
    // The files that a command names, such as its own input, are found by that name again.
    for file in &test.files {
        let is_given = beside("files").is_none_or(|folder| file.path.starts_with(folder));
        let folder = if is_given { named("files") } else { PathBuf::new() };
        if is_given || !draft.copies.contains_key(&file.name) {
            draft.copy(folder.join(&file.name), &file.path)?;
        }
    }
    Ok(())
}

fn in_settings(test: &Test, command: &TestCommand) -> Result<Table> {
    let text = |path: &Path| {
        let text = open_test_file(path, LineEnds::Untouched).and_then(io::read_to_string);
        text.map_err(|cause| Error::unreadable(path, cause))
    };
    let mut settings = Table::new();
    let input = command.has_input.then_some(&test.input);
    for (key, file) in
        [("stdin", input), ("stdout", test.answer.as_ref()), ("stderr", command.stderr.as_ref())]
    {
        settings.extend(file.map(|it| text(it)).transpose()?.map(|it| entry(key, it)));
    }
    settings.extend(command.shell.as_ref().map(|it| entry("run", &*it.run)));
    settings.extend((!test.args.is_empty()).then(|| entry("args", test.args.clone())));
    settings.extend(command.status.map(|it| entry("status", it)));
    for (stream, patterns) in
        [("stdout", &command.stdout_patterns), ("stderr", &command.stderr_patterns)]
    {
        for pattern in patterns {
            let (key, text) = match pattern {
                TextPattern::Contains(text) => (format!("{stream}_contains"), text),
                TextPattern::Matches(text) => (format!("{stream}_matches"), text),
            };
            if let Value::Array(all) = settings.entry(key).or_insert(Value::Array(Vec::new())) {
                all.push(text.clone().into());
            }
        }
    }
    Ok(settings)
}
