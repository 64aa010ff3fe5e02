//! The sentences that the page and the terminal share.

use crate::model::similarity::{Clue, ClueKind, Pair, Similarity};
use crate::model::text::listed;
use crate::model::units::count;

/// It is rounded down, so that no pair seems to reach a score that it misses.
pub fn percent(score: f32) -> String {
    format!("{}%", (score * 100.0).floor())
}

pub fn summary(found: &Similarity) -> String {
    let (current, flagged) = (found.best_scores.len(), found.count_flagged());
    let past = match found.authors.len() - current {
        0 => String::new(),
        past => format!(" and {past} from earlier years"),
    };
    let outcome = match flagged {
        0 => "no pair stands out".into(),
        _ => {
            format!("{} flagged, in {}", count(flagged, "pair"), count(found.groups.len(), "group"))
        }
    };
    format!("{}{past}; {outcome}", count(current, "program"))
}

/// Without it, a class in which most have one program would seem to have no copies.
pub fn about_ordinary(found: &Similarity) -> Option<String> {
    let copies = match found.ordinary_copies {
        0 | 1 => String::new(),
        copies => format!(" {copies} of them are identical."),
    };
    (found.ordinary > 0).then(|| {
        format!(
            "Too little is uncommon in {} for a copy to stand out.{copies}",
            count(found.ordinary, "program")
        )
    })
}

pub fn members(found: &Similarity, group: &[usize]) -> String {
    listed(&Vec::from_iter(group.iter().map(|&at| found.authors[at].label.clone())))
}

/// What there is to say of a pair besides its score.
pub fn remarks(pair: &Pair) -> String {
    let outputs = (pair.wrong_outputs > 0)
        .then(|| format!("the same {}", count(pair.wrong_outputs.into(), "rare wrong output")));
    let remarks =
        pair.is_identical.then(|| "identical files".to_owned()).into_iter().chain(outputs);
    remarks.collect::<Vec<_>>().join("; ")
}

pub fn lead(clue: &Clue) -> &'static str {
    match clue.kind {
        ClueKind::WrongOutput => "The same wrong output on test",
        ClueKind::Comment => "The comment",
        ClueKind::Text => "The string",
        ClueKind::Number => "The number",
        ClueKind::Name => "The name",
    }
}

pub fn rarity(clue: &Clue) -> String {
    match clue.others {
        0 => "in no other program".into(),
        others => format!("in {}", count(others, "other program")),
    }
}
