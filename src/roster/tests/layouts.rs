//! Each way in which a class arrives, and archives that misbehave.

use std::os::unix::fs::symlink;

use super::*;
use crate::model::Account;

#[test]
fn a_folder_for_each_student_may_be_messy() {
    let files = [
        "ada/Sum.CPP",
        "ada/hw/deep/max (1).cpp",
        "ada/.DS_Store",
        "ada/__MACOSX/._Sum.CPP",
        "ada/Sum.CPP~",
        "bob/sum-2.java",
        "bob/Thumbs.db",
        "cy/.git/hooks/sum.py",
        "张伟/max/main.py",
    ];
    let course = Course::new("sum max", &files);
    let expected = ["ada: Sum.CPP max (1).cpp", "bob: sum-2.java -", "cy: - -", "张伟: - main.py"];
    assert_eq!(course.rows(), expected);
    assert_eq!(course.reasons(), "");
}

#[test]
fn a_file_for_each_student() {
    let course =
        Course::new("sum", &["张伟.py", "s-2.c", "s-10.c", "ada_sum.c", "bob.pdf", "README.md"]);
    assert_eq!(
        course.rows(),
        ["ada: ada_sum.c", "bob: ?", "s-2: s-2.c", "s-10: s-10.c", "张伟: 张伟.py"]
    );
    assert!(course.reasons().starts_with("README.md belongs to no student"));

    let files = ["ada_sum.c", "ada_sum (1).c", "ada_max.c", "sum-bob.c", "cy.c", "sum.c"];
    let expected = ["ada: ada_sum (1).c ada_max.c", "bob: sum-bob.c -", "cy: ? ?"];
    assert_eq!(Course::new("sum max", &files).rows(), expected);
}

#[test]
fn names_that_may_be_one_student_stay_two_and_get_no_zero() {
    let course = Course::new("sum max", &["Ada_sum.c", "ada_max.c"]);
    assert_eq!(course.rows(), ["Ada: Ada_sum.c ?", "ada: ? ada_max.c"]);
    assert_eq!(course.overrides("same,ada,Ada").rows(), ["Ada: Ada_sum.c ada_max.c"]);

    let course = Course::new("sum", &["张伟.py", "张伟 (1).py"]);
    assert_eq!(course.rows(), ["张伟: 张伟.py", "张伟 (1): 张伟 (1).py"]);
    assert_eq!(course.read().attention[0].choices, ["same,张伟 (1),张伟"]);
}

#[test]
fn a_lemon_contest_or_a_folder_for_each_problem() {
    let expected = ["ada: sum.cpp max.cpp", "bob: sum.pas -"];
    let files = [
        "x.cdf",
        "data/sum/std.cpp",
        "source/ada/sum.cpp",
        "source/ada/max/max.cpp",
        "source/bob/sum.pas",
    ];
    assert_eq!(Course::new("sum max", &files).rows(), expected);
    assert_eq!(
        Course::new("sum max", &["sum/ada/sum.cpp", "max/ada/max.cpp", "sum/bob/sum.pas"]).rows(),
        expected
    );
}

#[test]
fn folders_around_a_class_are_passed_but_a_lone_student_is_not() {
    let rows = |files: &[&str]| Course::new("sum max", &[]).beside("in.zip", zip_of(files)).rows();
    assert_eq!(rows(&["a/b/ada/sum.c", "a/b/bob/max.c"]), ["ada: sum.c -", "bob: - max.c"]);
    assert_eq!(
        rows(&["all/sum/ada.c", "all/sum/bob.c", "all/max/ada.c"]),
        ["ada: ada.c ada.c", "bob: bob.c -"]
    );
    assert_eq!(rows(&["ada/sum.c", "ada/max (1).c"]), ["ada: sum.c max (1).c"]);
    assert_eq!(rows(&["ada/sum/main.c", "ada/max/main.c"]), ["ada: main.c main.c"]);
    assert_eq!(rows(&["all/ada_sum.c", "all/bob_max.c"]).len(), 2);
    assert_eq!(Course::new("sum", &["ada/a.c", "ada/b.c"]).rows(), ["ada: ?"]);
    let download = zip_of(&["ada_1_7_sum.c", "bob_2_8_sum.c"]);
    assert_eq!(Course::new("sum", &[]).file("submissions.zip", download).rows().len(), 2);
}

#[test]
fn moodle_names_of_every_age() {
    let inner = zip_of(&["hw/sum.c", "hw/max.c"]);
    let download = zipped(&[
        ("Ada Byron_11_assignsubmission_file/sum.c", b"1"),
        ("Ada Byron_11_assignsubmission_file/src/max.c", b"2"),
        ("Ada Byron_12_assignsubmission_file_/sum.c", b"3"),
        ("Bob Ng_13_assignsubmission_file_my_hw.zip", &inner),
        ("Cy Roe_14_assignsubmission_onlinetext/onlinetext.html", b"<p>int main"),
    ]);
    let class = Course::new("sum max", &[]).beside("in.zip", download).read();
    assert_eq!(rows(&class), ["11: sum.c max.c", "12: sum.c -", "13: sum.c max.c", "14: ? ?"]);
    let Student { name, account, .. } = &class.students[1];
    assert_eq!((&name[..], account), ("Ada Byron", &Some(Account::Moodle(12))));
    assert_eq!(hand_in(&class, 2, 1).shown, "Bob Ng_13_assignsubmission_file_my_hw.zip/hw/max.c");
    let folder = class.temporary_folder().unwrap().to_owned();
    drop(class);
    assert!(!folder.exists());
}

