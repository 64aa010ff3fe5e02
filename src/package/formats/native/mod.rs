//! juror's own layout: `problem.toml`, with tests beside it or in `testdata/NAME`.

mod building;
mod expected;
mod groups;
mod kind;
mod listed_tests;
mod recipes;
mod settings;
pub mod suite;

use std::collections::{BTreeMap, HashSet};

use super::bare;
use super::format::Format;
use crate::builtin;
use crate::model::{
    Addition, BUILT_IN_PREFIX, Checker, CheckerStyle, Diagnostic, Kind, NamedFiles, Package,
    Result, ScoreFiles, Source, Submission, Task,
};
use crate::package::files::{Folder, TemporaryFiles, as_text};
use crate::package::options::{Overrides, line_ends_for};
use crate::package::parts::{commands, languages, links, programs, solutions, suite::give_data};
use crate::package::settings::{
    MOST_PASSES, Parsed, SpannedText, TomlFile, parse_file_name, suggest,
};
use settings::{JudgeStyle, PromptRule, Settings, program};

pub const SETTINGS: &str = "problem.toml";
const STATEMENTS: [&str; 6] = [
    "statement.md",
    "statement.tex",
    "statement.pdf",
    "statement.en.md",
    "statement.en.tex",
    "statement.en.pdf",
];
pub const FORMAT: Format = Format {
    settings: &[SETTINGS],
    recognises: |folder| folder.file(SETTINGS).is_some(),
    read: |folder, overrides, temporary| Ok(vec![read(folder, None, overrides, temporary)?]),
};

pub fn read(
    home: &Folder,
    testdata: Option<&Folder>,
    overrides: &Overrides,
    temporary: &mut TemporaryFiles,
) -> Result<Package> {
    let file = home.file(SETTINGS);
    let format = if file.is_some() { SETTINGS } else { "bare folder" };
    let document = TomlFile::read(file)?;
    let settings: Settings = document.parse(settings::misplaced)?;

    let mut problem = Package { format, ..Package::default() };
    commands::add_tests(home, |folder| folder.name() != "solutions", temporary, &mut problem)?;
    if let Some(testdata) = testdata {
        commands::add_tests(testdata, |_| true, temporary, &mut problem)?;
    }
    listed_tests::add(&document, &settings.tests, temporary, &mut problem.task.tests)?;
    let folders: Vec<_> = std::iter::once(home).chain(testdata).collect();
    folders.iter().for_each(|folder| links::doubt_lost_folders(folder, &mut problem));
    let name = settings.program.as_ref().map(|name| name.get_ref().trim_start_matches("./"));
    commands::attach_named_files(&folders, name, temporary, &mut problem)?;
    let Package { task, authoring, .. } = &mut problem;
    authoring.generator = program(&document, &settings.generator)?;
    let validator = program(&document, &settings.validator)?;
    authoring.validators.extend(validator.map(programs::validator));
    recipes::read(&document, &settings, (home, testdata), &mut task.tests, authoring)?;
    task.title = settings.title.clone();
    task.folders = folders.iter().map(|it| it.path.clone()).collect();
    let named = |name: &Option<_>| name.as_ref().map(|it| file_name(&document, it)).transpose();
    let (input, output) = (named(&settings.input_file)?, named(&settings.output_file)?);
    task.kind = Kind::Batch(NamedFiles { input, output });
    suite::read(&document, &settings, &folders, &mut problem)?;
    let Package { task, authoring, .. } = &mut problem;
    task.building.code_limit = settings.code_limit.map(|size| size.0);
    let comparison = settings.compare.map(|compare| compare.0).unwrap_or_default();
    task.line_ends = line_ends_for(comparison);
    let checks_memory = building::checks_memory(&settings);
    for test in task.tests.iter_mut().chain([&mut authoring.blank_test]) {
        test.comparison = settings.compare.map_or(test.comparison, |compare| compare.0);
        test.checks_memory = checks_memory;
        test.ignore_case = settings.ignore_case.as_ref().is_some_and(|it| *it.get_ref());
        test.visible |= settings.visible;
        test.limits.time = settings.time_limit.map_or(test.limits.time, |time| time.0);
        test.limits.memory = settings.memory_limit.map_or(test.limits.memory, |size| size.0);
        test.limits.output = settings.output_limit.map(|size| size.0);
    }
    groups::apply(&document, &settings, &mut problem)?;
    listed_tests::keep_hidden(&settings.tests, &mut problem.task.tests);
    give_data(&mut problem.task, &folders);
    read_languages(&settings, &mut problem);
    building::read(&document, &settings, &mut problem)?;
    read_judges(&document, &settings, overrides, &mut problem.task)?;
    let manager = program(&document, &settings.manager)?;
    kind::read(&document, &settings, manager, &mut problem.task)?;
    read_leniency(&document, &settings, overrides, &mut problem.task)?;
    read_programs(&document, &settings, home, &mut problem)?;
    if !problem.task.has_judge() && settings.compare.is_none() {
        bare::doubt_unused_programs(home, &mut problem);
    }
    Ok(problem)
}

