//! Sets up a shell command's working folder, and runs its steps there.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::blame;
use super::script::{self, Notes};
use crate::judge::case::Case;
use crate::judge::checker::{from_start, note};
use crate::judge::expectations::{Left, left_file};
use crate::judge::outcome::PassResult;
use crate::judge::runners::Runners;
use crate::model::units::KIB;
use crate::model::{Error, Result, ShellCommand, TestCommand, Verdict};
use crate::sandbox::{self, Ending, Facts, Role, Run, RunLimits, Runner, Scratch, Tier};

const BASH_PLACES: [&str; 3] = ["/bin/bash", "/usr/bin/bash", "/usr/local/bin/bash"];
const TMP: &str = "/tmp/";
/// What stands for `/tmp` in the working folder, where the sandbox cannot give one.
const OWN_TMP: &str = ".tmp";
/// A larger file is data, and no script.
const LARGEST_SCRIPT: u64 = 64 * KIB;

/// What becomes of `/tmp/` in a test's texts. A change must not cost a program the test, so each is
/// tried where the sandbox has no `/tmp`.
#[derive(Clone, Copy)]
enum TmpPlace {
    /// It holds after `cd`.
    Absolute,
    /// It is as long as `/tmp/`, so lines still fit a program's buffers.
    Relative,
    /// It may have been mere data.
    Unchanged,
}

/// One try of a test's commands.
pub struct Session<'a> {
    case: &'a Case<'a>,
    command: &'a TestCommand,
    shell: &'a ShellCommand,
    bash: &'static str,
    /// What replaces `/tmp/` in the commands and the files that they name.
    tmp: Option<String>,
    has_moved_tmp: bool,
    /// What the last step exported, as commands.
    variables: String,
    notes: Notes,
}

type Attempt<'a> =
    &'a mut dyn FnMut(&mut Runners, &mut Runner, Option<&mut Session>) -> Result<PassResult>;

/// Calls `attempt` with a runner in which the test's commands can run.
pub fn in_shell(
    runners: &mut Runners,
    case: &Case,
    (command, shell): (&TestCommand, &ShellCommand),
    attempt: Attempt,
) -> Result<PassResult> {
    let bash = BASH_PLACES.into_iter().find(|path| Path::new(path).is_file());
    let bash = bash.ok_or(Error::judge("shell commands need bash").help("install it"))?;
    let mut program = case.program.clone();
    // `touch` and `mv` set times and modes, which may be feigned. `chmod` must fail, and be seen to.
    let sets_modes = [&shell.pre, &shell.run].iter().any(|text| text.contains("chmod"));
    program.access.role = if sets_modes { Role::Script } else { Role::Build };
    program.access.has_own_tmp = true;
    let lacks_tmp = runners.sandbox.tier == Tier::B && !program.access.is_trusted;
    let mut try_once = |place: TmpPlace| {
        runners.with(&program, |runners, runner| {
            let scratch = runner.scratch.path_inside().display();
            let tmp = match place {
                TmpPlace::Unchanged => None,
                TmpPlace::Absolute => Some(format!("{scratch}/{OWN_TMP}/")),
                TmpPlace::Relative => Some(format!("{OWN_TMP}/")),
            };
            let (variables, notes) = Default::default();
            let mut session =
                Session { case, command, shell, bash, tmp, has_moved_tmp: false, variables, notes };
            case.stage_files(&mut runner.scratch)?;
            let result = attempt(runners, runner, Some(&mut session))?;
            let blamed = if result.opinion.verdict.is_failure() {
                blame::of_failure(shell, &session.notes, &result.facts, &runner.scratch)
            } else {
                // Without the tool, any program might have passed.
                blame::unknown_tool(&shell.run, &session.notes)
            };
            Ok((blamed.map_or(Ok(result), Err), session.has_moved_tmp))
        })
    };
    let is_accepted = |it: &Result<PassResult>| {
        it.as_ref().is_ok_and(|it| it.opinion.verdict == Verdict::Accepted)
    };
    let (first, has_moved_tmp) =
        try_once(if lacks_tmp { TmpPlace::Absolute } else { TmpPlace::Unchanged })?;
    if has_moved_tmp && !is_accepted(&first) {
        for place in [TmpPlace::Relative, TmpPlace::Unchanged] {
            let (other, _) = try_once(place)?;
            if is_accepted(&other) {
                return other;
            }
        }
    }
    first
}

