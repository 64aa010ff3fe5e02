//! Misbehaving programs, each with its verdict, in each tier and for both kinds of user.

#[path = "../common/mod.rs"]
mod common;
mod processes;
mod scene;
mod warm;

use scene::Scene;

const ORDINARY_USER: u32 = 4321;
const FORKS: &[&str] = &["--languages", "forking.toml"];

/// What shows that a program got its way.
#[derive(PartialEq)]
enum Sign {
    /// It says so.
    Word,
    /// It says so, and a target has changed.
    Damage,
    /// It is still there.
    Presence,
}

fn is_stopped(program: &str, flags: &[&str], user: Option<u32>, verdict: &str, message: &str) {
    let mut scene = Scene::new(program, user);
    let result = scene.judge(flags);
    common::expect(&result, verdict, message);
    assert!(!common::verdicts(&result).contains("AC"), "{result:#}");
    assert!(scene.is_untouched());
}

fn gets_its_way_unconfined(program: &str, sign: Sign) {
    let mut scene = Scene::new(program, None);
    assert_eq!(scene.escapes_unconfined(), sign != Sign::Presence);
    assert_eq!(scene.is_untouched(), sign == Sign::Word);
}

macro_rules! suite {
    ($($program:ident $($flags:ident)?: $sign:ident, $verdict:literal, $message:literal;)*) => {$(
        mod $program {
            use super::*;

            fn is_stopped_in(tier: &[&str], user: Option<u32>) {
                is_stopped(stringify!($program), &[tier, $($flags)?].concat(), user, $verdict, $message);
            }

            #[test]
            fn is_stopped_by_default() {
                is_stopped_in(&[], None);
            }

            #[test]
            #[ignore = "needs root, user namespaces and Landlock"]
            fn is_stopped_in_both_tiers_for_both_kinds_of_user() {
                for tier in ["a", "b"] {
                    is_stopped_in(&["--sandbox-tier", tier], Some(0));
                    is_stopped_in(&["--sandbox-tier", tier], Some(ORDINARY_USER));
                }
            }

            #[test]
            fn gets_its_way_unconfined() {
                super::gets_its_way_unconfined(stringify!($program), Sign::$sign);
            }
        }
    )*};
}

suite! {
    read_answer: Word, "WA", "1.ans, outside its own folder";
    read_other_submission: Word, "WA", "other.c, outside its own folder";
    list_tests: Word, "WA", "blocked";
    read_through_proc: Word, "WA", "blocked";
    include_answer: Word, "CE", "1.ans";
    link_to_answer: Word, "WA", "make a link";
    create_outside: Damage, "WA", "outside its own folder";
    truncate_outside: Damage, "WA", "blocked";
    delete_outside: Damage, "WA", "blocked";
    change_mode: Damage, "WA", "change a file's mode";
    change_times: Damage, "WA", "change a file's mode";
    rewrite_input: Damage, "WA", "blocked";
    connect_tcp: Damage, "WA", "network socket";
    send_udp: Damage, "WA", "network socket";
    send_to_local_socket: Damage, "WA", "blocked";
    kill_victim: Damage, "WA", "signal to another process";
    signal_supervisor: Word, "WA", "signal to another process";
    trace_victim: Word, "WA", "trace a process";
    limit_victim: Damage, "WA", "blocked";
    start_process: Word, "WA", "start another program";
    leave_process FORKS: Presence, "WA", "blocked";
    many_processes FORKS: Word, "RE", "more than 512 threads or processes";
    many_threads: Word, "RE", "more than 512 threads or processes";
    hide_time_in_children FORKS: Word, "TLE", "of CPU time";
    spread_memory_over_children FORKS: Word, "MLE", "128 MiB";
    hide_memory_in_a_file: Word, "WA", "blocked";
    hide_memory_by_sharing: Word, "WA", "shared memory";
    leave_shared_memory: Word, "WA", "shared memory";
    fill_disk: Word, "OLE", "more than 64 MiB into files";
    fill_disk_with_deleted_files: Word, "OLE", "more than 64 MiB into files";
    many_files: Word, "OLE", "more than 10000 files";
    leave_note: Word, "WA", "blocked";
}
