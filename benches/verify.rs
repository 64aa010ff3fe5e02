//! Times `juror verify` from a cold cache against problemtools, and then once more, on ICPC packages:
//! `cargo bench --bench verify -- FOLDER...`. `verifyproblem` must be on the `PATH`.

use std::error::Error;
use std::os::unix::fs::symlink;
use std::process::Command;
use std::time::Instant;
use std::{env, iter};

/// Checking the statement would need TeX, and juror does not do that.
const PARTS: [&str; 5] = ["config", "data", "validators", "submissions", "graders"];

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    // problemtools asks for PyPy, and both are to run the same interpreter.
    let programs = tempfile::tempdir()?;
    let python =
        Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output()?;
    symlink(String::from_utf8(python.stdout)?.trim(), programs.path().join("pypy3"))?;
    let usual = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(iter::once(programs.path().into()).chain(env::split_paths(&usual)))?;

    println!("| problem | juror, s | `verifyproblem`, s | juror is faster by | juror again, s |");
    println!("| --- | --- | --- | --- | --- |");
    for folder in env::args().skip(1).filter(|word| !word.starts_with('-')) {
        let cache = tempfile::tempdir()?;
        let mut juror = Command::new(env!("CARGO_BIN_EXE_juror"));
        juror.args(["verify", "-j2", &folder]).env("JUROR_CACHE_DIR", cache.path());
        let mut peer = Command::new("verifyproblem");
        peer.args(["-j", "2", "-p"]).args(PARTS).args(["--", &folder]).env("PATH", &path);
        let end = "earn their labels";
        let (cold, again) = (seconds(&mut juror, end)?, seconds(&mut juror, end)?);
        let theirs = seconds(&mut peer, "Submission results")?;
        println!("| {folder} | {cold:.1} | {theirs:.1} | {:.1}× | {again:.1} |", theirs / cold);
    }
    Ok(())
}

/// A real problem may have findings, so `end` shows that the solutions were judged.
fn seconds(command: &mut Command, end: &str) -> Outcome<f64> {
    let start = Instant::now();
    let said = String::from_utf8(command.output()?.stdout)?;
    assert!(said.contains(end), "{command:?} did not finish:\n{said}");
    Ok(start.elapsed().as_secs_f64())
}
