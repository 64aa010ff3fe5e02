//! Gives each command its files and the name of its program, and notes what it cannot have.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::companions::OUTPUT_FOLDER;
use super::named_files::{Named, Sources, relative, text_of};
use super::words::{bare_words, started_name, stated_sleep};
use crate::model::{Attachment, Error, Package, Result, ShellCommand, Test, TestCommand};
use crate::package::files::{Folder, TemporaryFiles, as_text};

/// A test whose answer has one of these may be about a file that is missing.
const COMPLAINTS: [&str; 7] =
    ["cannot", "can't", "could not", "unable", "no such", "not found", "error"];

/// Gives each test the files that it names. An input that is only such a file is no test.
pub fn attach_named_files(
    tops: &[&Folder],
    program: Option<&str>,
    temporary: &mut TemporaryFiles,
    Package { task, flaws, .. }: &mut Package,
) -> Result<()> {
    if task.tests.iter().all(|test| test.command.is_none()) {
        return Ok(());
    }
    let answers = task.tests.iter().flat_map(Test::answers).chain(&flaws.stray_answers);
    let sources = Sources { tops, answers: answers.cloned().collect() };
    let named: Vec<_> = task.tests.iter().map(|test| sources.named_by(test)).collect();
    let program = program.map(String::from).or_else(|| program_name(&task.tests, &named));
    for (test, named) in task.tests.iter_mut().zip(named) {
        named.attach(test, program.as_deref(), temporary)?;
    }
    let given = task.tests.iter().flat_map(|test| &test.files);
    let given: HashSet<_> = given.map(|file| file.path.clone()).collect();
    task.tests
        .retain(|it| it.command.is_some() || it.answer.is_some() || !given.contains(&it.input));
    Ok(())
}

/// The teacher's own build may lie among the files, but a script with an extension is a helper.
fn program_name(tests: &[Test], named: &[Named]) -> Option<String> {
    let commands = || tests.iter().filter_map(Test::shell).map(|shell| shell.run.as_str());
    let scripts = || named.iter().flat_map(|named| &named.scripts);
    let files = named.iter().flat_map(|named| named.files.keys());
    let given = tests.iter().flat_map(|test| &test.files).map(|file| &file.name);
    let files: HashSet<_> = files.chain(given).map(PathBuf::as_path).collect();
    let texts = || commands().chain(scripts().map(|(_, text)| text.as_str()));
    started_name(texts(), |name| !files.contains(Path::new(name)))
        .or_else(|| started_name(texts(), |name| !name.contains('.')))
}

impl Named {
    fn attach(
        mut self,
        test: &mut Test,
        program: Option<&str>,
        temporary: &mut TemporaryFiles,
    ) -> Result<()> {
        let expects_complaint = test.shell().is_some() && expects_complaint(test);
        let Some(command) = &mut test.command else { return Ok(()) };
        if let Some(shell) = &mut command.shell {
            let Some(program) = program else {
                let error = Error::at(&test.input, "no test's command starts a program as ./NAME");
                return Err(error.help("start it so, or set `program` in problem.toml"));
            };
            shell.program = program.into();
            self.files.retain(|name, _| !name.starts_with(program));
            self.folders.retain(|name| !name.starts_with(program));
            self.scripts.remove(Path::new(program));
            test.files.retain(|file| file.name != Path::new(program));
            for (name, answer) in std::mem::take(&mut self.answers) {
                let shown = as_text(&name).into_owned();
                let mut streams = [&test.answer, &command.stderr].into_iter();
                let stream = streams.position(|it| it.as_ref() == Some(&answer));
                match stream.filter(|_| is_written(&shell.pre, &shown)) {
                    Some(stream) => shell.written_answers[stream] = Some(shown),
                    None if command.expected_files.iter().any(|it| it.name == name) => {}
                    None if is_written(&shell.run, &shown) => {}
                    None if answer.metadata().is_ok_and(|file| file.len() == 0) => {
                        self.files.insert(name.clone(), temporary.stand_in(&answer, "")?);
                    }
                    None => shell.withheld.push(shown),
                }
                self.folders.extend(name.parent().map(Path::to_owned));
            }
            shell.names_input = self.files.values().any(|file| *file == test.input);
            shell.scripts = self.scripts.keys().map(|name| as_text(name).into_owned()).collect();
            let batches = self.files.values().filter_map(|file| text_of(file));
            let texts = [shell.run.clone(), shell.pre.clone()].into_iter().chain(batches);
            shell.sleep = stated_sleep(&texts.collect::<Vec<_>>().join("\n"));
            if !expects_complaint {
                shell.missing = self.missing(shell);
                shell.missing.retain(|name| {
                    let mut known = command.expected_files.iter().chain(&test.files);
                    known.all(|file| file.name != Path::new(name))
                });
            }
        }
        command.folders.extend(self.folders);
        // A copy of a file that the program is to write would pass for its work.
        let taken = test.files.iter().chain(&command.expected_files);
        let taken: HashSet<_> = taken.map(|file| file.name.clone()).collect();
        let free = self.files.into_iter().filter(|(name, _)| !taken.contains(name));
        test.files.extend(free.map(|(name, path)| Attachment { name, path }));
        Ok(())
    }

    /// What the program's own command names in a folder of the problem, and is not there.
    fn missing(&self, ShellCommand { run, program, .. }: &ShellCommand) -> Vec<String> {
        let start = run.find(&format!("./{program}")).unwrap_or(0);
        let end = run[start..].find(['|', '&', ';', '>', '\n']).map_or(run.len(), |at| start + at);
        let is_missing = |word: &&str| {
            let Some(path) = relative(word) else { return false };
            let is_known = self
                .files
                .keys()
                .chain(&self.folders)
                .any(|it| as_text(it).starts_with(*word) || *it == path);
            let is_in_folder =
                path.parent().is_some_and(|it| self.folders.contains(it) && it != Path::new(""));
            let may_be_output = path.starts_with(OUTPUT_FOLDER) || run[end..].contains(word);
            is_in_folder && !(is_known || may_be_output || word.contains(['*', '?', '[', '{', '$']))
        };
        bare_words(&run[..end]).filter(is_missing).map(String::from).collect()
    }
}

/// Whether a command sends a stream into this file.
fn is_written(command: &str, name: &str) -> bool {
    let mut targets = command.split('>').skip(1).filter_map(|rest| bare_words(rest).next());
    targets.any(|target| target.trim_start_matches("./") == name)
}

fn expects_complaint(test: &Test) -> bool {
    let answer = test.answer.as_deref().and_then(text_of).unwrap_or_default().to_lowercase();
    let is_filled = |file: &PathBuf| file.metadata().is_ok_and(|file| file.len() > 0);
    let has_errors =
        |it: &TestCommand| it.stderr.iter().any(is_filled) || !it.stderr_patterns.is_empty();
    test.expected_status() != 0
        || test.command.as_deref().is_some_and(has_errors)
        || answer.lines().take(3).any(|line| COMPLAINTS.iter().any(|word| line.contains(word)))
}
