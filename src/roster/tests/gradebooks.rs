//! Moodle's and Canvas's files come back with marks, and nothing else changed.

use super::*;
use crate::model::Points;

const MOODLE: &str = "Identifier,Full name,Email address,Status,Grade,Maximum grade,\
    Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments
Participant 11,Ada Byron,ada@example.org,Submitted,{a},20.00,Yes,2 March,-,Good
Participant 12,Bob Ng,bob@example.org,No submission,{b},20.00,Yes,-,-,
";
const MOODLE_FILE: &str = "Ada Byron_11_assignsubmission_file/a.c";
const CANVAS: &str = "\u{FEFF}Student,ID,SIS Login ID,Section,Sum (456),Current Score (2026)\r
,,,,Manual Posting,\r
    Points Possible,,,,20.00,(read only)\r
\"Byron, Ada\",11,ada,A,{a},\"=1\"\r
\"Ng, Bob\",12,bob,A,{b},\r
";

fn with(form: &str, a: &str, b: &str) -> String {
    form.replace("{a}", a).replace("{b}", b)
}

/// Each hand-in gets 2 out of 3.
fn filled(course: &Course) -> (String, String) {
    let class = course.read();
    let gradebook = Gradebook::read(&course.path("gradebook.csv"), None).unwrap();
    let filled = gradebook.fill(&marked(&class, 2), &Points::from(3));
    let reasons = filled.attention.iter().map(|entry| entry.reason.clone() + "\n").collect();
    (String::from_utf8(filled.bytes).unwrap(), reasons)
}

fn one(file: &str, gradebook: impl AsRef<[u8]>) -> Course {
    Course::new("sum", &[file]).gradebook(gradebook)
}

#[test]
fn only_the_marks_change() {
    let quoted = MOODLE.replace("Good", "\"Two\r\n\"\"lines\"\", é\"");
    let cases = [
        (MOODLE, MOODLE_FILE),
        (&quoted, "ada/a.c"),
        (CANVAS, "byronada_11_7_a.c"),
        (CANVAS, "Ada Byron.c"),
    ];
    for (form, file) in cases {
        assert_eq!(
            filled(&one(file, with(form, "", "\"\""))),
            (with(form, "13.33", "0"), "".into())
        );
    }
}

#[test]
fn a_worksheet_is_filled_however_it_was_saved() {
    let titled = format!("Homework 1\n{}", MOODLE.to_uppercase());
    for form in [MOODLE, &titled] {
        for (empty, full) in
            savings(&with(form, "", "")).into_iter().zip(savings(&with(form, "13.33", "0")))
        {
            let expected = Course::new("sum", &[]).gradebook(full);
            let expected = csv_file::CsvFile::read(&expected.path("gradebook.csv")).unwrap().text;
            let bare = |text: String| text.replace(['"', ' '], "");
            assert_eq!(bare(filled(&one(MOODLE_FILE, empty)).0), bare(expected));
        }
    }
    let trimmed = "Student,ID,Section,Sum (4)\nPoints Possible,,,20\nAda Byron,11,A";
    assert_eq!(filled(&one("Ada Byron.c", trimmed)).0, format!("{trimmed},13.33"));
}

#[test]
fn another_language_keeps_its_decimal_comma() {
    let form = "ID,Vollständiger Name,Matrikel,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet\n\
        Teilnehmer/in11,Ada Byron,70,Abgegeben,{a},\"20,00\",Ja,\"Montag, 2. März\",-\n\
        Teilnehmer/in12,Bob Ng,70,Keine Abgabe,{b},\"20,00\",Ja,-,-\n";
    let course = one(MOODLE_FILE, with(form, "", ""));
    assert_eq!(course.read().students[1].name, "Bob Ng");
    assert_eq!(filled(&course).0, with(form, "\"13,33\"", "0"));
}

#[test]
fn what_the_teacher_entered_is_not_lost_in_silence() {
    let (text, reasons) = filled(&one(MOODLE_FILE, with(MOODLE, "5.00", "18.00")));
    assert_eq!(text, with(MOODLE, "13.33", "18.00"));
    assert!(reasons.contains("had 5.00") && reasons.contains("keeps 18.00"), "{reasons}");
    let excused = with(CANVAS, "EX", "N/A");
    assert_eq!(filled(&one("byronada_11_7_a.c", &excused)).0, excused);
    let locked = with(MOODLE, "", "").replace("Yes", "No");
    assert_eq!(filled(&one(MOODLE_FILE, &locked)).0, locked);
}

