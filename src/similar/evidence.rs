//! Why a pair stands out: the rare things that both have, and the parts that match.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::entrant::Entrant;
use super::features::{self, Feature, Kind, Step};
use super::index::Index;
use crate::model::similarity::{Clue, ClueKind, Evidence, Lines, Pair};
use crate::model::text::clipped;

const MOST_CLUES_OF_A_KIND: usize = 3;
const LONGEST_CLUE: usize = 80;
/// A shorter string, number or name is shared by chance too often to be worth naming.
const SHORTEST_CLUE: usize = 4;
/// A part is not looked for from a statement that a program repeats more often than this.
const MOST_REPEATS: usize = 20;

pub fn of(pair: Pair, entrants: &[Entrant], index: &Index) -> Evidence {
    let [(own_steps, own), (other_steps, others)] = pair.indices().map(|at| {
        let mut named = BTreeMap::new();
        let steps = features::read(entrants[at].sources, &mut |feature, text| {
            if text.len() >= SHORTEST_CLUE {
                named.entry(feature).or_insert_with(|| clipped(text, LONGEST_CLUE));
            }
        });
        let outputs = entrants[at].wrong_outputs.iter();
        named.extend(outputs.map(|it| (Feature::new(Kind::WrongOutput, it), it.0.to_owned())));
        (steps, named)
    });
    let shared = own.into_iter().filter(|(feature, _)| others.contains_key(feature));
    let clues = shared.filter_map(|(feature, text)| {
        let kind = match feature.kind() {
            Kind::WrongOutput => ClueKind::WrongOutput,
            Kind::Comment => ClueKind::Comment,
            Kind::Text => ClueKind::Text,
            Kind::Literal | Kind::Constant => ClueKind::Number,
            _ => ClueKind::Name,
        };
        let others = index.look_up(feature)?.1 - 2;
        (4 * others < entrants.len()).then_some(Clue { kind, text, others })
    });
    let mut clues: Vec<_> = clues.collect();
    clues.sort_by_key(|clue| (clue.kind, clue.others, Reverse(clue.text.len()), clue.text.clone()));
    let kinds = clues.chunk_by(|a, b| a.kind == b.kind);
    let clues = kinds.flat_map(|clues| clues.iter().take(MOST_CLUES_OF_A_KIND)).cloned().collect();
    Evidence { pair, clues, parts: parts([&own_steps, &other_steps], index) }
}

/// Runs of equal statements, the longest first, of which no two share a line.
fn parts(steps: [&[Step]; 2], index: &Index) -> Vec<[Lines; 2]> {
    let mut runs = runs(steps);
    runs.sort_by_key(|&(_, length)| Reverse(length));
    let (mut parts, mut taken) = (Vec::new(), [HashSet::new(), HashSet::new()]);
    for (starts, length) in runs {
        let is_free = |offset: &usize| {
            (0..2).all(|side| {
                let Lines { file, lines } = &steps[side][starts[side] + offset].place;
                lines.clone().all(|line| !taken[side].contains(&(*file, line)))
            })
        };
        let free = (0..length).skip_while(|it| !is_free(it)).take_while(is_free);
        let free: Vec<_> = free.collect();
        let counts = |&offset: &usize| index.look_up(steps[0][starts[0] + offset].feature);
        // What is given or common is shown only between things that count.
        let mut telling = free.iter().filter(|offset| counts(offset).is_some());
        let Some(&first) = telling.next() else { continue };
        let last = telling.next_back().map_or(first, |last| *last);
        let part = [0, 1].map(|side| {
            let [from, to] = [first, last].map(|offset| &steps[side][starts[side] + offset].place);
            Lines { file: from.file, lines: from.lines.start..to.lines.end.max(from.lines.end) }
        });
        for (Lines { file, lines }, taken) in part.iter().zip(&mut taken) {
            taken.extend(lines.clone().map(|line| (*file, line)));
        }
        parts.push(part);
    }
    parts.sort_by_key(|[own, _]| (own.file, own.lines.start));
    parts
}

/// Where each run starts on either side, and its length. None leaves its file.
fn runs([own, others]: [&[Step]; 2]) -> Vec<([usize; 2], usize)> {
    let mut places = HashMap::<_, Vec<_>>::new();
    others.iter().enumerate().for_each(|(at, it)| places.entry(it.feature).or_default().push(at));
    // For each distance between the two sides, where its latest run ends.
    let (mut runs, mut ends) = (Vec::new(), HashMap::new());
    for (start, step) in own.iter().enumerate() {
        for &other in places.get(&step.feature).into_iter().flatten().take(MOST_REPEATS) {
            let end = ends.entry(start.wrapping_sub(other)).or_insert(0);
            if *end <= start {
                let files = (step.place.file, others[other].place.file);
                let run = own[start..].iter().zip(&others[other..]).take_while(|(a, b)| {
                    a.feature == b.feature && (a.place.file, b.place.file) == files
                });
                *end = start + run.count();
                runs.push(([start, other], *end - start));
            }
        }
    }
    runs
}
