//! The same tiny tests under oj, problemtools, BAPCtools and DMOJ.
//!
//! Each is timed on one test and on all, and only the difference counts, which leaves out its
//! start and its compiling. juror's time is that of its whole command.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::yard::{SUM, TESTS, Yard, medians, millis, time};

struct Peer {
    name: &'static str,
    /// Run in the problem's folder.
    command: &'static [&'static str],
    /// What it prints when all `{count}` tests pass.
    success: &'static str,
    /// Its `problem.yaml`.
    settings: &'static str,
}

const PEERS: [Peer; 4] = [
    Peer {
        name: "oj",
        command: &["oj", "test", "-c", "../../sum", "-d", "data/secret", "-f", "%s.%e", "-t", "2"],
        success: "test success: {count} cases",
        settings: "",
    },
    Peer {
        name: "problemtools",
        command: &["verifyproblem", ".", "-p", "submissions", "-t", "2"],
        success: "OK: AC",
        settings: "name: Sum\n",
    },
    Peer {
        name: "BAPCtools",
        command: &["bt", "run", "--no-generate", "--no-bar", "-j", "1"],
        success: "sum.cpp:  AC",
        settings: "problem_format_version: 2025-09\nname: Sum\nuuid: 8ee7605a-26db-497f-8dd1-a12b5d1c7a01\nlimits: {time_limit: 2}\n",
    },
    Peer {
        name: "DMOJ",
        command: &[
            "dmoj-cli",
            "-c",
            "judge.yml",
            "--skip-self-test",
            "--",
            "submit",
            "sum",
            "CPP17",
            "../../sum.cpp",
        ],
        success: "{count} AC",
        settings: "",
    },
];

pub fn compare(yard: &Yard) {
    yard.tests("tiny", TESTS);
    for peer in &PEERS {
        if which::which(peer.command[0]).is_err() {
            println!("{}: not measured, since `{}` is not on the PATH", peer.name, peer.command[0]);
            continue;
        }
        let [one, all] = [1, TESTS + 1].map(|count| {
            let folder = lay_out(yard, peer, count);
            move || run(yard, peer, &folder, count)
        });
        let judge = || time(&mut yard.juror(&["run", "tiny", "sum.cpp", "-j1"]));
        let [one, all, juror] = medians(3, [&one, &all, &judge]);
        let theirs = all - one;
        let ratio = theirs.div_duration_f64(juror);
        println!(
            "{}: {} for {TESTS} more tests; juror is {ratio:.1}× faster (target: 10)",
            peer.name,
            millis(theirs)
        );
    }
}

/// One folder that each of them can read.
fn lay_out(yard: &Yard, peer: &Peer, count: usize) -> String {
    let folder = format!("{}-{count}/sum", peer.name);
    yard.tests(&format!("{folder}/data/secret"), count);
    let path = |name: &str| yard.path(&format!("{folder}/{name}"));
    let cases = (0..count).map(|n| {
        format!("- {{in: data/secret/{n:06}.in, out: data/secret/{n:06}.ans, points: 1}}\n")
    });
    let compiler = which::which("g++").unwrap();
    let judge = format!(
        "problem_storage_globs: ['{}']\nruntime: {{g++17: {}}}\n",
        path("").display(),
        compiler.display()
    );
    fs::create_dir_all(path("submissions/accepted")).unwrap();
    for (name, content) in [
        ("problem.yaml", peer.settings.into()),
        ("submissions/accepted/sum.cpp", SUM.into()),
        ("init.yml", format!("test_cases:\n{}", cases.collect::<String>())),
        ("judge.yml", judge),
    ] {
        fs::write(path(name), content).unwrap();
    }
    if peer.name == "oj" {
        for number in 0..count {
            let answer = path(&format!("data/secret/{number:06}.ans"));
            fs::rename(&answer, answer.with_extension("out")).unwrap();
        }
    }
    folder
}

/// In a network namespace with nothing in it, since oj looks for updates.
fn run(yard: &Yard, peer: &Peer, folder: &str, count: usize) -> Duration {
    let mut command = Command::new("unshare");
    command.args(["--map-current-user", "--net"]).args(peer.command).current_dir(yard.path(folder));
    command
        .env_remove("LD_LIBRARY_PATH")
        .env("TMPDIR", yard.path(""))
        .env("HOME", yard.path(""))
        .stdin(Stdio::null());
    let started = Instant::now();
    let output = command.output().unwrap();
    let elapsed = started.elapsed();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let success = peer.success.replace("{count}", &count.to_string());
    assert!(said.contains(&success), "{} did not pass the tests:\n{said}", peer.name);
    elapsed
}