#[test]
fn doubt_leaves_the_cell_empty() {
    let only_a_pdf = one("Ada Byron_11_assignsubmission_file/a.pdf", with(MOODLE, "", ""));
    assert_eq!(filled(&only_a_pdf).0, with(MOODLE, "", "0"));
    let another_class = one("Zoe Quill.c", with(CANVAS, "", ""));
    assert_eq!(filled(&another_class).0, with(CANVAS, "", ""));
    let ada_not_downloaded = one("Bob Ng_12_assignsubmission_file/a.c", with(MOODLE, "", ""));
    assert_eq!(filled(&ada_not_downloaded).0, with(MOODLE, "", "13.33"));
}

#[test]
fn who_matches_nobody_is_listed() {
    let course = one("byronada_11_7_a.c", with(CANVAS, "", "")).file("roecy_13_8_a.c", "");
    let (text, reasons) = filled(&course.overrides("ignore,12"));
    assert_eq!(text, with(CANVAS, "13.33", ""));
    assert!(reasons.contains("rows for Ng, Bob match no") && reasons.contains("no row for roecy"));
}

#[test]
fn an_ignored_student_gets_no_zero() {
    let course = one("byronada_11_7_a.c", with(CANVAS, "", "")).overrides("ignore,11");
    assert_eq!(filled(&course).0, with(CANVAS, "", "0"));
}

#[test]
fn a_teams_mark_goes_to_its_members_and_not_to_its_number() {
    let form = "Identifier,Full name,Status,Group,Grade,Maximum grade\nParticipant 1,Al,,Red,{a},3\n\
        Participant 2,Bo,,Red,{a},3\nParticipant 3,Cy,,Blue,{b},3\n";
    let course = one("Red_3_assignsubmission_file/a.c", with(form, "", ""));
    assert_eq!(filled(&course).0, with(form, "2", "0"));

    let course = one("team1_11_7_a.c", with(CANVAS, "", ""));
    assert_eq!(filled(&course).0, with(CANVAS, "", ""));
    assert_eq!(filled(&course.overrides("same,11,11,12")).0, with(CANVAS, "13.33", "13.33"));
}

#[test]
fn ignoring_a_team_leaves_the_student_who_has_its_number() {
    let course = one("team1_11_7_a.c", with(CANVAS, "", ""));
    let class = course.read();
    let mut choices = class.attention.iter().flat_map(|entry| &entry.choices);
    let line = choices.find(|line| line.starts_with("ignore")).unwrap();
    assert_eq!(course.overrides(line).rows(), ["11: -", "12: -"]);
}

#[test]
fn a_team_that_is_named_after_its_members_is_still_a_team() {
    let course = one("adabyronandbobng_11_7_a.c", with(CANVAS, "", ""));
    assert_eq!(filled(&course).0, with(CANVAS, "", ""));
}

#[test]
fn a_gradebook_that_comes_after_grading_gives_nobody_a_teams_mark() {
    let course = Course::new("sum", &[MOODLE_FILE, "Red_12_assignsubmission_file/a.c"]);
    let class = course.read();
    let course = course.gradebook(with(MOODLE, "", ""));
    let gradebook = Gradebook::read(&course.path("gradebook.csv"), None).unwrap();
    let filled = gradebook.fill(&marked(&class, 1), &Points::from(2));
    assert_eq!(filled.bytes, with(MOODLE, "10", "").as_bytes());
    assert_eq!(filled.attention[0].reason, "the gradebook has no row for Red");
}

#[test]
fn anonymous_marking_goes_by_number() {
    let form =
        "Identifier,Status,Grade,Maximum grade\nParticipant 1,,{a},3\nParticipant 2,,{b},3\n";
    let course = one("Participant_2_assignsubmission_file/a.c", with(form, "", ""));
    assert_eq!(filled(&course).0, with(form, "0", "2"));
}

#[test]
fn one_of_several_assignments_must_be_named() {
    let text = "Student,ID,Section,Sum (4),Max (5)\nPoints Possible,,,10,30\nAl,1,A,,\n";
    let course = one("Al.c", text);
    assert!(course.refusal().contains("--gradebook-column TITLE or ID:\n  Sum (4)\n  Max (5)"));
    let al = MarkedStudent::from(Student {
        name: "Al".into(),
        id: "1".into(),
        account: Some(crate::model::Account::Canvas(1)),
        is_in_gradebook: true,
        team: None,
        cells: vec![scored(1)],
    });
    for column in ["max", "5", "Max (5)"] {
        let gradebook = Gradebook::read(&course.path("gradebook.csv"), Some(column)).unwrap();
        let filled = gradebook.fill(std::slice::from_ref(&al), &Points::from(2));
        assert!(filled.marks == 1 && filled.bytes.ends_with(b"A,,15\n"));
    }
}

