//! Blackboard, Brightspace, VPL and Canvas quizzes, and the attempts in their downloads.

use super::*;
use crate::roster::dates::DateInText;

const FIRST: &str = "HW_1_ada_b_attempt_2026-03-01-10-00-00";
const SECOND: &str = "HW_1_ada_b_attempt_2026-03-05-10-00-00";

fn blackboard(problems: &str, first: &[&str], second: &[&str]) -> Course {
    let names = [(FIRST, first), (SECOND, second)];
    let names =
        names.iter().flat_map(|(start, files)| files.iter().map(move |it| format!("{start}_{it}")));
    let course = Course::new(problems, &[]);
    let course = names.fold(course, |course, name| course.file(&name, program(&name)));
    let receipt = "Name: Ada Byron (ada_b)\r\nAssignment: HW_1\r\n";
    course.file(&format!("{FIRST}.txt"), receipt).file(&format!("{SECOND}.txt"), receipt)
}

/// The student's own names for the graded files.
fn graded(course: &Course) -> String {
    course.rows()[0].replace(FIRST, "1").replace(SECOND, "2")
}

#[test]
fn dates_are_read_as_platforms_write_them() {
    let cases = [
        ("x_2026-03-01-09-05-07_a", "2026-03-01T09:05:07"),
        ("20260301_2105", "2026-03-01T21:05:00"),
        ("2026-03-01T21:05", "2026-03-01T21:05:00"),
        ("Mar 1, 2026 905 PM", "2026-03-01T21:05:00"),
        ("Mar 1, 2026 1205 AM", "2026-03-01T00:05:00"),
        ("Mar 1, 2026 12_05 PM", "2026-03-01T12:05:00"),
        ("Mar 1, 2026 905\u{202F}PM", "2026-03-01T21:05:00"),
        ("1 mars 2026 21 h 05", "2026-03-01T21:05:00"),
        ("1 mrt. 2026 2105", "2026-03-01T21:05:00"),
        ("Sunday, 1 March 2026, 9:05 PM", "2026-03-01T21:05:00"),
        ("Sonntag, 1. März 2026, 21:05", "2026-03-01T21:05:00"),
        ("domingo, 1 de marzo de 2026, 21:05", "2026-03-01T21:05:00"),
        ("ada_01.03.2026", "2026-03-01T00:00:00"),
    ];
    for (text, local) in cases {
        assert_eq!(DateInText::find(text).unwrap().local.to_string(), local, "{text}");
    }
    for text in ["20260301", "01-03-2026", "2026-02-30", "12026-03-01", "1 marraskuuta 2026"] {
        assert!(DateInText::find(text).is_none(), "{text}");
    }
}

#[test]
fn a_receipt_gives_the_name_and_the_login() {
    let course = blackboard("sum", &["a.c"], &["a.c"]);
    let class = course.read();
    assert_eq!((class.layout, &class.students[0].name[..]), ("a Blackboard download", "Ada Byron"));
    assert_eq!((graded(&course), course.reasons()), ("ada_b: 2_a.c".into(), "".into()));
    let bare =
        ["L_1_al_x_attempt_2026-03-01-10-00-00_a.c", "L_1_bo_x_attempt_2026-03-01-10-00-00_b.c"];
    let ids: Vec<_> =
        Course::new("sum", &bare).read().students.into_iter().map(|it| it.id).collect();
    assert_eq!(ids, ["al_x", "bo_x"]);
}

#[test]
fn a_later_attempt_replaces_what_it_has_and_keeps_the_rest() {
    assert_eq!(graded(&blackboard("sum", &["sum.c"], &["other.py"])), "ada_b: 2_other.py");
    assert_eq!(graded(&blackboard("sum", &["a.c"], &["report.pdf"])), "ada_b: 1_a.c");
    assert_eq!(
        graded(&blackboard("sum max", &["sum.c", "max.c"], &["max.c"])),
        "ada_b: 1_sum.c 2_max.c"
    );
    assert_eq!(graded(&blackboard("sum", &["a.c"], &["a.rar"])), "ada_b: ?");
    assert_eq!(graded(&blackboard("sum", &[], &[])), "ada_b: ?");
    let course = blackboard("sum", &["a.c"], &["a.c"]).overrides("ignore,ada_b,*03-05*");
    assert_eq!(graded(&course), "ada_b: 1_a.c");
}

