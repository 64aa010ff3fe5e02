//! A copy is found in each disguise and language, and independent work is left alone.

use crate::common::Desk;
use crate::invent::{DISGUISES, EXTENSIONS, Invented};
use crate::{class_of, flagged, hand_in, names, pairs};

#[test]
fn no_disguise_hides_a_copy_in_any_language() {
    for extension in EXTENSIONS {
        let desk = Desk::new();
        let mut expected = Vec::new();
        for (seed, disguises) in DISGUISES.chunks(1).chain([&DISGUISES[..]]).enumerate() {
            let name = if let [one] = disguises { format!("{one:?}") } else { "All".into() };
            let program = Invented::new(seed, 4);
            program.save(&desk.path(format!("class/{name}A")), extension, &[]);
            program.save(&desk.path(format!("class/{name}B")), extension, disguises);
            expected.push(format!("{name}A {name}B"));
        }
        let pairs = pairs(&desk, &["--all-pairs"]);
        assert_eq!(pairs.len(), 18 * 17 / 2, "{extension}");
        for pair in pairs {
            let (score, is_copy) =
                (pair["score"].as_f64().unwrap(), expected.contains(&names(&pair)));
            assert!(if is_copy { score > 0.7 } else { score < 0.35 }, "{extension}: {pair}");
            assert_eq!(pair["flagged"], is_copy);
        }
    }
}

#[test]
fn a_copy_is_found_in_a_class_of_any_size() {
    for others in [0, 1, 3] {
        let desk = class_of(others);
        hand_in(&desk, "class/ada", 1, &[]);
        hand_in(&desk, "class/bob", 2, &[]);
        assert_eq!(flagged(&desk, &[]), [""; 0]);
        hand_in(&desk, "class/bob", 1, &DISGUISES[..6]);
        assert_eq!(flagged(&desk, &[]), ["ada bob"]);
    }
}

#[test]
fn half_of_a_large_program_is_enough() {
    let (desk, taken) = (Desk::new(), Invented::new(9, 20));
    for (seed, name) in ["ada", "bob", "cy", "di", "ed"].into_iter().enumerate() {
        let program =
            if seed < 2 { Invented::new(seed, 20).after(&taken) } else { Invented::new(seed, 40) };
        program.save(&desk.path(format!("class/{name}")), "c", &[]);
    }
    assert_eq!(flagged(&desk, &[]), ["ada bob"]);
}

#[test]
fn c_that_is_handed_in_as_cpp_is_found() {
    let desk = class_of(4);
    hand_in(&desk, "class/ada", 1, &[]);
    Invented::new(1, 4).save(&desk.path("class/bob"), "cpp", &DISGUISES);
    assert_eq!(flagged(&desk, &[]), ["ada bob"]);
}

#[test]
fn a_file_saved_on_windows_is_still_identical() {
    let desk = class_of(4);
    let text = desk.read("class/own0/Main.c").replace('\n', "\r\n");
    desk.write("class/ada/mine.c", format!("\u{FEFF}{text}"));
    let pair = &pairs(&desk, &[])[0];
    assert_eq!(
        (&names(pair)[..], &pair["score"], &pair["identical"]),
        ("ada own0", &1.0.into(), &true.into())
    );
}

#[test]
fn a_language_without_a_grammar_is_compared_by_its_lines() {
    let desk = Desk::new();
    for (name, factor, indent) in [("ada", 7, ""), ("bob", 7, "  "), ("cy", 11, "")] {
        let lines = (1..15).map(|at| format!("{indent}x=$((x + {}))\n", at * factor));
        desk.write(format!("class/{name}.sh"), lines.collect::<String>());
    }
    assert_eq!(flagged(&desk, &[]), ["ada bob"]);
}

#[test]
fn broken_code_is_compared_as_far_as_it_can_be_read() {
    let desk = class_of(4);
    let text = desk.read("class/own0/Main.c").replacen(';', "", 3).replacen('}', "", 1);
    desk.write("class/ada/a.c", [text.as_bytes(), b"/* caf\xE9 */ \0 for (;"].concat());
    desk.write("class/empty/a.c", "").write("class/odd/a.py", "for i in range(\n(((((".repeat(50));
    assert_eq!(flagged(&desk, &[]), ["ada own0"]);
}
