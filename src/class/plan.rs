//! Which hand-ins of a class are judged, and what is recorded of them.

use std::collections::{BTreeMap, HashSet};

use super::texts;
use crate::build::{Builder, Identity};
use crate::engine::shard::{Share, taken_by};
use crate::engine::{
    BatchOptions, Contents, Engine, Entry, Event, Skipping, judge_all, near_misses,
};
use crate::language::Language;
use crate::model::similarity::Background;
use crate::model::text::{excerpt, visible};
use crate::model::{
    Attempt, Attention, Cell, GradedClass, GradedProblem, GradedStudent, GradedTest, Host, Marking,
    Result, Shard, Student, Task, Verdict,
};
use crate::roster::{HandIn, Work};
use crate::store::{Inputs, Journal, Key, Placed};
use crate::{judge, score};

/// What a build weighs beside a test, in dividing work among shards.
const BUILD_WEIGHT: usize = 50;
const NOT_JUDGED: &str = "not judged";

/// What is to be judged.
#[derive(Default)]
pub struct Plan<'a> {
    students: Vec<GradedStudent>,
    attention: Vec<Attention>,
    marking: Marking,
    pieces: Vec<Piece<'a>>,
    pub background: Background,
}

struct Piece<'a> {
    student: usize,
    problem: usize,
    rank: usize,
    hand_in: &'a HandIn,
    identity: Identity,
}

/// Is told of each step, by one thread at a time: how many tests it settled, and how many it ran.
pub type ProgressObserver<'a> = &'a mut (dyn FnMut(usize, usize) + Send);

impl<'a> Plan<'a> {
    /// A hand-in that cannot be read is left to the teacher.
    pub fn new(
        builder: &Builder,
        problems: &[Task],
        students: &'a [Student<Work>],
        attention: &[Attention],
        marking: Marking,
    ) -> Result<Self> {
        let mut plan = Self { attention: attention.into(), marking, ..Self::default() };
        for student in students {
            builder.sandbox.interrupt.check()?;
            let cells = student.cells.iter().enumerate().map(|(problem, work)| match work {
                Work::Missing => Cell::Missing,
                Work::Unsettled(reason) => Cell::Unsettled(reason.clone()),
                Work::HandedIn(hand_in) => plan.add(builder, problems, problem, student, hand_in),
            });
            let student = student.with_cells(cells);
            plan.students.push(student);
        }
        Ok(plan)
    }

    fn add(
        &mut self,
        builder: &Builder,
        problems: &[Task],
        problem: usize,
        student: &Student<Work>,
        hand_in: &'a HandIn,
    ) -> Cell {
        let attempts = [hand_in].into_iter().chain(&hand_in.earlier).enumerate();
        let pieces = attempts.map(|(rank, hand_in)| {
            let identity = builder.identify(&hand_in.bundle, &problems[problem])?;
            Ok(Piece { student: self.students.len(), problem, rank, hand_in, identity })
        });
        match pieces.collect::<Result<Vec<_>>>() {
            Ok(pieces) => {
                self.pieces.extend(pieces);
                Cell::Unsettled(NOT_JUDGED.into())
            }
            Err(error) => {
                let reason = visible(error.to_string());
                self.attention.push(Attention::hold(&student.id, reason.clone()).about([problem]));
                Cell::Unsettled(reason)
            }
        }
    }

    /// Each hand-in that will be judged, with the indices of its student and problem.
    pub fn hand_ins(&self) -> impl Iterator<Item = (usize, usize, &HandIn)> {
        self.pieces.iter().map(|piece| (piece.student, piece.problem, piece.hand_in))
    }

    pub fn count_tests(&self, problems: &[Task]) -> usize {
        self.pieces.iter().map(|piece| problems[piece.problem].tests.len()).sum()
    }

    /// Call it before [`Self::keep_to`].
    pub fn inputs(&self, builder: &Builder, contents: &Contents, skipping: Skipping) -> Inputs {
        let hand_ins =
            self.pieces.iter().map(|Piece { student, problem, hand_in, identity, .. }| {
                let HandIn { shown, timing, has_later, is_accepted, bundle, name: _, earlier: _ } =
                    hand_in;
                let left_out: Vec<_> = bundle.left_out.iter().map(|it| it.as_os_str()).collect();
                (
                    student,
                    problem,
                    shown,
                    timing,
                    has_later,
                    is_accepted,
                    left_out,
                    identity.content,
                )
            });
        let languages = self.pieces.iter().filter_map(|piece| piece.language());
        let languages: BTreeMap<_, _> =
            languages.map(|language| (&language.id, language)).collect();
        let settings =
            (languages, skipping == Skipping::Nothing, builder.sandbox.tier.protects_files());
        let Marking { late_rule, manual, cells, overrides: _ } = &self.marking;
        let class = (&self.students, hand_ins.collect::<Vec<_>>(), late_rule, manual, cells);
        Inputs {
            version: format!("{} {}", env!("CARGO_PKG_VERSION"), Key::REVISION),
            problems: contents.of_all().to_string(),
            submissions: Key::of(&class).to_string(),
            settings: Key::of(&settings).to_string(),
        }
    }