#[test]
fn each_attempt_has_its_time() {
    let course = || blackboard("sum max", &["sum.c", "max.c"], &["max.c"]).due("2026-03-03");
    assert_eq!(graded(&course()), "ada_b: 1_sum.c 2_max.c!");
    assert_eq!(graded(&course().counting(AttemptRule::OnTime)), "ada_b: 1_sum.c 1_max.c");
    let class = course().counting(AttemptRule::Best).read();
    assert_eq!([0, 1].map(|problem| hand_in(&class, 0, problem).earlier.len()), [0, 1]);

    let on_time = |first, second| {
        graded(&blackboard("sum", first, second).due("2026-03-03").counting(AttemptRule::OnTime))
    };
    assert_eq!(on_time(&["a.pdf"], &["a.c"]), "ada_b: 2_a.c!");
    assert_eq!(on_time(&["a.c"], &["a.rar"]), "ada_b: 1_a.c");
    assert_eq!(on_time(&["a.c", "b.c"], &["c.c"]), "ada_b: ?");
}

#[test]
fn brightspace_with_and_without_folders() {
    let files = [
        "11-5 - Ada Byron - Mar 2, 2026 1000 AM/a.c",
        "11-5 - Ada Byron - Mar 2, 2026 900 PM/b.c",
        "12-5 - 70012 - Bo Ng - 2 maart 2026 2100 - my - c.c",
        "13-5 - Cy Roe - 2 marraskuuta 2026 1000/a.c",
        "13-5 - Cy Roe - 3 marraskuuta 2026 1000/b.c",
        "index.html",
    ];
    let course = Course::new("sum", &files).roster("id,name\n12,Ada Byron\n70012,B. Ng\n3,Cy Roe");
    let class = course.due("2026-03-02 12:00").read();
    assert_eq!(rows(&class), ["12: b.c!".into(), format!("70012: {}!", files[2]), "3: ?".into()]);
    assert_eq!(hand_in(&class, 1, 0).name, "my - c.c");
    assert!(class.attention.iter().all(|entry| !entry.reason.contains("index.html")));
}

#[test]
fn a_vpl_attempt_is_all_of_the_work() {
    let files = [
        "Byron Ada 311 ada_b/2026-03-01-09-00-00/sum.c",
        "Byron Ada 311 ada_b/2026-03-01-09-00-00/max.c",
        "Byron Ada 311 ada_b/2026-03-05-09-00-00/sum.py",
        "Byron Ada 311 ada_b/2026-03-05-09-00-00.ceg/execution.txt",
        "Report.txt",
    ];
    let course = Course::new("sum max", &files).roster("login\nada.b");
    assert_eq!((course.rows(), course.reasons()), (vec!["ada.b: sum.py -".into()], "".into()));
    assert_eq!(
        course.due("2026-03-03").counting(AttemptRule::OnTime).rows(),
        ["ada.b: sum.c max.c"]
    );
    assert_eq!(Course::new("sum", &["Lab 1 ada/a.c", "Lab 1 bo/b.c"]).rows()[0], "Lab 1 ada: a.c");
}

#[test]
fn no_member_of_an_unknown_team_gets_a_zero() {
    let downloads = [
        ["L_al_attempt_2026-03-01-10-00-00_a.c", "L_Red 1_attempt_2026-03-01-10-00-00_b.c"],
        ["1-5 - Al Ash - Mar 2, 2026 900 PM/a.c", "2-5 - Red - Bo Ng - Mar 2, 2026 900 PM/b.c"],
        ["Ash Al 1 al/2026-03-01-09-00-00/a.c", "Red Group 7/2026-03-01-09-00-00/b.c"],
    ];
    for files in downloads {
        let course =
            Course::new("sum", &files).roster("login,name\nal,Al Ash\nbo,Bo Ng\ncy,Cy Roe");
        assert_eq!(course.rows()[1..3], ["bo: ?", "cy: ?"], "{files:?}");
        let class = course.read();
        let team = &class.students[3].id;
        let class = course.overrides(format!("same,{team},bo,cy")).read();
        assert!([1, 2].iter().all(|&at| hand_in(&class, at, 0).name == "b.c"));
    }
}

