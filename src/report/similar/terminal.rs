//! The groups of similar programs, in the terminal.

use super::words;
use crate::model::similarity::Similarity;

/// For each problem.
const MOST_GROUPS: usize = 10;

/// Every problem, also where nothing was found.
pub fn all(found: &[Similarity]) -> String {
    let problems = found.iter().map(|found| {
        let ordinary = words::about_ordinary(found).map(|it| format!("  {it}\n"));
        problem(found) + &ordinary.unwrap_or_default()
    });
    problems.collect()
}

/// For the end of grading, which is silent where nothing is flagged.
pub fn flagged(found: &[Similarity]) -> String {
    let problems: String = found.iter().filter(|it| !it.groups.is_empty()).map(problem).collect();
    match problems.is_empty() {
        true => problems,
        false => format!("\nSimilar programs, which change no mark\n{problems}"),
    }
}

fn problem(found: &Similarity) -> String {
    let mut text = format!("{}: {}\n", found.problem, words::summary(found));
    for group in found.groups.iter().take(MOST_GROUPS) {
        let best = found.pairs.iter().find(|pair| group.contains(&pair.indices()[0]));
        let (score, remarks) =
            best.map(|it| (words::percent(it.score), words::remarks(it))).unwrap_or_default();
        let remarks = if remarks.is_empty() || group.len() > 2 {
            String::new()
        } else {
            format!(": {remarks}")
        };
        text += &format!("  {score:>4}  {}{remarks}\n", words::members(found, group));
    }
    if found.groups.len() > MOST_GROUPS {
        text += &format!("  and {} more\n", found.groups.len() - MOST_GROUPS);
    }
    text
}
