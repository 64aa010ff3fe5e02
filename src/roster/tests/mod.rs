//! Invented classes, written to temporary folders and read back.

mod archives;
mod evidence;
mod example;
mod fuzz;
mod gradebooks;
mod lateness;
mod layouts;
mod lists;
mod matching;
mod names;
mod overrides;
mod platforms;
mod repositories;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use tempfile::TempDir;

use super::*;
use crate::archive::tests::pack::packed;
use crate::language::Languages;
use crate::marks::{Mark, MarkStep, MarkedStudent};
use crate::model::Fault;
use crate::model::{AttemptRule, Attention, LateRule, Result, Student, Task};

static LANGUAGES: LazyLock<Languages> = LazyLock::new(|| Languages::load(None).unwrap());

/// The class as a gradebook reads it, with these points for each hand-in.
fn marked(class: &Class, points: i64) -> Vec<MarkedStudent<'static>> {
    let after = |step| Mark { steps: vec![step], ..Mark::default() };
    let mark = |work: &Work| match work {
        Work::Missing => after(MarkStep::Missing),
        Work::Unsettled(reason) => after(MarkStep::Held(reason.clone())),
        Work::HandedIn(_) => scored(points),
    };
    class.students.iter().map(|it| it.with_cells(it.cells.iter().map(mark)).into()).collect()
}

fn scored(points: i64) -> Mark<'static> {
    Mark { score: Some(points.into()), ..Mark::default() }
}

fn text_of(hand_in: &HandIn) -> &str {
    str::from_utf8(&hand_in.bundle.own[0].text).unwrap()
}

fn problems(names: &str) -> Vec<Task> {
    names.split(' ').map(|name| Task { name: name.into(), ..Task::default() }).collect()
}

/// A program in any language, which differs from every other.
fn program(name: &str) -> String {
    format!("int main() {{}} fn main() {{}} class Main {{ void main() {{}} }} // {name}")
}

/// An entry whose bytes start with `-> ` is a link.
fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    packed("zip", entries)
}

fn zip_of(names: &[&str]) -> Vec<u8> {
    let texts: Vec<_> = names.iter().map(|name| program(name)).collect();
    zipped(&names.iter().copied().zip(texts.iter().map(String::as_bytes)).collect::<Vec<_>>())
}

/// Submissions in `in/`, or in `in.zip`. Beside them may lie the roster, gradebook and overrides.
struct Course {
    folder: TempDir,
    problems: Vec<Task>,
    deadline: Option<Deadline>,
    late_rule: LateRule,
}

impl Course {
    fn new(problem_names: &str, files: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let course = Self {
            folder,
            problems: problems(problem_names),
            deadline: None,
            late_rule: LateRule::default(),
        };
        files.iter().fold(course, |course, name| course.file(name, program(name)))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn beside(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn file(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.beside(&format!("in/{name}"), bytes)
    }

    fn changed(self, name: &str, time: &str) -> Self {
        let time = SystemTime::try_from(time.parse::<jiff::Timestamp>().unwrap()).unwrap();
        File::open(self.path("in").join(name)).unwrap().set_modified(time).unwrap();
        self
    }

    fn due(self, deadline: &str) -> Self {
        Self { deadline: Some(deadline.parse().unwrap()), ..self }
    }

    fn counting(mut self, attempt: AttemptRule) -> Self {
        self.late_rule.attempt = attempt;
        self
    }

    fn roster(self, text: impl AsRef<[u8]>) -> Self {
        self.beside("roster.csv", text)
    }

    fn gradebook(self, text: impl AsRef<[u8]>) -> Self {
        self.beside("gradebook.csv", text)
    }

    fn overrides(self, text: impl AsRef<[u8]>) -> Self {
        self.beside("overrides.csv", text)
    }

    fn try_read(&self) -> Result<Class> {
        let [roster, gradebook, overrides, zip] =
            ["roster.csv", "gradebook.csv", "overrides.csv", "in.zip"]
                .map(|name| Some(self.path(name)).filter(|path| path.exists()));
        let gradebook = gradebook.map(|path| Gradebook::read(&path, None)).transpose()?;
        let options = ClassOptions {
            roster: roster.as_deref(),
            gradebook: gradebook.as_ref(),
            overrides: overrides.as_deref(),
            deadline: self.deadline.as_ref(),
            late_rule: &self.late_rule,
            manual: &[],
            holds_lookalikes: true,
            languages: &LANGUAGES,
        };
        read(&zip.unwrap_or(self.path("in")), &self.problems, &options)
    }

    fn read(&self) -> Class {
        self.try_read().unwrap()
    }

    fn refusal(&self) -> String {
        match self.try_read() {
            Err(error) if error.is(Fault::User) => error.to_string(),
            other => panic!("{other:?}"),
        }
    }

    fn rows(&self) -> Vec<String> {
        rows(&self.read())
    }

    fn reasons(&self) -> String {
        self.read().attention.iter().map(|entry| entry.reason.clone() + "\n").collect()
    }

    /// Follows the first choice of each entry that holds a mark.
    fn settled(self) -> Self {
        let attention = self.read().attention;
        let held = attention.iter().filter(|entry| entry.holds_mark);
        let lines: String = held.map(|entry| entry.choices[0].clone() + "\n").collect();
        self.overrides(lines)
    }
}

/// `id: file file`, with `-` for missing, `?` for unsettled, and `!` after late work.
fn rows(class: &Class) -> Vec<String> {
    let row = |student: &Student<Work>| {
        let is_own = |entry: &&Attention| entry.student.as_ref() == Some(&student.id);
        let cells = student.cells.iter().map(|work| match work {
            Work::Missing => "-".to_owned(),
            Work::Unsettled(_) => {
                let mut own = class.attention.iter().filter(is_own);
                assert!(own.any(|entry| entry.holds_mark && !entry.choices.is_empty()));
                "?".to_owned()
            }
            Work::HandedIn(HandIn { bundle, shown, timing, .. }) => {
                assert!(!bundle.own.is_empty());
                shown.rsplit('/').next().unwrap().to_owned()
                    + if timing.is_late() { "!" } else { "" }
            }
        });
        format!("{}: {}", student.id, cells.collect::<Vec<_>>().join(" "))
    };
    class.students.iter().map(row).collect()
}

fn hand_in(class: &Class, student: usize, problem: usize) -> &HandIn {
    match &class.students[student].cells[problem] {
        Work::HandedIn(hand_in) => hand_in,
        other => panic!("{other:?}"),
    }
}

/// The row of one student, `ada`, who has these files.
fn row_of(problem_names: &str, files: &[&str]) -> String {
    let course = Course::new(problem_names, &["zoe/sum.c"]);
    let course =
        files.iter().fold(course, |it, name| it.file(&format!("ada/{name}"), program(name)));
    course.rows()[0].strip_prefix("ada: ").unwrap().to_owned()
}

/// The same table as editors and spreadsheets save it. No cell may hold a comma.
fn savings(clean: &str) -> Vec<Vec<u8>> {
    let texts = [
        clean.to_owned(),
        clean.trim_end().to_owned(),
        format!("\u{FEFF}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace(',', ";"),
        format!("sep=;\n{}", clean.replace(',', ";")),
        clean.replace(',', "\t"),
        clean.replace(',', " , "),
        clean.replace('\n', ",,\n\n,,,\n"),
        clean.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
    ];
    let wide = format!("\u{FEFF}{}", clean.replace(',', "\t"));
    let wide = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    texts.into_iter().map(String::into_bytes).chain([wide]).collect()
}