#[test]
fn a_canvas_quiz() {
    let files = [
        "mller_zo11_question_501_901_main.c",
        "mller_zo11_question_502_902_main.c",
        "12_question_501_903_my_a.c",
    ];
    let book = "Student,ID,Section,Q (4)\nPoints Possible,,,9\n\"Müller, Zoë\",11,A,\n张伟,12,A,";
    let class = Course::new("sum", &files).gradebook(book).read();
    assert_eq!(rows(&class), ["11: ?", "12: 12_question_501_903_my_a.c"]);
    let twice = Course::new("sum", &["al1_question_5_90_a.c", "al1_question_5_95_a.c"]);
    assert_eq!(twice.rows(), ["1: al1_question_5_95_a.c"]);
    assert!(twice.reasons().ends_with("and not another of that name\n"));
}

#[test]
fn github_classroom_with_its_roster_or_its_grades() {
    let course = || {
        let clones = ["lab-1-ada", "lab-1-bo-ng-1", "lab-1-red"];
        clones.iter().fold(Course::new("sum", &[]), |course, name| {
            course
                .file(&format!("{name}/.git/HEAD"), "")
                .file(&format!("{name}/a.c"), program(name))
        })
    };
    let roster =
        "identifier,github_username,github_id,name\nAda Byron,ada,1,xX\nBo Ng,bo-ng,2,\n,red,3,";
    let class = course().roster(roster).read();
    assert_eq!(class.layout, "GitHub Classroom repositories");
    assert_eq!(rows(&class), ["Ada Byron: a.c", "Bo Ng: a.c", "red: a.c"]);
    let grades = "github_username,roster_identifier,student_repository_name,group_name\n\
        ada,1,lab-1-ada,\nbo-ng,2,lab-1-bo-ng-1,\ncy,3,lab-1-red,Red\ndi,4,lab-1-red,Red";
    let class = course().roster(grades).read();
    assert_eq!(rows(&class), ["1: a.c", "2: a.c", "3: a.c", "4: a.c"]);
    assert!(class.students[2].team.is_some() && class.students[2].team == class.students[3].team);

    let twice = course().file("lab-1-ada-1/.git/HEAD", "").file("lab-1-ada-1/a.c", program(""));
    assert_eq!(
        twice.roster(roster).rows(),
        ["Ada Byron: ?", "Bo Ng: a.c", "lab-1-ada-1: ?", "red: a.c"]
    );
}

#[test]
fn a_name_of_dots_stays_among_the_students_files() {
    for start in ["ada_1_2_", "Ada_1_assignsubmission_file_", "1-2 - Ada - Mar 2, 2026 900 PM - "] {
        for rest in [".", "..", "../notes.txt", " .."] {
            let course = Course::new("sum", &[&format!("{start}sum.c")]);
            let class = course.file(&format!("{start}{rest}"), "data").read();
            let shown = format!("{:?}", hand_in(&class, 0, 0).bundle);
            for name in ["\".\"", "\"..\"", "\"../"] {
                assert!(!shown.contains(name), "{start}{rest}: {shown}");
            }
        }
    }
}

#[test]
fn a_file_whose_name_starts_with_a_blank_can_be_chosen() {
    for start in ["ada_1_2_", "Ada_1_assignsubmission_file_", "1-2 - Ada - Mar 2, 2026 900 PM - "] {
        let course = Course::new("sum", &[&format!("{start} a.c"), &format!("{start}\u{a0}b.c")]);
        assert!(course.rows()[0].ends_with('?'));
        assert!(course.settled().rows()[0].ends_with(".c"), "{start}");
    }
}

#[test]
fn no_student_has_an_empty_id() {
    let blackboard = Course::new("sum", &["Lab 1_ada__attempt_2026-03-10-09-15-02_a.c"]);
    assert_eq!(blackboard.read().students[0].id, "ada_");
    let moodle = Course::new("sum", &["_assignsubmission_file/a.c"]);
    assert_eq!(moodle.read().students[0].id, "_assignsubmission_file");
    assert_eq!(Course::new("sum", &[" /a.c"]).rows(), ["U+0020: a.c"]);
}

#[test]
fn a_file_whose_name_is_blank_can_be_ignored() {
    let course = Course::new("sum", &["ada/a.c", "\n"]);
    let mut offered = course.read().attention.into_iter().flat_map(|entry| entry.choices);
    let line = offered.find(|line| line.starts_with("ignore")).unwrap();
    let course = course.overrides(line);
    assert_eq!((course.rows(), course.reasons()), (vec!["ada: a.c".into()], String::new()));
}

