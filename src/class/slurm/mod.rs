//! Sees a job array of shards through to its end, sending again those that are lost.

mod commands;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};
use std::{fs, thread};

pub use commands::Array;
use commands::Job;

use crate::model::{Error, Result, Shard};
use crate::os::Interrupt;
use crate::store::Store;

/// How often a shard is submitted. What Slurm requeues by itself does not count.
const MOST_TRIES: u32 = 3;
/// The pause between looks at the queue grows with the time gone by, to spare the controller.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);
/// How long the controller may be out of reach, as it is while it restarts.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);
const STEP: Duration = Duration::from_millis(50);
const LOG_LINES: usize = 10;

pub enum News {
    Submitted {
        job: String,
        shards: usize,
    },
    /// What the unfinished shards are doing, such as "2 running, 6 pending (Priority)".
    Queue(String),
    /// Slurm's reason for keeping shards waiting, other than their turn. Each is told once.
    Obstacle(String),
    Finished(Shard),
    Lost(Shard),
}

/// Jobs with unfinished shards, which are cancelled if juror gives up or is interrupted.
struct Jobs(Vec<(Job, Vec<Shard>)>);

impl Drop for Jobs {
    fn drop(&mut self) {
        self.0.iter().for_each(|(job, _)| job.cancel());
    }
}

/// Returns once `store` holds the record of every shard.
pub fn supervise(
    array: &Array,
    store: &Store,
    interrupt: &Interrupt,
    tell: &mut dyn FnMut(News),
) -> Result<()> {
    let start = Instant::now();
    let (mut jobs, mut last_answer) = (Jobs(Vec::new()), start);
    let mut unsent: Vec<_> = Shard::all(array.shards).collect();
    let mut losses = BTreeMap::<Shard, u32>::new();
    let mut obstacles = BTreeSet::new();
    while !unsent.is_empty() || !jobs.0.is_empty() {
        if !unsent.is_empty() {
            let job = Job::submit(array, &unsent)?;
            tell(News::Submitted { job: job.id.clone(), shards: unsent.len() });
            jobs.0.push((job, std::mem::take(&mut unsent)));
        }
        pause((start.elapsed() / 20).clamp(SHORTEST_PAUSE, LONGEST_PAUSE), interrupt)?;
        let queues = match jobs.0.iter().map(|(job, _)| job.queue()).collect::<Result<Vec<_>>>() {
            Ok(queues) => queues,
            Err(error) if last_answer.elapsed() > LONGEST_SILENCE => return Err(error),
            Err(error) => {
                tell(News::Queue(error.to_string().lines().next().unwrap_or_default().into()));
                continue;
            }
        };
        last_answer = Instant::now();
        // After the queue, since a shard writes its record before it leaves that.
        let finished = store.finished_shards();
        for ((_, shards), queue) in jobs.0.iter_mut().zip(&queues) {
            let ended = shards.extract_if(.., |shard| !queue.contains_key(&shard.number));
            for shard in ended.collect::<Vec<_>>() {
                if finished.contains(&shard) {
                    tell(News::Finished(shard));
                } else if *losses.entry(shard).and_modify(|n| *n += 1).or_insert(1) < MOST_TRIES {
                    tell(News::Lost(shard));
                    unsent.push(shard);
                } else {
                    return Err(array.given_up(shard));
                }
            }
        }
        jobs.0.retain(|(_, shards)| !shards.is_empty());
        let tasks = || queues.iter().flat_map(BTreeMap::values);
        for obstacle in tasks().filter_map(|task| task.obstacle.as_ref()) {
            if obstacles.insert(obstacle.clone()) {
                tell(News::Obstacle(obstacle.clone()));
            }
        }
        tell(News::Queue(summary(tasks().map(|task| &task.state))));
    }
    Ok(())
}

impl Array<'_> {
    /// `number` is a shard's, or what Slurm replaces by it.
    fn log_name(number: &str) -> String {
        format!("shard-{number}.log")
    }

    fn given_up(&self, shard: Shard) -> Error {
        let log = self.logs.join(Self::log_name(&shard.number.to_string()));
        let ending = match fs::read(&log) {
            Ok(bytes) => {
                let text = String::from_utf8_lossy(&bytes);
                let lines: Vec<_> = text.lines().map(|line| format!("\n  {line}")).collect();
                format!("which ends:{}", lines[lines.len().saturating_sub(LOG_LINES)..].concat())
            }
            Err(_) => "which was never written; can the nodes reach that folder?".into(),
        };
        Error::judge(format!(
            "shard {shard} did not finish in {MOST_TRIES} tries. Its log is {}, {ending}\n\
             Results so far are kept. Once the cause is mended, the same command carries on.",
            log.display()
        ))
    }
}

fn summary<'a>(states: impl Iterator<Item = &'a String>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    states.for_each(|state| *counts.entry(state).or_default() += 1);
    let parts = counts.iter().map(|(state, count)| format!("{count} {state}"));
    parts.collect::<Vec<_>>().join(", ")
}

fn pause(time: Duration, interrupt: &Interrupt) -> Result<()> {
    let start = Instant::now();
    while start.elapsed() < time {
        interrupt.check()?;
        thread::sleep(STEP);
    }
    Ok(())
}
