//! `problem.yaml`, and the files in which DOMjudge keeps a time limit.

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use serde_json::Value;

use super::constants::{self, Constants};
use crate::model::units::{MIB, parse_time};
use crate::model::{
    DerivedTimeLimit, Diagnostic, Error, Limits, Package, Result, Task, ToolLimits,
};
use crate::package::files::Folder;
use crate::package::parts::languages;
use crate::package::settings::{MOST_PASSES, Table, parse_factor, read_settings, yaml};

/// The limit under which solutions are timed, where the real one follows from their times.
const TIME_TO_MEASURE: Duration = Duration::from_secs(60);
const DESCRIPTIVE: [&str; 13] = [
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "keywords",
    "embargo_until",
    "allow_file_writing",
    "verified",
    "comment",
];
const MARGINS: [&str; 3] = ["time_safety_margin", "time_limit_to_tle", "time_for_AC_submissions"];

/// The settings that decide how the rest of the package is read.
#[derive(Default)]
pub struct Metadata {
    pub is_legacy: bool,
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub takes_outputs: bool,
    pub is_multi_pass: bool,
    /// Whether a legacy package asks for its own output validators.
    pub is_custom: bool,
    /// Whether a legacy package's validator gives scores.
    pub validator_scores: bool,
    /// Whether answers are not what solutions print.
    pub has_own_answers: bool,
    pub validator_flags: Vec<String>,
    /// The oldest packages keep their scoring here.
    pub grading: Table,
    pub limits: Limits,
    pub constants: Constants,
}

impl Metadata {
    /// This also sets what the files say about the problem as a whole.
    pub fn read(folder: &Folder, problem: &mut Package) -> Result<Self> {
        let mut yaml = Table::read(folder.file("problem.yaml"))?;
        let mut metadata = Self::default();
        let version = yaml.text("problem_format_version")?;
        (problem.format, metadata.is_legacy) = match version.as_deref() {
            None | Some("legacy" | "legacy-icpc") => ("ICPC legacy", true),
            Some("2025-09" | "2025-09-draft") => ("ICPC 2025-09", false),
            Some("2023-07" | "2023-07-draft" | "draft") => ("ICPC 2023-07 draft", false),
            Some(other) => {
                return Err(yaml.unsupported("problem_format_version", format!("version {other}")));
            }
        };
        metadata.read_type(&mut yaml)?;
        metadata.validator_flags = yaml.words("validator_flags")?.unwrap_or_default();
        metadata.has_own_answers = yaml.flag("ans_is_output")? == Some(false);
        metadata.constants = constants::read(yaml.table("constants")?)?;
        yaml.refuse(&[("libraries", "libraries")])?;
        problem.task.title = yaml.take("name").and_then(|name| match name {
            Value::Object(names) => names.get("en").or(names.values().next()).map(yaml::plain),
            name => Some(yaml::plain(&name)),
        });
        let names = yaml.words("languages")?.filter(|names| !names.iter().any(|it| it == "all"));
        problem.task.building.languages =
            names.map(|names| names.iter().map(|it| languages::id(it)).collect());
        metadata.grading = yaml.table("grading")?;
        for grading in [&mut metadata.grading, &mut yaml.table("scoring")?] {
            if grading.text("objective")?.as_deref() == Some("min") {
                problem.doubt(Diagnostic::new("in this problem a lower score is better"));
            }
        }
        let stored_time = metadata.read_domjudge(folder, &mut problem.task)?;
        let limits = yaml.table("limits")?;
        metadata.read_limits(limits, stored_time, problem)?;
        yaml.expect(&["limits", "constants"]);
        yaml.finish(&DESCRIPTIVE, &mut problem.flaws)?;
        Ok(metadata)
    }

    fn read_type(&mut self, yaml: &mut Table) -> Result<()> {
        for key in ["type", "validation"] {
            for word in yaml.words(key)?.unwrap_or_default() {
                match &*word {
                    "pass-fail" | "default" => {}
                    "scoring" => self.is_scoring = true,
                    "interactive" => self.is_interactive = true,
                    "multi-pass" => self.is_multi_pass = true,
                    "submit-answer" => self.takes_outputs = true,
                    "custom" => self.is_custom = true,
                    "score" => self.validator_scores = true,
                    _ => return Err(yaml.unsupported(key, format!("`{word}` problems"))),
                }
            }
        }
        if self.takes_outputs && (self.is_interactive || self.is_multi_pass) {
            let message = "`submit-answer` goes with neither `interactive` nor `multi-pass`";
            return Err(yaml.error("type", message));
        }
        self.is_custom |= self.is_interactive || self.is_multi_pass;
        Ok(())
    }

