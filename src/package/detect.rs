//! Tells a problem's format from its files, and calls that format's reader.

use std::path::PathBuf;

use super::folder::Folder;
use super::yaml::Table;
use super::{Overrides, Scratch, dmoj, hydro, icpc, lemon, luogu, native, polygon};
use crate::model::{Package, Result};

pub const SETTINGS_FILES: [&str; 6] =
    ["problem.toml", "problem.yaml", "problem.xml", "config.yaml", "config.yml", "init.yml"];

pub enum Format<'a> {
    Native,
    Icpc,
    /// With its `problem.xml`.
    Polygon(PathBuf),
    /// With its folder of test data.
    HydroExport(&'a Folder),
    /// Both call their settings `config.yml`.
    HydroOrLuogu(PathBuf),
    Luogu,
    Lemon,
    Dmoj,
}

impl<'a> Format<'a> {
    /// `None` for a folder without settings. `problem.toml` overrules any other.
    pub fn of(folder: &'a Folder) -> Option<Self> {
        let has = |name| folder.file(name).is_some();
        let exported = folder.folder("testdata").filter(|_| folder.folder("data").is_none());
        if has("problem.toml") {
            Some(Self::Native)
        } else if let Some(data) = exported.filter(|_| has("problem.yaml")) {
            Some(Self::HydroExport(data))
        } else if has("problem.yaml") || has("domjudge-problem.ini") {
            Some(Self::Icpc)
        } else if let Some(file) = folder.file("problem.xml") {
            Some(Self::Polygon(file))
        } else if has("init.yml") {
            Some(Self::Dmoj)
        } else if lemon::contest_files(folder).next().is_some() {
            Some(Self::Lemon)
        } else if let Some(file) = hydro::settings_file(folder).filter(|_| has_data(folder)) {
            Some(Self::HydroOrLuogu(file))
        } else if icpc::is_package_without_settings(folder) {
            Some(Self::Icpc)
        } else {
            luogu::has_programs(folder).then_some(Self::Luogu)
        }
    }

    pub fn read(
        self,
        folder: &Folder,
        overrides: &Overrides,
        scratch: &mut Scratch,
    ) -> Result<Vec<Package>> {
        SETTINGS_FILES.iter().try_for_each(|name| folder.check_entry(name))?;
        let problem = match self {
            Self::Native => native::read(folder, None, overrides),
            Self::Icpc => icpc::read(folder, scratch),
            Self::Polygon(file) => polygon::read(folder, &file),
            Self::HydroExport(data) => hydro::read_export(folder, data, scratch),
            Self::HydroOrLuogu(file) => match Table::read(Some(file))? {
                yaml if luogu::owns(&yaml) => luogu::read(folder, yaml, overrides),
                yaml => hydro::read(folder, yaml, scratch),
            },
            Self::Luogu => luogu::read(folder, Table::default(), overrides),
            Self::Dmoj => dmoj::read(folder, overrides, scratch),
            Self::Lemon => return lemon::read(folder),
        };
        Ok(vec![problem?])
    }
}

/// Many other tools have a `config.yml` too, such as those at the top of a contest's repository.
fn has_data(folder: &Folder) -> bool {
    let has_judge_keys = |yaml: Table| {
        let keys = ["subtasks", "cases", "type", "time", "memory", "checker_type"];
        keys.iter().any(|key| yaml.peek(key).is_some()) || luogu::owns(&yaml)
    };
    super::pairing::holds_tests(folder)
        || Table::read(hydro::settings_file(folder)).is_ok_and(has_judge_keys)
}
