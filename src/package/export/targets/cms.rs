//! A task in the Italian format of CMS, with its tests in `input/` and `output/`.

use super::target::Target;
use crate::model::text::visible;
use crate::model::units::MIB;
use crate::model::{CheckerStyle, Comparison, Error, NamedFiles, Processes, Result, Submission};
use crate::package::export::draft::{Draft, extension, file_name, number, plain_name, quoted};
use crate::package::export::features::Feature;
use crate::package::export::judging::{Convention, Fitting, PartialCredit, checker_for};
use crate::package::export::subtasks::{self, Subtask};
use crate::package::files::{as_text, has_extension};
use crate::package::parts::{languages, olympiad, programs};

pub const TARGET: Target = Target {
    name: "cms",
    purpose: "a task for CMS, in its Italian format",
    features: &[
        Feature::NamedFiles,
        Feature::Interactor,
        Feature::Manager,
        Feature::OutputOnly,
        Feature::EvalMacro,
        Feature::EvalGrader,
    ],
    is_public: false,
    write,
};

fn write(draft: &mut Draft) -> Result<()> {
    let (task, subtasks) = (&draft.problem.task, subtasks::of(draft)?);
    let time = draft.shared("time limit", |it| it.limits.time)?.as_secs_f64();
    let memory = draft.shared("memory limit", |it| it.limits.memory)?.div_ceil(MIB);
    let NamedFiles { input, output } = task.kind.named_files();
    let [input, output] = [input, output].map(|name| quoted(name.as_deref().unwrap_or_default()));
    let public = task.tests.iter().enumerate().filter(|(_, it)| it.visible);
    let public = public.map(|(at, _)| at.to_string()).collect::<Vec<_>>().join(",");
    let mut yaml = format!(
        "name: {}\ntitle: {}\ntime_limit: {time}\nmemory_limit: {memory}\ninfile: {input}\n\
         outfile: {output}\ntoken_mode: disabled\npublic_testcases: \"{public}\"\nn_input: {}\n",
        quoted(&plain_name(&task.name)),
        quoted(draft.title()),
        task.tests.len(),
    );
    if task.kind.is_output_only() {
        yaml += "output_only: true\n";
        draft.note("CMS calls the outputs output_000.txt and so on");
    }
    if task.kind.interactor().is_some() {
        let Processes { count, use_named_pipes, share_time_limit } =
            task.kind.processes().unwrap_or_default();
        if !share_time_limit && count > 1 {
            return Err(draft.refusal("a time limit for each process"));
        }
        let io = if use_named_pipes { "fifo_io" } else { "std_io" };
        yaml += &format!("num_processes: {count}\nuser_io: {io}\n");
    }
    yaml += &scoring(draft, &subtasks)?;
    draft.write("task.yaml", yaml)?;
    for at in 0..task.tests.len() {
        draft.test(at, &format!("input/input{at}.txt"), &format!("output/output{at}.txt"))?;
    }
    judge(draft, &subtasks)?;
    graders(draft)?;
    solutions(draft)?;
    draft.statement("statement/statement", "statement")?;
    if !draft.problem.authoring.statement.as_ref().is_some_and(|it| has_extension(it, &["pdf"])) {
        draft.note("CMS needs statement/statement.pdf, which is yet to be made");
    }
    if !draft.problem.authoring.validators.is_empty() {
        draft.note("validators are left out");
    }
    Ok(())
}

fn scoring(draft: &Draft, subtasks: &[Subtask]) -> Result<String> {
    if let [only] = subtasks
        && only.is_sum
    {
        return Ok(format!("score_type: Sum\nscore_type_parameters: {}\n", number(&only.worth())));
    }
    let mut yaml = "score_type: GroupMin\nscore_type_parameters:\n".to_owned();
    for subtask in subtasks {
        let tests = subtask.with_needed_tests(subtasks, draft)?;
        // In a sum, each test is a group of its own.
        for group in tests.chunks(if subtask.is_sum { 1 } else { tests.len() }) {
            let names: Vec<_> = group.iter().map(|at| format!("{at:03}")).collect();
            yaml += &format!("  - [{}, \"({})$\"]\n", number(&subtask.worth()), names.join("|"));
        }
    }
    Ok(yaml)
}

