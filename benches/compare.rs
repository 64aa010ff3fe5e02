//! Times comparing 200 MB against `cmp` on the same files: `cargo bench --bench compare`.

// The comparison is private, and its cost is lost among a whole run's, so it is built in here.
#[path = "../src/compare/mod.rs"]
#[allow(unused, reason = "its tests are not run here")]
mod compare;
#[path = "../src/model/mod.rs"]
#[allow(unused, reason = "comparing needs little of it")]
mod model;
#[path = "../src/os/mod.rs"]
#[allow(unused, reason = "comparing needs little of it")]
mod os;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use model::{Comparison, LineEnds};
use rustix::time::{ClockId, clock_gettime};

const SIZE: usize = 200_000_000;
const RUNS: u32 = 5;

fn main() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let file =
        |name: &str, number: &dyn Fn(u64) -> String| write(&folder.path().join(name), number);
    let twins = |number: &dyn Fn(u64) -> String| -> io::Result<_> {
        Ok((file("answer", number)?, file("output", number)?))
    };
    let (lines, tokens, float) = (Comparison::Lines, Comparison::Tokens, Comparison::Float(1e-6));
    let (exact, icpc) = (Comparison::Exact, Comparison::Icpc(Default::default()));
    let (hydro, dmoj) = (Comparison::Hydro, Comparison::DmojStandard);

    let (answer, output) = twins(&|n| format!("{n:09}\n"))?;
    let cmp = cmp_seconds(&answer, &output)?;
    println!("cmp on two equal files of {} MB: {:.0} ms of CPU\n", SIZE / 1_000_000, cmp * 1e3);
    println!("| output | rule | CPU ms | times `cmp` |\n| --- | --- | --- | --- |");
    let rows = |case: &str, rules: &[Comparison]| -> io::Result<()> {
        for &rule in rules {
            let time = seconds(rule, &answer, &output, RUNS, true)?;
            println!("| {case} | {rule} | {:.0} | {:.2} |", time * 1e3, time / cmp);
        }
        Ok(())
    };
    rows("identical", &[exact, lines, tokens, float, icpc, hydro, dmoj])?;
    file("output", &|n| format!("{n:09} \n"))?;
    rows("a space ends each line", &[lines, tokens, float, icpc, hydro, dmoj])?;
    fs::rename(&answer, &output)?;
    file("answer", &|n| format!("{n:09}\r\n"))?;
    rows("the answer has CRLF", &[lines, tokens])?;
    twins(&|n| format!("{n:09} "))?;
    rows("identical, one line", &[lines, tokens])?;
    twins(&|n| format!("{n:010}"))?;
    rows("identical, one token", &[lines, tokens, float])?;
    file("answer", &|n| format!("{:.7}\n", 1.0 + n as f64 / 2e8))?;
    file("output", &|n| format!("{:.9}\n", 1.0 + n as f64 / 2e8))?;
    rows("each number has two more digits", &[float])?;

    println!();
    fs::write(&answer, "42\n")?;
    for (printed, is_right) in [("42\n", true), ("43\n", false)] {
        fs::write(&output, printed)?;
        let time = seconds(lines, &answer, &output, 50_000, is_right)?;
        let kind = if is_right { "right" } else { "wrong" };
        println!("a {kind} output of 3 bytes: {:.1} µs", time * 1e6);
    }
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    println!("peak memory of this whole benchmark: {}", peak.unwrap_or("unknown").trim());
    Ok(())
}

/// Writes as many numbers as fill [`SIZE`] at ten bytes each, the same ones in every file.
fn write(path: &Path, number: &dyn Fn(u64) -> String) -> io::Result<PathBuf> {
    const PERIOD: usize = 100_000;
    let block: String = (1..=PERIOD as u64).map(|n| number(n * n * n % 999_999_937)).collect();
    let mut file = File::create(path)?;
    for _ in 0..SIZE / 10 / PERIOD {
        file.write_all(block.as_bytes())?;
    }
    Ok(path.into())
}

/// The mean CPU time of a comparison, which must give the verdict `is_right`.
fn seconds(
    rule: Comparison,
    answer: &Path,
    output: &Path,
    runs: u32,
    is_right: bool,
) -> io::Result<f64> {
    let now = || {
        let time = clock_gettime(ClockId::ProcessCPUTime);
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
    };
    let line_ends =
        if rule == Comparison::Exact { LineEnds::Untouched } else { LineEnds::Normalised };
    let (output, start) = (File::open(output)?, now());
    for _ in 0..runs {
        let mismatch = compare::compare(rule.into(), answer, line_ends, &output)?;
        assert_eq!(mismatch.is_none(), is_right, "{rule}: {mismatch:?}");
    }
    Ok((now() - start) / f64::from(runs))
}

fn cmp_seconds(answer: &Path, output: &Path) -> io::Result<f64> {
    // Fields 16 and 17 are the CPU time of the children that were waited for; 3 follows the name.
    let children = || -> io::Result<f64> {
        let stat = fs::read_to_string("/proc/self/stat")?;
        let fields = stat.rsplit(") ").next().unwrap_or_default().split(' ');
        let ticks: f64 = fields.skip(16 - 3).take(2).flat_map(str::parse::<f64>).sum();
        Ok(ticks / rustix::param::clock_ticks_per_second() as f64)
    };
    let start = children()?;
    for _ in 0..RUNS {
        assert!(Command::new("cmp").args([answer, output]).status()?.success());
    }
    Ok((children()? - start) / f64::from(RUNS))
}
