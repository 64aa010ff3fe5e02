//! Which of an author's programs is meant for a problem.

use std::sync::Arc;

use super::attempts::{Contender, supersedes};
use super::codebase::Codebase;
use super::context::Context;
use super::driver::Added;
use super::selection::Selection;
use super::suite::suite_for;
use super::unit::Unit;
use crate::model::text::listed;
use crate::model::{Cause, Doubt};

/// The programs that could be meant, earliest first.
pub struct Choice {
    pub rivals: Vec<Selection>,
    /// The index of the one to judge, and why; `None` if juror cannot tell.
    pub chosen: Option<(usize, Reason)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// There is no other, apart from copies.
    Only,
    Latest,
    /// It alone is called `main`, or has one.
    LooksLikeMain,
}

impl Choice {
    /// The files that start the programs that were not chosen, latest first.
    pub fn others(&self, code: &Codebase) -> Vec<String> {
        let others =
            (0..self.rivals.len()).rev().filter(|&at| self.chosen.is_none_or(|it| it.0 != at));
        others.map(|at| code.files[self.rivals[at].file()].name()).collect()
    }

    /// The chosen program, and then each other attempt, the latest first. Copies count, since
    /// one may be on time where another is not.
    pub fn attempts(&self, code: &Codebase, context: &Context) -> Vec<usize> {
        let mut left: Vec<_> = self.rivals.iter().enumerate().collect();
        let (mut order, mut next) = (Vec::new(), self.chosen.map(|(at, _)| at));
        while let Some(at) = next {
            order.push(at);
            left.retain(|(other, _)| *other != at);
            let has_attempts = matches!(self.chosen, Some((_, Reason::Latest)));
            next =
                code.latest(&left, context).or(left.last().map(|it| it.0)).filter(|_| has_attempts);
        }
        order
    }

    /// An editor's empty `main.py` may lie beside the real program.
    pub fn doubt(&self, code: &Codebase) -> Option<Doubt> {
        self.chosen.filter(|(_, reason)| *reason == Reason::LooksLikeMain)?;
        let others = self.others(code);
        let reason = format!("it passes no test, and {} may be what is meant", listed(&others));
        Some(Doubt { reason, cause: Cause::Rivals(others) })
    }
}

impl Codebase {
    /// `programs` are [`Codebase::programs`].
    pub fn choose(&self, problem: usize, programs: &[Selection], context: &Context) -> Choice {
        let mut entries = self.entries_for(problem, programs, context);
        let attempt = |entry: &Arc<Unit>| entry.file.map(|file| self.files[file].attempt);
        let last = entries.iter().map(attempt).max();
        entries.retain(|entry| Some(attempt(entry)) == last);
        let mut rivals: Vec<_> =
            entries.iter().map(|it| self.select(it, &[], problem, context)).collect();
        // `main.py` is not beaten by a `sum.py` that it imports.
        let named: Vec<_> =
            entries.iter().filter(|it| it.claim.by_file).map(|it| it.file).collect();
        keep_if_any(&mut rivals, |rival| rival.files().any(|file| named.contains(&Some(file))));
        keep_if_any(&mut rivals, |rival| {
            !named.is_empty() || rival.entry.claim.problems == [problem]
        });
        let building = &context.problems[problem].building;
        if let Some(made) = building.program.as_ref().filter(|_| building.uses_make) {
            keep_if_any(&mut rivals, |rival| rival.entry.is_called(made));
        }
        rivals.sort_by_key(|rival| {
            let file = &self.files[rival.file()];
            (file.upload, file.received, file.edited, file.inner.as_os_str().len())
        });
        let all: Vec<_> = rivals.iter().enumerate().collect();
        let is_one_language = rivals.iter().all(|it| it.language.id == rivals[0].language.id);
        let chosen = if all.iter().all(|(_, rival)| rival.is_identical_to(&rivals[0])) {
            all.first().map(|_| (0, Reason::Only))
        } else if let Some(latest) = self.latest(&all, context) {
            Some((latest, Reason::Latest))
        } else {
            let mut likely = all.clone();
            keep_if_any(&mut likely, |(_, rival)| rival.entry.has_usual_start_name());
            keep_if_any(&mut likely, |(_, rival)| rival.entry.has_main());
            let latest =
                self.latest(&likely, context).filter(|_| is_one_language && named.is_empty());
            latest.map(|at| (at, Reason::LooksLikeMain))
        };
        Choice { rivals, chosen }
    }

