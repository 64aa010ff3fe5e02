//! Times reading a class of 500 with 5 problems, against its bare files: `cargo bench --bench class`.

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const STUDENTS: usize = 500;
const PROBLEMS: [&str; 5] = ["two-sum", "word-chain", "divisors", "maze", "knapsack"];
const PROGRAM: &str = include_str!("../problems/word-chain/solutions/accepted/backtrack.c");
const RUNS: usize = 5;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let scratch = tempfile::tempdir()?;
    let [zip, folder, list, problems] =
        ["in.zip", "in", "roster.csv", "problems"].map(|name| scratch.path().join(name));
    let (mut writer, mut names) = (ZipWriter::new(File::create(&zip)?), String::from("id,name\n"));
    for student in 0..STUDENTS {
        names += &format!("s{student},Student {student}\n");
        for problem in PROBLEMS {
            let name = format!("Student {student}_{student}_assignsubmission_file/{problem}.c");
            writer.start_file(name, SimpleFileOptions::default())?;
            writeln!(writer, "{PROGRAM}// {student}")?;
        }
    }
    writer.finish()?;
    fs::write(&list, names)?;
    for problem in PROBLEMS.map(|name| problems.join(name)) {
        fs::create_dir_all(&problem)?;
        ["1.in", "1.ans"].iter().try_for_each(|name| fs::write(problem.join(name), "1\n"))?;
    }
    let unzip = |to: &Path| Ok(ZipArchive::new(File::open(&zip)?)?.extract(to)?);
    unzip(&folder)?;

    // Another build can be timed in its place.
    let juror = std::env::var_os("JUROR").unwrap_or(env!("CARGO_BIN_EXE_juror").into());
    let read = |submissions: &Path| {
        let mut command = Command::new(&juror);
        command.arg("grade").args([&problems, submissions]).arg("--roster").arg(&list);
        let output = command.args(["--dry-run", "--strict"]).output()?;
        let programs = format!("{} programs", STUDENTS * PROBLEMS.len());
        assert!(output.status.success() && String::from_utf8(output.stdout)?.contains(&programs));
        Ok(())
    };
    let bare_zip = || {
        let to = tempfile::tempdir()?;
        unzip(to.path()).and_then(|()| read_all(to.path()))
    };
    println!("| submissions | --dry-run, ms | bare files, ms | ratio |\n| --- | --- | --- | --- |");
    row("a folder", &|| read(&folder), &|| read_all(&folder))?;
    row("a zip", &|| read(&zip), &bare_zip)
}

fn read_all(folder: &Path) -> Outcome {
    for entry in walkdir::WalkDir::new(folder).min_depth(2) {
        fs::read(entry?.path())?;
    }
    Ok(())
}

fn row(case: &str, own: &dyn Fn() -> Outcome, bare: &dyn Fn() -> Outcome) -> Outcome {
    let (own, bare) = (milliseconds(own)?, milliseconds(bare)?);
    println!("| {case} | {own:.0} | {bare:.0} | {:.1} |", own / bare);
    Ok(())
}

/// The least time of a few runs.
fn milliseconds(work: &dyn Fn() -> Outcome) -> Outcome<f64> {
    (0..RUNS).try_fold(f64::INFINITY, |least, _| {
        let start = Instant::now();
        work().map(|()| least.min(start.elapsed().as_secs_f64() * 1e3))
    })
}
