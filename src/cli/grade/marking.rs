//! The flags that turn scores into marks: lateness, manual columns and the overrides file.

use std::path::{Path, PathBuf};

use crate::cli::files::resolved;
use crate::model::text::visible;
use crate::model::{
    AttemptRule, Delay, Error, LateRule, ManualColumn, OverridesText, Penalty, Result, Task,
    Timing, visible_path,
};
use crate::os::local_zone;
use crate::package::read_settings;
use crate::report::terminal::warning;
use crate::roster::Deadline;
use crate::store::Store;
use crate::submission::names::plain;

/// The report saves decisions under this name when no file was given.
const OVERRIDES_FILE: &str = "overrides.csv";
/// The other columns of the grade table.
const TAKEN_TITLES: [&str; 5] = ["student", "student_id", "total", "late", "notes"];

#[derive(clap::Args)]
#[command(next_help_heading = "Marks")]
pub struct MarkingFlags {
    /// Your decisions, marks and comments [default: overrides.csv in --out]
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// A column that you mark yourself, with its maximum, such as style=10
    #[arg(long, value_name = "NAME=MAX")]
    pub manual: Vec<ManualColumn>,
    /// When work is due, such as 2026-03-14 or "2026-03-14 18:00 Europe/Berlin"
    #[arg(long, value_name = "TIME")]
    pub deadline: Option<Deadline>,
    /// What late work loses on each problem, such as 10%/day, 2%/hour, 5/day or 20%
    #[arg(long, value_name = "PENALTY")]
    late_penalty: Option<Penalty>,
    /// Work that is late by no more than this is on time, such as 15m
    #[arg(long, value_name = "TIME")]
    grace: Option<Delay>,
    /// Which attempt counts; best means best after the penalty [default: latest]
    #[arg(long, value_name = "WHICH")]
    attempt: Option<AttemptRule>,
}

impl MarkingFlags {
    pub fn late_rule(&self) -> LateRule {
        LateRule {
            penalty: self.late_penalty.clone(),
            grace_seconds: self.grace.unwrap_or_default().seconds,
            attempt: self.attempt.unwrap_or_default(),
        }
    }

    /// The file that was named, or else the one that lies beside the report of an earlier run.
    pub fn overrides_file(&self, out: Option<&Path>) -> Option<PathBuf> {
        self.overrides.clone().or_else(|| beside_report(out))
    }

    /// Where the report is to save more decisions.
    pub fn overrides_text(&self, out: Option<&Path>, text: String) -> OverridesText {
        let path =
            self.overrides.clone().or(out.map(|out| out.join(OVERRIDES_FILE))).unwrap_or_default();
        let name = visible(path.file_name().unwrap_or_default().as_encoded_bytes());
        OverridesText { path: visible_path(&path), name, text }
    }

    /// Says what the call left to be found out: a file that it does not name, and the time zone.
    pub fn notices(&self, out: Option<&Path>) -> String {
        let mut text = match (&self.overrides, beside_report(out)) {
            (None, Some(found)) => format!("Your decisions are in {}\n", visible_path(&found)),
            (Some(named), Some(found)) if resolved(named) != resolved(&found) => warning(&format!(
                "{} is not read, since --overrides names {}",
                visible_path(&found),
                visible_path(named)
            )),
            _ => String::new(),
        };
        if let Some(deadline) = &self.deadline {
            let cost = self.late_penalty.as_ref().map(|it| format!("; late work loses {it}"));
            text += &format!("The deadline is {deadline}{}\n", cost.unwrap_or_default());
            let local = local_zone().to_offset(deadline.0.timestamp());
            if local != deadline.0.offset() {
                text += &format!(
                    "Times of hand-ins that name no zone are read in this machine's, {local}; \
                     to change that, give the deadline a place such as Europe/Berlin\n"
                );
            }
        }
        text
    }

    /// The second run would take such a file for decisions on this class.
    pub fn check_new_folder(&self, out: &Path) -> Result<()> {
        let path = out.join(OVERRIDES_FILE);
        if self.overrides.is_some() || Store::is_in(out) || !path.exists() {
            return Ok(());
        }
        let error = Error::at(&path, "it may hold decisions on another class");
        Err(error.help("name it with --overrides, or move it away"))
    }

    /// Without any deadline, every mark would be held.
    pub fn check_deadline(&self, timings: impl Iterator<Item = Timing>) -> Result<()> {
        let is_any_known = timings.map(|timing| timing != Timing::Unknown).max();
        if self.deadline.is_none() && self.late_rule().needs_times() && is_any_known == Some(false)
        {
            let error = Error::unusable("nothing tells which work is late");
            return Err(error.help("--late-penalty and --attempt on-time need --deadline here"));
        }
        Ok(())
    }

    pub fn check_columns(&self, problems: &[Task]) -> Result<()> {
        let problems = problems.iter().map(|problem| &problem.name[..]);
        let mut taken: Vec<_> = problems.chain(TAKEN_TITLES).map(plain).collect();
        for ManualColumn { name, .. } in &self.manual {
            if taken.contains(&plain(name)) {
                let message = format!("the grade table has a column `{name}` already");
                return Err(Error::unusable(message).help("give the manual column another name"));
            }
            taken.push(plain(name));
        }
        Ok(())
    }
}

/// For `report` and `merge`, which read no decisions: a warning if there are newer ones.
pub fn unapplied_decisions(out: &Path, applied: &OverridesText) -> Option<String> {
    let is_new = |path: &PathBuf| {
        read_settings(path).is_ok_and(|text| text != applied.text.trim_start_matches('\u{FEFF}'))
    };
    let path = Some(PathBuf::from(&applied.path)).filter(|_| !applied.path.is_empty());
    let path = path.or_else(|| beside_report(Some(out))).filter(is_new)?;
    let path = visible_path(&path);
    Some(warning(&format!("these marks lack what is new in {path}; `juror grade` applies that")))
}

/// In a folder that juror has not graded into, a file of this name may be for another class.
fn beside_report(out: Option<&Path>) -> Option<PathBuf> {
    let out = out.filter(|out| Store::is_in(out))?;
    Some(out.join(OVERRIDES_FILE)).filter(|path| path.is_file())
}
