//! Times `juror similar` on 500 and 5,000 programs of 200 lines: `cargo bench --bench similar`.
//!
//! Dolos is timed beside it if `dolos` is on the `PATH`.

#[path = "../tests/similar/invent.rs"]
mod invent;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use invent::{DISGUISES, Invented};

const SIZES: [usize; 2] = [500, 5_000];
/// So many make about 200 lines.
const FUNCTIONS: usize = 14;
/// One student in so many has a disguised copy of the program before.
const COPIER: usize = 50;
const RUNS: usize = 3;
/// A run is stopped after this time, and its figures are then lower bounds.
const LONGEST: Duration = Duration::from_secs(60);

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    mebibytes: u64,
}

fn main() -> Outcome {
    let scratch = tempfile::tempdir()?;
    // Another build can be timed in its place.
    let juror = std::env::var_os("JUROR").unwrap_or(env!("CARGO_BIN_EXE_juror").into());
    println!("| tool | programs | mean lines | s | peak MiB | time beside the first row |");
    println!("| --- | --- | --- | --- | --- | --- |");
    let mut first = None;
    let mut row = |tool: &str, files: &[PathBuf], Cost { seconds, mebibytes }| -> Outcome {
        let lines = files.iter().map(|it| fs::read_to_string(it).map(|text| text.lines().count()));
        let (size, ratio) = (files.len(), seconds / *first.get_or_insert(seconds));
        let lines = lines.sum::<Result<usize, _>>()? / size;
        let stopped = if seconds >= LONGEST.as_secs_f64() { ", stopped" } else { "" };
        println!(
            "| {tool}{stopped} | {size} | {lines} | {seconds:.2} | {mebibytes} | {ratio:.1}× |"
        );
        Ok(())
    };
    for size in SIZES {
        let [class, out, peers] =
            ["class", "out", "dolos"].map(|it| scratch.path().join(format!("{it}{size}")));
        let files = write_class(&class, &scratch.path().join("draft"), size)?;
        let mut similar = Command::new(&juror);
        similar.arg("similar").arg(&class).arg("--out").arg(&out);
        let costs = (0..RUNS).map(|_| cost(&mut similar)).collect::<Outcome<Vec<_>>>()?;
        let table = fs::read_to_string(out.join("similarity.csv"))?;
        let flagged = table.lines().filter(|row| row.split(',').nth(4) == Some("true"));
        assert_eq!(flagged.count(), size / COPIER, "just the copies are flagged");
        let least = costs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        row("juror", &files, least.ok_or("nothing was run")?)?;
        if let Some(dolos) = which::which("dolos").ok().filter(|_| size == SIZES[0]) {
            let mut dolos = Command::new(dolos);
            dolos.args(["run", "-f", "csv", "-l", "c", "-o"]).arg(peers).args(&files);
            row("Dolos", &files, cost(&mut dolos)?)?;
        }
    }
    Ok(())
}

fn write_class(class: &Path, draft: &Path, size: usize) -> Outcome<Vec<PathBuf>> {
    fs::create_dir(class)?;
    let files = (0..size).map(|student| {
        let (seed, disguises) = match student % COPIER {
            1 => (student - 1, &DISGUISES[..6]),
            _ => (student, &[][..]),
        };
        Invented::new(seed, FUNCTIONS).save(draft, "c", disguises);
        let file = class.join(format!("s{student}.c"));
        fs::rename(draft.join("Main.c"), &file)?;
        Ok(file)
    });
    files.collect()
}

fn cost(command: &mut Command) -> Outcome<Cost> {
    let (start, mut mebibytes) = (Instant::now(), 0);
    let mut child = command.stdout(Stdio::null()).spawn()?;
    loop {
        let is_overdue = start.elapsed() >= LONGEST;
        if is_overdue {
            child.kill()?;
        }
        if let Some(status) = child.try_wait()? {
            assert!(is_overdue || status.success(), "{} failed", command.get_program().display());
            return Ok(Cost { seconds: start.elapsed().as_secs_f64(), mebibytes });
        }
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        mebibytes =
            peak.map_or(Ok(mebibytes), |peak| peak.trim().parse().map(|it: u64| it / 1024))?;
        std::thread::sleep(Duration::from_millis(5));
    }
}