fn read_languages(settings: &Settings, Package { task, flaws, .. }: &mut Package) {
    // The user may have added languages, so an unknown one is no error.
    let mut id = |name: &SpannedText| {
        let name = name.get_ref();
        let id = languages::named(&name.to_lowercase());
        if id.is_none() {
            let message = format!("problem.toml names `{name}`, which is no built-in language");
            let help = suggest(name, languages::ids());
            flaws.warnings.push(Diagnostic { help, ..message.into() });
            flaws.languages_to_add.push(name.clone());
        }
        id.unwrap_or(name).to_owned()
    };
    let mut factors = |table: &BTreeMap<SpannedText, Parsed<f64>>| {
        table.iter().map(|(name, factor)| (id(name), factor.0)).collect()
    };
    task.time_factors = factors(&settings.time_multipliers);
    task.memory_factors = factors(&settings.memory_multipliers);
    // This only warns of unknown ones, which `building` then takes as they are written.
    settings.flags.keys().for_each(|name| drop(id(name)));
    task.building.languages =
        settings.languages.as_ref().map(|names| names.iter().map(id).collect());
}

fn read_judges(
    document: &TomlFile,
    settings: &Settings,
    overrides: &Overrides,
    task: &mut Task,
) -> Result<()> {
    let chosen = settings.checker_style.as_ref().map_or(JudgeStyle::Testlib, |it| *it.get_ref());
    let style = match chosen {
        JudgeStyle::Testlib => programs::testlib(),
        JudgeStyle::Icpc => CheckerStyle::Icpc(ScoreFiles::Optional),
        JudgeStyle::Cms => CheckerStyle::Cms,
        JudgeStyle::Lemon => CheckerStyle::Lemon,
    };
    let checker = match &overrides.checker {
        // It stands in until the override is applied, which keeps the style that it finds.
        Some(path) => Some(Source::at(path)),
        None => program(document, &settings.checker)?,
    };
    task.checking.checkers.extend(checker.map(|source| Checker { source, style }));
    let interactor = program(document, &settings.interactor)?;
    task.take_interactor(interactor.map(|source| Checker { source, style }));
    if let Some(interactor) = &settings.interactor {
        let refuse = |message, help| Err(document.error(interactor.span(), message, help));
        if chosen == JudgeStyle::Lemon {
            return refuse("the lemon style has no interactors", "choose another checker_style");
        }
        if chosen != JudgeStyle::Testlib && settings.checker.is_some() {
            return refuse("only a testlib interactor works with a checker", "remove one of them");
        }
        if settings.input_file.is_some() || settings.output_file.is_some() {
            let help = "remove input_file and output_file";
            return refuse("an interactor talks on standard input and output", help);
        }
    }
    if let Some(passes) = &settings.passes {
        let refuse = |message: &str, help| Err(document.error(passes.span(), message, help));
        match *passes.get_ref() {
            1 => {}
            most @ 2..=MOST_PASSES if chosen == JudgeStyle::Icpc && task.has_judge() => {
                task.checking.max_passes = Some(most);
            }
            2..=MOST_PASSES => {
                let message = "several passes need a checker or an interactor that starts them";
                return refuse(message, "name one, with checker_style = \"icpc\"");
            }
            _ => return refuse(&format!("passes lies between 1 and {MOST_PASSES}"), ""),
        }
    }
    Ok(())
}

