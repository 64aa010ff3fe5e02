//! How `juror similar` tells the problems of a class, and where it writes.

use crate::common::Desk;
use crate::{class_of, hand_in, pairs};

#[test]
fn the_problems_are_told_from_the_names_in_any_layout() {
    let layouts = [
        "STUDENT/PROBLEM.c",
        "STUDENT/work/PROBLEM/main.c",
        "PROBLEM/STUDENT.c",
        "PROBLEM/STUDENT/main.c",
        "STUDENT_PROBLEM.c",
        "PROBLEM-STUDENT.c",
    ];
    for layout in layouts {
        let desk = Desk::new();
        let students = ["ada", "bob", "cy", "di", "ed"].into_iter();
        let cells = students.flat_map(|student| ["sum", "max"].map(|problem| (student, problem)));
        for (seed, (student, problem)) in cells.enumerate() {
            hand_in(
                &desk,
                "draft",
                if (student, problem) == ("bob", "sum") { 0 } else { seed },
                &[],
            );
            let path = layout.replace("STUDENT", student).replace("PROBLEM", problem);
            desk.write(format!("class/{path}"), desk.read("draft/Main.c"));
        }
        let pairs = pairs(&desk, &["--all-pairs"]);
        assert_eq!(pairs.len(), 2 * 10, "{layout}");
        let flagged = pairs.iter().filter(|pair| pair["flagged"] == true);
        let flagged: Vec<_> = flagged.map(|it| ["problem", "a", "b"].map(|key| &it[key])).collect();
        assert_eq!(flagged, [["sum", "ada", "bob"]], "{layout}");
    }
}

#[test]
fn one_problem_is_named_after_its_files_or_else_its_folder() {
    let desk = class_of(3);
    assert_eq!(pairs(&desk, &["--all-pairs"])[0]["problem"], "class");
    for at in 0..2 {
        let path = |name| desk.path(format!("class/own{at}/{name}"));
        std::fs::rename(path("Main.c"), path("sum.c")).unwrap();
    }
    let pairs = pairs(&desk, &["--all-pairs"]);
    assert_eq!((pairs.len(), &pairs[0]["problem"]), (3, &"sum".into()));
}

#[test]
fn work_that_is_left_out_is_named() {
    let desk = class_of(3);
    desk.write("class/ada/work.rar", "Rar!");
    desk.juror(&["similar", "class"]).expect(0, &["not compared: ada", "3 programs"]);
}

#[test]
fn no_output_replaces_an_input_and_names_stay_text() {
    let desk = class_of(3);
    hand_in(&desk, "class/=1+1", 100, &[]);
    desk.juror(&["similar", "class", "--out", "class/out"]).expect(2, &["among the submissions"]);
    hand_in(&desk, "handout", 9, &[]);
    let onto_starter = ["similar", "class", "--starter", "handout", "--json", "handout/Main.c"];
    desk.juror(&onto_starter).expect(2, &["would replace"]);
    desk.juror(&["similar", "class", "--out", "out"]).expect(0, &[]);
    let csv = desk.read("out/similarity.csv");
    assert_eq!(csv.lines().nth(1), Some("class,'=1+1,own0,1.0,true,1,true,0,'=1+1,own0"));
}