#[test]
fn a_time_that_names_its_zone_is_read_in_it() {
    let texts = [
        "ada_2026-03-14T17-30-00Z_sum",
        "20260314T173000.250Z",
        "2026-03-14 17:30 UTC",
        "2026-03-14T18-30-00+01-00_sum",
        "2026-03-14T23:00:00+0530",
        "2026-03-14T12:30:00-05:00",
        "Mar 14, 2026 130 PM GMT-0400",
    ];
    for text in texts {
        let moment = DateInText::find(text).unwrap().moment().unwrap();
        assert_eq!(moment.to_string(), "2026-03-14T17:30:00Z", "{text}");
    }
    for (text, rest) in [("2026-03-14-17-30-00-1234", "-1234"), ("2026-03-14 1730_zoe", "_zoe")] {
        assert_eq!(&text[DateInText::find(text).unwrap().span.end..], rest);
    }
}

#[test]
fn brightspace_without_a_space_after_the_name() {
    let files = [
        "11-5 - Ada Byron- Mar 2, 2026 1000 AM - a.c",
        "11-5 - Ada Byron- Mar 2, 2026 900 PM - b.c",
        "12-5 - N070012 - Bo Ng-Li- 2 March 2026 1000/my- c.c",
    ];
    let class = Course::new("sum", &files).due("2026-03-02 12:00").read();
    assert_eq!(rows(&class), [format!("11: {}!", files[1]), "12: my- c.c".into()]);
    assert_eq!(Vec::from_iter(class.students.iter().map(|it| &it.name)), ["Ada Byron", "Bo Ng-Li"]);
}

#[test]
fn an_attempt_whose_date_cannot_be_read_may_be_the_latest() {
    let files =
        ["1-5 - Al Ash - Mar 2, 2026 900 AM/sum.c", "1-5 - Al Ash - 3 marraskuuta 2026 1000/sum.c"];
    assert_eq!(Course::new("sum", &files).rows(), ["1: ?"]);
}

#[test]
fn a_later_program_that_is_named_after_no_problem_puts_the_earlier_in_doubt() {
    let course = || blackboard("sum max", &["sum.c", "max.c"], &["fixed.c"]);
    let [entry] = &course().read().attention[..] else { panic!("{}", course().reasons()) };
    assert!(entry.doubts_marks && entry.sources[0].name == "fixed.c");
    let settled = ["2_fixed.c 1_max.c", "1_sum.c 2_fixed.c", "1_sum.c 1_max.c"];
    assert_eq!(entry.choices.len(), settled.len());
    for (line, files) in entry.choices.iter().zip(settled) {
        let course = course().overrides(line);
        assert_eq!(graded(&course), format!("ada_b: {files}"));
        assert!(!course.read().attention.iter().any(Attention::is_pressing), "{line}");
    }
    let older = blackboard("sum max", &["draft.c"], &["sum.c", "max.c"]);
    assert!(!older.read().attention.iter().any(Attention::is_pressing));
}

#[test]
fn an_archive_that_stays_shut_replaces_the_earlier_work_on_its_own_problem_alone() {
    let both = ["sum.c", "max.c"];
    assert_eq!(graded(&blackboard("sum max", &both, &["sum.rar"])), "ada_b: ? 1_max.c");
    assert_eq!(graded(&blackboard("sum max", &both, &["sum.rar", "max.c"])), "ada_b: ? 2_max.c");
    assert_eq!(graded(&blackboard("sum max", &both, &["all.rar"])), "ada_b: ? ?");
    assert_eq!(graded(&blackboard("sum max", &["sum.rar"], &["sum.c"])), "ada_b: 2_sum.c -");
}

#[test]
fn a_student_with_blanks_around_the_name_can_be_named() {
    let names =
        ["Lab 1_ Red Team _attempt_2026-03-10-09-15-02_", "Red Team _assignsubmission_file_"];
    for start in names {
        let course = Course::new("sum", &[&format!("{start}a.c"), &format!("{start}b.c")]);
        assert_eq!(course.rows(), ["Red Team: ?"]);
        assert!(course.settled().rows()[0].ends_with(".c"), "{start}");
    }
}
