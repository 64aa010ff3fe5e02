//! A folder of tests without settings.

use std::path::Path;

use super::unread;
use crate::model::{Diagnostic, Package, Points, Result, Test};
use crate::package::files::{Folder, TemporaryFiles};
use crate::package::options::Overrides;
use crate::package::parts::pairing::Paired;
use crate::package::parts::{commands, languages, links};

const JUDGING_PROGRAMS: [&str; 6] = ["check", "checker", "chk", "spj", "interact", "interactor"];

pub fn read(
    folder: &Folder,
    overrides: &Overrides,
    temporary: &mut TemporaryFiles,
) -> Result<Package> {
    let mut problem = problem(Paired::default());
    commands::add_tests(folder, |_| true, temporary, &mut problem)?;
    commands::attach_named_files(&[folder], None, temporary, &mut problem)?;
    share_points(&mut problem.task.tests);
    if overrides.checker.is_none() && overrides.comparison.is_none() {
        doubt_unused_programs(folder, &mut problem);
    }
    unread::doubt_unknown_settings(folder, &mut problem);
    links::doubt_lost_folders(folder, &mut problem);
    Ok(problem)
}

/// The problem in which these tests share 100 points under the default settings.
pub fn problem(Paired { mut tests, stray_answers }: Paired) -> Package {
    share_points(&mut tests);
    let mut package = Package { format: "bare folder", ..Package::default() };
    (package.task.tests, package.flaws.stray_answers) = (tests, stray_answers);
    package
}

fn share_points(tests: &mut [Test]) {
    let share = Points::from(100).shared_by(tests.len());
    tests.iter_mut().for_each(|test| test.points = Some(share.clone()));
}

/// Some formats leave limits to their judge's web site.
pub fn default_limits_warning() -> Diagnostic {
    let message = "the package leaves limits to its judge's site, so juror's defaults apply";
    Diagnostic::new(message).help("see -t and -m")
}

/// Without its checker or interactor, a problem would fail right programs.
pub fn doubt_unused_programs(folder: &Folder, problem: &mut Package) {
    let is_judging = |name: &&Path| {
        let stem = name.file_stem().unwrap_or_default();
        JUDGING_PROGRAMS.iter().any(|known| stem.eq_ignore_ascii_case(known))
            && name.extension().and_then(|it| languages::named(it.to_str()?)).is_some()
    };
    for name in folder.files.iter().map(Path::new).chain(folder.broken_links()).filter(is_judging) {
        let doubt = Diagnostic::saying(&folder.path.join(name), "is not used");
        problem.doubt(doubt.help("to judge with it, name it in problem.toml or with --checker"));
    }
}
