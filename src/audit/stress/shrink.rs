//! Makes a counterexample smaller while it stays legal and fails in the same way.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::edits::{EditKind, InputText};
use super::trial::{Counterexample, StressTest, Trial};
use super::{Draw, schedule};
use crate::audit::Workspace;
use crate::engine::{Worker, WorkerPool};
use crate::model::{Fault, Result, Verdict};
use crate::store::Key;

/// Drawing ends after this many inputs in a row that pass for each smaller size, or so many in all.
const DRAWS_PER_SIZE: u64 = 40;
const MOST_DRAWS: u64 = 600;
/// Keeps the seeds used here apart from those of the search.
const SEED_OFFSET: u64 = 1 << 30;

struct Shrinker<'a> {
    stress_test: &'a StressTest<'a>,
    pool: WorkerPool<'a>,
}

/// Returns whether it came to an end in time. Even after an error, `best` is a counterexample.
pub fn shrink(
    workspace: Workspace,
    stress_test: &StressTest,
    best: &mut Counterexample,
    allowed: Duration,
) -> Result<bool> {
    let start = Instant::now();
    let mut shrinker = Shrinker { stress_test, pool: WorkerPool::new(workspace.engine) };
    // Without a validator, an edit could break a rule of the problem unnoticed.
    if stress_test.has_validator() {
        shrinker.redraw(best, start + allowed / 2)?;
        shrinker.edit(best, start + allowed)?;
    } else {
        shrinker.redraw(best, start + allowed)?;
    }
    Ok(start.elapsed() < allowed)
}

impl Shrinker<'_> {
    fn redraw(&mut self, best: &mut Counterexample, deadline: Instant) -> Result<()> {
        let stress_test = self.stress_test;
        while best.draw.size > 1 {
            let draws = schedule::small_to_large(best.draw.seed + SEED_OFFSET, best.draw.size - 1);
            let most = DRAWS_PER_SIZE.saturating_mul(best.draw.size - 1).min(MOST_DRAWS);
            let draws = draws.take(most as usize).take_while(|_| Instant::now() < deadline);
            let smaller = self.pool.first(draws, |worker, draw| {
                match stress_test.generator.make(worker, draw.seed, draw.size)? {
                    Ok(input) => fails_alike(stress_test, worker, &input, draw, best),
                    Err(_) => Ok(None),
                }
            })?;
            let Some((_, smaller)) = smaller else { break };
            *best = smaller;
        }
        Ok(())
    }

    fn edit(&mut self, best: &mut Counterexample, deadline: Instant) -> Result<()> {
        let stress_test = self.stress_test;
        let mut passed = HashSet::new();
        let mut has_shrunk = true;
        while std::mem::take(&mut has_shrunk) {
            for kind in EditKind::ALL {
                // Each kind of edit goes on from about where it was, since what failed before will again.
                let mut place = 0;
                loop {
                    let text = InputText::new(&best.input);
                    let mut offered = Vec::new();
                    let inputs = (text.edits(kind).enumerate().skip(place))
                        .take_while(|_| Instant::now() < deadline)
                        .map(|(at, edit)| (at, text.with(&edit)))
                        .map(|(at, input)| (at, Key::of_bytes(&input), input))
                        .filter(|(_, key, _)| !passed.contains(key))
                        .inspect(|(_, key, _)| offered.push(*key));
                    let smaller = self.pool.first(inputs, |worker, (at, _, input)| {
                        Ok(fails_alike(stress_test, worker, &input, best.draw, best)?
                            .map(|it| (at, it)))
                    })?;
                    // Workers may have tried some past the first that failed; those are not settled.
                    offered.truncate(smaller.as_ref().map_or(usize::MAX, |(before, _)| *before));
                    passed.extend(offered);
                    let Some((_, (at, smaller))) = smaller else { break };
                    *best = Counterexample { is_edited: true, ..smaller };
                    (place, has_shrunk) = (at.saturating_sub(kind.steps_back()), true);
                }
            }
        }
        Ok(())
    }
}

fn fails_alike(
    stress_test: &StressTest,
    worker: &mut Worker,
    input: &[u8],
    draw: Draw,
    known: &Counterexample,
) -> Result<Option<Counterexample>> {
    if stress_test.objection(worker, input)?.is_some() {
        return Ok(None);
    }
    let found = match stress_test.run(worker, input, draw) {
        Ok(Trial::Failed(found)) => *found,
        Ok(_) => return Ok(None),
        Err(error) if error.is(Fault::Judge) => return Ok(None),
        Err(error) => return Err(error),
    };
    let (new, old) = (&found.result, &known.result);
    // A crash's message names its signal or status, and another one is another bug.
    let is_alike = new.verdict == old.verdict
        && (new.verdict != Verdict::RuntimeError || new.message == old.message);
    Ok((is_alike && !found.is_near_miss).then_some(found))
}
