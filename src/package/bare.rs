//! A folder of tests without settings.

use std::path::Path;

use super::detect::SETTINGS_FILES;
use super::folder::Folder;
use super::pairing::{self, Paired};
use super::{Overrides, fault, languages, wording};
use crate::model::{Package, Points, Result};

const JUDGING_PROGRAMS: [&str; 6] = ["check", "checker", "chk", "spj", "interact", "interactor"];
/// Settings of judges whose tests juror finds, but whose formats it does not read.
const UNREAD_SETTINGS: [(&str, &str); 5] = [
    ("task.yaml", "CMS"),
    ("problem.conf", "UOJ"),
    ("data.yml", "SYZOJ"),
    ("config.ini", "Vijos"),
    ("info.toml", "Library Checker"),
];

pub fn read(folder: &Folder, overrides: &Overrides) -> Result<Package> {
    refuse_misnamed_settings(folder)?;
    let mut problem = problem(pairing::pair(folder, |_| true)?);
    if overrides.checker.is_none() && overrides.comparison.is_none() {
        doubt_unused_programs(folder, &mut problem);
    }
    let unread = UNREAD_SETTINGS.iter().filter_map(|(name, judge)| {
        let path = wording::path(&folder.file(name)?);
        Some(format!(
            "{path} is not used: juror does not read {judge}'s limits, checkers or subtasks; \
             put them into a problem.toml"
        ))
    });
    unread.for_each(|text| problem.doubt(text));
    Ok(problem)
}

/// The problem in which these tests share 100 points under the default settings.
pub fn problem(Paired { mut tests, stray_answers }: Paired) -> Package {
    let share = Points::from(100).shared_by(tests.len());
    tests.iter_mut().for_each(|test| test.points = Some(share.clone()));
    let mut package = Package { format: "bare folder", ..Package::default() };
    (package.task.tests, package.flaws.stray_answers) = (tests, stray_answers);
    package
}

/// Without its checker or interactor, a problem would fail right programs.
pub fn doubt_unused_programs(folder: &Folder, problem: &mut Package) {
    let is_judging = |name: &&Path| {
        let stem = name.file_stem().unwrap_or_default();
        JUDGING_PROGRAMS.iter().any(|known| stem.eq_ignore_ascii_case(known))
            && name.extension().and_then(|it| languages::named(it.to_str()?)).is_some()
    };
    for name in folder.files.iter().map(Path::new).filter(is_judging) {
        let path = wording::path(&folder.path.join(name));
        problem.doubt(format!(
            "{path} is not used; to judge with it, name it in problem.toml or with --checker"
        ));
    }
}

/// Notepad and TextEdit add an extension, which the file manager then hides.
pub fn refuse_misnamed_settings(folder: &Folder) -> Result<()> {
    let extended = SETTINGS_FILES
        .iter()
        .flat_map(|name| ["txt", "rtf"].map(|it| (format!("{name}.{it}"), *name)));
    for (wrong, right) in extended.chain([("problem.yml".into(), "problem.yaml")]) {
        if let Some(file) = folder.file(&wrong).filter(|_| folder.file(right).is_none()) {
            return Err(fault(
                &file,
                format!("if these are settings, rename it to {right}, as plain text"),
            ));
        }
    }
    Ok(())
}
