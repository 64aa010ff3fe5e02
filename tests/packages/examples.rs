//! The examples in `problems/` do what their labels say.

use super::*;

fn judged(desk: &Desk, problem: &str, solution: Option<&str>) -> String {
    let folder = format!("{}/problems/{problem}", env!("CARGO_MANIFEST_DIR"));
    let solution = solution.map(|name| format!("{folder}/solutions/{name}"));
    outcome(desk, &[&*folder].into_iter().chain(solution.as_deref()).collect::<Vec<_>>())
}

#[test]
fn a_checker_accepts_any_fitting_pair() {
    let desk = Desk::new();
    assert_eq!(judged(&desk, "two-sum", None), "AC 100/100: AC AC AC AC AC AC");
    let wrong = judged(&desk, "two-sum", Some("wrong_answer/same_position.rs"));
    assert_eq!(wrong, "WA 66.67/100: AC WA WA AC AC AC");
}

#[test]
fn an_interactor_counts_the_guesses() {
    let desk = Desk::new();
    assert_eq!(judged(&desk, "guess-number", None), "AC 100/100: AC AC AC AC AC AC");
    let wrong = judged(&desk, "guess-number", Some("wrong_answer/never_last.rs"));
    assert_eq!(wrong, "WA 66.67/100: AC AC WA AC AC WA");
}

#[test]
fn subtasks_give_partial_scores() {
    let desk = Desk::new();
    assert_eq!(judged(&desk, "divisors", None), "AC 100/100: AC AC AC AC AC AC AC");
    let slow = judged(&desk, "divisors", Some("time_limit_exceeded/try_all.rs"));
    assert_eq!(slow, "TLE 40/100: TLE SKIP AC AC AC AC AC");
    let wrong = judged(&desk, "divisors", Some("wrong_answer/root_twice.rs"));
    assert_eq!(wrong, "WA 20/100: AC WA AC WA AC AC WA");
}
