//! Seeded random classes, and damaged files. `PROPTEST_CASES` makes the search longer.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::model::Points;

const WORKSHEET: &str =
    "\u{FEFF}Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission)\r
Participant 1,Al Roe,Submitted,,10.00,\"Monday, 2 March 2026, 6:02 AM\"\r
Participant 2,\"Bo \"\"B\"\" Ng\",No submission,,10.00,-\r\n";
const EXPORT: &str = "Student,ID,Section,Sum (4),Final Score
  Points Possible,,,10.00,(read only)\n\"Roe, Al\",1,A,,7\n\"Ng, Bo\",2,\"A\nB\",3.5,\n";
const ROSTER: &str = "Class 1\nid,name,email\n1,Al Roe,al@example.org\n2,\"Ng, Bo\",\n";
const OVERRIDES: &str = "use,Al Roe,sum,a.c\n# note\nignore,*,*.{pdf\nsame,bo,Al Roe\nlate;cy\n";
const PIECES: [&str; 16] = [
    "", ",", ";", "\t", "\"", "\"\"", "\n", "\r", "\r\n", " ", "\u{FEFF}", "é", "1", ".", "*", "(",
];

/// The text with a few stretches replaced by what matters to CSV.
fn damaged(text: &'static str) -> impl Strategy<Value = String> {
    let edit = (any::<Index>(), prop_oneof![0..3usize, 0..40usize], select(&PIECES[..]));
    prop::collection::vec(edit, 1..4).prop_map(move |edits| {
        let mut text = text.to_owned();
        for (at, length, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        text
    })
}

/// As another CSV reader sees it, without empty cells at the ends of rows.
fn cells(bytes: &[u8]) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(bytes);
    let rows = reader.records().map(|row| {
        let mut row: Vec<_> = row.unwrap().iter().map(String::from).collect();
        while row.pop_if(|cell| cell.is_empty()).is_some() {}
        row
    });
    rows.collect()
}

/// Paths made of what students and platforms call things.
fn submissions() -> impl Strategy<Value = Vec<String>> {
    let file = r"(sum|Max|main|test|sum_max|old|a|张)( \([12]\)|-2|_v2)?\.(c|c|c|py|h|java|pdf|rar|c\.txt)";
    let folders = r#"((sum|max|src|old|attempt[12]|a, "b"|#1| x)/){0,2}"#;
    let owner = "(Al Roe|al roe|Bo Ng|2|cy|sum|#4|O'Neil, D)";
    let layouts = [
        format!("{owner}/{folders}{file}"),
        format!("{owner}[_-]{file}"),
        format!("(sum|max)/{owner}(\\.c|/{file})"),
        format!("{owner}_[123]_assignsubmission_file(_|/{folders}){file}"),
        format!("(roeal_(LATE_)?1|ngbo_2|team_2|cy_3)_[1-9]_{file}"),
    ];
    let classes =
        layouts.map(|path| prop::collection::vec(prop::string::string_regex(&path).unwrap(), 1..7));
    prop::strategy::Union::new(classes)
}

fn course() -> impl Strategy<Value = (&'static str, Vec<String>, usize)> {
    (select(&["sum", "sum max"][..]), submissions(), 0..5usize)
}

fn laid_out((problem_names, files, list): &(&str, Vec<String>, usize)) -> Course {
    let course = Course::new(problem_names, &files.iter().map(|it| &it[..]).collect::<Vec<_>>());
    match list {
        0 => course.roster(ROSTER),
        1 => course.gradebook(WORKSHEET),
        2 => course.gradebook(EXPORT),
        3 => course.gradebook(WORKSHEET).roster(ROSTER),
        _ => course,
    }
}

