//! Times grading an invented class, and prints tables for the docs.
//!
//! `cargo bench --bench grade` compares it with starting the programs bare (`docs/speed.md`).
//! `cargo bench --bench grade -- --shards 8` times planning and merging.

mod invent;
mod timing;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use clap::Parser;
use serde_json::Value;
use timing::juror;

#[derive(Parser)]
struct Size {
    #[arg(long, default_value_t = 500)]
    students: usize,
    #[arg(long, default_value_t = 5)]
    problems: usize,
    #[arg(long, default_value_t = 40)]
    tests: usize,
    /// How many students hand in each program
    #[arg(long, default_value_t = 1)]
    copies: usize,
    #[arg(long, default_value_t = thread::available_parallelism().map_or(1, usize::from))]
    jobs: usize,
    /// Grade in this many shards, one after another, with some programs too slow
    #[arg(long)]
    shards: Option<usize>,
    /// Work in this folder and keep it, so that the next run compiles nothing
    #[arg(long)]
    keep: Option<PathBuf>,
    /// cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> io::Result<()> {
    let size = Size::parse();
    let temporary = tempfile::tempdir()?;
    let folder = &std::path::absolute(size.keep.as_deref().unwrap_or(temporary.path()))?;
    invent::class(folder, &size)?;
    let Size { students, problems, tests, jobs, .. } = size;
    let results = students * problems * tests;
    println!(
        "{students} students × {problems} problems × {tests} tests: {results} results, {jobs} jobs"
    );
    // With one test for each problem, nearly all of this run is compiling.
    let first = juror(folder, &format!("grade one-test class -o warm-up -j{jobs}"))?;
    println!("compiling: {:.1} s, {} MiB\n", first.seconds, first.peak_mib);
    match size.shards {
        Some(shards) => in_shards(folder, &size, shards),
        None => against_spawning(folder, &size),
    }
}

fn against_spawning(folder: &Path, size: &Size) -> io::Result<()> {
    let grade = format!("grade problems class -o out -j{}", size.jobs);
    let before = spawn_bare(folder, size)?;
    let graded = juror(folder, &grade)?;
    let bare = (before + spawn_bare(folder, size)?) / 2.0;
    graded.expect(&format!(
        "Ran {} tests",
        size.students / size.copies * size.problems * size.tests
    ))?;
    let unchanged = juror(folder, &grade)?;
    unchanged.expect("Ran 0 tests")?;
    fs::write(folder.join("problems/p1/1.ans"), "0\n")?;
    let mended = juror(folder, &grade)?;
    mended.expect(&format!("Ran {} tests", size.students / size.copies))?;
    println!("| work | seconds | times bare | peak MiB |\n| --- | --- | --- | --- |");
    println!("| bare spawn loop | {bare:.1} | 1 | |");
    let runs = [
        ("`grade`, builds cached", graded),
        ("regrade, nothing changed", unchanged),
        ("regrade, one answer changed", mended),
        ("`report`", juror(folder, "report out")?),
    ];
    for (work, run) in runs {
        println!("| {work} | {:.1} | {:.2} | {} |", run.seconds, run.seconds / bare, run.peak_mib);
    }
    Ok(())
}

/// The seconds that it takes to start juror's own builds on as many inputs, and wait for them.
fn spawn_bare(folder: &Path, size: &Size) -> io::Result<f64> {
    let files = walkdir::WalkDir::new(folder.join("cache")).into_iter().flatten();
    let builds = files.filter(|file| file.file_name() == "program").map(|file| file.into_path());
    let source_of = |program: &Path| fs::read_to_string(program.with_file_name("juror_main.c"));
    let programs: Vec<_> = builds
        .filter(|program| source_of(program).is_ok_and(|source| !source.contains(invent::SPIN)))
        .collect();
    let wanted = size.students / size.copies * size.problems;
    let programs = programs.get(..wanted).ok_or(io::Error::other("the cache lacks builds"))?;
    let (next, start) = (AtomicUsize::new(0), Instant::now());
    let work = || {
        while let Some(program) = programs.get(next.fetch_add(1, Ordering::Relaxed)) {
            for test in 1..=size.tests {
                let input = File::open(folder.join(format!("problems/p1/{test}.in")))?;
                Command::new(program).env_clear().stdin(input).stdout(Stdio::null()).status()?;
            }
        }
        io::Result::Ok(())
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..size.jobs).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
    })?;
    Ok(start.elapsed().as_secs_f64())
}

fn in_shards(folder: &Path, size: &Size, shards: usize) -> io::Result<()> {
    let mut measures =
        ["results", "programs' CPU seconds", "seconds", "seconds of planning", "peak MiB"]
            .map(|name| (name, Vec::new()));
    for number in 1..=shards {
        let flags = format!("-j{} -t 20ms --shard {number}/{shards}", size.jobs);
        let run = juror(folder, &format!("grade problems class -o out {flags}"))?;
        let record = fs::read(folder.join(format!("out/stored/shards/{number}-of-{shards}.json")))?;
        let record: Value = serde_json::from_slice(&record)?;
        let attempts = record["attempts"].as_array().into_iter().flatten();
        let lists = attempts.filter_map(|placed| placed["attempt"]["result"]["tests"].as_array());
        let tests: Vec<_> = lists.flatten().collect();
        let ran = tests.iter().filter(|test| test["is_cached"] != true);
        let cpu = ran.filter_map(|test| test["usage"]["cpu_ns"].as_f64()).sum::<f64>() / 1e9;
        let values =
            [tests.len() as f64, cpu, run.seconds, run.expect(" takes ")?, run.peak_mib as f64];
        measures.iter_mut().zip(values).for_each(|((_, all), value)| all.push(value));
    }
    println!(
        "| for each of {shards} shards | least | mean | most | most ÷ mean |\n| --- | --- | --- | --- | --- |"
    );
    for (name, mut values) in measures {
        values.sort_by(f64::total_cmp);
        let (least, most) = (values[0], values[shards - 1]);
        let mean = values.iter().sum::<f64>() / shards as f64;
        println!("| {name} | {least:.2} | {mean:.2} | {most:.2} | {:.2} |", most / mean);
    }
    let merged = juror(folder, "merge out -o out")?;
    merged.expect(&format!("{0} of {0} students graded", size.students))?;
    println!("\nmerging, with all reports: {:.1} s, {} MiB", merged.seconds, merged.peak_mib);
    Ok(())
}
