//! Ranks the pairs, joins them into groups, and picks those that are worth reading.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicU32, Ordering};

use serde::Serialize;

use super::entrant::Entrant;
use super::evidence;
use super::index::{Index, in_parallel};
use crate::model::SourceText;
use crate::model::similarity::{Pair, Similarity};

/// The best pairs that are not flagged are listed from this score, so that the teacher sees where
/// the line was drawn. So are as many whose behaviour is alike.
const LISTED_SCORE: f32 = 0.3;
const MOST_UNFLAGGED: usize = 10;
/// A program keeps this many pairs with later ones, which bounds the list for a huge group.
const MOST_PARTNERS: usize = 100;
/// These bound one problem's part of the report.
const MOST_EXPLAINED: usize = 50;
const MOST_SHOWN_BYTES: usize = 1 << 20;
/// In a larger group, only the pairs that hold it together are explained.
const SMALL_GROUP: usize = 4;

/// All that decides what is found for one problem.
#[derive(Serialize)]
pub struct Comparison<'a> {
    pub problem: &'a str,
    /// This class's programs come before those of earlier years.
    pub entrants: Vec<Entrant<'a>>,
    /// The code that counts for nothing.
    pub given: &'a [SourceText],
    /// Whether every pair is listed, however low its score.
    pub lists_all: bool,
}

pub fn compare(comparison: Comparison) -> Similarity {
    let Comparison { problem, entrants, given, lists_all } = comparison;
    let entrants = one_for_each_team(entrants);
    let index = Index::new(&entrants, given);
    let current = entrants.partition_point(|entrant| entrant.author.year.is_none());
    // The bits of floats that are not negative are ordered as the floats are.
    let best: Vec<_> = entrants.iter().map(|_| AtomicU32::new(0)).collect();
    let rows = in_parallel(current, |first| {
        let pairs = index.pairs_from(first).filter(|pair| {
            let [one, other] = pair.indices();
            entrants[one].author.makes_pair_with(&entrants[other].author)
        });
        let pairs = pairs.inspect(|pair| {
            let bits = pair.score.to_bits();
            for best in pair.indices().map(|at| &best[at]) {
                // Reading first is far quicker, since few pairs are a program's best so far.
                if best.load(Ordering::Relaxed) < bits {
                    best.fetch_max(bits, Ordering::Relaxed);
                }
            }
        });
        let mut pairs: Vec<_> = pairs.filter(|pair| lists_all || is_notable(pair)).collect();
        if !lists_all {
            rank(&mut pairs);
            pairs.truncate(MOST_PARTNERS);
            pairs.shrink_to_fit();
        }
        pairs
    });
    let mut pairs: Vec<_> = rows.into_iter().flatten().collect();
    rank(&mut pairs);
    let listed = worth_listing(&pairs);
    let (groups, ranks) = grouped(&listed, entrants.len());
    let chosen = worth_reading(&listed, &ranks, &entrants);
    let shown = BTreeSet::from_iter(chosen.iter().flat_map(Pair::indices));
    let mut copies = HashMap::new();
    for at in (0..current).filter(|&at| index.is_ordinary(at)) {
        *copies.entry(index.original_of(at)).or_insert(0) += 1;
    }
    Similarity {
        problem: problem.into(),
        pairs: if lists_all { pairs } else { listed },
        groups,
        best_scores: best
            .into_iter()
            .take(current)
            .map(|it| f32::from_bits(it.into_inner()))
            .collect(),
        ordinary: copies.values().sum(),
        ordinary_copies: copies.into_values().max().unwrap_or(0),
        evidence: in_parallel(chosen.len(), |at| evidence::of(chosen[at], &entrants, &index)),
        sources: shown.into_iter().map(|at| (at, entrants[at].sources.to_vec())).collect(),
        authors: entrants.into_iter().map(|entrant| entrant.author).collect(),
    }
}

/// A team's program is every member's, and would otherwise seem less rare than it is.
fn one_for_each_team(all: Vec<Entrant>) -> Vec<Entrant> {
    let mut kept: Vec<Entrant> = Vec::new();
    for entrant in all {
        let is_same = |it: &&mut Entrant| {
            entrant.author.is_in_team_with(&it.author) && it.sources == entrant.sources
        };
        match kept.iter_mut().find(is_same) {
            Some(first) => first.author.label += &format!(", {}", entrant.author.label),
            None => kept.push(entrant),
        }
    }
    kept
}

/// The sort is stable, so equal scores stay in the order of the class.
fn rank(pairs: &mut [Pair]) {
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
}

fn is_notable(pair: &Pair) -> bool {
    pair.score >= LISTED_SCORE || pair.wrong_outputs > 0
}

fn worth_listing(ranked: &[Pair]) -> Vec<Pair> {
    let mut rooms = [0..MOST_UNFLAGGED, 0..MOST_UNFLAGGED];
    let listed = ranked.iter().filter(|pair| {
        pair.is_flagged()
            || is_notable(pair) && rooms[usize::from(pair.wrong_outputs > 0)].next().is_some()
    });
    listed.copied().collect()
}

/// The groups, and for each pair how many better ones its group has; `None` if it adds little.
fn grouped(ranked: &[Pair], programs: usize) -> (Vec<Vec<usize>>, Vec<Option<usize>>) {
    let mut leaders: Vec<_> = (0..programs).collect();
    let joins = ranked.iter().map(|pair| {
        let [one, other] = pair.indices().map(|at| leaders[at]);
        if pair.is_flagged() && one != other {
            leaders.iter_mut().filter(|it| **it == other).for_each(|it| *it = one);
        }
        one != other
    });
    let joins: Vec<_> = joins.collect();
    let mut members = vec![Vec::new(); programs];
    (0..programs).for_each(|at| members[leaders[at]].push(at));
    let (mut groups, mut counts) = (Vec::new(), vec![0; programs]);
    let ranks = ranked.iter().zip(joins).map(|(pair, does_join)| {
        let leader = leaders[pair.indices()[0]];
        if !pair.is_flagged() {
            return does_join.then_some(SMALL_GROUP);
        }
        groups.extend((counts[leader] == 0).then(|| members[leader].clone()));
        (does_join || members[leader].len() <= SMALL_GROUP).then(|| {
            counts[leader] += 1;
            counts[leader] - 1
        })
    });
    let ranks = ranks.collect();
    (groups, ranks)
}

/// Each group gets its best pair in before any gets its second, so that a large one hides no other.
fn worth_reading(ranked: &[Pair], ranks: &[Option<usize>], entrants: &[Entrant]) -> Vec<Pair> {
    let mut order: Vec<_> = (0..ranked.len()).filter(|&at| ranks[at].is_some()).collect();
    order.sort_by_key(|&at| ranks[at]);
    let mut bytes = 0;
    let fitting = order.into_iter().take(MOST_EXPLAINED).take_while(|&at| {
        let sources = ranked[at].indices().into_iter().flat_map(|it| entrants[it].sources);
        let has_room = bytes < MOST_SHOWN_BYTES;
        bytes += sources.map(|source| source.text.len()).sum::<usize>();
        has_room
    });
    BTreeSet::from_iter(fitting).into_iter().map(|at| ranked[at]).collect()
}
