//! What feedback keeps from a student, and where its files go.

use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use tempfile::TempDir;
use zip::ZipArchive;

use super::*;
use crate::model::invented::{attempt_of, class};
use crate::model::*;
use crate::store::Store;

/// A class of one, with `text` wherever a test or a program can put text.
fn saying(text: &str, verdicts: &str, visible: bool) -> GradedClass {
    let mut class = class(&[verdicts]);
    for test in &mut class.problems[0].tests {
        (test.name, test.input, test.answer) = (text.into(), text.into(), text.into());
        test.visible = visible;
    }
    let result = &mut attempt_of(&mut class, 0).result;
    let (verdict, name) = (result.score.verdict, text.into());
    result.score.groups =
        vec![GroupScore { name, verdict, points: None, max_points: None, unmet: vec![] }];
    result.message = text.into();
    for run in &mut result.tests {
        let spans = vec![Span { text: text.into(), changed: true }];
        let diff = vec![DiffLine { side: Side::Got, number: text.len() as u64, spans }];
        run.detail = Some(Box::new(Detail {
            warnings: Vec::new(),
            hindrances: Vec::new(),
            mismatch: Some(Mismatch { summary: text.into(), diff, hint: Some(text.into()) }),
            output: Some(text.into()),
            stderr: text.into(),
            transcript: text.into(),
            hints: vec![text.into()],
        }));
        (run.message, run.retried) = (text.into(), Some(text.into()));
        run.credit = Some(Credit::Absolute(Points::from(text.len() as i64)));
        run.usage.wall = Duration::from_secs(text.len() as u64);
    }
    class
}

fn write(class: &GradedClass, folder: &Path) -> Result<()> {
    let out = TempDir::new().unwrap();
    write_folder(&ReportWriter::new(&Store::create(out.path())?)?, &MarkedClass::of(class), folder)
}

fn first_page(class: &GradedClass) -> String {
    let class = MarkedClass::of(class);
    page::render(&class, &class.students[0]).unwrap()
}

fn named(students: &[(&str, &str)]) -> GradedClass {
    let mut class = class(&vec!["AC"; students.len()]);
    for (student, &(name, id)) in class.students.iter_mut().zip(students) {
        (student.name, student.id) = (name.into(), id.into());
        student.account = id.parse().ok().map(Account::Moodle);
    }
    class
}

