//! Shards and their merge give what one run gives, or say why they cannot.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::common::{Desk, Outcome, SUM};
use crate::{GRADE, SLIP, slow_class, small_class, wait_until};

/// Six different programs, one of them handed in three times, and one student without any.
pub fn mixed_class() -> Desk {
    let desk = small_class();
    for name in ["Cy", "Dee", "Eli"] {
        desk.write(format!("class/{name}/sum.c"), format!("{SUM}\n// {name}"));
    }
    desk.c("class/Fay/sum.c", SLIP).c("class/Gus/other.c", SLIP).write("class/Hal/sum.c", "oops");
    desk.write("class/Ida/essay.pdf", "%PDF-1.7");
    desk
}

fn shard(desk: &Desk, shard: &str, out: &str, more: &[&str]) -> Outcome {
    desk.juror(&[&["grade", "tests", "class", "--shard", shard, "--out", out], more].concat())
}

fn merge(desk: &Desk, folders: &[&str]) -> Outcome {
    desk.juror(&[&["merge", "--out", "out"], folders].concat())
}

#[test]
fn shards_on_machines_of_their_own_merge_into_the_single_result() {
    let desk = mixed_class();
    desk.juror(&["grade", "tests", "class", "--out", "single"]).expect(0, &[]);
    let mut built = Vec::new();
    for number in 1..=3 {
        // Other paths, other times and another cache.
        let machine = mixed_class();
        let out = desk.path(format!("s{number}"));
        shard(&machine, &format!("{number}/3"), out.to_str().unwrap(), &[]).expect(0, &[]);
        let files = walkdir::WalkDir::new(machine.path(".cache")).into_iter().flatten();
        let is_build = |name: &str| name == "juror_main.c" || name == ".rejected";
        // The toolchain's own trial is built under the same name.
        let files =
            files.filter(|it| !fs::read_to_string(it.path()).is_ok_and(|it| it.contains("hello")));
        built.push(files.filter(|file| is_build(file.file_name().to_str().unwrap())).count());
    }
    assert_eq!(built, [2, 2, 2]);
    let outcome = merge(&desk, &["s3", "s1", "s2", "s1"]);
    assert!(!outcome.expect(0, &["8 of 9 students graded"]).stdout.contains("warning"));
    desk.expect_same_reports("single", "out");
    assert_eq!(desk.results("out")["hosts"], desk.results("single")["hosts"]);
    desk.grade(&[]).expect(0, &["Ran 0 tests", "No mark changed"]);
}

#[test]
fn shards_may_share_one_folder_and_outnumber_the_programs() {
    let desk = mixed_class();
    desk.juror(&["grade", "tests", "class", "--out", "single"]).expect(0, &[]);
    shard(&desk, "2/2", "out", &[]).expect(0, &[]);
    let all = (1..=8).map(|number| {
        let mut juror = desk.command(&[&GRADE[..], &["--shard", &format!("{number}/8")]].concat());
        juror.stdout(Stdio::null()).spawn().unwrap()
    });
    all.collect::<Vec<_>>().iter_mut().for_each(|juror| assert!(juror.wait().unwrap().success()));
    desk.juror(&["report", "out"]).expect(2, &["`juror merge` must join"]);
    merge(&desk, &["out"]).expect(0, &[]);
    desk.expect_same_reports("single", "out");
}

#[test]
fn a_missing_or_unfinished_shard_is_named() {
    let desk = slow_class(3, 20, 0.05);
    shard(&desk, "1/3", "s1", &[]).expect(0, &[]);
    let mut second =
        desk.command(&["grade", "tests", "class", "--shard", "2/3", "-o", "s2", "-j1"]);
    let mut second = second.stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| desk.stored("s2") >= 1);
    second.kill().and_then(|()| second.wait()).unwrap();
    merge(&desk, &["s1", "s2"])
        .expect(2, &["shard 2/3 in s2 is unfinished", "shard 3/3 is missing"]);
    merge(&desk, &["s1", "class"]).expect(2, &["class holds no stored results"]);
    assert!(!desk.path("out").exists());
    shard(&desk, "2/3", "again", &[]).expect(0, &[]);
    shard(&desk, "3/3", "s3", &[]).expect(0, &[]);
    merge(&desk, &["s1", "s2", "again", "s3"]).expect(0, &["3 of 3 students graded"]);
}

