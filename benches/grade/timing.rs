//! Runs juror, and notes its time, its memory and when it said what.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);

pub struct Timed {
    pub seconds: f64,
    /// Of juror's own process, without compilers and programs.
    pub peak_mib: u64,
    lines: Vec<(f64, String)>,
}

pub fn juror(folder: &Path, arguments: &str) -> io::Result<Timed> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_juror"));
    command.args(arguments.split(' ')).current_dir(folder).stdout(Stdio::piped());
    command.env("JUROR_CACHE_DIR", folder.join("cache")).env("JUROR_CACHE_SIZE", "100G");
    let start = Instant::now();
    let mut child = command.spawn()?;
    let process = child.id();
    let sampler = thread::spawn(move || {
        let samples = std::iter::from_fn(|| {
            thread::sleep(SAMPLE_INTERVAL);
            peak_kib(process)
        });
        samples.max().unwrap_or(0) / 1024
    });
    let lines = BufReader::new(child.stdout.take().expect("it is piped")).lines();
    let lines = lines.map(|line| Ok((start.elapsed().as_secs_f64(), line?)));
    let lines = lines.collect::<io::Result<_>>()?;
    let (status, seconds) = (child.wait()?, start.elapsed().as_secs_f64());
    if !status.success() {
        return Err(io::Error::other(format!("juror {arguments}: {status}")));
    }
    Ok(Timed { seconds, peak_mib: sampler.join().expect("sampling does not panic"), lines })
}

impl Timed {
    /// After how many seconds juror printed `text`.
    pub fn expect(&self, text: &str) -> io::Result<f64> {
        let found = self.lines.iter().find(|(_, line)| line.contains(text));
        found.map(|(time, _)| *time).ok_or(io::Error::other(format!("juror did not say `{text}`")))
    }
}

/// The kernel's high-water mark, until the process has ended.
fn peak_kib(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