fn read_leniency(
    document: &TomlFile,
    settings: &Settings,
    overrides: &Overrides,
    task: &mut Task,
) -> Result<()> {
    if let Some(key) = settings.prompts.as_ref().filter(|it| *it.get_ref() == PromptRule::Ignore) {
        task.ignores_prompts = true;
        if let Some(why) = task.why_not_typed() {
            let message = format!("prompts cannot be ignored in a problem that {why}");
            return Err(document.error(key.span(), message, "remove this key"));
        }
    }
    // `--compare` takes the checker's place.
    if let Some(key) = settings.ignore_case.as_ref().filter(|it| *it.get_ref())
        && task.has_judge()
        && overrides.comparison.is_none()
    {
        let message =
            "ignore_case has no effect where a checker, an interactor or unit tests judge";
        return Err(document.error(key.span(), message, "remove it, and ignore case there"));
    }
    Ok(())
}

fn read_programs(
    document: &TomlFile,
    settings: &Settings,
    home: &Folder,
    Package { task, authoring, flaws, .. }: &mut Package,
) -> Result<()> {
    authoring.statement = match &settings.statement {
        Some(name) => Some(document.existing(name)?),
        None => home.first_file(&STATEMENTS),
    };
    for name in &settings.include {
        let path = document.existing(name)?;
        let files = if path.is_dir() {
            Folder::read(&path)?.attachments()?
        } else {
            vec![programs::addition(path).file]
        };
        // A source file is for submissions in its language; a header or data is for all.
        task.building.additions.extend(files.into_iter().map(|file| Addition {
            language: languages::of_program(&file.path).map(String::from),
            file,
        }));
    }
    // Data such as a list of words in `answers.txt` is no answer that has lost its input.
    let included: HashSet<_> = task.building.additions.iter().map(|it| &it.file.path).collect();
    flaws.stray_answers.retain(|answer| !included.contains(answer));
    authoring.solutions = home.folder("solutions").map(solutions::labelled).unwrap_or_default();
    expected::read(document, settings, &task.scoring, &mut authoring.solutions)?;
    if let Some(labels) = home.folder("solutions") {
        let is_unknown = |folder: &&Folder| {
            let label = as_text(folder.name());
            authoring.solutions.iter().any(|it| it.label == label && it.expectations.is_empty())
        };
        let usual = "accepted, wrong_answer, time_limit_exceeded or run_time_error";
        let message = format!("is no label that juror knows, such as {usual}");
        let unknown = labels.folders.iter().filter(is_unknown);
        flaws.warnings.extend(unknown.map(|folder| Diagnostic::saying(&folder.path, &message)));
    }
    authoring.reference = match &settings.reference {
        Some(name) if name.get_ref().starts_with(BUILT_IN_PREFIX) => {
            let help = format!("use {}", builtin::names());
            let unknown = || document.error(name.span(), "no such built-in solver", &help);
            Some(builtin::referred_to(name.get_ref()).ok_or_else(unknown)?.solver())
        }
        Some(name) => Some(Submission::Source(Source::at(document.existing(name)?))),
        None => solutions::reference(&authoring.solutions),
    };
    Ok(())
}

fn file_name(document: &TomlFile, name: &SpannedText) -> Result<String> {
    parse_file_name(name.get_ref())
        .map_err(|cause| document.error(name.span(), cause, "write one like sum.in"))
}
