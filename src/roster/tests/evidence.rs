//! Layouts that no platform of juror's makes.

use super::*;

const ROSTER: &str =
    "id,name,login,email\n70011,Ida Oak,ioak,ida.oak@example.org\n70012,Jon Ash,jash,";

/// Ida's earlier attempt, her later one, and Jon's.
const LAYOUTS: [[&str; 3]; 12] = [
    ["ioak_9.py", "ioak_10.py", "jash_1.py"],
    ["ioak.py", "ioak_v2.py", "jash.py"],
    ["ioak_attempt1/a.py", "ioak_attempt2/b.py", "jash_attempt1/a.py"],
    ["hw1_ioak_2026-03-01_a.py", "hw1_ioak_2026-03-02_a.py", "hw1_jash_2026-03-01_a.py"],
    ["ioak_20260301_2300_a.py", "ioak_20260302_0100_b.py", "jash_20260303_0100_a.py"],
    ["2026-02-28 Oak, Ida/a.py", "2026-03-01 Oak, Ida/a.py", "2026-03-01 Ash, Jon/a.py"],
    ["Ida Oak - Feb 28, 2026.py", "Ida Oak - Apr 1, 2026.py", "Jon Ash - Feb 2, 2026.py"],
    ["70011_28.02.2026.py", "70011_01.03.2026.py", "70012_01.03.2026.py"],
    ["ida.oak@example.org-1.py", "ida.oak@example.org-2.py", "jash-1.py"],
    [
        "L_ioak_poging_2026-03-01-10-00-00_a.py",
        "L_ioak_poging_2026-03-01-11-00-00_a.py",
        "L_jash_poging_2026-03-01-10-00-00_a.py",
    ],
    ["ioak_48213_a.py", "ioak_48377_a.py", "jash_48300_a.py"],
    ["4711_ioak.py", "4790_ioak.py", "4712_jash.py"],
];

#[test]
fn a_roster_tells_whose_a_file_is_and_its_name_tells_the_attempt() {
    for files in LAYOUTS {
        let class = Course::new("sum", &files).roster(ROSTER).read();
        let shown: Vec<_> =
            (0..class.students.len()).map(|at| &hand_in(&class, at, 0).shown).collect();
        assert_eq!(shown, files[1..]);
    }
}

#[test]
fn without_a_roster_one_person_split_up_is_held() {
    for files in LAYOUTS.into_iter().chain([["ioak_main.c", "ioak_list.c", "jash_main.c"]]) {
        let rows = Course::new("sum", &files).rows();
        assert_eq!(rows.iter().filter(|row| row.ends_with('?')).count(), 2, "{rows:?}");
    }
    let course = Course::new("sum", &LAYOUTS[3]).settled();
    assert_eq!(hand_in(&course.read(), 0, 0).shown, LAYOUTS[3][1]);
    assert!(course.overrides("accept,*,*").rows().iter().all(|row| row.ends_with(".py")));
}

#[test]
fn students_who_are_only_numbered_or_related_are_not_held() {
    let classes: [&[&str]; 10] = [
        &["student-1.c", "student-2.c", "student.c", "teacher.c"],
        &["GD-0001/a.c", "GD-0002/a.c", "BJ-0001/a.c"],
        &["hw_1_ada.c", "hw_1_bob.c", "hw_2_cy.c"],
        &["hw1_20210312.c", "hw1_20210313.c", "hw1_20210013.c"],
        &["Li Na_2026001.c", "Li Na_2026002.c", "Li Wei_2026003.c"],
        &["Li_Na.c", "Li_Wei.c", "Wang_Na.c", "Zhao_Lei.c"],
        &["ada_solution.c", "bob_solution.c"],
        &["Al Ash - Late Work.c", "Bo Ng - Late Work.c", "Cy Roe.c"],
        &["al - Team Red.c", "bo - Team Red.c", "cy - Team Blue.c"],
        &["2026-03-01_hw_ada.c", "2026-03-01_hw_bob.c"],
    ];
    for files in classes {
        let rows = Course::new("sum", files).rows();
        assert!(rows.len() == files.len() && rows.iter().all(|it| it.ends_with(".c")), "{rows:?}");
    }
    let both_listed = Course::new("sum", &["ada.c", "ada-2.c", "bob.c"]).roster("ada\nada-2\nbob");
    assert_eq!(both_listed.rows(), ["ada: ada.c", "ada-2: ada-2.c", "bob: bob.c"]);
}

#[test]
fn loose_files_get_their_own_names_back() {
    for [main, header] in [["ioak_main.c", "ioak_add.h"], ["main - Ida Oak.c", "add - Ida Oak.h"]] {
        let course = Course::new("sum", &["jash.c"]).roster(ROSTER);
        let course = course.file(main, "#include \"add.h\"\nint main() {}").file(header, "int a;");
        assert_eq!(hand_in(&course.read(), 0, 0).bundle.own.len(), 2);
        assert_eq!(course.reasons(), "");
    }
    let files = ["ioak_2026-03-01/sum.c", "ioak_2026-03-02/max.c", "jash_sum/a.c", "jash_max/b.c"];
    let course = Course::new("sum max", &files).roster(ROSTER);
    assert_eq!(course.rows(), ["70011: sum.c max.c", "70012: a.c b.c"]);
}

#[test]
fn what_is_unclear_is_not_guessed() {
    let rows = |files: &[&str]| Course::new("sum", files).roster(ROSTER).rows();
    assert_eq!(rows(&["ioak_01-04-2026.c", "ioak_02-03-2026.c"])[0], "70011: ?");
    assert_eq!(rows(&["ioak/a.c", "ioak copy/a.c"])[..2], ["70011: ?", "ioak copy: ?"]);
    assert_eq!(
        rows(&["ioak_jash/a.c", "guest/b.c"])[1..],
        ["70011: ?", "ioak_jash: a.c", "70012: ?"]
    );
    let namesake =
        Course::new("sum", &["Ada King/a.c", "bob/b.c"]).roster("login,name\nada,Ada Byron\nbob,");
    assert_eq!(namesake.rows()[0], "ada: ?");
}

#[test]
fn a_date_is_a_time_only_if_every_name_has_one() {
    let files = ["ioak_2026-03-01_1000.c", "ioak_2026-03-05_1000.c", "jash_2026-03-05_1000.c"];
    let course = Course::new("sum", &files).roster(ROSTER).due("2026-03-03");
    let course = course.counting(AttemptRule::OnTime);
    assert_eq!(course.rows(), [format!("70011: {}", files[0]), format!("70012: {}!", files[2])]);
    assert!(course.file("guest.c", program("")).reasons().contains("--deadline was not applied"));
}

#[test]
fn uploads_that_end_in_one_full_name_are_held() {
    let files = ["sum - Ida Oak.c", "sum (1) - Ida Oak.c", "main - Jon Ash.c"];
    let rows = Course::new("sum", &files).rows();
    assert_eq!(Vec::from_iter(rows.iter().map(|it| it.ends_with('?'))), [true, true, false]);
}
