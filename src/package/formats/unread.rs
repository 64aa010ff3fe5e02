//! The settings of judges whose formats juror does not read. Their tests alone would be judged
//! without their limits, checkers and subtasks.

use std::path::{Path, PathBuf};

use super::format::Format;
use crate::model::{Diagnostic, Error, Package, Result};
use crate::package::files::{Folder, has_extension};
use crate::package::settings::read_settings;

pub const FORMAT: Format = Format {
    settings: &[],
    recognises: |folder| find(|name| folder.file(name)).is_some(),
    read: |folder, _, _| refuse(folder).map(|()| Vec::new()),
};

/// A file, its judge, and texts of which it must hold one, where other tools use its name too.
/// They are matched without blanks and in lower case.
const SETTINGS: [(&str, &str, &[&str]); 18] = [
    ("description/problem.info", "BOCA", &[]),
    ("dataconf.xml", "Cena", &[]),
    ("data/dataconf.xml", "Cena", &[]),
    ("serve.cfg", "ejudge", &[]),
    ("conf/serve.cfg", "ejudge", &[]),
    ("info.toml", "Library Checker", &[]),
    ("settings.json", "omegaUp", &["overallwalltimelimit"]),
    ("info", "QDUOJ", &["\"spj\":true"]),
    ("problem.json", "QDUOJ", &["test_case_score"]),
    ("problem.rbx.yml", "rbx", &[]),
    ("PROBLEM", "Rime", &["problem("]),
    ("config.yml", "Sinol", &["time_limit", "memory_limit", "sinol_"]),
    ("data.yml", "SYZOJ", &["subtasks:", "inputfile:", "specialjudge:", "interactor:"]),
    ("spec.cpp", "tcframe", &["tcframe/"]),
    ("Settings.cfg", "Themis", &[]),
    ("problem.json", "TPS", &["time_limit"]),
    ("problem.conf", "UOJ", &[]),
    ("config.ini", "Vijos", &[".in|", ".txt|"]),
];

/// The first file of such settings that `locate` finds, and its judge.
pub fn find(locate: impl Fn(&str) -> Option<PathBuf>) -> Option<(PathBuf, &'static str)> {
    SETTINGS.iter().find_map(|(name, judge, signs)| {
        let file = locate(name).filter(|file| signs.is_empty() || holds_any(file, signs))?;
        Some((file, *judge))
    })
}

pub fn refuse(folder: &Folder) -> Result<()> {
    let Some((file, judge)) = find(|name| folder.file(name)) else { return Ok(()) };
    let help = "to judge the tests, give their limits, checker and groups in a problem.toml";
    Err(Error::at(&file, format!("juror does not read these settings of {judge}")).help(help))
}

/// A judge that is not known here still has to store a time limit.
pub fn doubt_unknown_settings(folder: &Folder, problem: &mut Package) {
    let extensions = ["json", "yaml", "yml", "toml", "ini", "conf", "cfg", "xml", "properties"];
    let names = folder.files.iter().filter(|it| has_extension(it, &extensions));
    for file in names.filter(|name| *name != "grade.toml").map(|name| folder.path.join(name)) {
        let is_results = holds_any(&file, &["\"schema\":"]);
        if !is_results && holds_any(&file, &["timelimit", "time_limit", "time-limit"]) {
            let doubt = Diagnostic::saying(&file, "seems to hold settings, and is not used");
            problem.doubt(doubt.help("put them into a problem.toml"));
        }
    }
}

fn holds_any(file: &Path, signs: &[&str]) -> bool {
    let text = read_settings(file).unwrap_or_default().to_lowercase();
    let text: String = text.split_whitespace().collect();
    signs.iter().any(|sign| text.contains(sign))
}
