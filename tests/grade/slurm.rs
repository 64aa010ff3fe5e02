//! `--slurm`, on a real cluster of two nodes that `tests/slurm-cluster.sh` starts for each test.

use std::fs::File;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::common::{Desk, Outcome};
use crate::shards::mixed_class;
use crate::{GRADE, slow_class, small_class, wait_until};

/// Runs the calling test again beside a cluster, where alone `body` is called.
fn beside_a_cluster(body: impl FnOnce()) {
    if std::env::var_os("SLURM_CLUSTER_DIR").is_some() {
        return body();
    }
    let mut cluster = Command::new(if geteuid().is_root() { "env" } else { "sudo" });
    cluster.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/slurm-cluster.sh"));
    cluster.arg(std::env::current_exe().unwrap()).args(["--ignored", "--exact"]);
    let output = cluster.arg(std::thread::current().name().unwrap()).output().unwrap();
    Outcome::from(output).expect(0, &["1 passed"]);
}

fn slurm(words: &[&str]) -> String {
    let outcome = Outcome::from(Command::new(words[0]).args(&words[1..]).output().unwrap());
    outcome.expect(0, &[]).stdout.trim().into()
}

fn start(desk: &Desk, more: &[&str]) -> Child {
    let mut juror = desk.command(&[&GRADE, more].concat());
    juror.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn wait_for_progress(desk: &Desk, shard: &str) {
    let note = desk.path(format!("out/stored/shards/{shard}.progress"));
    wait_until(|| std::fs::read_to_string(&note).is_ok_and(|done| done.trim() > "0"));
}

/// The first job's id, and the index in the array.
fn task(number: u32) -> String {
    let ids = slurm(&["squeue", "--noheader", "--format=%F"]);
    format!("{}_{number}", ids.lines().next().unwrap())
}

#[test]
#[ignore = "needs Slurm, and root or sudo"]
fn a_class_graded_on_the_cluster_equals_the_local_result() {
    beside_a_cluster(|| {
        let desk = mixed_class();
        let out = "it's 100%a $HOME";
        desk.juror(&["grade", "tests", "class", "--out", "local"]).expect(0, &[]);
        let command = ["grade", "tests", "class", "--out", out, "--slurm", "3", "--", "--time=5"];
        desk.juror(&command).expect(0, &["Submitted 3 shards", "8 of 9 students graded"]);
        desk.expect_same_reports("local", out);
        assert!(desk.read(format!("{out}/slurm-logs/shard-3.log")).contains("(1 job,"));
        let hosts = desk.results(out)["hosts"].to_string();
        assert!(hosts.contains("node1") && hosts.contains("node2"), "{hosts}");
        assert!(slurm(&["scontrol", "show", "jobs"]).contains("TimeLimit=00:05:00"));
        desk.juror(&command[..5]).expect(0, &["Ran 0 tests", "No mark changed"]);
    });
}

#[test]
#[ignore = "needs Slurm, and root or sudo"]
fn a_shard_that_is_cancelled_or_requeued_midway_carries_on() {
    beside_a_cluster(|| {
        let desk = slow_class(2, 30, 0.2);
        let juror = start(&desk, &["--slurm", "2", "--no-cache"]);
        wait_for_progress(&desk, "1-of-2");
        wait_for_progress(&desk, "2-of-2");
        let (cancelled, requeued) = (task(1), task(2));
        slurm(&["scancel", &cancelled]);
        slurm(&["scontrol", "requeue", &requeued]);
        // Slurm would hold it back for two minutes.
        let job = format!("JobId={requeued}");
        wait_until(|| slurm(&["squeue", "-h", "-j", &requeued, "-o", "%T"]) == "PENDING");
        slurm(&["scontrol", "update", &job, "StartTime=now"]);
        let outcome = Outcome::from(juror.wait_with_output().unwrap());
        outcome.expect(0, &["shard 1/2 ended unfinished", "2 of 2 students graded"]);
        assert_eq!(outcome.stdout.matches("Submitted").count(), 2, "{}", outcome.stdout);
        for number in [1, 2] {
            let log = desk.read(format!("out/slurm-logs/shard-{number}.log"));
            assert!(log.contains(" and reused ") && !log.contains("reused 0"), "{log}");
        }
        desk.juror(&["grade", "tests", "class", "--out", "local", "-j8"]).expect(0, &[]);
        desk.expect_same_reports("local", "out");
    });
}

#[test]
#[ignore = "needs Slurm, and root or sudo"]
fn a_shard_that_keeps_failing_is_named_with_its_log() {
    beside_a_cluster(|| {
        let desk = small_class();
        desk.grade(&["--slurm", "1", "--", "--partition=none"]).expect(2, &["invalid partition"]);
        desk.grade(&["--slurm", "5000"]).expect(2, &["MaxArraySize"]);
        let outcome = desk.grade(&["--slurm", "1", "--sandbox-tier", "c"]);
        outcome.expect(3, &["shard 1/1 did not finish in 3 tries", "out/slurm-logs/shard-1.log"]);
        assert_eq!(outcome.stderr.matches("cannot keep the answers").count(), 3);
    });
}

#[test]
#[ignore = "needs Slurm, and root or sudo"]
fn an_interruption_cancels_the_array() {
    beside_a_cluster(|| {
        let desk = slow_class(4, 200, 1.0);
        let mut juror = start(&desk, &["--slurm", "4"]);
        wait_for_progress(&desk, "1-of-4");
        kill_process(Pid::from_child(&juror), Signal::INT).unwrap();
        assert_eq!(juror.wait().unwrap().code(), Some(130));
        assert_eq!(slurm(&["squeue", "--noheader", "--states=PENDING,RUNNING"]), "");
    });
}

#[test]
#[ignore = "needs Slurm, and root or sudo"]
fn a_job_that_can_never_start_says_why() {
    beside_a_cluster(|| {
        let desk = small_class();
        let mut juror = desk.command(&[&GRADE[..], &["--slurm", "2", "--", "-c64"]].concat());
        let mut juror = juror.stdout(File::create(desk.path("said")).unwrap()).spawn().unwrap();
        wait_until(|| desk.read("said").contains("keeps shards waiting: PartitionConfig"));
        kill_process(Pid::from_child(&juror), Signal::INT).unwrap();
        assert_eq!(juror.wait().unwrap().code(), Some(130));
    });
}

#[test]
fn without_slurm_the_error_says_what_is_missing() {
    let desk = small_class();
    let mut juror = desk.command(&[&GRADE[..], &["--slurm", "2"]].concat());
    Outcome::from(juror.env("PATH", desk.path("")).output().unwrap())
        .expect(2, &["needs `sbatch`"]);
}
