//! juror's own layout: `problem.toml`, with tests beside it or in `testdata/NAME`.

mod groups;
mod recipes;
mod settings;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::{MOST_PASSES, Overrides, bare, labels, languages, pairing, programs, wording};
use crate::model::{
    Addition, Checker, CheckerStyle, Comparison, Kind, LineEnds, NamedFiles, Package, Result,
    ScoreFiles, Source, Submission, TestlibScales, Validator,
};
use settings::{Document, Parsed, Settings, Style, Text, suggest};

pub fn read(home: &Folder, testdata: Option<&Folder>, overrides: &Overrides) -> Result<Package> {
    let file = home.file("problem.toml");
    if file.is_none() {
        bare::refuse_misnamed_settings(home)?;
    }
    let format = if file.is_some() { "problem.toml" } else { "bare folder" };
    let document = Document::read(file)?;
    let settings = document.settings()?;

    let mut paired = pairing::pair(home, |folder| folder.name() != "solutions")?;
    if let Some(testdata) = testdata {
        let more = pairing::pair(testdata, |_| true)?;
        paired.tests.extend(more.tests);
        paired.stray_answers.extend(more.stray_answers);
        pairing::sort(&mut paired.tests)?;
    }
    let recipes = recipes::read(&document, &settings, (home, testdata), &mut paired.tests)?;
    let mut problem = Package { format, ..bare::problem(paired) };
    problem.authoring.recipes = recipes;
    problem.task.title = settings.title.clone();
    problem.task.folders =
        std::iter::once(home).chain(testdata).map(|it| it.path.clone()).collect();
    let named = |name: &Option<_>| name.as_ref().map(|it| file_name(&document, it)).transpose();
    let (input, output) = (named(&settings.input_file)?, named(&settings.output_file)?);
    problem.task.kind = Kind::Batch(NamedFiles { input, output });
    problem.task.building.code_limit = settings.code_limit.map(|size| size.0.0);
    let comparison = settings.compare.map(|compare| compare.0).unwrap_or_default();
    if comparison == Comparison::Exact {
        problem.task.line_ends = LineEnds::Untouched;
    }
    for test in problem.task.tests.iter_mut().chain([&mut problem.authoring.blank_test]) {
        test.comparison = comparison;
        test.limits.time = settings.time_limit.map_or(test.limits.time, |time| time.0);
        test.limits.memory = settings.memory_limit.map_or(test.limits.memory, |size| size.0.0);
        test.limits.output = settings.output_limit.map(|size| size.0.0);
    }
    groups::apply(&document, &settings, &mut problem)?;
    read_languages(&settings, &mut problem);
    read_judges(&document, &settings, overrides, &mut problem)?;
    read_programs(&document, &settings, home, &mut problem)?;
    if !problem.task.has_judge() && settings.compare.is_none() {
        bare::doubt_unused_programs(home, &mut problem);
    }
    Ok(problem)
}

fn read_languages(settings: &Settings, problem: &mut Package) {
    // The user may have added languages, so an unknown one is no error.
    let mut id = |name: &Text| {
        let name = name.get_ref();
        let id = languages::named(&name.to_lowercase());
        if id.is_none() {
            let advice = suggest(name, languages::ids()).map(|it| format!("; {it}"));
            let warning = format!("problem.toml names `{name}`, which is no built-in language");
            problem.flaws.warnings.push(warning + &advice.unwrap_or_default());
            problem.flaws.languages_to_add.push(name.clone());
        }
        id.unwrap_or(name).to_owned()
    };
    let mut factors = |table: &BTreeMap<Text, Parsed<f64>>| {
        table.iter().map(|(name, factor)| (id(name), factor.0)).collect()
    };
    problem.task.time_factors = factors(&settings.time_multipliers);
    problem.task.memory_factors = factors(&settings.memory_multipliers);
    problem.task.building.languages =
        settings.languages.as_ref().map(|names| names.iter().map(id).collect());
}

