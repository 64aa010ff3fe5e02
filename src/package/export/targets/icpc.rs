//! The ICPC problem package, in its 2025-09 and legacy versions.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::icpc_groups::{self, DataGroup};
use super::icpc_solutions;
use super::target::Target;
use crate::model::text::visible;
use crate::model::units::{KIB, MIB};
use crate::model::{CheckerStyle, Comparison, Result, Rule, Test};
use crate::package::export::draft::{Draft, extension, file_name, quoted};
use crate::package::export::features::Feature::{self, *};
use crate::package::export::judging::{
    Convention, Fitting, PartialCredit, Program, as_icpc_validator, checker_for,
};
use crate::package::export::markdown;
use crate::package::export::subtasks::{self, Subtask};
use crate::package::files::as_text;
use crate::package::parts::programs::is_header;
use crate::package::settings::read_settings;

const FEATURES: [Feature; 7] =
    [Interactor, CodeLimit, OutputLimit, BuildLimits, Passes, Languages, JudgeSeesSubmission];

pub const CURRENT: Target = Target {
    name: "icpc",
    purpose: "an ICPC problem package, version 2025-09",
    features: &FEATURES,
    is_public: false,
    write: |draft| write(draft, false),
};
pub const LEGACY: Target = Target {
    name: "icpc-legacy",
    purpose: "an ICPC problem package, legacy version",
    features: FEATURES.split_at(4).0,
    is_public: false,
    write: |draft| write(draft, true),
};

/// The format demands an input validator.
const ACCEPTS_ALL: &str =
    "/* The problem has no validator, so every input is legal. */\nint main(void) { return 42; }\n";

/// How outputs are judged.
#[derive(Default)]
struct Validation {
    is_custom: bool,
    is_adapted: bool,
    gives_part: bool,
    arguments: Vec<String>,
}

fn write(draft: &mut Draft, is_legacy: bool) -> Result<()> {
    let subtasks = subtasks::of(draft)?;
    let validation = output_validator(draft, &subtasks, is_legacy)?;
    let mut groups = icpc_groups::plan(draft, &subtasks, is_legacy, validation.gives_part)?;
    input_validators(draft, &mut groups, is_legacy)?;
    if !is_legacy && !validation.arguments.is_empty() {
        let line = format!("output_validator_args: {}\n", quoted(&validation.arguments));
        groups.iter_mut().filter(|it| !it.tests.is_empty()).for_each(|it| it.settings += &line);
    }
    // BAPCtools tries the samples' answers in other spacing and case, unless these arguments forbid it.
    let strict = ["case_sensitive", "space_change_sensitive"].map(String::from);
    let arguments = if validation.is_adapted { &strict } else { &validation.arguments[..] };
    if !is_legacy && !arguments.is_empty() {
        let line = format!("output_validator_args: {}\n", quoted(arguments));
        draft.write("data/valid_output/test_group.yaml", line)?;
    }
    groups.iter().try_for_each(|group| group.write(draft, is_legacy))?;
    let is_scoring = icpc_groups::is_scoring(&subtasks, validation.gives_part);
    if is_scoring && !is_legacy {
        draft.note("it has partial scores, which BAPCtools does not read; --pass-fail drops them");
    }
    let yaml = if is_legacy {
        legacy_metadata(draft, &validation, is_scoring)?
    } else {
        current_metadata(draft, is_scoring)?
    };
    draft.write("problem.yaml", yaml + &limits(draft, is_legacy)?)?;
    included(draft, is_legacy)?;
    statement(draft, is_legacy)?;
    icpc_solutions::write(draft, is_legacy && is_scoring)
}

fn output_validator(
    draft: &mut Draft,
    subtasks: &[Subtask],
    is_legacy: bool,
) -> Result<Validation> {
    let fitting = match Fitting::of(draft, subtasks)? {
        Some(fitting) => fitting,
        None => {
            let rule = draft.shared("comparison", Test::rule)?;
            let flags = match rule {
                Rule { comparison: Comparison::Icpc(flags), ignore_case: false } => {
                    Some(flags.to_string())
                }
                Rule { comparison: Comparison::Tokens, ignore_case: false } => {
                    Some("case_sensitive".into())
                }
                _ => None,
            };
            if let Some(flags) = flags {
                let arguments = flags.split_whitespace().map(String::from).collect();
                return Ok(Validation { arguments, ..Validation::default() });
            }
            Fitting::plain(checker_for(rule, draft)?)
        }
    };
    let gives_part = fitting.partial_credit == PartialCredit::Counts;
    let has_passes = draft.problem.task.checking.max_passes.is_some();
    let fits = matches!(fitting.style, CheckerStyle::Icpc(_))
        && (fitting.partial_credit == PartialCredit::Absent || has_passes);
    let (arguments, program) = match fits {
        true => (fitting.arguments, fitting.program),
        false => (Vec::new(), fitting.adapted(Convention::Icpc, draft)?),
    };
    let stem = program.stem();
    let folder =
        if is_legacy { format!("output_validators/{stem}") } else { "output_validator".into() };
    write_program(draft, &program, &folder)?;
    Ok(Validation { is_custom: true, is_adapted: !fits, gives_part, arguments })
}

