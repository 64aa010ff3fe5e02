//! A hand-in's groups of tests, as both pages list them.

use serde::Serialize;

use super::words::{meaning, out_of};
use crate::model::text::listed;
use crate::model::{SubmissionResult, Verdict};

#[derive(Serialize)]
pub struct GroupRow {
    pub name: String,
    pub verdict: Verdict,
    pub result: &'static str,
    pub score: String,
    /// It follows the score, if points were lost through another group.
    pub why: String,
}

impl GroupRow {
    /// `names` has what each group is to be called.
    pub fn all(result: &SubmissionResult, names: &[String]) -> Vec<Self> {
        let skips_nothing = result.tests.iter().all(|run| run.verdict != Verdict::Skipped);
        let rows = result.score.groups.iter().zip(names).map(|(group, name)| {
            let unmet: Vec<_> =
                group.unmet.iter().filter_map(|&at| names.get(at).cloned()).collect();
            // A dependency may have no name, and older stored results do not record it.
            let is_blocked =
                group.verdict == Verdict::Skipped && (skips_nothing || !unmet.is_empty());
            let has_lost = group.points.is_some() && group.points != group.max_points;
            let why = match (unmet.is_empty(), is_blocked) {
                (false, _) if has_lost => format!("because this needs all of {}", listed(&unmet)),
                (true, true) => "because this needs another group to pass".into(),
                _ => String::new(),
            };
            Self {
                name: name.clone(),
                verdict: group.verdict,
                result: if is_blocked { "Not earned" } else { meaning(group.verdict) },
                score: out_of(&group.points, &group.max_points),
                why,
            }
        });
        rows.collect()
    }
}
