//! What programs are compared with, and which of them are alike. All text here is safe to print.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{SourceText, Student};

/// A pair with this score or more is flagged.
pub const FLAGGED_SCORE: f32 = 0.5;

/// What a class's programs are compared with, besides each other.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Background {
    /// Whether nothing is to be compared.
    pub is_off: bool,
    /// For each problem, the starter code and the problem's own.
    pub given: Vec<Vec<SourceText>>,
    /// For each problem, the programs of earlier years.
    pub past: Vec<Vec<(Author, Vec<SourceText>)>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Author {
    pub id: String,
    pub name: String,
    pub label: String,
    /// It is the same for all who work together.
    pub team: String,
    /// The name of the earlier class, if it is not this one.
    pub year: Option<String>,
}

/// What was found among the programs for one problem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Similarity {
    pub problem: String,
    /// All else here names a program by the index of its author.
    pub authors: Vec<Author>,
    /// The highest score comes first.
    pub pairs: Vec<Pair>,
    /// The programs that flagged pairs join, in the order of each group's best pair.
    pub groups: Vec<Vec<usize>>,
    /// For each program of this class, its highest score.
    pub best_scores: Vec<f32>,
    /// How many programs of this class hold too little that is uncommon ever to be flagged.
    pub ordinary: usize,
    /// The size of the largest set of identical programs among those.
    pub ordinary_copies: usize,
    /// The pairs that are worth reading, in the order of `pairs`.
    pub evidence: Vec<Evidence>,
    /// The programs of those pairs.
    pub sources: BTreeMap<usize, Vec<SourceText>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pair {
    /// The lower index comes first.
    pub programs: [u32; 2],
    /// From 0 to 1.
    pub score: f32,
    /// How many rare wrong outputs both give.
    pub wrong_outputs: u16,
    /// Whether the files have the same text, whatever they are called.
    pub is_identical: bool,
}

/// Why a pair stands out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Evidence {
    pub pair: Pair,
    pub clues: Vec<Clue>,
    /// The parts that match, in the order of the first program.
    pub parts: Vec<[Lines; 2]>,
}

/// Something rare that both programs have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clue {
    pub kind: ClueKind,
    /// For a wrong output, the name of its test.
    pub text: String,
    /// How many other programs have it.
    pub others: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ClueKind {
    WrongOutput,
    Comment,
    Text,
    Number,
    Name,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lines {
    /// The index of the file among the program's.
    pub file: usize,
    /// Counted from 0.
    pub lines: Range<usize>,
}

impl Author {
    /// `shown` is the hand-in's path, which is all that the members of some teams share.
    pub fn of<C>(student: &Student<C>, shown: &str) -> Self {
        let (id, name, label) = (student.id.clone(), student.name.clone(), student.label());
        let team = student.team.as_ref().map_or(shown, |team| &team.name).into();
        Self { id, name, label, team, year: None }
    }

    pub fn in_year(self, year: &str) -> Self {
        let [id, label] = [self.id, self.label].map(|it| format!("{year}/{it}"));
        Self { id, label, year: Some(year.into()), ..self }
    }

    pub fn is_in_team_with(&self, other: &Self) -> bool {
        (&self.team, &self.year) == (&other.team, &other.year)
    }

    /// Whether it would mean anything if their programs were alike.
    pub fn makes_pair_with(&self, other: &Self) -> bool {
        match (&self.year, &other.year) {
            (None, None) => !self.is_in_team_with(other),
            (Some(_), Some(_)) => false,
            // A platform's numbers change from year to year, so only the name tells who repeats.
            _ => self.name != other.name,
        }
    }
}

impl Similarity {
    pub fn authors_of(&self, pair: &Pair) -> [&Author; 2] {
        pair.indices().map(|at| &self.authors[at])
    }

    pub fn count_flagged(&self) -> usize {
        self.pairs.partition_point(Pair::is_flagged)
    }

    /// For each program, the index of its group.
    pub fn memberships(&self) -> Vec<Option<usize>> {
        let mut memberships = vec![None; self.authors.len()];
        for (at, group) in self.groups.iter().enumerate() {
            group.iter().for_each(|&program| memberships[program] = Some(at));
        }
        memberships
    }
}

impl Pair {
    pub fn indices(&self) -> [usize; 2] {
        self.programs.map(|at| at as usize)
    }

    pub fn is_flagged(&self) -> bool {
        self.score >= FLAGGED_SCORE
    }
}