/// Among several sources, the tools start the one that is called `main`.
fn write_program(draft: &mut Draft, program: &Program, folder: &str) -> Result<()> {
    if program
        .main
        .as_ref()
        .is_some_and(|it| !["c", "cpp", "python", "pypy"].contains(&&*it.language))
    {
        draft.note(format!(
            "{} is not in C, C++ or Python, so some judges will not take it",
            program.name
        ));
    }
    let has_modules = program.others.iter().any(|it| extension(&it.name) == "py");
    let stem = if has_modules { "main".into() } else { program.stem() };
    program.write(draft, folder, &stem).map(drop)
}

fn input_validators(draft: &mut Draft, groups: &mut [DataGroup], is_legacy: bool) -> Result<()> {
    let problem = draft.problem;
    let mut by_group = vec![BTreeMap::new(); groups.len()];
    let mut has_any = false;
    for (at, validator) in problem.authoring.validators.iter().enumerate() {
        let all: Option<Vec<_>> =
            groups.iter().map(|it| it.arguments(&problem.task.tests, at)).collect();
        // The legacy version gives all validators the same arguments.
        let all = all.filter(|all| {
            let agrees = |(own, others): (&Vec<_>, &BTreeMap<_, Vec<_>>)| {
                others.values().all(|it| it == own)
            };
            !validator.judges_answer && (!is_legacy || all.iter().zip(&by_group).all(agrees))
        });
        let filled =
            all.iter().flatten().zip(&*groups).filter(|(_, group)| !group.tests.is_empty());
        let filled: Vec<_> = filled.map(|(arguments, _)| &arguments[..]).collect();
        // Tools that pass none then check the last group's bounds, which are mostly the widest.
        let usual = filled.iter().find(|it| it.is_empty()).or(filled.last()).copied();
        let program = as_icpc_validator(validator, usual.unwrap_or_default())?;
        let Some((all, program)) = all.clone().zip(program) else {
            let name = visible(file_name(&validator.source.path));
            draft.note(format!("the validator {name} cannot be adapted, and is left out"));
            continue;
        };
        let mut name = program.stem();
        if by_group[0].contains_key(&name) {
            name += &format!("-{at}");
        }
        match &program.main {
            Some(code) if code.language == "checktestdata" => {
                drop(program.write(draft, "input_validators", &name)?)
            }
            _ => write_program(draft, &program, &format!("input_validators/{name}"))?,
        }
        by_group.iter_mut().zip(all).for_each(|(map, own)| drop(map.insert(name.clone(), own)));
        has_any = true;
    }
    if !has_any {
        draft.write("input_validators/accept_all.c", ACCEPTS_ALL)?;
        draft.note("the format wants an input validator, so there is one that accepts everything");
    }
    for (group, mut arguments) in groups.iter_mut().zip(by_group) {
        arguments.retain(|_, own| !own.is_empty());
        group.settings += &match arguments.values().next() {
            None => continue,
            Some(own) if is_legacy => format!("input_validator_flags: {}\n", flags(draft, own)?),
            Some(_) => format!("input_validator_args: {}\n", quoted(&arguments)),
        };
    }
    Ok(())
}

/// The legacy version has arguments in one text.
fn flags(draft: &Draft, arguments: &[String]) -> Result<String> {
    match arguments.iter().find(|it| it.is_empty() || it.contains(char::is_whitespace)) {
        Some(it) => {
            Err(draft.refusal(format!("the argument `{}`, which is not one word", visible(it))))
        }
        None => Ok(quoted(&arguments.join(" "))),
    }
}

fn legacy_metadata(draft: &Draft, validation: &Validation, is_scoring: bool) -> Result<String> {
    let time = draft.shared("time limit", |it| it.limits.time)?.as_secs_f64();
    draft.write("domjudge-problem.ini", format!("timelimit = {time}\n"))?;
    let mut yaml = format!("name: {}\nuuid: {}\n", quoted(draft.title()), uuid(draft));
    yaml +=
        if is_scoring { "type: scoring\ngrading:\n  show_test_data_groups: true\n" } else { "" };
    if validation.is_custom {
        let interactive = draft.problem.task.kind.interactor().map_or("", |_| " interactive");
        let score = if validation.gives_part { " score" } else { "" };
        yaml += &format!("validation: custom{interactive}{score}\n");
    }
    if !validation.arguments.is_empty() {
        yaml += &format!("validator_flags: {}\n", flags(draft, &validation.arguments)?);
    }
    Ok(yaml)
}

