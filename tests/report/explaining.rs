//! How the pages explain failures and marks.

use super::large_class::*;
use super::*;

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
#[ignore = "needs chromium"]
fn what_a_program_printed_is_shown_under_a_checker() {
    let mut page = report();
    page.click(&cell("Ada", 2));
    assert_has(&page.text("dialog .why"), &["not the sum", "Output\n4242"]);
    page.press("Escape");
    page.click(&format!(".plots [data-column='{CHECKED}'][data-test]"));
    assert_eq!(
        page.texts("dialog h3"),
        ["2 students Partly correct", "2 students Wrong answer", "1 student Wrong answer"]
    );
    assert_eq!(page.texts("#details-body > figure pre"), ["1", "4242", "77"]);
    assert_has(&feedback("Ada").text("#problem-2"), &["Your output\n4242"]);
}

#[test]
#[ignore = "needs chromium"]
fn a_group_that_is_lost_through_another_says_so() {
    let mut page = report();
    page.click(&cell("Ada", 1));
    let why = "0 / 60, because this needs all of small";
    assert_has(&page.texts("dialog .group")[1], &["large", "Not earned", why]);

    let mut page = feedback("Ada");
    assert_has(&page.text("#problem-1 .groups"), &["Not earned", why]);
    let tests = page.texts("#problem-1 .tests tr:not(.why) td:first-child");
    let hidden = [
        "1 (hidden) in large",
        "2 (hidden) in large",
        "3 (hidden) in small",
        "4 (hidden) in small",
    ];
    assert_eq!(tests[1..], hidden.map(|it| format!("Test {it}")));
}

#[test]
#[ignore = "needs chromium"]
fn feedback_explains_limits_skipped_tests_and_failures_that_cost_nothing() {
    let slow = feedback("Cy").texts("#problem-1 .tests .why");
    assert_eq!(slow[0].trim(), "The time limit is 200 ms.");
    assert_has(&slow[1], &["Not run: after an earlier failure"]);
    let free = feedback("Ben").text("#problem-1");
    assert_has(
        &free,
        &["Wrong answer", "100 / 100", "cost it no points", "This test carries no points"],
    );
    assert!(!feedback("Ada").text("main").contains("no points"));
}

#[test]
#[ignore = "needs chromium"]
fn students_fail_alike_only_with_the_same_verdict_and_error() {
    let mut page = report();
    assert_eq!(page.texts("#problem-1 .groups td"), ["WA", "PC"]);
    assert_eq!(
        page.texts("#problem-4 .groups th[scope=row]"),
        ["4 students fail 1 test: NameError"]
    );
    page.click(&format!(".plots [data-column='{CRASHING}'][data-test]"));
    assert_eq!(page.texts("dialog h3 button"), ["4 students", "1 student"]);
    let errors = page.texts("#details-body > figure pre");
    assert!(errors[0].contains("NameError") && errors[1].contains("ValueError"), "{errors:?}");
}

#[test]
#[ignore = "needs chromium"]
fn all_that_needs_attention_is_counted_and_in_sight() {
    let mut page = report();
    let entries = page.texts("#attention li");
    assert!(entries.len() > 40);
    assert_eq!(page.text("#attention h2"), format!("Needs attention {}", entries.len()));
    let clipped = "[...document.querySelectorAll('#attention, #attention ul')].some(it => it.scrollHeight > it.clientHeight)";
    assert_eq!(page.eval(clipped), false);
    assert_has(&entries[0], &["The judge failed on 1 hand-in", CHECKED]);
    assert_has(&entries[1], &[MISKEYED, "one and the same wrong output on test sample"]);

    page.press("/ Tab N");
    assert_eq!(page.texts(NAMES), ["s2"], "whom the judge failed on needs attention");
    page.assert_quiet();
}
