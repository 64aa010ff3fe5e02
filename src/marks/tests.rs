//! Which scores become marks.

use super::*;
use crate::model::invented::{attempt_of, class};
use crate::model::{Cause, Doubt, GradedClass, GradedStudent, Host, Points, RuledCell, Ruling};

fn standings(class: &GradedClass) -> String {
    let students = MarkedClass::of(class).students;
    students.iter().map(|it| it.cells[0].standing().to_string()).collect::<Vec<_>>().join(" ")
}

fn host(processor: &str, language: &str, version: &str) -> Host {
    let toolchains = [(language.into(), version.into())].into();
    Host { name: "node".into(), processor: processor.into(), toolchains }
}

#[test]
fn a_held_mark_keeps_its_attempt_and_score_until_it_is_accepted() {
    let mut class = class(&["WA"]);
    attempt_of(&mut class, 0).result.doubt = Some(Doubt::of_environment("it needs conio.h"));
    let marked = MarkedClass::of(&class);
    let mark = &marked.students[0].cells[0];
    assert_eq!((mark.points(), &mark.score), (None, &Some(0.into())));
    assert!(mark.attempt.is_some() && mark.shown_attempt().is_none());
    assert_eq!(marked.attention[0].choices, ["accept,0,sum"]);

    attempt_of(&mut class, 0).is_accepted = true;
    let marked = MarkedClass::of(&class);
    assert_eq!((marked.students[0].total(), marked.attention.len()), (Some(0.into()), 0));
}

#[test]
fn a_crash_in_the_driver_stands_once_another_program_passes_that_test() {
    for (other, wanted) in [("AC WA", "UNSETTLED WA"), ("WA AC", "RE WA")] {
        let mut class = class(&["AC RE", other]);
        let doubt = Doubt { reason: String::new(), cause: Cause::Driver };
        attempt_of(&mut class, 0).result.doubt = Some(doubt);
        assert_eq!(standings(&class), wanted);
    }
}

#[test]
fn what_another_host_might_have_passed_is_held() {
    let mut class = class(&["AC AC", "WA WA", "AC TLE", "TLE RE", "AC RE", "AC TLE", "TLE JE"]);
    attempt_of(&mut class, 5).result.score.points = Some(100.into());
    let cases = [
        (host("fast", "python", "3"), "AC WA TLE RE RE TLE JE"),
        (host("slow", "c", "12"), "AC WA UNSETTLED UNSETTLED RE TLE JE"),
        (host("fast", "c", "14"), "AC WA UNSETTLED UNSETTLED UNSETTLED TLE JE"),
    ];
    for (other, wanted) in cases {
        class.hosts = vec![host("fast", "c", "12"), other];
        assert_eq!(standings(&class), wanted);
    }
}

fn ruled(mut class: GradedClass, rulings: &[Ruling]) -> GradedClass {
    let cell = |student: &GradedStudent| RuledCell {
        student: student.id.clone(),
        column: Some("sum".into()),
        rulings: rulings.into(),
        made_for: None,
    };
    class.marking.cells = class.students.iter().map(cell).collect();
    class
}

#[test]
fn the_teachers_lines_apply_in_order_and_only_a_mark_settles_a_cell() {
    let mut judged = class(&["WA", "WA", "JE", ""]);
    attempt_of(&mut judged, 0).result.score.points = Some(Points::from(100).shared_by(3));
    attempt_of(&mut judged, 1).result.doubt = Some(Doubt::of_environment("it needs conio.h"));
    let add = |points: i64| Ruling::Add(points.into(), String::new());
    let mark = |points: i64| Ruling::Mark(points.into(), String::new());
    let cases = [
        (vec![add(5), add(-2)], "36.33 - - 3", "WA UNSETTLED JE MARKED", 1),
        (vec![add(-50), add(10)], "0 - - 0", "WA UNSETTLED JE MARKED", 1),
        (vec![add(5), mark(10), mark(80), add(-1)], "79 79 79 79", "WA MARKED MARKED MARKED", 0),
    ];
    for (rulings, totals, wanted, open) in cases {
        let class = ruled(judged.clone(), &rulings);
        let marked = MarkedClass::of(&class);
        let shown =
            marked.students.iter().map(|it| it.total().map_or("-".into(), |sum| sum.to_string()));
        assert_eq!(shown.collect::<Vec<_>>().join(" "), totals);
        assert_eq!((&standings(&class)[..], marked.attention.len()), (wanted, open));
    }
}

#[test]
fn the_best_attempt_is_not_known_while_another_could_beat_it() {
    for (score, wanted) in [(99, "JE"), (100, "WA")] {
        let failed = attempt_of(&mut class(&["JE"]), 0).clone();
        let mut class = class(&["WA"]);
        attempt_of(&mut class, 0).result.score.points = Some(score.into());
        attempt_of(&mut class, 0).earlier.push(failed);
        assert_eq!(standings(&class), wanted);
    }
}

#[test]
fn a_line_that_was_pasted_twice_is_pointed_out() {
    let line = Ruling::Add(7.into(), "Tidy".into());
    let mut class = ruled(class(&["WA"]), &[line.clone(), line]);
    class.marking.manual = vec!["style=10".parse().unwrap()];
    class.marking.cells[0].column = Some("style".into());
    let entries = MarkedClass::of(&class).attention;
    assert!(entries[0].reason.contains("adds 7 more than once"));
    assert!(entries[1].doubts_marks && entries[1].reason.contains("add up to 14"));
}
