//! File names made from students' names, which may hold anything.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::marks::MarkedStudent;

/// This counts bytes. A name, an id and a hash together stay within any file system's 255.
const LONGEST_PART: usize = 100;

/// The file name of each student's page: `NAME.html`, or `NAME_ID.html` where the id says more.
/// No two are the same, even on a system that ignores case.
pub fn pages(students: &[MarkedStudent]) -> Vec<String> {
    let stem = |student: &MarkedStudent| match (harmless(&student.name), harmless(&student.id)) {
        (name, id) if folded(&name) == folded(&id) => name,
        (name, id) => format!("{name}_{id}"),
    };
    let stems: Vec<_> = students.iter().map(stem).collect();
    let mut uses = HashMap::new();
    stems.iter().for_each(|stem| *uses.entry(folded(stem)).or_insert(0) += 1);
    // The suffix comes from the id and not a count, so that a file never passes from one student to another.
    let name = |(stem, student): (&String, &MarkedStudent)| match uses[&folded(stem)] {
        1 => format!("{stem}.html"),
        _ => format!("{stem}~{}.html", &blake3::hash(student.id.as_bytes()).to_hex()[..12]),
    };
    stems.iter().zip(students).map(name).collect()
}

/// Moodle picks the student by the second field between underscores, so the name must have none.
/// Versions before 4.1 need the last underscore, and later ones accept it.
pub fn in_moodle_zip(name: &str, participant: u64) -> String {
    format!("{}_{participant}_assignsubmission_file_/feedback.html", harmless(name))
}

/// Gives the same text for names that some file system takes for the same.
pub fn folded(name: &str) -> String {
    name.to_uppercase().to_lowercase().nfc().collect()
}

/// Letters and digits of any script, with single spaces, hyphens and dots between them.
fn harmless(text: &str) -> String {
    let is_kept = |c: char| c.is_alphanumeric() || is_combining_mark(c) || "-.@".contains(c);
    let words = text.split(|c| !is_kept(c)).map(|word| word.trim_matches(['.', '-']));
    let mut kept = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    kept.truncate(kept.floor_char_boundary(LONGEST_PART));
    if kept.is_empty() { "student".into() } else { kept }
}
