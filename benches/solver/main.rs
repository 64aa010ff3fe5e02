//! Times `juror solve word-chain` on families of inputs: `cargo bench --bench solver`.

mod families;

use std::io::Write;
use std::process::{Command, ExitCode, Stdio};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

/// For a number of words: how many inputs of each family are tried, and the milliseconds allowed.
const TARGETS: [(usize, u64, f64); 2] = [(20, 100, 50.0), (100, 20, 5000.0)];
/// An input's time is the least of this many runs, which leaves out most of a busy machine's noise.
const RUNS: usize = 3;

fn main() -> ExitCode {
    let bare = milliseconds("1 a a");
    println!("starting juror and solving one word: {bare:.1} ms\n");
    println!("| family | n | median ms | worst ms | worst, times a start |");
    println!("| --- | --- | --- | --- | --- |");
    let mut is_on_target = true;
    let mut row = |name: &str, n: usize, allowed: f64, mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
        println!("| {name} | {n} | {median:.1} | {worst:.1} | {:.1} |", worst / bare);
        is_on_target &= worst < allowed;
    };
    for (n, seeds, allowed) in TARGETS {
        for (name, family) in families::FAMILIES {
            let inputs = (0..seeds).map(|seed| families::input(family, n, seed));
            row(name, n, allowed, inputs.map(|input| milliseconds(&input)).collect());
        }
    }
    let (n, _, allowed) = TARGETS[0];
    let times = families::slowest().map(|(input, _)| milliseconds(input));
    row("slowest found by search", n, allowed, times.collect());
    if is_on_target {
        return ExitCode::SUCCESS;
    }
    eprintln!("some input took longer than its target");
    ExitCode::FAILURE
}

/// The CPU time of the whole process.
fn milliseconds(input: &str) -> f64 {
    let run = |_| {
        let mut solver = Command::new(env!("CARGO_BIN_EXE_juror"))
            .args(["solve", "word-chain"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()
            .expect("cargo has built juror");
        solver.stdin.take().expect("it is piped").write_all(input.as_bytes()).expect("juror reads");
        // Left unreaped for a moment, so that the kernel's count of its nanoseconds can be read.
        let ended = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        waitid(WaitId::Pid(Pid::from_child(&solver)), ended).expect("juror is a child");
        let counts = std::fs::read_to_string(format!("/proc/{}/schedstat", solver.id()));
        let nanoseconds = counts.ok().and_then(|it| it.split(' ').next()?.parse::<f64>().ok());
        assert!(solver.wait().is_ok_and(|status| status.success()), "juror failed on {input}");
        nanoseconds.expect("the kernel keeps scheduler statistics") / 1e6
    };
    (0..RUNS).map(run).fold(f64::INFINITY, f64::min)
}
