//! The search under `grade`, `merge` and `report`.

use std::fs;

use crate::common::Desk;
use crate::invent::{DISGUISES, Invented};
use crate::{class_of, hand_in};

const GRADE: [&str; 5] = ["grade", "tests", "class", "--out", "out"];

/// Three students work alone, and `ada` has the program of `own0`.
fn class_with_copy() -> Desk {
    let desk = class_of(3);
    desk.test("1", "", "1\n");
    hand_in(&desk, "class/ada", 100, &DISGUISES[..2]);
    desk
}

/// The students and the `flagged` of each row.
fn rows(desk: &Desk, folder: &str) -> Vec<String> {
    let text = desk.read(format!("{folder}/similarity.csv"));
    let cells = text.lines().skip(1).map(|line| Vec::from_iter(line.split(',')));
    cells.map(|it| [it[1], it[2], it[4]].join(" ")).collect()
}

#[test]
fn grading_reports_a_pair_to_the_teacher_alone_and_changes_no_mark() {
    let desk = class_with_copy();
    desk.juror(&GRADE).expect(0, &["Similar programs", "ada and own0", "similarity.csv"]);
    assert_eq!(rows(&desk, "out")[0], "ada own0 true");
    assert!(desk.read("out/report.html").contains("ada and own0"));
    let others = || ["grades.csv", "feedback/ada.html"].map(|it| desk.read(format!("out/{it}")));
    let before = others();
    assert!(!before[1].contains("own0") && !before[1].to_lowercase().contains("similar"));

    desk.juror(&[&GRADE[..], &["--no-similarity"]].concat()).expect(0, &[]);
    desk.juror(&["report", "out"]).expect(0, &[]);
    assert!(!desk.path("out/similarity.csv").exists() && !desk.path("out/edited").exists());
    assert!(!desk.read("out/report.html").contains("Similar programs</h2>"));
    assert_eq!(others(), before);
}

#[test]
fn what_was_found_is_reused_until_a_program_changes_and_may_be_damaged() {
    let desk = class_with_copy();
    desk.juror(&GRADE).expect(0, &[]);
    let kept = "out/stored/similarity.json";
    desk.write(kept, desk.read(kept).replace(r#""label":"ada""#, r#""label":"kept""#));
    desk.juror(&GRADE).expect(0, &["kept and own0"]);
    hand_in(&desk, "class/own2", 101, &[]);
    desk.juror(&GRADE).expect(0, &["ada and own0", "own1 and own2"]);
    desk.write(kept, "[{");
    desk.juror(&["report", "out"]).expect(0, &["ada and own0"]);
    fs::remove_file(desk.path(kept)).and(fs::create_dir(desk.path(kept))).unwrap();
    desk.juror(&GRADE).expect(0, &["ada and own0"]);
}

#[test]
fn shards_and_a_later_report_find_the_same_without_the_files() {
    let desk = class_with_copy();
    hand_in(&desk, "2025/old", 101, &[]);
    hand_in(&desk, "handout", 100, &[]);
    for (shard, out) in [("1/2", "one"), ("2/2", "two")] {
        let flags = ["--shard", shard, "--out", out, "--past", "2025", "--starter", "handout"];
        desk.juror(&[&GRADE[..3], &flags].concat()).expect(0, &[]);
    }
    ["class", "2025", "handout"].iter().for_each(|it| fs::remove_dir_all(desk.path(it)).unwrap());
    desk.juror(&["merge", "one", "two", "--out", "out"]).expect(0, &["1 pair flagged"]);
    let merged = rows(&desk, "out");
    assert_eq!(merged[0], "own1 2025/old true");
    fs::remove_file(desk.path("out/stored/similarity.json")).unwrap();
    desk.juror(&["report", "out"]).expect(0, &[]);
    assert_eq!(rows(&desk, "out"), merged);
}

#[test]
fn the_problems_own_code_counts_for_nothing() {
    let desk = class_with_copy();
    (100..120).for_each(|seed| hand_in(&desk, &format!("tests/unzipped/s{seed}"), seed, &[]));
    desk.juror(&GRADE).expect(0, &["ada and own0"]);
    hand_in(&desk, "tests/handout", 100, &[]);
    desk.juror(&GRADE).expect(0, &[]);
    assert!(rows(&desk, "out").iter().all(|row| row.ends_with("false")));
    desk.juror(&["similar", "class", "--problems", "tests"])
        .expect(0, &["tests: 4 programs; no pair"]);
}

#[test]
fn students_whom_the_teacher_gives_one_hand_in_are_a_team() {
    let desk = class_with_copy();
    desk.write("roster.csv", "id,name\nown0,own0\nown1,own1\nown2,own2\nx,Xi\ny,Yun\n");
    desk.write("overrides.csv", "same,ada,x,y\n");
    let flags = ["--roster", "roster.csv", "--overrides", "overrides.csv"];
    desk.juror(&[&GRADE[..], &flags].concat()).expect(0, &["1 pair flagged", "Xi (x), Yun (y)"]);
}

#[test]
fn a_copy_is_found_beyond_what_reports_show_of_a_program() {
    let desk = class_of(2);
    desk.test("1", "", "1\n");
    for name in ["ada", "bob"] {
        Invented::new(7, 4).save(&desk.path("draft"), "c", &[]);
        let padding = format!("// {name} pads this line.\n").repeat(2000);
        desk.write(format!("class/{name}/a.c"), padding + &desk.read("draft/Main.c"));
    }
    desk.juror(&GRADE).expect(0, &["ada and bob"]);
}

#[test]
fn the_same_rare_wrong_outputs_list_a_pair_but_do_not_flag_it_alone() {
    let desk = Desk::with_sums(&["one", "two", "three"]);
    let wrong = [
        ("ada", r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b + 70);"#),
        ("bob", r#"int c = getchar() - '0'; putchar('7'); putchar('2' + c); puts("");"#),
        ("cy", r#"puts("0");"#),
        ("di", r#"printf("0\n");"#),
        ("ed", r#"fputs("0\n", stdout);"#),
        ("flo", "return 0;"),
        ("gus", ""),
    ];
    wrong.iter().for_each(|(name, body)| _ = desk.c(&format!("class/{name}.c"), body));
    desk.juror(&GRADE).expect(0, &[]);
    assert_eq!(rows(&desk, "out"), ["ada bob false"]);
    let page = desk.read("out/report.html");
    assert!(page.contains("the same 3 rare wrong outputs") && page.contains("on test <code>two<"));
}