#[test]
fn an_unusable_gradebook_is_refused_before_judging() {
    let moodle = with(MOODLE, "", "");
    let cases = [
        ("id,name\n1,Ada".to_owned(), "no gradebook that juror knows"),
        (moodle.replace("Maximum grade", "Scale"), "on a scale"),
        (moodle.replace("20.00", "\"1,000\""), "is `1,000`"),
        (moodle.replace("Bob Ng", "Ng, Bob"), ":3: its maximum is ``"),
        (moodle.replace("Participant 12", "Participant 11"), ":3: line 2 is this student too"),
        (
            moodle.replace("Participant 1", "Participant 9"),
            "is it of this course and this assignment?",
        ),
        (moodle.replace("Good", "\"Good"), ":2: a quote is left open"),
        (with(CANVAS, "", "").replace("20.00", "0.00"), "is `0.00`"),
        (with(CANVAS, "", "").replace(",12,", ",1.2E+16,"), ":5: `1.2E+16` is not a Canvas ID"),
    ];
    for (text, cause) in cases {
        let refusal =
            one(MOODLE_FILE, text).file("Bob Ng_12_assignsubmission_file/a.c", "").refusal();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

const BLACKBOARD: &str = "Last Name,First Name,Username,Student ID,Total [Total Pts: up to 20 Score] |1,\
    Notes [Total Pts: 0 Text] |2,Lab 1 [Total Pts: 20 Score] |3\nByron,Ada,ada,71,,,{a}\nNg,Bob,bob,,,,{b}\n";
const BLACKBOARD_FILE: &str = "Lab 1_Ada_attempt_2026-03-01-10-00-00_a.c";
const BRIGHTSPACE: &str = "OrgDefinedId,Username,Last Name,First Name,\
    Lab 1 Points Grade <Numeric MaxPoints:20 Weight:5>,Labs Subtotal Numerator,End-of-Line Indicator\n\
    #71,#ada,Byron,Ada,{a},,#\n#72,#bob,Ng,Bob,{b},,#\n";

#[test]
fn blackboard_and_brightspace_are_filled_however_they_were_saved() {
    let cases = [
        (BLACKBOARD, BLACKBOARD_FILE, "Needs Grading"),
        (BRIGHTSPACE, "11-5 - Ada Byron - Mar 2, 2026 900 PM/a.c", ""),
    ];
    let bare = |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric(), "");
    for (form, file, old) in cases {
        assert_eq!(filled(&one(file, with(form, old, ""))), (with(form, "13.33", "0"), "".into()));
        for saved in savings(&with(form, old, "")) {
            assert!(bare(&filled(&one(file, saved)).0).ends_with(&bare(&with(form, "13.33", "0"))));
        }
    }
}

#[test]
fn blackboards_words_in_a_cell() {
    let cells = |a, b| filled(&one(BLACKBOARD_FILE, with(BLACKBOARD, a, b))).0;
    assert_eq!(cells("Exempt", "Needs Grading"), with(BLACKBOARD, "Exempt", "Needs Grading"));
    assert_eq!(cells("Needs Grading(8.00)", ""), with(BLACKBOARD, "13.33", "0"));
    let renamed = one(BLACKBOARD_FILE, with(BLACKBOARD, "", ""));
    let renamed = renamed.file(&BLACKBOARD_FILE.replace("_a.c", ".txt"), "Name: Addy King (Ada)");
    assert_eq!(filled(&renamed).0, with(BLACKBOARD, "13.33", "0"));
    let percent = with(BLACKBOARD, "", "").replace("20 Score] |3", "20 Percentage] |3");
    assert!(one(BLACKBOARD_FILE, percent).refusal().contains("is `20 Percentage`"));
}

#[test]
fn moodle_may_show_three_decimals() {
    let form = MOODLE.replace("20.00", "3.000");
    let (text, reasons) = filled(&one(MOODLE_FILE, with(&form, "1.500", "")));
    assert_eq!((text, reasons.contains("had 1.500")), (with(&form, "2", "0"), true));
}

#[test]
fn a_student_who_still_has_time_gets_no_zero() {
    let cell = |status: &str| {
        let form = MOODLE.replace("No submission", &format!("\"{status}\""));
        filled(&one(MOODLE_FILE, with(&form, "", ""))).0 == with(&form, "13.33", "0")
    };
    assert!(cell("No submission - Extension granted until: Friday, 6 March 2020, 6:00 PM"));
    assert!(!cell("No submission - Extension granted until: Friday, 6 March 2099, 6:00 PM"));
    assert!(!cell("Keine Abgabe - Verlängerung bis: Freitag, 6. März 2099, 18:00"));
}

#[test]
fn a_teams_name_loses_what_no_file_may_have() {
    let form = "Identifier,Full name,Status,Group,Grade,Maximum grade\n\
        Participant 1,Al,,A & B: <1>,{a},3\nParticipant 2,Bo,,C,{b},3\n";
    let course = one("A amp; B lt;1gt;_7_assignsubmission_file/a.c", with(form, "", ""));
    assert_eq!(filled(&course).0, with(form, "2", "0"));
}