#[test]
fn shards_of_different_inputs_or_settings_are_refused() {
    let desk = small_class();
    shard(&desk, "1/2", "s1", &[]).expect(0, &[]);
    let refused = |flags: &[&str], reason| {
        shard(&desk, "2/2", "s2", flags).expect(0, &[]);
        merge(&desk, &["s1", "s2"]).expect(2, &["shard 1/2 in s1 and shard 2/2 in s2", reason]);
    };
    refused(&["-t", "3"], "different problems");
    refused(&["--compare", "tokens"], "different problems");
    refused(&["--all"], "different settings");
    refused(&["--no-sandbox"], "different settings");
    desk.write("slow.toml", "[c]\ntime_multiplier = 3");
    refused(&["--languages", "slow.toml"], "different settings");
    desk.write("class/Ben/sum.c", "// changed");
    refused(&[], "different submissions");
    desk.write("tests/1.ans", "changed");
    refused(&[], "different problems");
    shard(&desk, "2/3", "s2", &[]).expect(0, &[]);
    merge(&desk, &["s1", "s2"]).expect(2, &["give every shard the same N"]);
}

#[test]
fn merge_warns_of_different_toolchains_and_prefers_the_shard_that_worked() {
    let desk = Desk::with_sums(&["1"]);
    desk.write("class/Ada/a.own", "echo 2").write("class/Ben/a.own", "echo  2");
    let language = "[own]\nextensions = ['own']\ntools = ['own-tool']\nrole = 'script'\n\
                    run = '{tool} {folder}/{entry}'";
    desk.write(".config/juror/languages.toml", language);
    for number in [1, 2] {
        let tool = format!("node{number}/bin/own-tool");
        desk.write(&tool, format!("#!/bin/sh\n[ $1 = --version ] && echo own {number}.0 || sh $1"));
        fs::set_permissions(desk.path(&tool), Permissions::from_mode(0o755)).unwrap();
        let (share, out) = (format!("{number}/2"), format!("s{number}"));
        let mut juror = desk.command(&["grade", "tests", "class", "--shard", &share, "-o", &out]);
        let path = format!("{}:/usr/bin:/bin", desk.path(format!("node{number}/bin")).display());
        juror.env("PATH", path).env("SLURMD_NODENAME", format!("node{number}"));
        Outcome::from(juror.output().unwrap()).expect(0, &[]);
    }
    shard(&desk, "2/2", "broken", &[]).expect(3, &["needs `own-tool`"]);
    merge(&desk, &["s1", "broken"]).expect(3, &["1 of 2 students graded"]);
    for order in [["s1", "broken", "s2"], ["s2", "broken", "s1"]] {
        merge(&desk, &order)
            .expect(0, &["toolchains for own differ", "own 1.0 on node1", "own 2.0 on node2"]);
    }
    assert_eq!(desk.result_of("Ada")["score"], 100);
}

#[test]
fn shards_of_verify_take_each_problem_once() {
    let desk = Desk::new();
    for (name, answer) in [("a", "3\n"), ("b", "4\n"), ("c", "3\n")] {
        desk.test(&format!("{name}/1"), "1 2\n", answer).write(format!("tests/{name}/sum.c"), SUM);
        desk.write(format!("tests/{name}/problem.toml"), "reference = 'sum.c'");
    }
    let verify = |flags: &[&str]| {
        let outcome = desk.juror(&[&["verify", "tests", "--json", "-"], flags].concat());
        let json: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
        let problems = json["problems"].as_array().unwrap().iter();
        let names: String = problems.map(|it| it["problem"].as_str().unwrap()).collect();
        (names, outcome.status)
    };
    assert_eq!(verify(&[]), ("abc".into(), 1));
    let shards = ["1/2", "2/2", "4/4"].map(|shard| verify(&["--shard", shard]));
    assert_eq!(shards, [("ac".into(), 0), ("b".into(), 1), ("".into(), 0)]);
}

#[test]
fn jobs_follow_the_cpus_that_slurm_grants() {
    let desk = small_class();
    let output = desk.command(&GRADE).env("SLURM_CPUS_ON_NODE", "1").output().unwrap();
    Outcome::from(output).expect(0, &["(1 job,"]);
}
