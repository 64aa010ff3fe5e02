//! One pass of a task whose manager talks to several processes of the submission, as in CMS.

use std::fs::File;
use std::io;
use std::time::Duration;

use super::dialogue::{Dialogue, run_limits};
use super::link::{Link, broken};
use crate::judge::case::Case;
use crate::judge::checker::{Pass, Tool, from_start};
use crate::judge::limits::{TestLimits, tool_limits};
use crate::judge::outcome::PassResult;
use crate::judge::runners::Runners;
use crate::judge::surroundings::{environment, furnish};
use crate::judge::verdict::Opinion;
use crate::model::{Error, Processes, Result, Verdict};
use crate::os::AsFd;
use crate::sandbox::{self, RunLimits, Runner};

/// A manager may read the input from this file as well as from standard input.
pub const INPUT_FILE: &str = "input.txt";
/// The descriptor of the first stream after standard input and output.
const FIRST_PIPE: usize = 3;

type Work<'a> = &'a mut dyn FnMut(&mut Runners, Vec<&mut Runner>) -> Result<PassResult>;

pub fn run_pass(
    runners: &mut Runners,
    case: &Case,
    processes: Processes,
    pass: &mut Pass,
    allowed: &TestLimits,
) -> Result<PassResult> {
    let tool = case.tools.interactor.as_ref().expect("a communication task has a manager");
    let apart = (processes.count > 1).then(|| case.program.among_others());
    let case = &Case { program: apart.as_ref().unwrap_or(case.program), ..*case };
    let mut tools = tool_limits(case.task.checking.limits);
    // The processes must not be able to make the manager run out of time.
    tools.cpu = tools.cpu.max((allowed.time + Duration::from_secs(1)) * processes.count as u32);
    let [own, limits] = run_limits(allowed, tools);
    let result = runners.with(&tool.program, |runners, manager| {
        with_several(runners, case, processes.count, Vec::new(), &mut |runners, lent| {
            let number = |at| (processes.count > 1).then_some(at);
            let links = lent.into_iter().enumerate().map(|(at, it)| Link::new(it, number(at)));
            let mut links: Vec<_> = links.collect::<Result<_>>()?;
            let stdout = start_manager(manager, tool, pass, &links, limits)?;
            for (at, link) in links.iter_mut().enumerate() {
                start_process(link, case, number(at), processes.use_named_pipes, own)?;
            }
            let mut dialogue = Dialogue::new(links, manager, allowed, tools.wall);
            let facts = dialogue.until_interactor_ends(runners)?;
            // With a checker, what the manager prints is an output and not a score.
            let is_checked = !case.tools.checkers.is_empty();
            let opinion = if is_checked && facts.succeeded() {
                Ok(Opinion::new(Verdict::Accepted, ""))
            } else {
                tool.opinion(&dialogue.interactor.runner.scratch, pass, &facts, Some(&stdout))
            };
            let result = dialogue.conclude(runners, case, &facts, opinion)?;
            Ok(PassResult { output: is_checked.then_some(stdout), ..result })
        })
    })?;
    Ok(PassResult { output: None, ..result.checked(runners, case, pass)? })
}

/// Lends runners until there are `count`. Each has a sandbox and a folder of its own.
fn with_several(
    runners: &mut Runners,
    case: &Case,
    count: usize,
    lent: Vec<&mut Runner>,
    work: Work,
) -> Result<PassResult> {
    if lent.len() == count {
        return work(runners, lent);
    }
    runners.with(case.program, |runners, runner| {
        let mut lent = lent;
        lent.push(runner);
        with_several(runners, case, count, lent, work)
    })
}

/// Returns the file that gets its standard output.
fn start_manager(
    manager: &mut Runner,
    tool: &Tool,
    pass: &Pass,
    links: &[Link],
    limits: RunLimits,
) -> Result<File> {
    let unstaged = |cause| Error::cannot("hand the test to the manager", cause);
    let put = from_start(&pass.input).and_then(|input| manager.scratch.put(INPUT_FILE, input));
    let put =
        put.and_then(|()| furnish(&mut manager.scratch, pass.task, &tool.program, pass.judged));
    let stdin = put.and_then(|()| from_start(&pass.input)).map_err(unstaged)?;
    let stdout = sandbox::memory_file().map_err(unstaged)?;
    let pipes = links.iter().flat_map(|link| [link.up.listeners_pipe(), link.down.speakers_pipe()]);
    let pipes: Vec<_> = pipes.collect::<io::Result<_>>().map_err(broken)?;
    let arguments = pipe_paths(pipes.len()).chain(pass.test.checker_args.iter().cloned());
    let mut run = tool.program.run(manager.scratch.path_inside(), arguments, limits);
    run.environment.extend(environment(pass.test, pass.judged));
    let streams: Vec<_> = [stdin, &stdout].into_iter().chain(&pipes).map(AsFd::as_fd).collect();
    manager.start(run, &streams)?;
    Ok(stdout)
}

fn start_process(
    link: &mut Link,
    case: &Case,
    number: Option<usize>,
    uses_named_pipes: bool,
    limits: RunLimits,
) -> Result<()> {
    let runner = &mut *link.process.runner;
    case.stage_files(&mut runner.scratch)?;
    let pipes = pipe_paths(if uses_named_pipes { 2 } else { 0 });
    let arguments = pipes.chain(number.map(|it| it.to_string())).chain(case.test.args.clone());
    let run = case.program.run(runner.scratch.path_inside(), arguments, limits);
    if !uses_named_pipes {
        return link.start_on_standard_streams(run);
    }
    link.may_reverse = true;
    let standard = [sandbox::sealed_copy(io::empty()), sandbox::memory_file()];
    let files = standard.into_iter().chain([link.down.listeners_pipe(), link.up.speakers_pipe()]);
    let files: Vec<_> = files.collect::<io::Result<_>>().map_err(broken)?;
    runner.start(run, &files.iter().map(AsFd::as_fd).collect::<Vec<_>>())
}

/// These stand in for named pipes: each can be opened for reading or for writing.
fn pipe_paths(count: usize) -> impl Iterator<Item = String> {
    (FIRST_PIPE..).take(count).map(|descriptor| format!("/proc/self/fd/{descriptor}"))
}
