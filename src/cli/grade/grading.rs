//! Judges a class, or one shard of it, on this machine.

use std::env;
use std::time::{Duration, Instant};

use super::outputs::Outputs;
use crate::class::{self, Plan};
use crate::cli::exit::Status;
use crate::engine::{BatchOptions, Contents, Engine, ResultStore, Skipping, settle};
use crate::marks::MarkedClass;
use crate::model::text::visible;
use crate::model::units::{count, show_time};
use crate::model::{Attention, GradedClass, Package, Result, Shard, Task, Verdict, visible_path};
use crate::os;
use crate::report::class::terminal;
use crate::report::terminal::warning;
use crate::store::{Journal, Machine, Placed, ShardRecord, Store};

/// How often a shard notes how far it is.
const NOTE_INTERVAL: Duration = Duration::from_secs(1);

/// A class that is ready to be judged.
pub struct Grading<'a> {
    pub engine: &'a Engine,
    pub problems: Vec<Package>,
    pub contents: Contents,
    pub plan: Plan<'a>,
    pub skipping: Skipping,
    /// Whether stored results are to go unused.
    pub starts_afresh: bool,
    pub store: Store,
    pub outputs: Outputs<'a>,
}

impl Grading<'_> {
    pub fn whole(mut self) -> Result<Status> {
        self.hold_alone()?;
        self.store.discard_shards(|_| true)?;
        if self.starts_afresh {
            self.store.forget_results()?;
        }
        let journal = self.store.journal(this_machine()).load()?;
        let (mut class, attempts) = self.judge(&journal, None)?;
        // After a judge error, results that went unused are wanted again.
        if !has_judge_error(&attempts) {
            // What cannot be tidied only takes room.
            let _ = journal.tidy();
        }
        class::fill(&mut class, attempts);
        self.outputs.publish(&self.store, class)
    }

    pub fn shard(mut self, shard: Shard) -> Result<Status> {
        let out = self.store.out().to_owned();
        let interrupt = Some(&self.engine.builder.sandbox.interrupt);
        self.store.start_shard(shard, &mut self.outputs.waiting(&out, interrupt))?;
        let inputs = self.plan.inputs(&self.engine.builder, &self.contents, self.skipping);
        self.plan.keep_to(shard, &tasks(&self.problems));
        let (machine, programs) = (this_machine(), count(self.plan.hand_ins().count(), "program"));
        self.outputs
            .screen
            .print(&format!("Shard {shard} takes {programs}, on {}\n", machine.name));
        if self.problems.iter().any(|problem| problem.derived_time_limit.is_some()) {
            self.outputs.screen.print(&warning(
                "a time limit is derived by timing, so shards are sure to agree on it only if \
                 they share one --out or are given --time-limit",
            ));
        }
        let journal = self.store.journal(machine);
        let journal = if self.starts_afresh { journal } else { journal.load()? };
        let (frame, attempts) = self.judge(&journal, Some(shard))?;
        let has_failed = has_judge_error(&attempts);
        let record = ShardRecord { inputs, frame, attempts };
        self.store.finish_shard(shard, &record)?;

        let mut share = record.frame;
        class::fill(&mut share, record.attempts);
        let (errors, out) = (terminal::judge_errors(&MarkedClass::of(&share)), visible_path(&out));
        self.outputs.screen.print(&format!(
            "Shard {shard} is stored in {out}. `juror merge` joins the shards.\n{errors}"
        ));
        Ok(if has_failed { Status::JudgeFailed } else { Status::Passed })
    }

    pub fn hold_alone(&mut self) -> Result<()> {
        let out = self.store.out().to_owned();
        self.store.hold_alone(
            &mut self.outputs.waiting(&out, Some(&self.engine.builder.sandbox.interrupt)),
        )
    }

    /// The class with its hand-ins still unsettled, and the attempts that settle them.
    fn judge(
        &mut self,
        journal: &Journal,
        shard: Option<Shard>,
    ) -> Result<(GradedClass, Vec<Placed>)> {
        let Self { engine, problems, plan, store, .. } = self;
        let (screen, results) =
            (&mut self.outputs.screen, ResultStore { journal, contents: &self.contents });
        let mut notes = Vec::new();
        for problem in std::mem::take(problems) {
            if problem.derived_time_limit.is_some() {
                screen.start_spinner("timing the accepted solutions");
            }
            let settled = settle(engine, problem, Some(results), Some(store))?;
            settled.package.flaws.warnings.iter().for_each(|text| screen.print(&warning(text)));
            problems.push(settled.package);
            notes.push(settled.origin);
        }
        let options = BatchOptions {
            skipping: self.skipping,
            store: Some(results),
            keep_output: None,
            is_brief: true,
        };
        let tasks = &tasks(problems);
        let mut frame = plan.frame(tasks);
        frame.attention.extend(doubts(problems));
        for (problem, note) in frame.problems.iter().zip(notes) {
            screen.print(&terminal::problem(problem, note.as_deref()));
        }

        screen.start_bar(plan.count_tests(tasks), "grading");
        let start = Instant::now();
        let (mut settled, mut run, mut last_note) = (0, 0, start);
        let attempts = plan.judge(engine, tasks, options, &mut |tests, runs| {
            (settled, run) = (settled + tests, run + runs);
            screen.advance(tests);
            if let Some(shard) = shard.filter(|_| last_note.elapsed() > NOTE_INTERVAL) {
                store.note_progress(shard, settled);
                last_note = Instant::now();
            }
        })?;
        journal.flush()?;
        shard.inspect(|&shard| store.note_progress(shard, settled));
        screen.end_bar();
        let results = attempts.iter().flat_map(|placed| &placed.attempt.result.tests);
        screen.print(&format!(
            "Ran {} and reused {} in {} ({}, sandbox {})\n\n",
            count(run, "test"),
            results.filter(|result| result.is_cached).count(),
            show_time(start.elapsed()),
            count(engine.jobs, "job"),
            engine.builder.sandbox.tier
        ));
        frame.hosts = plan.hosts(&engine.builder, journal);
        Ok((frame, attempts))
    }
}

/// An entry for each thing that may make the marks on these problems wrong.
pub fn doubts(problems: &[Package]) -> impl Iterator<Item = Attention> {
    problems.iter().flat_map(|problem| {
        let reasons =
            problem.flaws.doubts.iter().map(|it| format!("{}: {it}", visible(&problem.task.name)));
        reasons.map(Attention::doubt)
    })
}

fn has_judge_error(attempts: &[Placed]) -> bool {
    attempts.iter().any(|placed| placed.attempt.result.score.verdict == Verdict::JudgeError)
}

fn this_machine() -> Machine {
    let name = env::var("SLURMD_NODENAME").unwrap_or_else(|_| os::host_name());
    Machine { name: visible(name), processor: visible(os::processor()) }
}

pub fn tasks(packages: &[Package]) -> Vec<Task> {
    packages.iter().map(|package| package.task.clone()).collect()
}
