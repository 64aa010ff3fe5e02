//! Which programs have which features, what each feature weighs, and the score of every pair.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::{panic, slice, thread};

use super::entrant::Entrant;
use super::features::{self, FEATURE_BITS, Feature, Kind};
use crate::model::SourceText;
use crate::model::similarity::{FLAGGED_SCORE, Pair};

const PROGRAM_BITS: u32 = u64::BITS - FEATURE_BITS;
/// The weight that two programs must share at the least to be flagged: about 10 lines of their own.
const LEAST_EVIDENCE: f32 = 7.5;
/// A program with fewer statements that count has little room to differ. For each that it lacks, a
/// third more evidence is asked.
const FEW_STATEMENTS: usize = 6;
/// A program of about 100 lines weighs this.
const LARGE_WEIGHT: f32 = 150.0;
/// All that most of the class wrote weighs at most this in a program. It can order pairs that
/// share nothing else, and flags none.
const MOST_COMMON_WEIGHT: f32 = 2.5;
/// Two students seldom type so many characters exactly alike, so less else is asked of such a copy.
const LONG_TEXT: usize = 200;
const LEAST_SCORE_OF_LONG_COPY: f32 = 0.3;
/// The score that wrong outputs alone can give. Students make the same slips unaided.
const MOST_FROM_BEHAVIOUR: f32 = 0.3;
const MOST_THREADS: usize = 8;

pub struct Index {
    /// Each is a feature above the index of a program that has it. They are sorted.
    entries: Vec<u64>,
    given: HashSet<Feature>,
    programs: Vec<Program>,
}

#[derive(Default)]
struct Program {
    /// How many programs are of its family.
    peers: usize,
    /// The index of the first program with the same text.
    original: usize,
    is_long: bool,
    /// How many of its statements weigh anything.
    statements: usize,
    /// The weight of its code, and that of its surface.
    weights: [f32; 2],
    /// For each feature, its weight and the entries of the later programs that have it.
    shared: Vec<(f32, Range<u32>)>,
}

/// What two programs share.
#[derive(Clone, Copy, Default)]
struct Overlap {
    /// The weight of code, and that of surface.
    weights: [f32; 2],
    wrong_outputs: u16,
}

impl Index {
    pub fn new(entrants: &[Entrant], given: &[SourceText]) -> Self {
        let lists = in_parallel(entrants.len(), |at| {
            let mut own = Vec::new();
            features::read(entrants[at].sources, &mut |feature, _| own.push(feature));
            own.extend(
                entrants[at].wrong_outputs.iter().map(|it| Feature::new(Kind::WrongOutput, it)),
            );
            own.sort_unstable();
            own.dedup();
            Vec::from_iter(own.iter().map(|feature| feature.0 << PROGRAM_BITS | at as u64))
        });
        let mut entries: Vec<_> = lists.into_iter().flatten().collect();
        entries.sort_unstable();
        let mut index =
            Self { entries, given: features_of_given(given), programs: programs(entrants) };
        index.weigh();
        index
    }

    fn weigh(&mut self) {
        let all = || self.entries.chunk_by(|a, b| feature(*a) == feature(*b));
        let mut common = vec![0.0_f32; self.programs.len()];
        for holders in all().filter(|holders| self.is_common(holders)) {
            let weight = self.weight(holders);
            holders.iter().for_each(|&entry| common[program(entry)] += weight);
        }
        let discount = (MOST_COMMON_WEIGHT / common.into_iter().fold(0.0, f32::max)).min(1.0);
        let weighed = all().map(|holders| {
            (
                self.weight(holders) * if self.is_common(holders) { discount } else { 1.0 },
                holders.len() as u32,
            )
        });
        let mut start = 0;
        for (weight, count) in weighed.collect::<Vec<_>>() {
            let end = start + count;
            for at in (start..end).filter(|_| weight > 0.0) {
                let entry = self.entries[at as usize];
                let (kind, program) = (feature(entry).kind(), &mut self.programs[program(entry)]);
                if kind != Kind::WrongOutput {
                    program.weights[usize::from(kind.is_surface())] += weight;
                }
                program.statements += usize::from(kind == Kind::Statement);
                program.shared.extend((at + 1 < end).then_some((weight, at + 1..end)));
            }
            start = end;
        }
    }

    /// It falls with the number of programs that have the feature, to nothing if all do.
    fn weight(&self, holders: &[u64]) -> f32 {
        let (feature, count) = (feature(holders[0]), holders.len());
        let peers = self.programs[program(holders[0])].peers;
        let rarity = match feature.kind() {
            Kind::WrongOutput => f32::from(count <= 2 + self.programs.len() / 10),
            kind if kind.is_surface() && self.is_common(holders) => 0.0,
            _ if self.given.contains(&feature) || count > 2 && count >= peers => 0.0,
            _ => 1.0 - (count as f32).ln() / (peers as f32 + 1.0).ln(),
        };
        rarity * feature.kind().weight()
    }

    /// Whether most programs have it, apart from the two that are compared.
    fn is_common(&self, holders: &[u64]) -> bool {
        feature(holders[0]).kind() != Kind::WrongOutput
            && 2 * holders.len() > self.programs[program(holders[0])].peers + 2
    }

    /// The weight of a feature that counts, and how many programs have it.
    pub fn look_up(&self, wanted: Feature) -> Option<(f32, usize)> {
        let from = &self.entries[self.entries.partition_point(|&it| feature(it) < wanted)..];
        let holders = &from[..from.partition_point(|&it| feature(it) == wanted)];
        let weight =
            (!holders.is_empty() && !self.is_common(holders)).then(|| self.weight(holders));
        Some((weight.filter(|weight| *weight > 0.0)?, holders.len()))
    }

