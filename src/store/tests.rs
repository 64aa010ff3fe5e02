//! The journal under damage, and the agreement on time limits.

use std::fs;
use std::time::Duration;

use super::*;
use crate::model::{Credit, Points, TestResult, Verdict};

fn machine(name: &str) -> Machine {
    Machine { name: name.into(), processor: "invented".into() }
}

fn result(number: usize) -> TestResult {
    let credit = Some(Credit::Fraction(Points::from(1).shared_by(number + 3)));
    let message = format!("line {number}:\n\"é\"");
    TestResult { credit, ..TestResult::new(Verdict::PartlyCorrect, message) }
}

fn cached(number: usize) -> Option<TestResult> {
    Some(TestResult { is_cached: true, ..result(number) })
}

#[test]
fn a_file_that_is_cut_or_spoilt_anywhere_gives_right_results_or_none() {
    let out = tempfile::tempdir().unwrap();
    let store = Store::create(out.path()).unwrap();
    let journal = store.journal(machine("a"));
    (0..3).for_each(|number| journal.put(Key::of(&number), &result(number)).unwrap());
    let path = &journal::files_in(&out.path().join("stored/results"))[0];
    let whole = fs::read(path).unwrap();
    let found_in = |bytes: &[u8]| {
        fs::write(path, bytes).unwrap();
        let journal = store.journal(machine("b")).load().unwrap();
        let found = (0..3).filter_map(|number| Some((number, journal.get(Key::of(&number))?)));
        found.inspect(|(number, got)| assert_eq!(cached(*number).as_ref(), Some(got))).count()
    };
    assert_eq!(found_in(&whole), 3);
    for at in 0..whole.len() {
        let lines = whole[..at].iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!(found_in(&whole[..at]), lines.saturating_sub(1));
        let mut spoilt = whole.clone();
        spoilt[at] ^= 1;
        assert!(found_in(&spoilt) < 3);
    }
}

#[test]
fn the_later_result_counts_and_tidying_keeps_where_each_was_measured() {
    let out = tempfile::tempdir().unwrap();
    let store = Store::create(out.path()).unwrap();
    let old = std::iter::repeat_n(("old", 0..3, 0), 15);
    for (name, keys, number) in old.chain([("a", 0..1, 1), ("b", 1..2, 2)]) {
        let journal = store.journal(machine(name));
        keys.for_each(|key| journal.put(Key::of(&key), &result(number)).unwrap());
    }
    for is_tidied in [false, true] {
        let journal = store.journal(machine("here")).load().unwrap();
        assert_eq!([0, 1].map(|key| journal.get(Key::of(&key))), [cached(1), cached(2)]);
        assert_eq!(journal.machines(), [machine("a"), machine("b")].into());
        if is_tidied {
            assert_eq!(journal.get(Key::of(&2)), None);
        }
        journal.tidy().unwrap();
    }
}

#[test]
fn several_may_start_on_one_new_folder_at_once() {
    for _ in 0..20 {
        let out = tempfile::tempdir().unwrap();
        let start = || Store::create(out.path()).unwrap().hold_alone(&mut || Ok(())).unwrap();
        std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(start)));
        assert!(Store::open(out.path()).is_ok());
    }
}

#[test]
fn the_first_time_limit_that_is_proposed_holds() {
    let out = tempfile::tempdir().unwrap();
    let store = Store::create(out.path()).unwrap();
    let agree = |key: u8, seconds| {
        store.agree_on_time_limit(Key::of(&key), Duration::from_secs(seconds)).unwrap().as_secs()
    };
    assert_eq!([agree(1, 2), agree(1, 3), agree(2, 3)], [2, 2, 3]);
    store.forget_results().unwrap();
    assert_eq!(agree(1, 4), 4);
}

#[test]
fn the_kept_sample_still_gives_its_results() {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/grade/format-1");
    let store = Store::open(sample.as_ref()).unwrap();
    let journal = store.journal(machine("here")).load().unwrap();
    let key = |digits: &str| Key::parse(digits.as_bytes()).unwrap();
    let half = journal.get(key("a741fb5107ea06d81e807136d96ed1ce")).unwrap();
    assert_eq!(half.credit, Some(Credit::Fraction(Points::from(1).shared_by(2))));
    let wrong = journal.get(key("d7ce6ca35a0d7a5a77d59ef71b88c674")).unwrap();
    assert_eq!((wrong.verdict, wrong.usage.cpu.as_micros()), (Verdict::WrongAnswer, 2082));
    assert_eq!(wrong.detail.unwrap().mismatch.unwrap().diff.len(), 2);
    let names: Vec<_> = journal.machines().into_iter().map(|machine| machine.name).collect();
    assert_eq!(names, ["node1", "node2"]);
    let limit = store.agree_on_time_limit(key("0d2486378d5e37fd895bae0826f679fe"), Duration::ZERO);
    assert_eq!(limit, Ok(Duration::from_secs(1)));
}
