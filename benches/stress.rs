//! Times `stress` and `verify` on the bundled problems: `cargo bench --bench stress`.

use std::fs;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const JUROR: &str = env!("CARGO_BIN_EXE_juror");
const PROBLEM: &str = "problems/word-chain";
const RIGHT: &str = "problems/word-chain/solutions/accepted/backtrack.c";
const CASES: u32 = 2000;
const SEEDS: [&str; 5] = ["1", "1000", "2000", "3000", "4000"];
const SIZE: &str = "10";

/// What people write by hand. It confines nothing and sets no limits.
const SHELL_LOOP: &str = r#"for ((i = 0; i < $2; i++)); do
    ./generate "$((i + 1))" "$((i / 20 % $3 + 1))" > input
    "$1" solve word-chain < input > answer
    ./solution < input > output
    cmp -s answer output || exit 1
done"#;

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let juror = |arguments: &[&str]| {
        let mut command = Command::new(JUROR);
        command.args(arguments).env("JUROR_CACHE_DIR", folder.path().join("cache"));
        command
    };
    let cold = seconds(&mut juror(&["verify", "problems"]), 0)?;
    let warm = seconds(&mut juror(&["verify", "problems"]), 0)?;
    println!("verify problems: {cold:.1} s from a cold cache, {warm:.1} s from a warm one\n");

    let by_hand = f64::from(CASES) / shell_loop(folder.path())?;
    println!("| search | inputs a second | times the loop |\n| --- | --- | --- |");
    println!("| a shell loop, unconfined | {by_hand:.0} | 1.00 |");
    let cases = CASES.to_string();
    let right = ["stress", PROBLEM, RIGHT, "--seed", "1", "--max-size", SIZE, "--cases"];
    seconds(juror(&right).arg("1"), 0)?;
    let mut all_jobs = vec![1, std::thread::available_parallelism()?.get()];
    all_jobs.dedup();
    for jobs in all_jobs {
        let time = seconds(juror(&right).args([&cases, "-j", &jobs.to_string()]), 0)?;
        let rate = f64::from(CASES) / time;
        println!("| `juror stress -j {jobs}` | {rate:.0} | {:.2} |", rate / by_hand);
    }

    println!("\nThe worst of {} seeds:\n", SEEDS.len());
    println!(
        "| solution | seconds to find | with shrinking | words left |\n| --- | --- | --- | --- |"
    );
    let mut wrong = Vec::new();
    // The generator keeps its inputs easy, so it seldom catches a solution that is only slow.
    for label in ["wrong_answer", "run_time_error"] {
        for entry in fs::read_dir(Path::new(PROBLEM).join("solutions").join(label))? {
            wrong.push(entry?.path());
        }
    }
    wrong.sort();
    for solution in wrong {
        let (mut found, mut shrunk, mut words) = (0f64, 0f64, 0);
        for seed in SEEDS {
            let mut command = juror(&["stress", PROBLEM, "--seed", seed]);
            command.arg(&solution).arg("--out").arg(folder.path());
            shrunk = shrunk.max(seconds(&mut command, 1)?);
            let input = fs::read_to_string(folder.path().join("counterexample.in"))?;
            words = words.max(input.split_whitespace().count() - 2);
            found = found.max(seconds(command.arg("--no-shrink"), 1)?);
        }
        let name = solution.file_name().unwrap_or_default().display();
        println!("| `{name}` | {found:.2} | {shrunk:.2} | {words} |");
    }
    Ok(())
}

fn shell_loop(folder: &Path) -> io::Result<f64> {
    let generator = format!("{PROBLEM}/generate.rs");
    let (generate, solution) = (folder.join("generate"), folder.join("solution"));
    seconds(
        Command::new("rustc").args(["-O", "--edition", "2021", &generator, "-o"]).arg(generate),
        0,
    )?;
    seconds(Command::new("cc").args(["-O2", "-w", RIGHT, "-o"]).arg(solution), 0)?;
    let arguments = ["-c", SHELL_LOOP, "loop", JUROR, &CASES.to_string(), SIZE];
    seconds(Command::new("bash").args(arguments).current_dir(folder), 0)
}

/// The wall-clock time of a command that must end with `status`.
fn seconds(command: &mut Command, status: i32) -> io::Result<f64> {
    let start = Instant::now();
    let ending = command.stdout(Stdio::null()).status()?;
    if ending.code() != Some(status) {
        return Err(io::Error::other(format!("{command:?} ended with {ending}")));
    }
    Ok(start.elapsed().as_secs_f64())
}
