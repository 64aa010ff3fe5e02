//! A kit for students: a problem of juror's own, with only the visible tests.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use toml::Table;

use super::student_tests::{self, entry};
use super::target::Target;
use crate::model::text::visible;
use crate::model::units::KIB;
use crate::model::{
    CheckerStyle, Comparison, IcpcFlags, Kind, Limits, Result, Rule, Submission, Test,
};
use crate::package::export::draft::{Draft, file_name};
use crate::package::export::features::Feature::*;
use crate::package::export::judging::{Convention, Fitting, PartialCredit, checker_for};
use crate::package::files::{as_text, files_at};

pub const TARGET: Target = Target {
    name: "students",
    purpose: "a kit for `juror run`, with the visible tests and nothing hidden",
    features: &[
        NamedFiles,
        Interactor,
        Manager,
        OutputOnly,
        TwoSteps,
        UnitTests,
        Passes,
        Grader,
        Prompts,
        Factors,
        Languages,
        Processes,
        Flags,
        Make,
        Forbidden,
        MemoryChecks,
        Commands,
        Arguments,
        CodeLimit,
        OutputLimit,
        BuildLimits,
        Hints,
        EvalMacro,
        EvalGrader,
    ],
    is_public: true,
    write,
};

fn write(draft: &mut Draft) -> Result<()> {
    let task = &draft.problem.task;
    let shown: Vec<_> = task.tests.iter().filter(|it| it.visible).collect();
    if shown.is_empty() {
        let help = "name some tests sample-1 and so on, or give a group visible = true";
        return Err(draft.refusal("no visible test").help(help));
    }
    let mut settings = Table::new();
    settings.extend([entry("title", draft.title()), entry("visible", true)]);
    kind(draft, &shown, &mut settings)?;
    building(draft, &mut settings)?;
    judge(draft, &shown, &mut settings)?;
    limits(&shown, &mut settings);
    if task.kind.suite().is_none() {
        let listed = student_tests::write(draft)?;
        settings.extend((!listed.is_empty()).then(|| entry("tests", listed)));
    }
    draft.write("problem.toml", settings.to_string())?;
    draft.statement("statement", "")?;
    check_secrets(draft)
}

fn kind(draft: &mut Draft, shown: &[&Test], settings: &mut Table) -> Result<()> {
    let task = &draft.problem.task;
    let files = task.kind.named_files();
    settings.extend(files.input.clone().map(|it| entry("input_file", it)));
    settings.extend(files.output.clone().map(|it| entry("output_file", it)));
    settings.extend(task.checking.max_passes.map(|it| entry("passes", it)));
    settings.extend(task.ignores_prompts.then(|| entry("prompts", "ignore")));
    match &task.kind {
        Kind::Batch(_) | Kind::Interactive(_) => {}
        Kind::OutputOnly(..) | Kind::TwoStep => settings.extend([entry("task", task.kind.name())]),
        Kind::Communication(_, processes) => settings.extend([
            entry("processes", processes.count as i64),
            entry("named_pipes", processes.use_named_pipes),
        ]),
        Kind::Suite(suite) => {
            let extracts = suite.extracts(shown.iter().map(|it| &*it.name));
            let tested: HashSet<_> =
                shown.iter().map(|it| &suite.files[suite.tests[&it.name].file].name).collect();
            extracts.iter().try_for_each(|it| draft.write(&it.file.name, it.text()))?;
            let names = extracts.iter().map(|it| &it.file.name).filter(|it| tested.contains(it));
            settings.extend([entry(
                "suite",
                names.map(|it| as_text(it).into_owned()).collect::<Vec<_>>(),
            )]);
            for file in shown.iter().flat_map(|it| &it.files) {
                draft.copy(&file.name, &file.path)?;
            }
            let jars = suite.classpath.iter().map(|jar| {
                let name = format!("lib/{}", file_name(jar));
                draft.copy(&name, jar).map(|()| name)
            });
            let jars = jars.collect::<Result<Vec<_>>>()?;
            settings.extend((!jars.is_empty()).then(|| entry("classpath", jars)));
            draft.note("the kit has all of the tests' files but the hidden tests: read them first");
        }
    }
    Ok(())
}

fn building(draft: &mut Draft, settings: &mut Table) -> Result<()> {
    let task = &draft.problem.task;
    let building = &task.building;
    for file in building.additions.iter().map(|it| &it.file) {
        draft.copy(Path::new("include").join(&file.name), &file.path)?;
        draft.note(format!(
            "students can read {}, which their programs need",
            visible(&*as_text(&file.name))
        ));
    }
    let flags = building.flags.iter().map(|(id, words)| {
        entry(id, shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())
    });
    let factors =
        [("time_multipliers", &task.time_factors), ("memory_multipliers", &task.memory_factors)];
    let factors =
        factors.map(|(key, all)| (key, all.iter().map(|(id, it)| entry(id, *it)).collect()));
    let tables: [(_, Table); 1] = [("flags", flags.collect())];
    let tables = tables.into_iter().chain(factors).filter(|(_, table)| !table.is_empty());
    settings.extend(tables.map(|(key, table)| entry(key, table)));
    let entries = [
        (!building.additions.is_empty()).then(|| entry("include", vec!["include"])),
        building.languages.clone().map(|it| entry("languages", it)),
        building.program.clone().map(|it| entry("program", it)),
        building.code_limit.map(|it| entry("code_limit", size(it))),
        building.limits.time.map(|it| entry("build_time_limit", it.as_secs_f64())),
        building.allows_processes.then(|| entry("allow_processes", true)),
        building.uses_make.then(|| entry("build", "make")),
        (!building.forbidden.is_empty()).then(|| entry("forbid", building.forbidden.clone())),
    ];
    settings.extend(entries.into_iter().flatten());
    Ok(())
}