fn current_metadata(draft: &Draft, is_scoring: bool) -> Result<String> {
    let task = &draft.problem.task;
    let mut types = vec![if is_scoring { "scoring" } else { "pass-fail" }];
    types.extend(task.kind.interactor().map(|_| "interactive"));
    types.extend(task.checking.max_passes.map(|_| "multi-pass"));
    let (types, name, uuid) = (quoted(&types), quoted(draft.title()), uuid(draft));
    let mut yaml =
        format!("problem_format_version: 2025-09\ntype: {types}\nname: {name}\nuuid: {uuid}\n");
    if let Some(ids) = &task.building.languages {
        yaml += &format!(
            "languages: {}\n",
            quoted(&ids.iter().map(|it| language(it)).collect::<Vec<_>>())
        );
    }
    Ok(yaml)
}

fn limits(draft: &Draft, is_legacy: bool) -> Result<String> {
    let task = &draft.problem.task;
    let time = draft.shared("time limit", |it| it.limits.time)?;
    let size = |test: &Test| {
        test.answer.as_ref().and_then(|it| it.metadata().ok()).map_or(0, |it| it.len())
    };
    let output = task.tests.iter().map(|test| test.limits.output_for(size(test))).max();
    let mebibytes = |bytes: u64| bytes.div_ceil(MIB) as f64;
    let limits = [
        ("time_limit", (!is_legacy).then_some(time.as_secs_f64())),
        ("memory", Some(mebibytes(draft.shared("memory limit", |it| it.limits.memory)?))),
        ("output", output.map(mebibytes)),
        ("code", task.building.code_limit.map(|it| it.div_ceil(KIB) as f64)),
        ("compilation_time", task.building.limits.time.map(|it| it.as_secs_f64().ceil())),
        ("compilation_memory", task.building.limits.memory.map(mebibytes)),
        ("validation_passes", task.checking.max_passes.map(f64::from)),
    ];
    let lines = limits.iter().filter_map(|(key, value)| Some(format!("  {key}: {}\n", (*value)?)));
    Ok(format!("limits:\n{}", lines.collect::<String>()))
}

/// It follows from the name and the first input, so that exporting again keeps it.
fn uuid(draft: &Draft) -> String {
    let first = std::fs::read(&draft.problem.task.tests[0].input).unwrap_or_default();
    let hash = Sha256::new().chain_update(draft.title()).chain_update(first).finalize();
    let hex: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}-{}-8{}-a{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}

fn language(id: &str) -> &str {
    if id == "python" { "python3" } else { id }
}

/// A language with a folder of its own gets nothing from `default`, which the legacy version lacks.
fn included(draft: &mut Draft, is_legacy: bool) -> Result<()> {
    let additions = &draft.problem.task.building.additions;
    let mut all: Vec<_> = additions.iter().filter_map(|it| it.language.as_deref()).collect();
    all.extend(if is_legacy { &["c", "cpp"][..] } else { &["default"] });
    for addition in additions {
        let name = as_text(&addition.file.name);
        if is_legacy && addition.language.is_none() && !is_header(&*name) {
            return Err(draft
                .refusal(format!("{}, to add to submissions in every language", visible(&*name))));
        }
        if addition.language.as_deref().is_some_and(|id| !matches!(id, "c" | "cpp")) {
            draft.note(format!(
                "{} may need the submission under a fixed name, which these judges do not give it",
                visible(&*name)
            ));
        }
        for id in addition.language.as_deref().map_or(all.clone(), |it| vec![it]) {
            draft.copy(format!("include/{}/{name}", language(id)), &addition.file.path)?;
        }
    }
    Ok(())
}

/// BAPCtools, and the legacy version, take only TeX.
fn statement(draft: &mut Draft, is_legacy: bool) -> Result<()> {
    let folder = if is_legacy { "problem_statement" } else { "statement" };
    let (stem, own) = (format!("{folder}/problem.en"), draft.problem.authoring.statement.as_ref());
    let kind = own.map(|it| extension(it).to_lowercase()).unwrap_or_default();
    let text = own.filter(|_| kind != "pdf").map(|it| read_settings(it)).transpose()?;
    let text = text.unwrap_or_default();
    let body = match &*kind {
        // Any other TeX is a whole document, or uses macros that the tools lack.
        "tex" if text.contains("\\problemname") => return draft.statement(&stem, folder),
        "md" => draft.pictures(folder).map(|()| markdown::to_tex(&text))?,
        "" => {
            draft.note("juror finds no statement, so problem.en.tex has only the title");
            String::new()
        }
        "pdf" => {
            draft.note("the statement is problem.pdf, so problem.en.tex has only the title");
            draft.statement("problem", folder).map(|()| String::new())?
        }
        _ => {
            draft.note("the statement cannot be converted, so problem.en.tex shows its source");
            format!("\\begin{{verbatim}}\n{}\n\\end{{verbatim}}\n", markdown::verbatim(&text))
        }
    };
    let title = markdown::escaped(draft.title());
    draft.write(format!("{stem}.tex"), format!("\\problemname{{{title}}}\n\n{body}"))
}
