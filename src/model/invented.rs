//! Invented classes for tests.

use std::time::Duration;

use super::*;

/// One problem with hidden tests, and a student for each list of verdicts such as `AC WA`.
pub fn class(students: &[&str]) -> GradedClass {
    let test = |(at, _)| GradedTest {
        name: format!("case-{at}"),
        time_limit: Duration::from_secs(1),
        ..GradedTest::default()
    };
    let problem = GradedProblem {
        name: "sum".into(),
        max_score: Some(100.into()),
        tests: students[0].split_whitespace().enumerate().map(test).collect(),
        ..GradedProblem::default()
    };
    let student = |(at, verdicts): (usize, &&str)| GradedStudent {
        name: format!("Student {at}"),
        id: at.to_string(),
        cells: vec![cell(verdicts)],
        ..GradedStudent::default()
    };
    let students = students.iter().enumerate().map(student).collect();
    GradedClass { problems: vec![problem], students, ..GradedClass::default() }
}

fn cell(verdicts: &str) -> Cell {
    let verdicts = verdicts.split_whitespace().map(|code| serde_json::from_value(code.into()));
    let verdicts: Vec<Verdict> = verdicts.map(Result::unwrap).collect();
    let Some(&verdict) = verdicts.iter().max() else { return Cell::Missing };
    let score = (verdict != Verdict::JudgeError).then(Points::default);
    Cell::Judged(Box::new(Attempt {
        shown: "sum.c".into(),
        name: "sum.c".into(),
        version: None,
        timing: Timing::OnTime,
        has_later: false,
        earlier: Vec::new(),
        is_accepted: false,
        whole_sources: None,
        near_miss: Vec::new(),
        language: None,
        language_id: Some("c".into()),
        time_factor: 1.0,
        memory_factor: 1.0,
        sources: Vec::new(),
        result: SubmissionResult {
            warnings: Vec::new(),
            doubt: None,
            score: Score {
                verdict,
                points: score,
                max_points: Some(100.into()),
                groups: Vec::new(),
            },
            message: String::new(),
            tests: verdicts.into_iter().map(|verdict| TestResult::new(verdict, "")).collect(),
        },
    }))
}

pub fn attempt_of(class: &mut GradedClass, student: usize) -> &mut Attempt {
    let Cell::Judged(attempt) = &mut class.students[student].cells[0] else { panic!("no attempt") };
    attempt
}