fn judge(draft: &mut Draft, shown: &[&Test], settings: &mut Table) -> Result<()> {
    let kind = &draft.problem.task.kind;
    let fitting = match Fitting::of(draft, &[])? {
        Some(fitting) => {
            let name = &fitting.program.name;
            draft.note(format!(
                "students can read {name}, which judges them; see that it gives nothing away"
            ));
            fitting
        }
        None => {
            // A shell test that is exact by its files is so in the kit too.
            let others =
                shown.iter().find(|it| it.comparison != Comparison::Exact || it.shell().is_none());
            let rule = others.unwrap_or(&shown[0]).rule();
            let (comparison, ignore_case) = match rule {
                Rule { comparison: Comparison::Icpc(flags), ignore_case }
                    if IcpcFlags { case_sensitive: false, ..flags } == IcpcFlags::default() =>
                {
                    (Comparison::Tokens, ignore_case || !flags.case_sensitive)
                }
                Rule { comparison, ignore_case } => (comparison, ignore_case),
            };
            if comparison.to_string().parse() == Ok(comparison) {
                settings.extend(
                    (comparison != Comparison::Lines)
                        .then(|| entry("compare", comparison.to_string())),
                );
                settings.extend(ignore_case.then(|| entry("ignore_case", true)));
                return Ok(());
            }
            Fitting::plain(checker_for(rule, draft)?)
        }
    };
    let key = if fitting.interacts { kind.interactor_role() } else { "checker" };
    let is_plain = fitting.partial_credit == PartialCredit::Absent;
    let style = match fitting.style {
        _ if !fitting.arguments.is_empty() => None,
        CheckerStyle::Testlib(scales) => {
            (is_plain || scales == Default::default()).then_some("testlib")
        }
        CheckerStyle::Icpc(_) => is_plain.then_some("icpc"),
        CheckerStyle::Cms => Some("cms"),
        CheckerStyle::Lemon => None,
    };
    if style.is_none() && draft.problem.task.checking.max_passes.is_some() {
        return Err(draft.refusal("several passes, judged with arguments or scores"));
    }
    let program = if style.is_some() {
        fitting.program
    } else {
        fitting.adapted(Convention::Testlib, draft)?
    };
    let name = program.write(draft, key, &program.stem())?;
    let path = match &program.others[..] {
        [executable] if program.main.is_none() => as_text(&executable.name).into_owned(),
        [] => name,
        _ => String::new(),
    };
    settings.extend([
        entry(key, format!("{key}/{path}")),
        entry("checker_style", style.unwrap_or("testlib")),
    ]);
    Ok(())
}

/// Where the tests differ, each is a group.
fn limits(shown: &[&Test], settings: &mut Table) {
    let of = |test: &Test| {
        let Limits { time, memory, .. } = test.limits;
        [
            entry("time_limit", time.as_secs_f64()),
            entry("memory_limit", size(memory)),
            entry("check_memory", test.checks_memory),
        ]
    };
    settings.extend(shown[0].limits.output.map(|it| entry("output_limit", size(it))));
    if shown.iter().all(|test| of(test) == of(shown[0])) {
        return settings.extend(of(shown[0]));
    }
    let groups = shown.iter().map(|test| {
        let own = [entry("name", &*test.name), entry("tests", vec![globset::escape(&test.name)])];
        Table::from_iter(own.into_iter().chain(of(test)))
    });
    settings.extend([entry("groups", groups.collect::<Vec<_>>())]);
}

fn size(bytes: u64) -> String {
    match bytes.div_ceil(KIB) {
        kibibytes if kibibytes % KIB == 0 => format!("{}M", kibibytes / KIB),
        kibibytes => format!("{kibibytes}K"),
    }
}

/// A file may be both hidden and needed, as a checker that imports the solution.
fn check_secrets(draft: &Draft) -> Result<()> {
    let (task, authoring) = (&draft.problem.task, &draft.problem.authoring);
    let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
    let (shown, hidden): (Vec<_>, Vec<_>) = task.tests.iter().partition(|it| it.visible);
    let solutions = authoring.solutions.iter().map(|it| &it.source);
    let reference = authoring.reference.iter().filter_map(Submission::source);
    let programs = solutions.chain(reference).chain(&authoring.generator);
    let mut secrets: HashSet<_> =
        hidden.iter().flat_map(|it| it.answers().chain([&it.input])).map(real).collect();
    // A sample may be listed again among the hidden tests.
    for file in shown.iter().flat_map(|it| it.answers().chain([&it.input])) {
        secrets.remove(&real(file));
    }
    secrets.extend(programs.flat_map(|it| files_at(&it.path)).map(|it| real(&it)));
    match draft.copies.iter().find(|(_, original)| secrets.contains(&real(original))) {
        Some((name, _)) => {
            let name = visible(&*as_text(name));
            Err(draft.refusal(format!("{name}, which the kit needs and students must not see")))
        }
        None => Ok(()),
    }
}
