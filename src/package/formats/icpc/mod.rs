//! The ICPC (Kattis) problem package, in its legacy and 2025-09 versions, as DOMjudge extends it.

mod constants;
mod data;
mod expected_results;
mod generators;
mod legacy_scoring;
mod metadata;
mod programs;
mod scoring;
mod submissions;

use std::path::PathBuf;

use super::format::Format;
use crate::model::{
    Checker, CheckerStyle, Comparison, Diagnostic, Error, Kind, LineEnds, NamedFiles, Package,
    Result, ScoreFiles, ToolTest,
};
use crate::package::files::{Folder, TemporaryFiles, has_extension};
use crate::package::options::Overrides;
use crate::package::parts::solutions;
use data::DataFolder;
use generators::Plan;
use metadata::Metadata;

pub const FORMAT: Format = Format { settings: &["problem.yaml"], recognises: has_settings, read };
/// Contests are often published without `problem.yaml`.
pub const WITHOUT_SETTINGS: Format = Format { settings: &[], recognises: has_layout, read };

/// These change verdicts by being there, so a broken link to one must not pass for its absence.
const OPTIONAL_PARTS: [&str; 5] =
    ["domjudge-problem.ini", "include", "graders", "output_validator", "static_validator"];

fn has_settings(folder: &Folder) -> bool {
    folder.first_file(&["problem.yaml", "domjudge-problem.ini"]).is_some()
}

fn has_layout(folder: &Folder) -> bool {
    let Some(secret) = folder.folder("data/secret") else { return false };
    let signs = ["submissions/accepted", "output_validators", "output_validator"];
    signs.iter().any(|sign| folder.folder(sign).is_some())
        || secret.tree().any(|group| group.has("testdata.yaml") || group.has("test_group.yaml"))
}

fn read(
    folder: &Folder,
    overrides: &Overrides,
    temporary: &mut TemporaryFiles,
) -> Result<Vec<Package>> {
    OPTIONAL_PARTS.iter().try_for_each(|name| folder.check_entry(name))?;
    let mut problem = Package::default();
    problem.task.line_ends = LineEnds::Untouched;
    let mut metadata = Metadata::read(folder, &mut problem)?;
    let mut folder = folder.clone();
    if !metadata.is_legacy {
        drop_invalid_names(&mut folder, &mut problem);
        let customs = &mut problem.task.customs;
        (customs.limits_stderr, customs.gives_submission) = (true, true);
    }
    let plan = Plan::read(&mut folder, &metadata, overrides.is_generating, &mut problem)?;
    let folder = &folder;
    problem.authoring.statement = statement(folder);
    if folder.folder("static_validator").is_some_and(Folder::has_files) {
        return Err(Error::at(&folder.path, "juror does not support static validators"));
    }
    let mut validators = programs::output_validators(folder, &metadata)?;
    problem.authoring.validators = programs::validators(folder);
    problem.task.building.additions = programs::included(folder)?;
    let data = data::read(folder, &metadata, &plan, &mut problem)?;
    if !has_settings(folder) {
        problem.flaws.warnings.push(assume_settings(folder, &data, &mut metadata)?);
    }
    if data.folder("secret").is_none() {
        let help = "if they are generated, make them first";
        problem.doubt(Diagnostic::new("data/secret has no tests").help(help));
    }

    let has_legacy_scoring = metadata.is_legacy || data.uses_legacy_scoring();
    let score_files = match (metadata.is_scoring, metadata.is_legacy) {
        (false, _) => ScoreFiles::Ignored,
        (true, true) if metadata.validator_scores => ScoreFiles::Required,
        (true, false) if has_legacy_scoring && !validators.is_empty() => ScoreFiles::Allowed,
        (true, _) => ScoreFiles::Optional,
    };
    problem.task.scoring = if !metadata.is_scoring {
        legacy_scoring::pass_fail(&data, problem.task.tests.len())?
    } else if has_legacy_scoring {
        legacy_scoring::read(&data, &metadata.grading, score_files, &mut problem)?
    } else {
        scoring::read(&data, &mut problem.task.tests)?
    };
    if problem.task.scoring.groups.iter().any(|group| group.grader_args.is_some()) {
        problem.task.checking.grader = Some(programs::grader(folder)?);
    }

    if validators.is_empty() {
        if let Some(unused) = programs::unused_validators(folder) {
            let message = "is not used, since problem.yaml lacks `validation: custom`";
            problem.doubt(Diagnostic::saying(&unused.path, message));
        }
        use_default_validator(&metadata, &mut problem)?;
    }
    submissions::read(folder, &metadata, &mut problem)?;
    constants::fill_in(&metadata.constants, &mut validators, &mut problem, temporary)?;
    problem.authoring.reference = solutions::reference(&problem.authoring.solutions);
    plan.name_solvers(&mut problem.authoring);
    let style = CheckerStyle::Icpc(score_files);
    let mut judges: Vec<_> =
        validators.into_iter().map(|source| Checker { source, style }).collect();
    problem.task.take_interactor(judges.pop_if(|_| metadata.is_interactive));
    problem.task.checking.checkers = judges;
    if metadata.takes_outputs {
        problem.task.kind = Kind::OutputOnly(NamedFiles::default(), Default::default());
    }
    Ok(vec![problem])
}

