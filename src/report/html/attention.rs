//! The list of what needs attention.

use std::collections::{BTreeSet, HashMap};

use askama::Template;

use super::choice::Choice;
use crate::marks::MarkedClass;
use crate::model::Attention;
use crate::model::text::listed;
use crate::model::units::count;
use crate::report::class::attention::AttentionGroup;
use crate::report::class::hosts;
use crate::report::class::mistakes::SuspectTests;

/// How many of a problem's suspect tests are named.
const NAMED_SUSPECTS: usize = 4;

#[derive(Template)]
#[template(path = "attention.html", config = "src/report/html/askama.toml")]
pub struct AttentionList<'a> {
    class: &'a MarkedClass<'a>,
    /// Each problem on which the judge failed, with the places of those whom that hit.
    judge_errors: Vec<(&'a str, Vec<usize>)>,
    suspects: Vec<SuspectTests<'a>>,
    host_differences: Vec<String>,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    attention: &'a Attention,
    /// The places of those whom it concerns.
    students: Vec<usize>,
    /// The places of the columns that it is about. Without any, it is about all of the work.
    columns: BTreeSet<usize>,
    choices: Vec<Choice<'a>>,
}

impl<'a> AttentionList<'a> {
    pub fn of(class: &'a MarkedClass) -> Self {
        let judge_errors = class.problems.iter().enumerate().filter_map(|(at, problem)| {
            let marks = class.students.iter().map(|student| &student.cells[at]).zip(0..);
            let hit: Vec<_> = marks.filter(|it| it.0.is_judge_error()).map(|it| it.1).collect();
            (!hit.is_empty()).then_some((&*problem.name, hit))
        });
        let places: HashMap<_, _> = class.students.iter().map(|it| &it.id).zip(0..).collect();
        let entries = AttentionGroup::all(class).into_iter().map(|group| {
            let choices: Vec<_> = group.entry.choices.iter().map(|line| Choice::of(line)).collect();
            let named = choices.iter().filter_map(|choice| choice.column(class));
            Entry {
                attention: group.entry,
                students: group.students.iter().filter_map(|id| places.get(id).copied()).collect(),
                columns: named.chain(group.entry.problems.iter().copied()).collect(),
                choices,
            }
        });
        Self {
            class,
            judge_errors: judge_errors.collect(),
            suspects: SuspectTests::all(class),
            host_differences: hosts::differences(class.hosts),
            entries: entries.collect(),
        }
    }

    pub fn count(&self) -> usize {
        let Self { class: _, judge_errors, suspects, host_differences, entries } = self;
        judge_errors.len() + suspects.len() + host_differences.len() + entries.len()
    }

    fn names(&self, entry: &Entry) -> String {
        listed(
            &entry.students.iter().map(|&at| self.class.students[at].label()).collect::<Vec<_>>(),
        )
    }

    /// The student's id and the column of the cell to which the entry leads.
    fn cell(&self, entry: &Entry) -> Option<(&str, &str)> {
        let [student] = entry.students[..] else { return None };
        let column =
            self.class.columns().nth(entry.columns.first().copied().unwrap_or_default())?;
        Some((&self.class.students[student].id, column))
    }
}
