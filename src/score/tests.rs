//! Marks for typical scorings, and that skipping never changes one.

use proptest::prelude::*;

use super::*;
use crate::model::{Combine, Credit, Member, Passes, Test};

fn problem(tests: usize, scoring: Scoring) -> Task {
    let tests = (0..tests).map(|index| Test { name: index.to_string(), ..Test::default() });
    Task { tests: tests.collect(), scoring, ..Task::default() }
}

/// `A` is accepted, `W` wrong, `T` too slow, `J` a judge error, `S` skipped and `h` half right.
fn results(letters: &str) -> Vec<TestResult> {
    let result = |letter| match letter {
        'A' => TestResult::new(Verdict::Accepted, ""),
        'W' => TestResult::new(Verdict::WrongAnswer, ""),
        'T' => TestResult::new(Verdict::TimeLimit, ""),
        'J' => TestResult::new(Verdict::JudgeError, ""),
        'S' => TestResult::new(Verdict::Skipped, ""),
        _ => TestResult {
            credit: Some(Credit::Fraction(Points::from(1).shared_by(2))),
            ..TestResult::new(Verdict::PartlyCorrect, "")
        },
    };
    letters.chars().map(result).collect()
}

fn mark(problem: &Task, results: &[TestResult]) -> Score {
    of_tests(problem, results, &mut squared_sum).unwrap()
}

/// A grader that no other rule can stand in for. It accepts an odd number of accepted members.
fn squared_sum(_: &[String], members: &[(Verdict, Points)]) -> Result<(Verdict, Points)> {
    let sum: Points = members.iter().map(|(_, score)| score).sum();
    let accepted = members.iter().filter(|(verdict, _)| *verdict == Verdict::Accepted).count();
    Ok(([Verdict::WrongAnswer, Verdict::Accepted][accepted % 2], &sum * &sum))
}

fn shown(problem: &Task, letters: &str) -> String {
    let Score { verdict, points: score, max_points: max_score, .. } =
        mark(problem, &results(letters));
    let figure = |points: Option<Points>| points.map_or("-".into(), |points| points.to_string());
    format!("{verdict} {}/{}", figure(score), figure(max_score))
}

/// The letters, with `S` for each test that would not be run.
fn with_skips(problem: &Task, letters: &str) -> String {
    let mut skipper = Skipper::new(problem);
    let seen = letters.chars().enumerate().map(|(index, letter)| {
        let letter = if skipper.reason(index).is_some() { 'S' } else { letter };
        skipper.record(index, &results(&letter.to_string())[0]);
        letter
    });
    seen.collect()
}

fn subtasks() -> Task {
    let easy = Group::all(0..2, &20.into()).named("easy");
    let middle = Group::min(2..4, &30.into()).named("middle");
    let hard = Group { needs: vec![0], ..Group::sum(4..6, &50.into()).named("hard") };
    problem(7, Scoring::sum_of(vec![easy, middle, hard]))
}

#[test]
fn scores_are_added_exactly() {
    let letters = "A".repeat(29) + &"W".repeat(21);
    assert_eq!(shown(&problem(50, Scoring::default()), &letters), "WA 58/100");
    let ninths = (0..9).map(|at| Group::all(at..at + 1, &Points::from(100).shared_by(9)));
    assert_eq!(shown(&problem(9, Scoring::sum_of(ninths.collect())), "AAAAAAAAA"), "AC 100/100");
}

#[test]
fn the_first_failure_gives_the_verdict_unless_the_judge_failed() {
    let problem = problem(3, Scoring::default());
    assert_eq!(shown(&problem, "ATW"), "TLE 33.33/100");
    assert_eq!(shown(&problem, "WAJ"), "JE -/100");
    assert_eq!(shown(&problem, "AAS"), "SKIP 66.67/100");
    assert_eq!(unjudged(&problem, Verdict::CompileError).points, Some(0.into()));
    assert_eq!(unjudged(&problem, Verdict::JudgeError).points, None);
    assert_eq!(with_skips(&problem, "WWW"), "WWW");
}

#[test]
fn groups_score_by_their_rule() {
    assert_eq!(shown(&subtasks(), "AAAAAAW"), "WA 100/100");
    assert_eq!(shown(&subtasks(), "AAhAWhA"), "PC 47.5/100");
    assert_eq!(shown(&subtasks(), "hAAAAAA"), "PC 30/100");
}

