//! Which scores become marks.

use super::*;
use crate::model::invented::{attempt_of, class};
use crate::model::{Cause, Doubt, GradedClass, Host};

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
