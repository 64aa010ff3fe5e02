//! The ranked pairs, as CSV and as JSON.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::model::similarity::Similarity;
use crate::report::class::sheets::{csv_writer, inert};

pub const CSV_FILE: &str = "similarity.csv";
const COLUMNS: [&str; 10] = [
    "problem",
    "a",
    "b",
    "score",
    "flagged",
    "group",
    "identical",
    "same_wrong_outputs",
    "a_name",
    "b_name",
];

#[derive(Serialize)]
struct Row {
    problem: String,
    a: String,
    b: String,
    score: f64,
    flagged: bool,
    /// Counted from 1 for each problem.
    group: Option<usize>,
    identical: bool,
    same_wrong_outputs: u16,
    a_name: String,
    b_name: String,
}

pub fn write_csv(found: &[Similarity], out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv_writer(out)?;
    writer.write_record(COLUMNS)?;
    rows(found, inert).try_for_each(|row| writer.serialize(row))?;
    writer.flush()
}

pub fn write_json(found: &[Similarity], out: &mut dyn Write) -> io::Result<()> {
    write!(out, r#"{{"schema":1,"pairs":"#)?;
    serde_json::Serializer::new(&mut *out).collect_seq(rows(found, str::to_owned))?;
    writeln!(out, "}}")
}

fn rows(found: &[Similarity], text: fn(&str) -> String) -> impl Iterator<Item = Row> {
    found.iter().flat_map(move |found| {
        let memberships = found.memberships();
        found.pairs.iter().map(move |pair| {
            let ([a, b], group) = (found.authors_of(pair), memberships[pair.indices()[0]]);
            Row {
                problem: text(&found.problem),
                a: text(&a.id),
                b: text(&b.id),
                score: (f64::from(pair.score) * 1e4).floor() / 1e4,
                flagged: pair.is_flagged(),
                group: group.filter(|_| pair.is_flagged()).map(|at| at + 1),
                identical: pair.is_identical,
                same_wrong_outputs: pair.wrong_outputs,
                a_name: text(&a.name),
                b_name: text(&b.name),
            }
        })
    })
}