#[test]
fn only_tests_that_cannot_matter_are_skipped() {
    assert_eq!(with_skips(&subtasks(), "WAhAAAA"), "WShASSA");
    assert_eq!(with_skips(&subtasks(), "AAWAWAA"), "AAWSWAA");
    let overlapping = vec![Group::all(0..3, &40.into()), Group::all(2..4, &60.into())];
    assert_eq!(with_skips(&problem(4, Scoring::sum_of(overlapping)), "WAAA"), "WSAA");
}

#[test]
fn a_filtered_run_is_out_of_what_its_tests_are_worth() {
    let mut bare = problem(4, Scoring::default());
    bare.retain_tests(|test| test.name == "2");
    assert_eq!(shown(&bare, "A"), "AC 25/25");
    let mut grouped = subtasks();
    grouped.retain_tests(|test| ["3", "4", "5"].contains(&&*test.name));
    assert_eq!(shown(&grouped, "AAW"), "WA 40/65");
    assert_eq!(mark(&grouped, &results("AAA")).groups.len(), 2);
}

#[test]
fn a_grader_has_the_last_word_unless_the_judge_failed() {
    let graded = |tests| {
        problem(tests, Scoring::of(vec![Group::sum(0..tests, &6.into()).graded(Vec::new())]))
    };
    assert_eq!(shown(&graded(3), "AAA"), "AC 36/-");
    assert_eq!(shown(&graded(3), "ATA"), "TLE 16/-");
    assert_eq!(shown(&graded(2), "AA"), "WA 36/-");
    assert_eq!(shown(&graded(2), "AJ"), "JE -/-");
}

#[test]
fn a_long_chain_of_dependencies_is_no_trouble() {
    let link = |at: usize| Group {
        needs: at.checked_sub(1).into_iter().collect(),
        ..Group::all(at..at + 1, &1.into())
    };
    let chain = problem(20_000, Scoring::sum_of((0..20_000).map(link).collect()));
    let letters = "AW".to_owned() + &"A".repeat(19_998);
    assert_eq!(with_skips(&chain, &letters).matches('S').count(), 19_998);
    assert_eq!(shown(&chain, &letters), "WA 1/20000");
}

const TESTS: usize = 8;

/// Any group, which refers to any of the `at` groups before it.
fn any_group(at: usize) -> impl Strategy<Value = Group> {
    let combine =
        prop::sample::select(&[Combine::Sum, Combine::Average, Combine::Min, Combine::Max]);
    let passes =
        [Passes::IfAll, Passes::IfAll, Passes::IfNoneRejected, Passes::IfAny, Passes::Always];
    let member = (0..TESTS + 3 * at, 0..4i64).prop_map(move |(index, worth)| match index {
        0..TESTS => Member::test(index, &worth.into()),
        _ => Member::Group((index - TESTS) % at),
    });
    let earlier = || prop::sample::subsequence(Vec::from_iter(0..at), 0..=at.min(1));
    let rules = (combine, prop::sample::select(passes.to_vec()), any::<[bool; 2]>(), 0..2i64);
    (prop::collection::vec(member, 1..5), rules, earlier(), earlier()).prop_map(
        |(members, (combine, passes, [all_or_nothing, stops], failure), needs, capped_by)| Group {
            passes,
            all_or_nothing,
            stops_at_failure: stops,
            failure_score: failure.into(),
            needs,
            capped_by,
            ..Group::new(combine, members)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        failure_persistence: None,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn skipping_changes_neither_verdict_nor_score(
        groups in (0..4).map(any_group).collect::<Vec<_>>(),
        summed: bool,
        graded in 0..8usize,
        letters in "[AAAWTh]{8}",
    ) {
        let mut groups = groups;
        if let Some(Group { members, stops_at_failure, .. }) = groups.get(graded).cloned() {
            let group = Group { stops_at_failure, ..Group::new(Combine::Sum, members) };
            groups[graded] = group.graded(Vec::new());
        }
        let scoring = if summed { Scoring::sum_of(groups) } else { Scoring::of(groups) };
        let problem = problem(TESTS, scoring);
        prop_assert_eq!(shown(&problem, &with_skips(&problem, &letters)), shown(&problem, &letters));
    }
}
