//! What counts, and who makes a pair.

use crate::common::{Desk, SUM};
use crate::invent::{DISGUISES, Invented};
use crate::{class_of, flagged, hand_in, names, pairs};

/// The first `users` of ten students add one function to a long starter.
fn class_with_starter(users: usize) -> Desk {
    let (desk, starter) = (class_of(10 - users), Invented::new(50, 12));
    starter.save(&desk.path("handout"), "c", &[]);
    for at in 0..users {
        Invented::new(at, 1).after(&starter).save(&desk.path(format!("class/user{at}")), "c", &[]);
    }
    desk
}

#[test]
fn starter_code_counts_for_nothing() {
    let desk = class_with_starter(2);
    assert_eq!(flagged(&desk, &[]), ["user0 user1"]);
    for starter in ["handout", "handout/Main.c"] {
        assert_eq!(flagged(&desk, &["--starter", starter]), [""; 0]);
    }
    desk.write("notes/read.txt", "");
    desk.juror(&["similar", "class", "--starter", "notes"]).expect(2, &["notes", "no source file"]);
    desk.juror(&["similar", "class", "--starter", "lost"]).expect(2, &["lost"]);
}

#[test]
fn what_most_of_the_class_wrote_flags_nobody_and_hides_no_copy() {
    for users in [8, 10] {
        let desk = class_with_starter(users);
        let starter = desk.read("handout/Main.c");
        desk.write("class/idle/a.c", &starter).write("class/lazy/a.c", &starter);
        assert_eq!(flagged(&desk, &[]), [""; 0]);
        let program = Invented::new(77, 3).after(&Invented::new(50, 12));
        program.save(&desk.path("class/ada"), "c", &[]);
        program.save(&desk.path("class/bob"), "c", &DISGUISES[..3]);
        assert_eq!(flagged(&desk, &[]), ["ada bob"]);
    }
}

#[test]
fn short_programs_that_must_look_alike_are_not_flagged() {
    for size in [2, 3, 5, 12] {
        let desk = Desk::new();
        for at in 0..size {
            let text =
                if at < 2 { SUM.into() } else { SUM.replace("long", "int").replace("%ld", "%d") };
            desk.write(format!("class/s{at}.c"), text);
        }
        assert_eq!(flagged(&desk, &[]), [""; 0], "{size}");
        desk.juror(&["similar", "class"])
            .expect(0, &["no pair stands out", "of them are identical"]);
    }
}

#[test]
fn a_ring_of_half_the_class_is_one_group_and_the_page_stays_small() {
    let desk = class_of(60);
    (0..60).for_each(|at| hand_in(&desk, &format!("class/ring{at}"), 1, &DISGUISES[at % 7..][..1]));
    hand_in(&desk, "class/zoe", 100, &DISGUISES);
    let outcome = desk.juror(&["similar", "class", "--out", "out"]);
    outcome.expect(0, &["flagged, in 2 groups", "ring4 and 55 more", "own0 and zoe"]);
    let page = desk.read("out/similarity.html");
    assert!(page.contains("own0 and zoe") && page.contains("This shows 50 of the"));
    assert!(page.len() < 500_000, "{}", page.len());
}

#[test]
fn a_rare_comment_and_constant_raise_a_pair_and_are_named() {
    let desk = class_of(6);
    for name in ["own1", "own4"] {
        let path = format!("class/{name}/Main.c");
        desk.write(&path, desk.read(&path) + "// recieve the lenght\nint odd = 918273;\n");
    }
    assert_eq!(names(&pairs(&desk, &["--all-pairs"])[0]), "own1 own4");
    assert_eq!(flagged(&desk, &[]), [""; 0]);
    desk.write("class/own4/Main.c", desk.read("class/own1/Main.c"));
    desk.juror(&["similar", "class", "--out", "out"]).expect(0, &["identical files"]);
    let page = desk.read("out/similarity.html");
    for clue in ["comment <code>// recieve the lenght</code>", "number <code>918273</code>"] {
        assert!(page.contains(clue), "{clue}");
    }
}

#[test]
fn a_licence_that_two_share_makes_no_pair() {
    let desk = class_of(6);
    let licence: String =
        (0..60).map(|at| format!("// Clause number{at} of the terms.\n")).collect();
    for path in ["class/own0/Main.c", "class/own1/Main.c"] {
        desk.write(path, licence.clone() + &desk.read(path));
    }
    assert_eq!(flagged(&desk, &[]), [""; 0]);
}

#[test]
fn earlier_years_are_compared_with_this_one_only_and_nobody_with_themselves() {
    let desk = class_of(4);
    for (folder, seed) in [("2024/old", 1), ("2025/older", 1), ("2025/twin", 1), ("2025/own1", 101)]
    {
        hand_in(&desk, folder, seed, &[]);
    }
    hand_in(&desk, "2024/eve", 100, &DISGUISES);
    let past = ["--past", "2024", "--past", "2025"];
    assert_eq!(flagged(&desk, &past), ["own0 2024/eve"]);
    assert_eq!(pairs(&desk, &[&past[..], &["--all-pairs"]].concat()).len(), 6 + 4 * 5 - 1);
}

#[test]
fn one_students_attempts_are_no_pair() {
    let desk = class_of(3);
    let text = desk.read("class/own0/Main.c");
    desk.write("class/own0/Main (1).c", text + "\n// Mended.\n");
    assert_eq!(pairs(&desk, &["--all-pairs"]).len(), 3);
    assert_eq!(flagged(&desk, &[]), [""; 0]);
}

#[test]
fn a_team_is_no_pair_and_counts_once() {
    let desk = Desk::new();
    let members = [
        ("Red", "Ada", 1),
        ("Red", "Bob", 1),
        ("Blue", "Cy", 2),
        ("Blue", "Di", 2),
        ("Tan", "Ed", 3),
    ];
    let folder =
        |(team, name, number)| format!("class/{team}-{name}_{number}_assignsubmission_file");
    members.into_iter().for_each(|it| hand_in(&desk, &folder(it), it.2, &[]));
    assert_eq!(flagged(&desk, &[]), [""; 0]);
    hand_in(&desk, &folder(members[4]), 1, &DISGUISES[..2]);
    assert_eq!(flagged(&desk, &[]).len(), 1);
}