    /// The program of `entry` for a problem. `more` are further files of the author's, by index.
    pub fn select(
        &self,
        entry: &Arc<Unit>,
        more: &[usize],
        problem: usize,
        context: &Context,
    ) -> Selection {
        if let Some(suite) = suite_for(entry, problem, context) {
            return self.select_for_suite(suite, entry, more);
        }
        let mut added = Added::of(context, problem, &entry.language);
        if added.driver(self).is_none() {
            let mut told = more.iter().filter_map(|file| Some(&self.units.get(file)?.language));
            let wider = told.find(|language| language.is_foreign(&entry.path));
            added = Added::of(context, problem, wider.unwrap_or_else(|| self.language_for(entry)));
        }
        added.link(self, entry, more)
    }

    fn entries_for(
        &self,
        problem: usize,
        programs: &[Selection],
        context: &Context,
    ) -> Vec<Arc<Unit>> {
        let is_one_problem = context.names.all().len() == 1;
        let is_for = |unit: &Unit| is_one_problem || unit.claim.problems == [problem];
        let asked =
            context.problems[problem].kind.suite().map(|it| self.entries_for_suite(it, is_for));
        if let Some(asked) = asked.filter(|asked| !asked.is_empty()) {
            return asked;
        }
        let mut own: Vec<_> = programs.iter().filter(|program| is_for(&program.entry)).collect();
        let mut entries = Vec::new();
        for language in context.languages.all() {
            let added = Added::of(context, problem, language);
            let is_own = |unit: &&Arc<Unit>| unit.language.id == language.id;
            let units: Vec<_> = self.units.values().filter(is_own).collect();
            if units.is_empty() || added.driver(self).is_none() {
                continue;
            }
            // What the driver asks for tells the problem as well as a name does.
            let mut eligible = units.clone();
            eligible.retain(|unit| is_for(unit) || unit.claim.problems.is_empty());
            let mut providers = added.providers(&eligible);
            if providers.is_empty() && own.iter().all(|it| it.language.id != language.id) {
                providers.extend(units.iter().filter(|unit| unit.is_header && is_for(unit)));
            }
            if !providers.is_empty() {
                own.retain(|program| program.language.id != language.id && !program.is_aside);
                entries.extend(providers.into_iter().cloned());
            }
        }
        let has_stray =
            programs.iter().any(|it| !it.is_aside && it.entry.claim.problems.len() != 1);
        if has_stray || own.iter().any(|program| !program.is_aside) {
            own.retain(|program| !program.is_aside);
        }
        entries.extend(own.iter().map(|program| Arc::clone(&program.entry)));
        entries
    }

    fn latest(&self, rivals: &[(usize, &Selection)], context: &Context) -> Option<usize> {
        let candidate = |rival: &Selection| Contender {
            file: &self.files[rival.file()],
            language: &self.units[&rival.file()].language.id,
            is_named: rival.entry.claim.by_file,
        };
        let beats = |a: &Selection, b: &Selection| {
            a.is_identical_to(b) || supersedes(&candidate(a), &candidate(b), &context.names)
        };
        rivals.iter().find(|(_, a)| rivals.iter().all(|(_, b)| beats(a, b))).map(|(at, _)| *at)
    }
}

fn keep_if_any<T>(all: &mut Vec<T>, is_preferred: impl Fn(&T) -> bool) {
    if all.len() > 1 && all.iter().any(&is_preferred) {
        all.retain(is_preferred);
    }
}
