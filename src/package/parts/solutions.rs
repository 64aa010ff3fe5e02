//! Solutions that are labelled by the folder in which they lie.

use super::languages;
use super::programs::is_no_program;
use crate::model::Verdict::{self, *};
use crate::model::{Expectation, Solution, Source, Submission};
use crate::package::files::{Folder, as_text, by_name};

pub const AC: &[Verdict] = &[Accepted];
pub const WA: &[Verdict] = &[WrongAnswer, PartlyCorrect, OutputLimit];
pub const TLE: &[Verdict] = &[TimeLimit];
pub const RTE: &[Verdict] = &[RuntimeError, MemoryLimit, OutputLimit];

/// Expects that every test has a `permitted` verdict, and some test a `required` one.
pub fn expect(permitted: &[&[Verdict]], required: &[&[Verdict]]) -> Expectation {
    let (permitted, required) = (permitted.concat(), required.concat());
    Expectation { permitted, required, ..Expectation::default() }
}

/// What a label promises, if it is one of the usual ones.
pub fn expectation(label: &str) -> Option<Expectation> {
    Some(match label {
        "accepted" => expect(&[AC], &[]),
        "wrong_answer" => expect(&[AC, WA], &[WA]),
        "time_limit_exceeded" => expect(&[AC, TLE], &[TLE]),
        "run_time_error" => expect(&[AC, RTE], &[RTE]),
        "brute_force" => expect(&[AC, TLE, RTE], &[TLE, RTE]),
        "rejected" | "partially_accepted" => expect(&[], &[WA, TLE, RTE]),
        _ => return None,
    })
}

/// Each file or folder in a subfolder of `top` is a solution, and that subfolder is its label.
pub fn labelled(top: &Folder) -> Vec<Solution> {
    let mut all = Vec::new();
    for folder in &top.folders {
        let label = as_text(folder.name());
        let files = folder.files.iter().map(|name| &**name);
        let names = files.chain(folder.folders.iter().map(Folder::name));
        all.extend(names.filter(|name| !is_no_program(name)).map(|name| Solution {
            name: format!("{label}/{}", as_text(name)),
            source: Source::at(folder.path.join(name)),
            label: label.to_string(),
            expectations: expectation(&label).into_iter().collect(),
            sets_time_limit: false,
        }));
    }
    all.sort_by(|a, b| by_name(&a.name, &b.name));
    all
}

/// The built-in language in which a solution is written, if any.
pub fn language(solution: &Solution) -> Option<&'static str> {
    match &solution.source.language {
        Some(id) => languages::named(id),
        None => languages::of_program(&solution.source.path),
    }
}

/// The accepted solution that is most likely to build and to be fast.
pub fn reference(solutions: &[Solution]) -> Option<Submission> {
    let accepted = solutions.iter().filter(|solution| solution.is_right());
    let rank = |solution: &&Solution| {
        let language = language(solution);
        languages::ids().position(|id| Some(id) == language).unwrap_or(usize::MAX)
    };
    accepted.min_by_key(rank).map(|solution| Submission::Source(solution.source.clone()))
}
