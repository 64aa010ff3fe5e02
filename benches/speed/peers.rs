//! The same tiny tests under oj, problemtools, BAPCtools and DMOJ.
//!
//! Each is timed on one test and on all, and only the difference counts, which leaves out its
//! start and its compiling. juror's time is that of its whole command, with its build cached.

use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use crate::yard::{TESTS, Yard, medians, time};

struct Program {
    file: &'static str,
    /// The other tools get fewer than juror, to save time.
    tests: usize,
    /// How oj starts it.
    command: &'static str,
    /// What DMOJ calls its language.
    executor: &'static str,
}

const PROGRAMS: [Program; 2] = [
    Program { file: "sum.cpp", tests: 250, command: "../../sum", executor: "CPP17" },
    Program { file: "sum.py", tests: 100, command: "python3 ../../sum.py", executor: "PY3" },
];

struct Peer {
    name: &'static str,
    /// Run in the problem's folder, with the program's fields in place of their names in braces.
    command: &'static [&'static str],
    /// What it prints when all `{count}` tests pass.
    success: &'static str,
    /// Its `problem.yaml`.
    settings: &'static str,
}

const PEERS: [Peer; 4] = [
    Peer {
        name: "oj",
        command: &["oj", "test", "-c", "{command}", "-d", "data/secret", "-f", "%s.%e", "-t", "2"],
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
        success: "{file}:  AC",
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
            "{executor}",
            "../../{file}",
        ],
        success: "{count} AC",
        settings: "",
    },
];

pub fn compare(yard: &Yard) {
    // A version manager's wrapper would slow every start, and juror goes around it too.
    let python = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    let python = String::from_utf8(python.unwrap().stdout).unwrap();
    fs::create_dir(yard.path("bin")).unwrap();
    // Some of the tools prefer PyPy, and all are to run the same interpreter.
    for name in ["python3", "pypy3"] {
        symlink(python.trim(), yard.path("bin").join(name)).unwrap();
    }
    println!("| tool | program | its time for a test | juror's | faster by (target: 10×) |");
    println!("| --- | --- | --- | --- | --- |");
    yard.tests("tiny", TESTS);
    for program in &PROGRAMS {
        let Program { file, tests, .. } = *program;
        let [own] = medians(3, [&|| time(&mut yard.juror(&["run", "tiny", file, "-j1"]))]);
        let own = own / TESTS as u32;
        for peer in &PEERS {
            let name = peer.name;
            if which::which(peer.command[0]).is_err() {
                println!("| {name} | `{}` is not on the PATH |", peer.command[0]);
                continue;
            }
            let [one, all] = [1, tests + 1].map(|count| {
                let folder = lay_out(yard, peer, program, count);
                move || run(yard, peer, program, &folder, count)
            });
            let [one, all] = medians(1, [&one, &all]);
            let theirs = all.saturating_sub(one) / tests as u32;
            let ratio = theirs.div_duration_f64(own);
            println!("| {name} | {file} | {theirs:.1?} | {own:.2?} | {ratio:.1}× |");
        }
    }
}

/// One folder that each of them can read.
fn lay_out(yard: &Yard, peer: &Peer, program: &Program, count: usize) -> String {
    let folder = format!("{}-{}-{count}/sum", peer.name, program.executor);
    yard.tests(&format!("{folder}/data/secret"), count);
    let path = |name: &str| yard.path(&format!("{folder}/{name}"));
    let cases = (0..count).map(|n| {
        format!("- {{in: data/secret/{n:06}.in, out: data/secret/{n:06}.ans, points: 1}}\n")
    });
    let compiler = which::which("g++").unwrap();
    let judge = format!(
        "problem_storage_globs: ['{}']\nruntime: {{g++17: {}, python3: {}}}\n",
        path("").display(),
        compiler.display(),
        yard.path("bin/python3").canonicalize().unwrap().display()
    );
    fs::create_dir_all(path("submissions/accepted")).unwrap();
    for (name, content) in [
        ("problem.yaml", peer.settings.into()),
        (
            &format!("submissions/accepted/{}", program.file),
            fs::read_to_string(yard.path(program.file)).unwrap(),
        ),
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
fn run(yard: &Yard, peer: &Peer, program: &Program, folder: &str, count: usize) -> Duration {
    let fill = |text: &&str| {
        text.replace("{file}", program.file)
            .replace("{command}", program.command)
            .replace("{executor}", program.executor)
            .replace("{count}", &count.to_string())
    };
    let path = format!("{}:{}", yard.path("bin").display(), env::var("PATH").unwrap());
    let mut command = Command::new("unshare");
    command
        .args(["--map-current-user", "--net"])
        .args(peer.command.iter().map(fill))
        .current_dir(yard.path(folder));
    command
        .env_remove("LD_LIBRARY_PATH")
        .env("PATH", path)
        .env("TMPDIR", yard.path(""))
        .env("HOME", yard.path(""))
        .stdin(Stdio::null());
    let started = Instant::now();
    let output = command.output().unwrap();
    let elapsed = started.elapsed();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let success = fill(&peer.success);
    assert!(said.contains(&success), "{} did not pass the tests:\n{said}", peer.name);
    elapsed
}
