//! Makes a counterexample smaller while it stays legal and fails in the same way.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::edits::{Pass, Text};
use super::trial::{Counterexample, Rig, Trial};
use super::{Draw, schedule};
use crate::audit::Workshop;
use crate::audit::crew::Crew;
use crate::judge::Bench;
use crate::model::{Fault, Result, Verdict};
use crate::store::Key;

/// Drawing ends after this many inputs in a row that pass for each smaller size, or so many in all.
const DRAWS_PER_SIZE: u64 = 40;
const MOST_DRAWS: u64 = 600;
/// Keeps the seeds used here apart from those of the search.
const SEED_OFFSET: u64 = 1 << 30;

struct Shrinker<'a> {
    rig: &'a Rig<'a>,
    crew: Crew<'a>,
}

/// Returns whether it came to an end in time. Even after an error, `best` is a counterexample.
pub fn shrink(
    shop: Workshop,
    rig: &Rig,
    best: &mut Counterexample,
    allowed: Duration,
) -> Result<bool> {
    let start = Instant::now();
    let mut shrinker = Shrinker { rig, crew: Crew::new(shop) };
    // Without a validator, an edit could break a rule of the problem unnoticed.
    if rig.has_validator() {
        shrinker.redraw(best, start + allowed / 2)?;
        shrinker.edit(best, start + allowed)?;
    } else {
        shrinker.redraw(best, start + allowed)?;
    }
    Ok(start.elapsed() < allowed)
}

impl Shrinker<'_> {
    fn redraw(&mut self, best: &mut Counterexample, deadline: Instant) -> Result<()> {
        let rig = self.rig;
        while best.draw.size > 1 {
            let draws = schedule::small_to_large(best.draw.seed + SEED_OFFSET, best.draw.size - 1);
            let most = DRAWS_PER_SIZE.saturating_mul(best.draw.size - 1).min(MOST_DRAWS);
            let draws = draws.take(most as usize).take_while(|_| Instant::now() < deadline);
            let smaller = self.crew.first(draws, |bench, draw| {
                match rig.generator.make(bench, draw.seed, draw.size)? {
                    Ok(input) => fails_alike(rig, bench, &input, draw, best),
                    Err(_) => Ok(None),
                }
            })?;
            let Some((_, smaller)) = smaller else { break };
            *best = smaller;
        }
        Ok(())
    }

    fn edit(&mut self, best: &mut Counterexample, deadline: Instant) -> Result<()> {
        let rig = self.rig;
        let mut passed = HashSet::new();
        let mut has_shrunk = true;
        while std::mem::take(&mut has_shrunk) {
            for pass in Pass::ALL {
                // A pass goes on from about where it was, since what failed before will again.
                let mut place = 0;
                loop {
                    let text = Text::new(&best.input);
                    let mut offered = Vec::new();
                    let inputs = (text.edits(pass).enumerate().skip(place))
                        .take_while(|_| Instant::now() < deadline)
                        .map(|(at, edit)| (at, text.with(&edit)))
                        .map(|(at, input)| (at, Key::of_bytes(&input), input))
                        .filter(|(_, key, _)| !passed.contains(key))
                        .inspect(|(_, key, _)| offered.push(*key));
                    let smaller = self.crew.first(inputs, |bench, (at, _, input)| {
                        Ok(fails_alike(rig, bench, &input, best.draw, best)?.map(|it| (at, it)))
                    })?;
                    // Workers may have tried some past the first that failed; those are not settled.
                    offered.truncate(smaller.as_ref().map_or(usize::MAX, |(before, _)| *before));
                    passed.extend(offered);
                    let Some((_, (at, smaller))) = smaller else { break };
                    *best = Counterexample { is_edited: true, ..smaller };
                    (place, has_shrunk) = (at.saturating_sub(pass.steps_back()), true);
                }
            }
        }
        Ok(())
    }
}

fn fails_alike(
    rig: &Rig,
    bench: &mut Bench,
    input: &[u8],
    draw: Draw,
    known: &Counterexample,
) -> Result<Option<Counterexample>> {
    if rig.objection(bench, input)?.is_some() {
        return Ok(None);
    }
    let found = match rig.run(bench, input, draw) {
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