#[test]
fn a_name_may_start_with_a_dot_or_be_too_long_for_linux() {
    let long = format!("{}_2_assignsubmission_file_{}.c", "张".repeat(30), "伟".repeat(80));
    let download = zip_of(&[". Priya_1_assignsubmission_file/a.c", &long]);
    let class = Course::new("sum", &[]).beside("in.zip", download).read();
    assert_eq!(class.students.iter().map(|it| &it.id[..]).collect::<Vec<_>>(), ["1", "2"]);
    assert!(hand_in(&class, 0, 0).shown.ends_with("a.c"));
    assert!(hand_in(&class, 1, 0).shown.ends_with("伟.c"));
}

#[test]
fn names_in_an_old_encoding_are_pointed_out() {
    let mut zip = zip_of(&["Zo~/a.c", "bob/a.c"]);
    assert_eq!(Course::new("sum", &[]).beside("in.zip", &zip).reasons(), "");
    while let Some(at) = memchr::memmem::find(&zip, b"Zo~") {
        zip[at + 2] = 0x89;
    }
    let course = Course::new("sum", &[]).beside("in.zip", zip);
    assert_eq!(course.rows(), ["bob: a.c", "Zoë: a.c"]);
    assert!(course.reasons().contains("how its names are encoded"));
}

#[test]
fn canvas_names() {
    let files = [
        "byronada_11_901_sum-2.c",
        "byronada_11_902_sum.c",
        "byronada_LATE_12_903_1_sum.c",
        "LATE_anon_Xy12z_904_sum.c",
        "roecy_14_link.html",
    ];
    let expected = [
        "anon_Xy12z: LATE_anon_Xy12z_904_sum.c!",
        "11: byronada_11_902_sum.c",
        "12: byronada_LATE_12_903_1_sum.c!",
        "14: ?",
    ];
    assert_eq!(Course::new("sum", &files).rows(), expected);
    assert_eq!(Course::new("sum", &["ada_2026_03_a.c", "bob_2026_03_a.c"]).rows().len(), 2);
}

#[test]
fn a_bad_archive_holds_one_students_marks_and_stops_nobody() {
    let nested = (0..3).fold(zip_of(&["sum.c"]), |inner, _| zipped(&[("a.zip", &inner)]));
    let names: Vec<_> = (0..=20_000).map(|number| number.to_string()).collect();
    let crowded: Vec<_> = names.iter().map(|name| (&name[..], &b""[..])).collect();
    let course = Course::new("sum", &["e/hw.rar", "ok/sum.c"])
        .file("a.zip", &zip_of(&["sum.c"])[..40])
        .file("b.zip", zip_of(&["../../escaped.c"]))
        .file("c.zip", nested)
        .file("d.zip", zipped(&crowded))
        .file("f.zip", zipped(&[]));
    let class = course.read();
    assert_eq!(rows(&class), ["a: ?", "b: ?", "c: ?", "d: ?", "e: ?", "f: ?", "ok: sum.c"]);
    let causes =
        ["cannot be unpacked", "leads out", "nested more than 3", "20000 files", "not a zip, tar"];
    for (entry, cause) in class.attention.iter().zip(causes) {
        assert!(entry.reason.contains(cause) && !entry.reason.contains("/tmp"), "{entry:?}");
    }
}

#[test]
fn links_are_never_followed() {
    let course = Course::new("sum", &["ada/sum.c", "bob/.keep"])
        .file("cy.zip", zipped(&[("sum.c", b"-> ../../in/ada/sum.c")]))
        .file("eve/sum.c", "#include \"a.h\"\n#include \"../ada/sum.c\"\nint main() {}");
    for (link, target) in [
        ("bob/sum.c", "../ada/sum.c"),
        ("bob/loop", "."),
        ("dan", "ada"),
        ("eve/a.h", "../ada/sum.c"),
    ] {
        symlink(target, course.path("in").join(link)).unwrap();
    }
    let class = course.read();
    assert_eq!(rows(&class), ["ada: sum.c", "bob: ?", "cy: ?", "dan: ?", "eve: sum.c"]);
    assert_eq!(hand_in(&class, 4, 0).shown, "eve/sum.c");
    assert!(course.overrides("use,bob,sum,in/bob/sum.c").refusal().contains("is neither"));
}

#[test]
fn too_much_code_is_held() {
    let mut course = Course::new("sum", &["big/sum.c", "ok/sum.c"]);
    File::create(course.path("in/big/sum.c")).unwrap().set_len(1 << 30).unwrap();
    for number in 0..201 {
        course = course.file(&format!("many/{number}.c"), "");
    }
    assert_eq!(course.rows(), ["big: ?", "many: ?", "ok: sum.c"]);
}

#[test]
fn the_teachers_own_files_are_no_students() {
    let mut course =
        Course::new("sum", &["ada/a.c", "bob/b.c", "task/solution.c", "notes.pdf", "marks.xlsx"]);
    course.problems[0].folders = vec![course.path("in/task")];
    assert_eq!(course.rows(), ["ada: a.c", "bob: b.c"]);
    assert_eq!(course.read().attention.len(), 2);
    assert!(Course::new("sum", &[".DS_Store"]).refusal().contains("holds no student"));
    assert!(Course::new("sum", &["notes.pdf"]).refusal().contains("holds no student"));
    assert!(Course::new("sum", &[]).beside("in.zip", "<html>").refusal().contains("cannot unpack"));
}