fn read_judges(
    document: &Document,
    settings: &Settings,
    overrides: &Overrides,
    problem: &mut Package,
) -> Result<()> {
    let chosen = settings.checker_style.as_ref().map_or(Style::Testlib, |it| *it.get_ref());
    let style = match chosen {
        Style::Testlib => CheckerStyle::Testlib(TestlibScales::default()),
        Style::Icpc => CheckerStyle::Icpc(ScoreFiles::Optional),
        Style::Cms => CheckerStyle::Cms,
        Style::Lemon => CheckerStyle::Lemon,
    };
    let checker = match &overrides.checker {
        // It stands in until the override is applied, which keeps the style that it finds.
        Some(path) => Some(Source::at(path)),
        None => program(document, &settings.checker)?,
    };
    problem.task.checking.checkers.extend(checker.map(|source| Checker { source, style }));
    problem.task.take_interactor(
        program(document, &settings.interactor)?.map(|source| Checker { source, style }),
    );
    if let Some(interactor) = &settings.interactor {
        let refuse = |message, help| Err(document.mistake(interactor.span(), message, help));
        if chosen == Style::Lemon {
            return refuse("the lemon style has no interactors", "choose another checker_style");
        }
        if chosen != Style::Testlib && settings.checker.is_some() {
            return refuse("only a testlib interactor works with a checker", "remove one of them");
        }
        if settings.input_file.is_some() || settings.output_file.is_some() {
            let help = "remove input_file and output_file";
            return refuse("an interactor talks on standard input and output", help);
        }
    }
    if let Some(passes) = &settings.passes {
        let refuse = |message: &str, help| Err(document.mistake(passes.span(), message, help));
        let is_judged = problem.task.has_judge();
        match *passes.get_ref() {
            1 => {}
            2..=MOST_PASSES if chosen == Style::Icpc && is_judged => {
                problem.task.checking.max_passes = Some(*passes.get_ref());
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

fn read_programs(
    document: &Document,
    settings: &Settings,
    home: &Folder,
    problem: &mut Package,
) -> Result<()> {
    problem.authoring.generator = program(document, &settings.generator)?;
    let validator = program(document, &settings.validator)?;
    problem.authoring.validators.extend(validator.map(|source| Validator { source, success: 0 }));
    for name in &settings.include {
        let path = existing(document, name)?;
        let files = if path.is_dir() {
            Folder::read(&path)?.attachments()?
        } else {
            vec![programs::addition(path).file]
        };
        // A source file is for submissions in its language; a header or data is for all.
        problem.task.building.additions.extend(files.into_iter().map(|file| Addition {
            language: languages::of_program(&file.path).map(String::from),
            file,
        }));
    }
    // Data such as a list of words in `answers.txt` is no answer that has lost its input.
    let included: HashSet<_> =
        problem.task.building.additions.iter().map(|it| &it.file.path).collect();
    problem.flaws.stray_answers.retain(|answer| !included.contains(answer));
    if let Some(solutions) = home.folder("solutions") {
        problem.authoring.solutions = labels::solutions(solutions);
        let unknown = solutions.folders.iter().map(|folder| &folder.path).filter(|path| {
            labels::expectation(&pairing::text(path.file_name().unwrap_or_default())).is_none()
        });
        problem.flaws.warnings.extend(unknown.map(|path| {
            let usual = "accepted, wrong_answer, time_limit_exceeded or run_time_error";
            format!("{} is no label that juror knows, such as {usual}", wording::path(path))
        }));
    }
    problem.authoring.reference = match &settings.reference {
        Some(name) if name.get_ref() == "builtin:word-chain" => Some(Submission::WordChain),
        Some(name) if name.get_ref().starts_with("builtin:") => {
            let help = "the only one is `builtin:word-chain`";
            return Err(document.mistake(name.span(), "no such built-in solver", help));
        }
        Some(name) => Some(Submission::Source(Source::at(existing(document, name)?))),
        None => labels::reference(&problem.authoring.solutions),
    };
    Ok(())
}

fn program(document: &Document, name: &Option<Text>) -> Result<Option<Source>> {
    let path = name.as_ref().map(|name| existing(document, name)).transpose()?;
    Ok(path.map(|path| programs::with_headers(path, &[document.folder()])))
}

/// The file or folder that a setting names.
fn existing(document: &Document, name: &Text) -> Result<PathBuf> {
    let path = document.folder().join(name.get_ref());
    if name.get_ref().is_empty() {
        return Err(document.mistake(
            name.span(),
            "no file is named",
            "name one, or remove the key",
        ));
    }
    path.canonicalize().map_err(|cause| {
        let beside = path.parent().into_iter().flat_map(Path::read_dir).flatten().flatten();
        let beside: Vec<_> = beside.flat_map(|it| it.file_name().into_string()).collect();
        let wanted = path.file_name().unwrap_or_default().to_string_lossy();
        let help = suggest(&wanted, beside.iter().map(String::as_str))
            .unwrap_or_else(|| "paths start from the folder of problem.toml".into());
        document.mistake(name.span(), format!("cannot read {}: {cause}", name.get_ref()), help)
    })
}

fn file_name(document: &Document, name: &Text) -> Result<String> {
    programs::file_name(name.get_ref())
        .map_err(|cause| document.mistake(name.span(), cause, "write one like sum.in"))
}
