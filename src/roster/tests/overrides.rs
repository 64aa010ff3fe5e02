//! The overrides file settles what is held, and its slips are errors.

use super::*;

fn messy() -> Course {
    let files = [
        "O'Neil, \"Al\"/sum.c",
        "O'Neil, \"Al\"/sum, final.c",
        "bob/mxa.c",
        "bob/sum.c",
        "cy/essay.pdf",
    ];
    Course::new("sum max", &files)
}

#[test]
fn the_lines_that_are_offered_settle_everything() {
    assert_eq!(messy().rows(), ["bob: sum.c ?", "cy: ? ?", "O'Neil, \"Al\": ? -"]);
    let course = messy().settled();
    assert_eq!(course.rows(), ["bob: sum.c mxa.c", "cy: - -", "O'Neil, \"Al\": sum, final.c -"]);
    assert_eq!(course.reasons(), "");
    let course = Course::new("sum", &["ada/essay.pdf", "bob/a.c"]).settled();
    assert_eq!((&course.rows()[0][..], &course.reasons()[..]), ("ada: -", ""));
}

#[test]
fn the_file_reads_alike_however_it_was_saved() {
    let clean = "action,student,problem,file\n# by mail\nUse,Bob,MAX,bob\\mxa.c\nignore,*,*.PDF\nlate,bob\n";
    for bytes in savings(clean) {
        assert_eq!(messy().overrides(bytes).rows()[..2], ["bob: sum.c! mxa.c!", "cy: - -"]);
    }
    assert_eq!(messy().overrides("late;bob;;\nignore,cy\n").rows()[0], "bob: sum.c! ?");
}

#[test]
fn the_teachers_own_copy_can_be_graded() {
    let course =
        Course::new("sum", &["ada/hw.rar", "bob/a.c"]).beside("mended/ada/a.c", program(""));
    let course = course.overrides("use,ada,sum,mended/ada");
    assert_eq!(hand_in(&course.read(), 0, 0).shown, "mended/ada/a.c");
}

#[test]
fn a_folder_can_be_dropped_or_given_to_a_team() {
    let course =
        Course::new("sum", &["team/a.c", "starter/b.c"]).roster("id,name\n1,Al\n2,Bo\n3,Cy");
    let course = course.overrides("same,team,1,Bo\nignore,starter\nmissing,2,sum");
    assert_eq!(course.rows(), ["1: a.c", "2: -", "3: -"]);
}

#[test]
fn a_program_that_an_old_line_hides_is_pointed_out() {
    let course = Course::new("sum", &["ada/a.c", "bob/b.c"]).overrides("missing,ada,sum");
    assert_eq!(course.reasons(), "sum: your overrides count it as missing, but there is a.c\n");
}

#[test]
fn a_slip_is_named_with_its_line() {
    let cases = [
        ("take,bob", "`take` is none of use, missing"),
        ("use,bob,max", "write it as use,STUDENT,PROBLEM,FILE"),
        ("use,bbo,max,mxa.c", "there is no student `bbo`"),
        ("use,bob,min,mxa.c", "there is no problem `min`"),
        ("use,bob,max,max.c", "`max.c` is neither"),
        ("use,cy,max,essay.pdf", "`essay.pdf` is neither"),
        ("missing,*,*", "this line cannot be for everybody"),
        ("same,bob,nobody", "`bob` must be an owner"),
    ];
    for (line, cause) in cases {
        let refusal = messy().overrides(format!("use,bob,sum,sum.c\n{line}")).refusal();
        assert!(refusal.contains(&format!("csv:2: {cause}")), "{refusal}");
    }
    assert!(messy().overrides("ignore,bob,x.c").reasons().contains("csv:1: no file has this name"));
}

#[test]
fn a_student_may_be_named_as_any_list_names_them() {
    let roster =
        "id,name,login,email\n7,Zoë Ng,zng,z@x.org\n8,\"Li, Na\",nli,\n9,Al Ash,a1,\n10,Al Ash,a2,";
    let course = || Course::new("sum", &["7/a.c", "8/b.c"]).roster(roster);
    for (name, id) in
        [("ZNG", "7"), ("z@x.org", "7"), ("zoe ng", "7"), ("\"Ng, Zoë\"", "7"), ("Na Li", "8")]
    {
        let ruled = course().overrides(format!("comment,{name},sum,Good")).read().ruled;
        assert_eq!(Vec::from_iter(ruled.iter().map(|it| &it.student)), [id], "{name}");
    }
    let refusal = course().overrides("late,Al Ash\nlate,Ng Zoë\nlate,zng").refusal();
    assert!(refusal.contains("9 and 10") && refusal.contains("no student `Ng Zoë`"), "{refusal}");
    assert!(course().overrides("mark,7,sum,,").refusal().contains("fill in what is missing"));
}
