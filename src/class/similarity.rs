//! Compares the programs of a class. What was found is kept, so that a regrade stays quick.

use std::fs;
use std::panic::{self, AssertUnwindSafe};

use crate::model::GradedClass;
use crate::model::similarity::{Author, Background, Similarity};
use crate::similar::{self, Comparison, Entrant};
use crate::store::{Key, Store, file};

/// It only saves time, so it is no error if it cannot be read or written.
const KEPT_FILE: &str = "similarity.json";

/// `entrants` are this class's programs for the problem at `at`.
pub fn comparison<'a>(
    at: usize,
    problem: &'a str,
    entrants: impl Iterator<Item = Entrant<'a>>,
    background: &'a Background,
) -> Comparison<'a> {
    let past = background.past.get(at).into_iter().flatten();
    let entrants = entrants.chain(past.map(|(author, code)| Entrant::new(author.clone(), code)));
    let entrants = entrants.filter(|it| it.sources.iter().any(|source| !source.text.is_empty()));
    let given = background.given.get(at).map_or(&[][..], Vec::as_slice);
    Comparison { problem, entrants: entrants.collect(), given, lists_all: false }
}

/// `None` if comparing failed, which must not keep anybody from a mark.
pub fn of_graded(class: &GradedClass, store: &Store) -> Option<Vec<Similarity>> {
    let path = Store::folder_in(store.out()).join(KEPT_FILE);
    let kept = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let (mut kept, mut is_new): (Vec<(Key, Similarity)>, _) = (kept.unwrap_or_default(), false);
    let all = class.problems.iter().enumerate().map(|(at, problem)| {
        let entrants = class.students.iter().filter_map(|student| {
            let attempt = student.cells[at].attempt()?;
            let sources = attempt.whole_sources.as_ref().unwrap_or(&attempt.sources);
            let entrant = Entrant::new(Author::of(student, &attempt.shown), sources);
            Some(entrant.behaving(&problem.tests, &attempt.result.tests))
        });
        let comparison = comparison(at, &problem.name, entrants, &class.background);
        let key = Key::of(&comparison);
        let known = kept.iter().position(|it| it.0 == key).map(|at| kept.swap_remove(at));
        is_new |= known.is_none();
        known.unwrap_or_else(|| (key, similar::compare(comparison)))
    });
    let all: Vec<_> = panic::catch_unwind(AssertUnwindSafe(|| all.collect())).ok()?;
    if is_new {
        let _ = file::replace(&path, |out| out.write_all(&serde_json::to_vec(&all)?));
    }
    Some(all.into_iter().map(|(_, found)| found).collect())
}