fn judge(draft: &mut Draft, subtasks: &[Subtask]) -> Result<()> {
    let fitting = match Fitting::of(draft, subtasks)? {
        Some(fitting) => fitting,
        None => match draft.shared("comparison", |it| it.rule())? {
            rule if rule == Comparison::WhiteDiff.into() => return Ok(()),
            rule => Fitting::plain(checker_for(rule, draft)?),
        },
    };
    let fits = fitting.style == CheckerStyle::Cms
        && fitting.arguments.is_empty()
        && fitting.partial_credit == PartialCredit::Counts;
    let (stem, program) = match (fitting.interacts, fits) {
        (true, true) => ("manager", fitting.program),
        (true, false) if fitting.style == CheckerStyle::Cms => {
            let refusal = draft.refusal("a manager, whose partial credit CMS would count");
            return Err(refusal.help("give the groups scoring = \"min\""));
        }
        (true, false) => return Err(draft.refusal("an interactor that is no manager for CMS")),
        (false, true) => ("checker", fitting.program),
        (false, false) => ("checker", fitting.adapted(Convention::Cms, draft)?),
    };
    if let ([executable], None) = (&program.others[..], &program.main) {
        return draft.copy(format!("check/{stem}"), &executable.path);
    }
    let code = program.code(draft)?;
    if let Some(file) = program.others.iter().find(|it| !programs::is_header(&it.name)) {
        let file = visible(&*as_text(&file.name));
        return Err(draft.refusal(format!("{}, which needs {file} beside it", program.name)));
    }
    let name = program.write(draft, "check", stem)?;
    // Without the executable, CMS would compare outputs by its own rule, and say nothing.
    let executable = match &code.language[..] {
        "python" | "pypy" => format!("#!/usr/bin/env python3\n{}", code.text).into_bytes(),
        _ => {
            let source = programs::with_headers(draft.folder.join("check").join(name), &[]);
            let built = draft.host.executable(&source, stem)?;
            std::fs::read(&built).map_err(|cause| Error::unreadable(&built, cause))?
        }
    };
    draft.write_executable(format!("check/{stem}"), &executable)
}

/// CMS adds one grader for each language to a build, and with graders, their headers.
fn graders(draft: &mut Draft) -> Result<()> {
    let task = &draft.problem.task;
    let stem = if task.kind.interactor().is_some() { "stub" } else { "grader" };
    let files = || task.building.additions.iter().map(|it| &it.file);
    let has_grader = files().any(|it| languages::of_program(&it.path).is_some());
    for file in files() {
        let is_named_so = file.name.file_stem().is_some_and(|it| it == stem);
        let name = match languages::of_program(&file.path) {
            _ if olympiad::is_library(&file.name) && has_grader => as_text(&file.name).into_owned(),
            // The name of a file matters in other languages.
            Some("c") => format!("{stem}.c"),
            Some("cpp") => format!("{stem}.cpp"),
            Some(_) if is_named_so => file_name(&file.name),
            _ => {
                let name = visible(&*as_text(&file.name));
                return Err(
                    draft.refusal(format!("{name} to add to submissions, which is no {stem}"))
                );
            }
        };
        draft.copy(format!("sol/{name}"), &file.path)?;
    }
    if has_grader && task.building.languages.is_none() {
        draft.note(format!("CMS takes only the languages that have a {stem}"));
    }
    Ok(())
}

fn solutions(draft: &mut Draft) -> Result<()> {
    let authoring = &draft.problem.authoring;
    let reference = authoring.reference.as_ref().and_then(Submission::source).map(|it| &it.path);
    let others = authoring.solutions.iter().filter(|it| Some(&it.source.path) != reference);
    let others = others.map(|it| {
        let name = it.name.rsplit_once('.').map_or(&*it.name, |(stem, _)| stem);
        (plain_name(name), &it.source.path)
    });
    for (stem, path) in reference.map(|it| ("solution".into(), it)).into_iter().chain(others) {
        if path.is_file() {
            draft.copy(format!("sol/{stem}.{}", extension(path)), path)?;
        } else {
            draft.note(format!(
                "the solution {} is left out: it is a folder",
                visible(file_name(path))
            ));
        }
    }
    Ok(())
}