    /// Returns the time limit, if one is stored.
    fn read_domjudge(&mut self, folder: &Folder, task: &mut Task) -> Result<Option<Duration>> {
        let parse = |file: &Path, text: &str| parse_time(text).map_err(|it| Error::at(file, it));
        let mut time = None;
        let file = folder.path.join(".timelimit");
        if file.symlink_metadata().is_ok() {
            time = Some(parse(&file, read_settings(&file)?.trim())?);
        }
        let Some(file) = folder.file("domjudge-problem.ini") else { return Ok(time) };
        for (key, value) in read_settings(&file)?.lines().filter_map(|line| line.split_once('=')) {
            let value = value.split(" ;").next().unwrap_or(value).trim().trim_matches(['"', '\'']);
            match key.trim() {
                _ if value.is_empty() => {}
                "timelimit" => time = Some(parse(&file, value)?),
                "name" => _ = task.title.get_or_insert_with(|| value.into()),
                "special_compare_args" if self.validator_flags.is_empty() => {
                    self.validator_flags = value.split_whitespace().map(String::from).collect();
                }
                key @ ("special_compare" | "special_run") if !self.is_custom => {
                    let feature = "programs that are installed in DOMjudge";
                    let message = format!("`{key}`: juror does not support {feature}");
                    return Err(Error::at(&file, message));
                }
                _ => {}
            }
        }
        Ok(time)
    }

    fn read_limits(
        &mut self,
        mut limits: Table,
        stored_time: Option<Duration>,
        problem: &mut Package,
    ) -> Result<()> {
        let time = limits.time("time_limit", "s")?.or(stored_time);
        self.limits = Limits {
            time: time.unwrap_or(TIME_TO_MEASURE),
            memory: limits.size("memory", "M")?.unwrap_or(2048 * MIB),
            output: limits.size("output", "M")?.or(Some(8 * MIB)),
        };
        let mut multipliers = limits.table("time_multipliers")?;
        let multiplier = multipliers.parsed("ac_to_time_limit", parse_factor)?;
        let multiplier = multiplier.or(limits.parsed("time_multiplier", parse_factor)?);
        let rule = DerivedTimeLimit {
            multiplier: multiplier.unwrap_or(if self.is_legacy { 5.0 } else { 2.0 }),
            resolution: limits.time("time_resolution", "s")?.unwrap_or(Duration::from_secs(1)),
        };
        problem.derived_time_limit = time.is_none().then_some(rule);
        problem.task.building.code_limit = limits.size("code", "K")?;
        problem.task.building.limits = ToolLimits {
            time: limits.time("compilation_time", "s")?,
            memory: limits.size("compilation_memory", "M")?,
            output: None,
        };
        problem.task.checking.limits = ToolLimits {
            time: limits.time("validation_time", "s")?.or(Some(Duration::from_secs(60))),
            memory: limits.size("validation_memory", "M")?.or(Some(2048 * MIB)),
            output: limits.size("validation_output", "M")?,
        };
        problem.authoring.limits = ToolLimits { output: None, ..problem.task.checking.limits };
        limits.expect(&["generator_time", "visualizer_time"]);
        let passes = limits.integer("validation_passes")?.unwrap_or(2);
        if !(1..=MOST_PASSES).contains(&passes) {
            let message = format!("it lies between 1 and {MOST_PASSES}");
            return Err(limits.error("validation_passes", message));
        }
        problem.task.checking.max_passes = self.is_multi_pass.then_some(passes);
        multipliers.finish(&MARGINS, &mut problem.flaws)?;
        limits.finish(&MARGINS, &mut problem.flaws)
    }
}

/// Whether the format allows a file or a folder to have this name.
pub fn is_valid_name(name: &OsStr) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let name = name.as_encoded_bytes();
    name.first().is_some_and(is_plain) && name.iter().all(|it| is_plain(it) || b".-".contains(it))
}
