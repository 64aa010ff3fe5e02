//! Pages that stand alone: the teacher's report on a class, and each student's feedback.

mod details;
mod distribution;
mod failures;
pub mod feedback;
mod matrix;
mod words;

use std::collections::HashMap;
use std::io::{self, Write};

use askama::Template;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use self::distribution::Distribution;
use self::failures::{Analysis, GroupVerdict};
use self::matrix::Matrix;
use crate::marks::{MarkedClass, Standing};
use crate::model::Attention;
use crate::model::text::listed;
use crate::model::units::count;
use crate::report::class::attention::AttentionGroup;
use crate::report::class::hosts;
use crate::report::similar::page as similar;

const BASE_STYLE: &str = include_str!("assets/base.css");
const STYLES: [&str; 4] = [
    BASE_STYLE,
    include_str!("assets/report.css"),
    include_str!("assets/plots.css"),
    similar::STYLE,
];
const SCRIPTS: [&str; 3] =
    [include_str!("assets/matrix.js"), include_str!("assets/details.js"), similar::SCRIPT];
/// With more tests than this, a problem's plots have no room for level names.
const ROOMY_TESTS: usize = 10;
/// How many of the tests that nobody passes are listed for a problem.
const NAMED_SUSPECTS: usize = 4;

/// All of the page but its data and scripts. It can be read and printed without them.
#[derive(Template)]
#[template(path = "report.html", config = "src/report/html/askama.toml")]
struct ReportPage<'a> {
    class: &'a MarkedClass<'a>,
    /// The hashes of the only scripts that the browser may run.
    allowed_scripts: String,
    host_differences: Vec<String>,
    matrix: Matrix<'a>,
    totals: Distribution,
    problems: Vec<Analysis<'a>>,
}

/// Writes the teacher's report.
pub fn write(class: &MarkedClass, out: &mut dyn Write) -> io::Result<()> {
    let hash = |script| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(script)));
    let totals = class.students.iter().filter_map(|student| student.total()).collect();
    let report = ReportPage {
        class,
        allowed_scripts: SCRIPTS.map(hash).join(" "),
        host_differences: hosts::differences(class.hosts),
        matrix: Matrix::of(class),
        totals: Distribution::of(totals, class.max_total.clone()),
        problems: (0..class.problems.len()).map(|problem| Analysis::of(class, problem)).collect(),
    };
    report.write_into(out)?;
    write!(out, r#"<script type="application/json" id="data">"#)?;
    details::write(class, out)?;
    writeln!(out, "</script>")?;
    SCRIPTS
        .iter()
        .try_for_each(|script| writeln!(out, r#"<script type="module">{script}</script>"#))
}

impl ReportPage<'_> {
    fn extent(&self) -> String {
        let MarkedClass { students, problems, .. } = self.class;
        let tests = problems.iter().map(|problem| problem.tests.len()).sum();
        [count(students.len(), "student"), count(problems.len(), "problem"), count(tests, "test")]
            .join(" · ")
    }

    fn needs_attention(&self) -> bool {
        let is_odd = |it: &Analysis| it.judge_errors() > 0 || !it.suspects().is_empty();
        !self.class.attention.is_empty()
            || !self.host_differences.is_empty()
            || self.problems.iter().any(is_odd)
    }

    fn offers_choices(&self) -> bool {
        self.class.attention.iter().any(|entry| !entry.choices.is_empty())
    }

    /// The entries, each with the names of those whom it concerns.
    fn attention(&self) -> Vec<(String, &Attention)> {
        let names: HashMap<_, _> =
            self.class.students.iter().map(|student| (&student.id, student.label())).collect();
        let named = AttentionGroup::all(self.class).into_iter().map(
            |AttentionGroup { entry, students }| {
                let who: Vec<_> = students.iter().filter_map(|id| names.get(id).cloned()).collect();
                (listed(&who), entry)
            },
        );
        named.collect()
    }
}
