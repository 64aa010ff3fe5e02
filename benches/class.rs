//! Times reading a class of 500 with 5 problems, against its bare files: `cargo bench --bench class`.

// Reading is private, and its cost is lost among a whole run's, so it is built in here.
#[path = "../src/archive/mod.rs"]
#[allow(unused, reason = "its tests are not run here")]
mod archive;
#[path = "../src/compare/mod.rs"]
#[allow(unused, reason = "only its text reader is needed")]
mod compare;
#[path = "../src/model/mod.rs"]
#[allow(unused, reason = "reading a class needs little of it")]
mod model;
#[path = "../src/roster/mod.rs"]
#[allow(unused, reason = "no gradebook is filled here")]
mod roster;

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use model::{Problem, Work};
use rustix::time::{ClockId, clock_gettime};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

const STUDENTS: usize = 500;
const PROBLEMS: [&str; 5] = ["two-sum", "word-chain", "divisors", "maze", "knapsack"];
const PROGRAM: &str = include_str!("../problems/word-chain/solutions/accepted/backtrack.c");
const RUNS: usize = 5;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let scratch = tempfile::tempdir()?;
    let [zip, folder, list] = ["in.zip", "in", "roster.csv"].map(|name| scratch.path().join(name));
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
    let unzip = |to: &Path| Ok(ZipArchive::new(File::open(&zip)?)?.extract(to)?);
    unzip(&folder)?;

    let problems = PROBLEMS.map(|name| Problem { name: name.into(), ..Problem::default() });
    let options = roster::Options {
        roster: Some(&list),
        gradebook: None,
        overrides: None,
        deadline: None,
        code: &|file| {
            file.extension().filter(|it| *it == "c").map(|_| roster::Code::Source("c".into()))
        },
    };
    let read = |submissions: &Path| {
        let class = roster::read(submissions, &problems, &options)?;
        let work = class.students.iter().flat_map(|student| &student.work);
        let hand_ins = work.filter(|work| matches!(work, Work::HandedIn(_))).count();
        assert_eq!((hand_ins, class.attention.len()), (STUDENTS * PROBLEMS.len(), 0));
        Ok(())
    };
    let bare_zip = || {
        let to = tempfile::tempdir()?;
        unzip(to.path()).and_then(|()| read_all(to.path()))
    };
    println!("| submissions | CPU ms | bare files, CPU ms | ratio |\n| --- | --- | --- | --- |");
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

/// The least CPU time of a few runs.
fn milliseconds(work: &dyn Fn() -> Outcome) -> Outcome<f64> {
    let now = || {
        let time = clock_gettime(ClockId::ProcessCPUTime);
        time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
    };
    (0..RUNS).try_fold(f64::INFINITY, |least, _| {
        let start = now();
        work().map(|()| least.min(now() - start))
    })
}