    pub fn original_of(&self, program: usize) -> usize {
        self.programs[program].original
    }

    /// Whether even a copy of it would not be flagged.
    pub fn is_ordinary(&self, program: usize) -> bool {
        let own = &self.programs[program];
        let least = if own.is_long { LEAST_SCORE_OF_LONG_COPY } else { FLAGGED_SCORE };
        code_score(own, own, own.weights) < least
    }

    /// The pairs of a program with each later one.
    pub fn pairs_from(&self, first: usize) -> impl Iterator<Item = Pair> {
        let (own, mut overlaps) =
            (&self.programs[first], vec![Overlap::default(); self.programs.len()]);
        for (weight, later) in &own.shared {
            let later = &self.entries[later.start as usize..later.end as usize];
            match feature(later[0]).kind() {
                Kind::WrongOutput => later.iter().for_each(|&entry| {
                    let count = &mut overlaps[program(entry)].wrong_outputs;
                    *count = count.saturating_add(1);
                }),
                kind => {
                    let at = usize::from(kind.is_surface());
                    later.iter().for_each(|&entry| overlaps[program(entry)].weights[at] += weight);
                }
            }
        }
        overlaps.into_iter().enumerate().skip(first + 1).map(move |(second, overlap)| {
            let (Overlap { weights, wrong_outputs }, other) = (overlap, &self.programs[second]);
            let is_identical = own.original == other.original;
            let code = match is_identical && !self.is_ordinary(first) {
                true => 1.0,
                false => code_score(own, other, weights),
            };
            let behaviour = MOST_FROM_BEHAVIOUR * (1.0 - 1.0 / (1.0 + f32::from(wrong_outputs)));
            let score = code + (1.0 - code) * behaviour;
            Pair { programs: [first as u32, second as u32], score, wrong_outputs, is_identical }
        })
    }
}

/// The share of the lighter program that the other has too, lowered where there is little to go by.
fn code_score(one: &Program, other: &Program, [code, surface]: [f32; 2]) -> f32 {
    let needed = match one.peers {
        // Nobody else shows what is usual.
        ..=2 => 3.0 * LEAST_EVIDENCE,
        // A larger class has more pairs that are alike by chance.
        peers => LEAST_EVIDENCE.max(2.6 * (peers as f32).ln()),
    };
    let lacking = FEW_STATEMENTS.saturating_sub(one.statements.min(other.statements));
    let needed = needed * (1.0 + lacking as f32 / 3.0);
    // An editor's template or a licence must not make a pair by itself.
    let surface = surface.min(code + needed / 4.0);
    let [lighter, heavier] = [f32::min, f32::max].map(|it| it(one.weights[0], other.weights[0]));
    // Less is asked where neither has anything that the other lacks.
    let has_substance = one.is_long && other.is_long && code > 2.0 * MOST_COMMON_WEIGHT;
    let wholeness = if has_substance { code / heavier.max(1.0) } else { 0.0 };
    let needed = needed * (1.0 - wholeness.powi(4) / 2.0);
    // In a large program, a part is enough.
    let rest = (lighter - code).max(0.0) * (LARGE_WEIGHT / lighter).sqrt().min(1.0);
    (code + surface) / (code + surface + rest + needed)
}

fn programs(entrants: &[Entrant]) -> Vec<Program> {
    let families: Vec<_> = entrants.iter().map(|it| features::family(it.sources)).collect();
    let (mut sizes, mut originals) = (HashMap::new(), HashMap::new());
    families.iter().for_each(|family| *sizes.entry(family).or_insert(0) += 1);
    let programs = entrants.iter().enumerate().map(|(at, entrant)| Program {
        peers: sizes[&families[at]],
        original: *originals.entry(entrant.texts()).or_insert(at),
        is_long: entrant
            .texts()
            .iter()
            .flat_map(|it| it.split_whitespace())
            .map(str::len)
            .sum::<usize>()
            >= LONG_TEXT,
        ..Program::default()
    });
    programs.collect()
}

/// Students may have taken a file alone, or with those that declare its names.
fn features_of_given(given: &[SourceText]) -> HashSet<Feature> {
    let mut families = HashMap::<_, Vec<_>>::new();
    for file in given {
        families.entry(features::family(slice::from_ref(file))).or_default().push(file.clone());
    }
    let mut all = HashSet::new();
    for sources in
        given.chunks(1).chain(families.values().map(Vec::as_slice).filter(|it| it.len() > 1))
    {
        features::read(sources, &mut |feature, _| _ = all.insert(feature));
    }
    all
}

fn feature(entry: u64) -> Feature {
    Feature(entry >> PROGRAM_BITS)
}

fn program(entry: u64) -> usize {
    (entry & ((1 << PROGRAM_BITS) - 1)) as usize
}

/// `work` for each number below `count`, in order.
pub fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let share = |first| Vec::from_iter((first..count).step_by(threads).map(&work)).into_iter();
    thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|first| scope.spawn(move || share(first))).collect();
        let joined =
            running.into_iter().map(|it| it.join().unwrap_or_else(|it| panic::resume_unwind(it)));
        let mut shares: Vec<_> = joined.collect();
        (0..count).filter_map(|at| shares[at % threads].next()).collect()
    })
}
