//! Every kind of archive serves wherever a zip does.

use super::*;
use crate::archive::tests::pack::ENDINGS;

fn archive_of(ending: &str, names: &[&str]) -> Vec<u8> {
    packed(ending, &names.iter().map(|name| (*name, program(name))).collect::<Vec<_>>())
}

#[test]
fn an_archives_name_gives_the_student_and_the_problem() {
    for ending in ENDINGS {
        let inner = archive_of(ending, &["b.c"]);
        let course = Course::new("A B", &[])
            .file(&format!("ada.{ending}"), archive_of(ending, &["hw/A.c", "hw/B.c"]))
            .file(&format!("bob/A.{ending}"), archive_of(ending, &["main.c"]))
            .file("cy.rar", packed(ending, &[(&format!("hw.{ending}")[..], inner)]));
        assert_eq!(course.rows(), ["ada: A.c B.c", "bob: main.c -", "cy: - b.c"]);
    }
}

#[test]
fn a_class_may_be_any_archive() {
    for ending in &ENDINGS[1..] {
        let class = archive_of(ending, &["./class/ada/a.c", "./class/bob/b.c"]);
        let course = Course::new("sum", &[]).file(&format!("class.{ending}"), &class);
        assert_eq!(course.rows(), ["ada: a.c", "bob: b.c"]);
        assert_eq!(Course::new("sum", &[]).beside("in.zip", class).rows(), course.rows());
    }
}

#[test]
fn canvas_numbers_a_second_tar_before_its_last_ending() {
    let course = Course::new("sum", &[])
        .file("ada_1_7_hw.tar.gz", packed("tar.gz", &[("a.c", program("first"))]))
        .file("ada_1_8_hw.tar-1.gz", packed("tar.gz", &[("a.c", program("second"))]));
    assert_eq!(hand_in(&course.read(), 0, 0).shown, "ada_1_8_hw.tar-1.gz/a.c");
}

#[test]
fn numbered_submissions_are_attempts_but_subtasks_are_not() {
    let files = [
        "stu_001/sub_001/ex01-stu_001-sub_001.c",
        "stu_001/sub_010/ex01-stu_001-sub_010.c",
        "stu_001/sub_002/ex01-stu_001-sub_002.c",
        "stu_002/sub_01/a.c",
        "stu_002/sub_02/a.c",
        "stu_003/sub1.c",
        "stu_003/sub2.c",
    ];
    let course = Course::new("ex01", &files);
    let class = course.read();
    assert_eq!(rows(&class), ["stu_001: ex01-stu_001-sub_010.c", "stu_002: a.c", "stu_003: ?"]);
    assert_eq!(hand_in(&class, 1, 0).shown, "stu_002/sub_02/a.c");
}
