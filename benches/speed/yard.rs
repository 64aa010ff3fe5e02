//! The files that are measured on, and the stopwatch.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

pub const TESTS: usize = 1000;
pub const SUM: &str = "#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";
pub const PYTHON_SUM: &str = "a, b = map(int, input().split())\nprint(a + b)\n";

pub struct Yard(tempfile::TempDir);

impl Yard {
    /// With `sum.py`, `sum.cpp`, and `sum` built from that.
    pub fn new() -> Self {
        let yard = Self(tempfile::tempdir().unwrap());
        fs::write(yard.path("sum.cpp"), SUM).unwrap();
        fs::write(yard.path("sum.py"), PYTHON_SUM).unwrap();
        time(Command::new("g++").args(["-O2", "sum.cpp", "-o", "sum"]).current_dir(yard.path("")));
        yard
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes tests for `sum` into a folder, and returns the inputs.
    pub fn tests(&self, folder: &str, count: usize) -> Vec<PathBuf> {
        fs::create_dir_all(self.path(folder)).unwrap();
        let write = |number| {
            let input = self.path(&format!("{folder}/{number:06}.in"));
            fs::write(&input, format!("{number} 1\n")).unwrap();
            fs::write(input.with_extension("ans"), format!("{}\n", number + 1)).unwrap();
            input
        };
        (0..count).map(write).collect()
    }

    /// Its report goes to a file, as in CI.
    pub fn juror(&self, arguments: &[&str]) -> Command {
        // Another build can be timed in its place.
        let mut juror =
            Command::new(std::env::var_os("JUROR").unwrap_or(env!("CARGO_BIN_EXE_juror").into()));
        juror.args(arguments).current_dir(self.path("")).env("JUROR_CACHE_DIR", self.path("cache"));
        juror
            .env_remove("LD_LIBRARY_PATH")
            .stderr(Stdio::null())
            .stdout(File::create(self.path("log")).unwrap());
        juror
    }

    /// Starts `sum` on each input and waits for it, and does nothing else.
    pub fn spawn_loop(&self, inputs: &[PathBuf], threads: usize) -> Duration {
        let run_all = |inputs: &[PathBuf]| {
            let mut sum = Command::new(self.path("sum"));
            // Cargo's library path would slow the loader down.
            sum.env_clear().stdout(File::create("/dev/null").unwrap());
            for input in inputs {
                assert!(sum.stdin(File::open(input).unwrap()).status().unwrap().success());
            }
        };
        let started = Instant::now();
        thread::scope(|scope| {
            for share in inputs.chunks(inputs.len().div_ceil(threads)) {
                scope.spawn(|| run_all(share));
            }
        });
        started.elapsed()
    }
}

/// The wall time of a command, which must succeed.
pub fn time(command: &mut Command) -> Duration {
    let started = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?} failed");
    started.elapsed()
}

/// The contenders take turns, after one round to warm up, so that drift hits all alike.
pub fn medians<const N: usize>(
    rounds: usize,
    contenders: [&dyn Fn() -> Duration; N],
) -> [Duration; N] {
    let all: Vec<_> = (0..=rounds).map(|_| contenders.map(|measure| measure())).skip(1).collect();
    std::array::from_fn(|at| {
        let mut times: Vec<_> = all.iter().map(|round| round[at]).collect();
        times.sort();
        times[(rounds - 1) / 2]
    })
}

pub fn millis(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}