fn files_in(folder: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_page_is_the_same_whatever_is_said_on_hidden_tests() {
    let verdicts = "AC PC WA TLE MLE OLE RE SKIP";
    let [one, other] = ["one", "another"].map(|text| first_page(&saying(text, verdicts, false)));
    assert_eq!(one, other);
    assert!(one.contains("Test 3 (hidden)") && one.contains("Wrong answer"), "{one}");
}

#[test]
fn a_visible_failure_is_explained_in_text_that_stays_text() {
    let page = first_page(&saying("<xmp>", "WA", true));
    assert!(!page.contains("<xmp>"));
    // The group, the test, the message, input, answer, diff, output, dialogue, standard error and hint.
    assert_eq!(page.matches("&#60;xmp&#62;").count(), 10, "{page}");
}

#[test]
fn time_and_memory_of_hidden_tests_are_rounded_up() {
    let page = |visible| {
        let mut class = saying("", "AC", visible);
        let usage = &mut attempt_of(&mut class, 0).result.tests[0].usage;
        (usage.cpu, usage.memory) = (Duration::from_micros(12_300), 3500 << 10);
        first_page(&class)
    };
    assert!(page(true).contains("12.3 ms<td>3.4 MiB"));
    assert!(page(false).contains("20 ms<td>4 MiB"));
    let mut damaged = saying("", "AC", false);
    attempt_of(&mut damaged, 0).result.tests[0].usage.memory = u64::MAX;
    assert!(first_page(&damaged).contains("GiB"));
}

#[test]
fn what_is_meant_for_the_teacher_stays_out() {
    let mut class = saying("", "JE", true);
    let result = &mut attempt_of(&mut class, 0).result;
    result.message = "secret.cpp does not compile".into();
    result.tests[0].message = "the checker said: secret".into();
    let page = first_page(&class);
    assert!(page.contains("no mark") && !page.contains("secret"), "{page}");

    class.students[0].cells[0] = Cell::Unsettled("it may be secret's file".into());
    assert!(!first_page(&class).contains("secret"));

    let mut held = saying("secret", "WA", true);
    attempt_of(&mut held, 0).result.doubt = Some(Doubt::of_environment("secret"));
    assert!(!first_page(&held).contains("secret"));
}

#[test]
fn a_page_does_not_depend_on_the_rest_of_the_class() {
    let mut whole = class(&["WA AC", "AC AC", "WA AC"]);
    whole.attention.push(Attention::note(Some("0"), "?".into()));
    assert_eq!(first_page(&whole), first_page(&class(&["WA AC"])));
}

#[test]
fn any_name_gives_a_harmless_file_of_its_own() {
    let long = "张".repeat(200);
    let class = named(&[
        ("Ada Byron", "12"),
        ("Ada Byron", "13"),
        ("张伟", "张伟"),
        ("../../.x:y", "../../.x:y"),
        ("???", "???"),
        ("bob", "bob"),
        ("Bob", "Bob"),
        (&long, &format!("a{long}")),
        (&long, &format!("a{long}b")),
    ]);
    let names = names::pages(&MarkedClass::of(&class).students);
    assert_eq!(
        names[..5],
        ["Ada Byron_12.html", "Ada Byron_13.html", "张伟.html", "x y.html", "student.html"]
    );
    assert_ne!(names[5].to_lowercase(), names[6].to_lowercase());
    let folder = TempDir::new().unwrap();
    write(&class, folder.path()).unwrap();
    assert_eq!(files_in(&folder).len(), class.students.len() + 1);
}

#[test]
fn the_zip_gives_each_moodle_participant_their_own_page() {
    let class = named(&[("Ann_7_x_y", "12"), ("Zoë", "13"), ("guest", "guest")]);
    let folder = TempDir::new().unwrap();
    write(&class, folder.path()).unwrap();
    let mut zip = ZipArchive::new(File::open(folder.path().join(MOODLE_ZIP)).unwrap()).unwrap();
    assert_eq!(zip.len(), 2);
    let class = MarkedClass::of(&class);
    for (student, owner) in class.students.iter().zip(["Ann 7 x y_12", "Zoë_13"]) {
        let entry = zip.by_name(&format!("{owner}_assignsubmission_file_/feedback.html")).unwrap();
        assert_eq!(io::read_to_string(entry).unwrap(), page::render(&class, student).unwrap());
    }
}

#[test]
fn the_zip_has_one_page_for_a_team_under_its_own_number() {
    let mut class = named(&[("Al", "1"), ("Bo", "2"), ("Cy", "7")]);
    for member in &mut class.students[..2] {
        member.team = Some(Team { name: "Red".into(), number: Some(7) });
    }
    let folder = TempDir::new().unwrap();
    write(&class, folder.path()).unwrap();
    let mut zip = ZipArchive::new(File::open(folder.path().join(MOODLE_ZIP)).unwrap()).unwrap();
    assert_eq!(zip.len(), 1);
    let page =
        io::read_to_string(zip.by_name("Red_7_assignsubmission_file_/feedback.html").unwrap());
    assert!(page.unwrap().contains("<h1>Red"));
}

#[test]
fn a_teams_page_has_nothing_that_is_meant_for_one_member() {
    let class = named(&[("Al", "1"), ("Bo", "2")]);
    let mut class = MarkedClass::of(&class);
    let page = |it: &MarkedClass| page::render_for_team(it, "Red", it.students.iter()).unwrap();
    class.students[0].comments.push("You carried the team".into());
    assert!(!page(&class).contains("carried") && page(&class).contains("may differ"));
    class.students[1].comments.push("You carried the team".into());
    assert!(page(&class).contains("carried") && !page(&class).contains("may differ"));
}

#[test]
fn outdated_pages_go_and_the_teachers_files_stay() {
    let folder = TempDir::new().unwrap();
    write(&named(&[("Ada", "12"), ("bob", "bob")]), folder.path()).unwrap();
    fs::write(folder.path().join("notes.html"), "<!doctype html>\n".repeat(9)).unwrap();
    write(&named(&[("bob", "bob")]), folder.path()).unwrap();
    assert_eq!(files_in(&folder), ["bob.html", "notes.html"]);
}

#[test]
fn only_the_pages_that_changed_are_rewritten() {
    let folder = TempDir::new().unwrap();
    let mut class = class(&["AC"; 2 * AT_ONCE + 1]);
    let inodes = |class: &GradedClass| {
        write(class, folder.path()).unwrap();
        let inode = |name| fs::metadata(folder.path().join(name)).unwrap().ino();
        names::pages(&MarkedClass::of(class).students).into_iter().map(inode).collect::<Vec<_>>()
    };
    let before = inodes(&class);
    attempt_of(&mut class, 2 * AT_ONCE).timing = crate::model::Timing::Late(None);
    let after = inodes(&class);
    let rewritten: Vec<_> = (0..after.len()).filter(|&at| before[at] != after[at]).collect();
    assert_eq!(rewritten, [2 * AT_ONCE]);
}
