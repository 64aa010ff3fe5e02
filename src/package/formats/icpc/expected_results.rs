//! DOMjudge's `@EXPECTED_RESULTS@:` comment, by which a solution may have several verdicts.

use crate::model::{Expectation, Solution};
use crate::package::files::files_at;
use crate::package::parts::solutions::{AC, RTE, TLE, WA, expect};
use crate::package::settings::read_settings;

const TAG: &str = "@EXPECTED_RESULTS@:";
/// In these folders, DOMjudge and BAPCtools ignore the comment.
const PLAIN_LABELS: [&str; 4] =
    ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

pub fn read(solution: &Solution) -> Option<Expectation> {
    if PLAIN_LABELS.contains(&&*solution.label) {
        return None;
    }
    let mut texts = files_at(&solution.source.path).filter_map(|file| read_settings(&file).ok());
    texts.find_map(|text| parse(&text.to_ascii_uppercase()))
}

fn parse(text: &str) -> Option<Expectation> {
    let line = text.split_once(TAG)?.1.lines().next()?.replace('-', "_");
    let verdicts = line.split([',', ' ', '\t']).filter_map(|word| match word {
        "ACCEPTED" | "CORRECT" => Some(AC),
        "WRONG_ANSWER" | "NO_OUTPUT" | "OUTPUT_LIMIT" => Some(WA),
        "TIME_LIMIT_EXCEEDED" | "TIMELIMIT" => Some(TLE),
        "RUN_TIME_ERROR" | "RUN_ERROR" => Some(RTE),
        _ => None,
    });
    let listed: Vec<_> = verdicts.collect();
    let others = listed.iter().copied().filter(|verdicts| *verdicts != AC);
    let permitted: Vec<_> = [AC].into_iter().chain(others).collect();
    let required = if listed.contains(&AC) { &[][..] } else { &listed };
    (!listed.is_empty()).then(|| expect(&permitted, required))
}
