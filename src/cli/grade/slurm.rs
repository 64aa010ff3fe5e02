//! `juror grade --slurm`: the same command once for each shard, on a cluster, and then the merge.

use std::env;
use std::ffi::OsString;

use super::call_file::Call;
use super::grading::{Grading, tasks};
use crate::class;
use crate::class::slurm::{self, Array, News};
use crate::cli::exit::Status;
use crate::model::units::count;
use crate::model::{Error, Result, Shard, visible_path};
use crate::report::terminal::warning;
use crate::store::Inputs;

pub const LOGS_FOLDER: &str = "slurm-logs";

pub fn run(
    mut grading: Grading,
    shards: u32,
    call: &Call,
    sbatch_options: &[OsString],
) -> Result<Status> {
    let (out, interrupt) =
        (grading.store.out().to_owned(), &grading.engine.builder.sandbox.interrupt);
    grading.hold_alone()?;
    grading.store.discard_shards(|_| true)?;
    if grading.starts_afresh {
        grading.store.forget_results()?;
    }
    grading.store.hold_part("slurm", &mut grading.outputs.waiting(&out, Some(interrupt)))?;

    let juror =
        env::current_exe().map_err(|cause| Error::cannot("find juror's own file", cause))?;
    let array = Array {
        shards,
        command: vec![juror.into(), "grade".into(), "--slurm-task".into()],
        arguments: call.arguments.clone(),
        options: sbatch_options,
        logs: out.join(LOGS_FOLDER),
    };
    let (screen, store) = (&mut grading.outputs.screen, &grading.store);
    screen.start_bar(grading.plan.count_tests(&tasks(&grading.problems)), "submitting");
    let mut done = vec![0; shards as usize];
    slurm::supervise(&array, store, interrupt, &mut |news| match news {
        News::Submitted { job, shards } => screen.print(&format!(
            "Submitted {} as Slurm job {job}; logs are in {}\n",
            count(shards, "shard"),
            visible_path(&array.logs)
        )),
        News::Obstacle(reason) => screen.print(&warning(&format!(
            "Slurm keeps shards waiting: {reason}; `man squeue` explains that, and Ctrl-C cancels"
        ))),
        News::Finished(shard) => screen.print(&format!("Shard {shard} has finished\n")),
        News::Lost(shard) => {
            screen.print(&warning(&format!("shard {shard} ended unfinished; it is sent again")));
        }
        News::Queue(states) => {
            screen.set_activity(states);
            for (shard, done) in Shard::all(shards).zip(&mut done) {
                let now = store.progress(shard).unwrap_or(0).max(*done);
                screen.advance(now - std::mem::replace(done, now));
            }
        }
    })?;
    screen.start_spinner("merging");
    screen.print("\n");

    grading.hold_alone()?;
    let (class, inputs) = class::merge(&[&grading.store])?;
    let own = grading.plan.inputs(&grading.engine.builder, &grading.contents, grading.skipping);
    // Whether the sandbox works on this machine does not matter.
    if inputs != (Inputs { settings: inputs.settings.clone(), ..own }) {
        return Err(Error::judge(
            "the shards saw other problems or submissions than this machine did; \
             if they were changed meanwhile, run the same command again",
        ));
    }
    grading.outputs.publish(&grading.store, class)
}