/// `None` if it is refused, which must be as the user's to mend.
fn accepted(course: &Course) -> Option<Class> {
    let outcome = course.try_read();
    assert!(outcome.as_ref().err().is_none_or(|error| error.is(Fault::User)), "{outcome:?}");
    outcome.ok()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases / 4,
        failure_persistence: None,
        rng_seed: prop::test_runner::RngSeed::Fixed(7),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_gradebook_is_refused_or_changes_in_one_column(
        text in prop_oneof![damaged(WORKSHEET), damaged(EXPORT)],
    ) {
        let course = Course::new("sum", &["Al Roe/a.c"]).gradebook(&text);
        let Some(class) = accepted(&course) else { return Ok(()) };
        let students: Vec<_> = class.students.iter().map(|it| it.with_cells([scored(1)]).into()).collect();
        let gradebook = Gradebook::read(&course.path("gradebook.csv"), None).unwrap();
        let filled = gradebook.fill(&students, &Points::from(4));
        let (before, after) = (cells(text.as_bytes()), cells(&filled.bytes));
        prop_assert_eq!(before.len(), after.len());
        let mut changed = Vec::new();
        for (old, new) in before.iter().zip(&after) {
            let cell = |row: &[String], at: usize| row.get(at).cloned().unwrap_or_default();
            changed.extend((0..old.len().max(new.len())).filter(|&at| cell(old, at) != cell(new, at)));
        }
        prop_assert!(changed.len() <= filled.marks && changed.iter().all(|at| *at == changed[0]));
    }

    #[test]
    fn a_damaged_roster_or_overrides_file_loses_no_program(
        roster in damaged(ROSTER),
        overrides in damaged(OVERRIDES),
    ) {
        let course = || Course::new("sum", &["Al Roe/a.c", "bo/a.pdf", "cy/c.c", "zed/z.c"]);
        for class in [course().roster(roster), course().overrides(overrides)].iter().filter_map(accepted) {
            prop_assert!(rows(&class).iter().any(|row| row.ends_with(": z.c")));
        }
    }

    #[test]
    fn a_damaged_zip_gives_its_program_whole_or_no_mark(
        edits in prop::collection::vec((any::<Index>(), any::<u8>()), 1..4),
    ) {
        let mut zip = zip_of(&["hw/sum.c"]);
        for (at, byte) in edits {
            *at.get_mut(&mut zip) = byte;
        }
        let course = Course::new("sum", &["bob/a.c"]).file("ada.zip", zip);
        let class = course.read();
        prop_assert_eq!(&rows(&class)[1], "bob: a.c");
        match &class.students[0].cells[0] {
            Work::HandedIn(it) => {
                prop_assert_eq!(text_of(it), program("hw/sum.c"));
            }
            other => prop_assert!(!other.is_missing()),
        }
    }

    #[test]
    fn every_line_that_is_offered_is_taken(class in course()) {
        let mut course = laid_out(&class);
        let Some(class) = accepted(&course) else { return Ok(()) };
        let ids: std::collections::HashSet<_> = class.students.iter().map(|it| &it.id).collect();
        prop_assert_eq!(ids.len(), rows(&class).len());
        for entry in &class.attention {
            for line in &entry.choices {
                course = course.overrides(line);
                let after = course.try_read().map_err(|e| TestCaseError::fail(format!("{line}: {e}")))?;
                let is_same = |it: &Attention| (&it.student, &it.reason) == (&entry.student, &entry.reason);
                let count = |class: &Class| class.attention.iter().filter(|it| is_same(it)).count();
                prop_assert!(count(&after) < count(&class) || !entry.holds_mark, "{line}: {entry:?}");
            }
        }
    }

    #[test]
    fn following_the_offers_settles_every_mark(class in course(), pick: Index) {
        let (mut course, mut lines) = (laid_out(&class), String::new());
        let Some(mut class) = accepted(&course) else { return Ok(()) };
        for _ in 0..30 {
            // Who is who comes first, since that can change a student's id.
            let held = class.attention.iter().filter(|it| it.holds_mark);
            let Some(entry) = held.min_by_key(|it| !it.choices[0].starts_with("same")) else {
                return Ok(());
            };
            lines += &format!("{}\n", pick.get(&entry.choices));
            course = course.overrides(&lines);
            class = course.try_read().map_err(|e| TestCaseError::fail(format!("{lines}{e}")))?;
        }
        prop_assert!(false, "{lines}");
    }
}
