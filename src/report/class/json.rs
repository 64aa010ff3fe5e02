//! `results.json`. Users' scripts depend on these names.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::marks::{Mark, MarkedClass};
use crate::model::{Host, ManualColumn, Points};
use crate::report::json::{SCHEMA, SubmissionJson};

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    max_total: Option<Points>,
    students: Vec<StudentJson<'a>>,
    attention: Vec<AttentionJson<'a>>,
    hosts: &'a [Host],
    #[serde(serialize_with = "results")]
    results: &'a MarkedClass<'a>,
}

#[derive(Serialize)]
struct StudentJson<'a> {
    student: &'a str,
    student_id: &'a str,
    total: Option<Points>,
    late: bool,
    manual: Vec<ManualJson<'a>>,
    comments: &'a [String],
}

#[derive(Serialize)]
struct ManualJson<'a> {
    name: &'a str,
    score: Option<Points>,
    max_score: &'a Points,
    #[serde(flatten)]
    words: WordsJson<'a>,
}

/// What the student reads beside a mark.
#[derive(Serialize)]
struct WordsJson<'a> {
    account: Vec<String>,
    comments: &'a [String],
}

#[derive(Serialize)]
struct AttentionJson<'a> {
    student_id: Option<&'a str>,
    reason: &'a str,
    holds_mark: bool,
    doubts_marks: bool,
    choices: &'a [String],
}

#[derive(Serialize)]
struct ResultJson<'a> {
    student_id: &'a str,
    file: Option<&'a str>,
    language: Option<&'a str>,
    late: bool,
    judged_score: &'a Option<Points>,
    #[serde(flatten)]
    words: WordsJson<'a>,
    #[serde(flatten)]
    result: SubmissionJson<'a>,
}

pub fn write(class: &MarkedClass, out: &mut dyn Write) -> io::Result<()> {
    let students = class.students.iter().map(|student| StudentJson {
        student: &student.name,
        student_id: &student.id,
        total: student.total(),
        late: student.is_late(),
        manual: class.manual.iter().zip(&student.manual).map(manual).collect(),
        comments: &student.comments,
    });
    let attention = class.attention.iter().map(|entry| AttentionJson {
        student_id: entry.student.as_deref(),
        reason: &entry.reason,
        holds_mark: entry.holds_mark,
        doubts_marks: entry.doubts_marks,
        choices: &entry.choices,
    });
    let document = Document {
        schema: SCHEMA,
        max_total: class.max_total.clone(),
        students: students.collect(),
        attention: attention.collect(),
        hosts: class.hosts,
        results: class,
    };
    crate::report::json_line::write(&document, out)
}

fn manual<'a>((column, mark): (&'a ManualColumn, &'a Mark)) -> ManualJson<'a> {
    let score = mark.points().filter(|_| !mark.is_blank());
    ManualJson { name: &column.name, score, max_score: &column.max_score, words: words(mark) }
}

fn words<'a>(mark: &'a Mark) -> WordsJson<'a> {
    WordsJson { account: mark.for_student(), comments: &mark.comments }
}

/// Writes one result at a time, since all at once would double the memory that a class takes.
fn results<S: Serializer>(class: &&MarkedClass, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(class.students.iter().flat_map(|student| {
        class.problems.iter().zip(&student.cells).map(|(problem, mark)| ResultJson {
            student_id: &student.id,
            file: mark.shown_attempt().map(|attempt| attempt.shown.as_str()),
            language: mark.shown_attempt().and_then(|attempt| attempt.language.as_deref()),
            late: mark.is_late(),
            judged_score: &mark.score,
            words: words(mark),
            result: SubmissionJson::of_mark(problem, &student.name, mark),
        })
    }))
}