    /// Leaves out the hand-ins of other shards.
    pub fn keep_to(&mut self, shard: Shard, problems: &[Task]) {
        let mut seen = HashSet::new();
        let shares = self.pieces.iter().map(|piece| {
            let (content, language) = (&piece.identity.content, piece.language());
            let is_first = seen.insert((piece.problem, *content));
            Share {
                group: *content,
                kind: (piece.problem, language.as_ref().map(|language| language.id.clone())),
                weight: if is_first {
                    BUILD_WEIGHT + problems[piece.problem].tests.len()
                } else {
                    0
                },
            }
        });
        let mut taken = taken_by(shard, &shares.collect::<Vec<_>>()).into_iter();
        self.pieces.retain(|_| taken.next() == Some(true));
    }

    /// The class, with every hand-in still unsettled.
    pub fn frame(&self, problems: &[Task]) -> GradedClass {
        GradedClass {
            problems: problems.iter().map(outline).collect(),
            students: self.students.clone(),
            attention: self.attention.clone(),
            hosts: Vec::new(),
            marking: self.marking.clone(),
            background: self.background.clone(),
        }
    }

    /// Where the results that [`Self::judge`] gave were measured.
    pub fn hosts(&self, builder: &Builder, journal: &Journal) -> Vec<Host> {
        // A stored result is used only with the toolchain that made it.
        let languages = self.pieces.iter().filter_map(|piece| piece.hand_in.bundle.language());
        let toolchains = languages.filter_map(|language| builder.toolchain(language).ok());
        let toolchains: BTreeMap<_, _> =
            toolchains.map(|found| (found.language.id.clone(), found.version.clone())).collect();
        let hosts = journal.machines().into_iter().map(|machine| Host {
            name: machine.name,
            processor: machine.processor,
            toolchains: toolchains.clone(),
        });
        hosts.collect()
    }

    pub fn judge(
        &self,
        engine: &Engine,
        problems: &[Task],
        options: BatchOptions,
        progress: ProgressObserver,
    ) -> Result<Vec<Placed>> {
        // Copies go last, when the results of the first of their kind are in the store.
        let mut seen = HashSet::new();
        let (firsts, copies): (Vec<_>, Vec<_>) = self
            .pieces
            .iter()
            .partition(|piece| seen.insert((piece.problem, piece.identity.content)));
        let mut placed = Vec::with_capacity(self.pieces.len());
        for pieces in [firsts, copies] {
            let entries = pieces
                .iter()
                .map(|piece| Entry::new(&problems[piece.problem], piece.hand_in.bundle.clone()));
            let entries: Vec<_> = entries.collect();
            let mut observer = |entry: usize, event: Event| match event {
                Event::Built(_) => {}
                Event::Tested(_, result) => {
                    progress(1, (!result.is_cached && result.verdict != Verdict::Skipped).into());
                }
                Event::Finished(result) => {
                    progress(entries[entry].task.tests.len() - result.tests.len(), 0);
                }
            };
            let results = judge_all(engine, &entries, options, &mut observer)?;
            let near = options.store.map(|store| near_misses(engine, &entries, &results, store));
            let mut near = near.transpose()?.into_iter().flatten();
            placed.extend(pieces.iter().zip(results).map(|(piece, result)| {
                let language = piece.language();
                let (time_factor, memory_factor) =
                    judge::multipliers(&problems[piece.problem], language);
                let sources = texts::of(&piece.hand_in.bundle);
                let is_cut = sources.len() < piece.hand_in.bundle.own.len()
                    || sources.iter().any(|it| it.is_cut);
                let attempt = Box::new(Attempt {
                    shown: piece.hand_in.shown.clone(),
                    name: piece.hand_in.name.clone(),
                    version: Some(texts::version(&piece.hand_in.bundle)),
                    timing: piece.hand_in.timing,
                    has_later: piece.hand_in.has_later,
                    earlier: Vec::new(),
                    is_accepted: piece.hand_in.is_accepted,
                    language_id: language.map(|language| language.id.clone()),
                    language: language.map(|language| visible(&language.name)),
                    time_factor,
                    memory_factor,
                    sources,
                    whole_sources: is_cut.then(|| texts::whole(&piece.hand_in.bundle)),
                    result,
                    near_miss: near.next().unwrap_or_default(),
                });
                let Piece { student, problem, rank, .. } = **piece;
                Placed { student, problem, rank, attempt, held: None }
            }));
        }
        Ok(placed)
    }
}

impl Piece<'_> {
    fn language(&self) -> Option<&Language> {
        self.hand_in.bundle.language().map(|language| &**language)
    }
}

fn outline(problem: &Task) -> GradedProblem {
    let roles = score::roles(problem);
    let tests = problem.tests.iter().zip(roles).map(|(test, role)| GradedTest {
        groups: role.groups,
        is_unscored: !role.is_scored,
        name: visible(&test.name),
        time_limit: test.limits.time,
        memory_limit: test.limits.memory,
        visible: test.visible,
        command: test.shown_command(),
        hint: test.shown_hint(),
        input: match problem.kind.suite() {
            Some(suite) => excerpt(suite.source_of(&test.name).as_bytes(), false),
            None => texts::beginning(&test.input),
        },
        answer: test.answer.as_deref().map(texts::beginning).unwrap_or_default(),
    });
    GradedProblem {
        name: visible(&problem.name),
        title: problem.title.as_ref().map(visible),
        max_score: score::unjudged(problem, Verdict::Skipped).max_points,
        tests: tests.collect(),
    }
}
