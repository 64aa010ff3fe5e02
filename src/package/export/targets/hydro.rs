//! A problem as Hydro imports it: a description, and `testdata` with `config.yaml`.

use std::collections::BTreeSet;

use super::target::Target;
use crate::model::text::visible;
use crate::model::units::MIB;
use crate::model::{CheckerStyle, Comparison, NamedFiles, Points, Result};
use crate::package::export::draft::{Draft, file_name, number, plain_name, quoted};
use crate::package::export::features::Feature;
use crate::package::export::judging::{Convention, Fitting, PartialCredit, checker_for};
use crate::package::export::subtasks::{self, Subtask};
use crate::package::files::{as_text, has_extension};
use crate::package::parts::languages;

pub const TARGET: Target = Target {
    name: "hydro",
    purpose: "a problem for Hydro to import",
    features: &[Feature::NamedFiles, Feature::Interactor, Feature::JudgeFiles],
    is_public: false,
    write,
};

fn write(draft: &mut Draft) -> Result<()> {
    let (task, subtasks) = (&draft.problem.task, subtasks::of(draft)?);
    let mut config = judge(draft, &subtasks)?;
    if let NamedFiles { input, output } = task.kind.named_files()
        && input.is_some() | output.is_some()
    {
        let stem = input.as_ref().and_then(|it| it.strip_suffix(".in"));
        let stem = stem.filter(|stem| *output == Some(format!("{stem}.out")));
        let stem =
            stem.ok_or_else(|| draft.refusal("named files that are not NAME.in and NAME.out"))?;
        config += &format!("filename: {}\n", quoted(stem));
    }
    let mut added = BTreeSet::new();
    for file in task.building.additions.iter().map(|it| &it.file) {
        let name = file_name(&file.name);
        if languages::of_program(&file.path).is_some() || name != as_text(&file.name) {
            let name = visible(&*as_text(&file.name));
            return Err(
                draft.refusal(format!("{name}, a source or a folder to add to submissions"))
            );
        }
        draft.copy(format!("testdata/{name}"), &file.path)?;
        added.insert(name);
    }
    if !added.is_empty() {
        config += &format!("user_extra_files: {}\n", quoted(&added));
    }
    config += &tests(draft, &subtasks)?;
    draft.write("testdata/config.yaml", config)?;
    draft.write("problem.yaml", format!("title: {}\n", quoted(draft.title())))?;
    let authoring = &draft.problem.authoring;
    if authoring.statement.as_ref().is_some_and(|it| has_extension(it, &["md"])) {
        draft.statement("problem", "additional_file")?;
    } else if authoring.statement.as_ref().is_some_and(|it| has_extension(it, &["pdf"])) {
        draft.statement("additional_file/statement", "additional_file")?;
        draft.write("problem.md", "@[pdf](file://statement.pdf)\n")?;
    } else {
        draft.statement("additional_file/statement", "additional_file")?;
        draft.write("problem.md", format!("# {}\n", draft.title()))?;
        draft.note("there is no statement in Markdown or PDF, so problem.md has only the title");
    }
    if !(authoring.validators.is_empty() && authoring.solutions.is_empty()) {
        draft.note("validators and solutions are left out");
    }
    Ok(())
}

/// Writes the checker or the interactor, and returns its settings.
fn judge(draft: &mut Draft, subtasks: &[Subtask]) -> Result<String> {
    let fitting = match Fitting::of(draft, subtasks)? {
        Some(fitting) => fitting,
        None => match draft.shared("comparison", |it| it.rule())? {
            rule if rule == Comparison::Hydro.into() => return Ok("checker_type: default\n".into()),
            rule if rule == Comparison::HydroStrict.into() => {
                return Ok("checker_type: strict\n".into());
            }
            rule => Fitting::plain(checker_for(rule, draft)?),
        },
    };
    if fitting.partial_credit == PartialCredit::Counts {
        draft.note("only Hydro rounds partial credit down to whole points");
    }
    let (key, kind) = match fitting.interacts {
        true => ("interactor", "type: interactive"),
        false => ("checker", "checker_type: testlib"),
    };
    // Hydro reads the verdict from the words that testlib prints, and not from the exit status.
    let fits = matches!(fitting.style, CheckerStyle::Testlib(_))
        && fitting.partial_credit == PartialCredit::Absent
        && fitting.arguments.is_empty()
        && fitting.program.uses_testlib();
    let program =
        if fits { fitting.program } else { fitting.adapted(Convention::Testlib, draft)? };
    let language = match &program.code(draft)?.language[..] {
        "c" => "c",
        "cpp" => "cc",
        "python" | "pypy" => "py.py3",
        "rust" => "rs",
        _ => return Err(draft.refusal(format!("{}, in an unusual language", program.name))),
    };
    let file = quoted(&program.write(draft, "testdata", key)?);
    let extras = quoted(&program.others.iter().map(|it| as_text(&it.name)).collect::<Vec<_>>());
    Ok(format!("{kind}\n{key}:\n  file: {file}\n  lang: {language}\njudge_extra_files: {extras}\n"))
}

/// Writes the tests, and returns the subtasks' settings.
fn tests(draft: &mut Draft, subtasks: &[Subtask]) -> Result<String> {
    let tests = &draft.problem.task.tests;
    let total: Points = subtasks.iter().map(|it| &it.points).sum();
    let (mut config, mut written) = ("subtasks:\n".to_owned(), BTreeSet::new());
    for (subtask, id) in subtasks.iter().zip(1..) {
        // Hydro gives a subtask without a score what the others leave of 100.
        if subtask.points.is_zero() && total < 100.into() {
            if subtasks.iter().any(|it| it.needs.contains(&(id - 1))) {
                return Err(
                    draft.refusal("a needed group without points, and fewer than 100 in all")
                );
            }
            draft.note("tests without points are left out, since Hydro would give them some");
            continue;
        }
        // Hydro does not run a `min` without points, so nothing that needs it would ever fail.
        let kind = if subtask.is_sum || subtask.points.is_zero() { "sum" } else { "min" };
        let needs: Vec<_> = subtask.needs.iter().map(|at| at + 1).collect();
        let score = number(&subtask.points);
        config += &format!(
            "  - id: {id}\n    type: {kind}\n    score: {score}\n    if: {needs:?}\n    cases:\n"
        );
        for &index in &subtask.tests {
            let test = &tests[index];
            let name = format!("{}-{}", plain_name(&test.name), index + 1);
            if written.insert(index) {
                draft.test(
                    index,
                    &format!("testdata/{name}.in"),
                    &format!("testdata/{name}.out"),
                )?;
            }
            let (time, memory) = (test.limits.time.as_millis(), test.limits.memory.div_ceil(MIB));
            let score = number(&subtask.worth());
            config += &format!(
                "      - {{input: {name}.in, output: {name}.out, time: {time}ms, memory: {memory}m, score: {score}}}\n"
            );
        }
    }
    Ok(config)
}