impl Session<'_> {
    /// Runs `.pre`, the command and `.post`.
    pub fn run(&mut self, runner: &mut Runner, stdin: &File, limits: RunLimits) -> Result<Left> {
        let shell = self.shell;
        let start = self.case.program.run(runner.scratch.path_inside(), [""; 0], limits);
        self.prepare(&mut runner.scratch, &start)
            .map_err(|cause| Error::cannot("set up the test's command", cause))?;
        let mut fresh_answers = [None, None];
        if !shell.pre.trim().is_empty() {
            let facts = self.step(runner, &start, &shell.pre)?.facts;
            blame::of_preparation(shell, &self.notes, &facts).map_or(Ok(()), Err)?;
            for (fresh, name) in fresh_answers.iter_mut().zip(&shell.written_answers) {
                *fresh =
                    name.as_ref().map(|name| take_answer(&runner.scratch, name)).transpose()?;
            }
        }
        let script = script::for_run(shell, &self.moved(&shell.run));
        let mut left = self.start(runner, &start, script, stdin)?;
        if !script::is_program_alone(shell) {
            show_crash(&mut left.facts, &self.notes);
        }
        // The folder is thrown away, so all that `.post` can change is an expected file.
        if !shell.post.trim().is_empty() && !left.files.is_empty() {
            let notes = std::mem::take(&mut self.notes);
            let after = self.step(runner, &start, &shell.post)?.files;
            left.files = after.into_iter().zip(left.files).map(|(new, old)| new.or(old)).collect();
            self.notes = notes;
        }
        Ok(Left { fresh_answers, ..left })
    }

    fn prepare(&mut self, scratch: &mut Scratch, start: &Run) -> io::Result<()> {
        let is_small = |path: &Path| path.metadata().is_ok_and(|it| it.len() <= LARGEST_SCRIPT);
        let files = if self.tmp.is_some() { &self.case.test.files[..] } else { &[] };
        for file in files {
            let path = scratch.path_outside().join(&file.name);
            if let Some(Ok(text)) = is_small(&path).then(|| fs::read_to_string(&path)) {
                scratch.put(&file.name, self.moved(&text).as_bytes())?;
            }
        }
        let ShellCommand { pre, run, post, .. } = self.shell;
        if self.has_moved_tmp
            || self.tmp.is_some() && [pre, run, post].iter().any(|it| it.contains(TMP))
        {
            scratch.make_folder(OWN_TMP)?;
        }
        scratch.put(
            &self.shell.program,
            &script::launcher(self.bash, &self.shell.program, &start.command)[..],
        )
    }

    /// The text with the working folder's own `/tmp`, where that is needed.
    fn moved(&mut self, text: &str) -> String {
        let Some(tmp) = &self.tmp else { return text.into() };
        let is_in_path = |c: char| c.is_alphanumeric() || "./_-}".contains(c);
        let mut parts = text.split(TMP);
        let mut moved = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let starts_path = !moved.ends_with(is_in_path);
            self.has_moved_tmp |= starts_path;
            moved.extend([if starts_path { tmp } else { TMP }, part]);
        }
        moved
    }

    fn step(&mut self, runner: &mut Runner, start: &Run, text: &str) -> Result<Left> {
        let unreadable = |cause| Error::cannot("run the test's .pre or .post", cause);
        let stdin = sandbox::sealed_copy(io::empty()).map_err(unreadable)?;
        let script = script::for_step(&self.moved(text));
        let left = self.start(runner, start, script, &stdin)?;
        let variables = note(&left.stdout).map_err(unreadable)?;
        self.variables = String::from_utf8_lossy(&variables).replace('\0', "");
        Ok(left)
    }

    fn start(
        &mut self,
        runner: &mut Runner,
        start: &Run,
        script: String,
        stdin: &File,
    ) -> Result<Left> {
        let unreadable = |cause| Error::cannot("follow the test's command", cause);
        let notes = sandbox::memory_file().map_err(unreadable)?;
        let words = [self.bash, "--norc", "-c", &script, "bash", &self.variables];
        let run = Run { command: words.map(Into::into).into(), warm: None, ..start.clone() };
        let left = Left::of_run(runner, run, stdin, Some(&notes), self.command)?;
        let mut text = Vec::new();
        from_start(&notes)
            .and_then(|it| it.take(LARGEST_SCRIPT).read_to_end(&mut text))
            .map_err(unreadable)?;
        self.notes = Notes::read(&String::from_utf8_lossy(&text));
        Ok(left)
    }
}

/// A shell turns a crash into a status, or hides it inside a pipeline.
fn show_crash(facts: &mut Facts, notes: &Notes) {
    let own = match facts.ending {
        Ending::Exited(status) => status,
        _ => return,
    };
    let mut statuses = notes.statuses.iter().copied().chain([own]);
    facts.ending = statuses.find_map(Ending::crash_behind).unwrap_or(facts.ending);
}

/// Moves an answer that `.pre` wrote out of the program's reach.
fn take_answer(scratch: &Scratch, name: &str) -> Result<File> {
    let missing = || Error::judge(format!("the test's .pre command did not write {name:?}"));
    let written = left_file(scratch, name.as_ref())?.ok_or_else(missing)?;
    let copy =
        fs::remove_file(scratch.path_outside().join(name)).and(sandbox::sealed_copy(written));
    copy.map_err(|cause| Error::cannot("keep the answer that .pre wrote", cause))
}