fn drop_invalid_names(folder: &mut Folder, problem: &mut Package) {
    let data = folder.path.join("data");
    let dropped =
        folder.retain(&|path| metadata::is_valid_name(path.file_name().unwrap_or_default()));
    // Inputs that are left out are doubted in every format.
    let (groups, others): (Vec<_>, Vec<_>) =
        dropped.into_iter().partition(|path| path.starts_with(&data) && path.is_dir());
    let warning =
        Diagnostic::new("the format ignores names with other signs than A-Z, 0-9 and _.-");
    if !groups.is_empty() {
        problem.doubt(warning.clone().files(groups));
    }
    if !others.is_empty() {
        problem.flaws.warnings.push(warning.files(others));
    }
}

/// The English one comes first, and a source before what is made of it.
fn statement(package: &Folder) -> Option<PathBuf> {
    let folders = ["statement", "problem_statement", ""].map(|name| package.folder(name));
    let files =
        folders.into_iter().flatten().flat_map(|it| it.files.iter().map(|name| it.path.join(name)));
    let ranked = files.filter_map(|file| {
        let name = file.file_name()?.to_str()?.strip_prefix("problem.")?;
        let kind = ["md", "tex", "pdf"].iter().position(|it| has_extension(&file, &[it]))?;
        Some((name.contains('.') && !name.starts_with("en"), kind, file))
    });
    ranked.min().map(|(.., file)| file)
}

/// Stands in for a missing `problem.yaml` where that is safe, and returns a warning.
fn assume_settings(
    folder: &Folder,
    data: &DataFolder,
    metadata: &mut Metadata,
) -> Result<Diagnostic> {
    let missing = Error::at(&folder.path, "problem.yaml is missing");
    let refuse = |lines| Err(missing.help(format!("add one that says {lines}")));
    if programs::unused_validators(folder).is_some() {
        return refuse("`validation: custom` or `validation: custom interactive`");
    }
    if data.current_scoring().is_some() {
        return refuse("`problem_format_version: 2025-09` and `type: scoring`");
    }
    metadata.is_scoring = data.sets_any(&["accept_score"]).is_some();
    let kind = if metadata.is_scoring { "scoring" } else { "pass-fail" };
    Ok(Diagnostic::new(format!(
        "problem.yaml is missing, so juror assumes a {kind} problem with one right output for \
         each test, and the format's default limits"
    )))
}

/// Turns each test's arguments for the default validator into its comparison.
fn use_default_validator(metadata: &Metadata, problem: &mut Package) -> Result<()> {
    let parse = if metadata.is_legacy { Comparison::icpc_legacy } else { Comparison::icpc };
    for ToolTest { test, .. } in &mut problem.authoring.tool_tests {
        test.comparison = parse(&test.checker_args).or(parse(&[])).unwrap_or_default();
    }
    for test in &mut problem.task.tests {
        let arguments = std::mem::take(&mut test.checker_args);
        test.comparison = parse(&arguments).map_err(|cause| Error::at(&test.input, cause))?;
        if test.points.is_none() {
            let message = "its score is unbounded, but no output validator gives one";
            return Err(Error::at(&test.input, message).help("set max_score"));
        }
    }
    Ok(())
}
