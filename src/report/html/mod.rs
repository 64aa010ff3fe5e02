//! Pages that stand alone: the teacher's report on a class, and each student's feedback.

mod attention;
mod choice;
mod details;
mod distribution;
mod failures;
pub mod feedback;
mod groups;
mod matrix;
mod notes;
mod script;
mod words;

use std::io::{self, Write};

use askama::Template;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use self::attention::AttentionList;
use self::distribution::Distribution;
use self::failures::Analysis;
use self::matrix::Matrix;
use crate::marks::{MarkedClass, Standing};
use crate::model::units::{count, show_time};
use crate::report::similar::page as similar;

const BASE_STYLE: &str = include_str!("assets/base.css");
const STYLES: [&str; 6] = [
    BASE_STYLE,
    include_str!("assets/report.css"),
    include_str!("assets/plots.css"),
    include_str!("assets/panel.css"),
    include_str!("assets/print.css"),
    similar::STYLE,
];
/// With more tests than this, a problem's plots have no room for level names.
const ROOMY_TESTS: usize = 10;
/// With more columns than this, the matrix takes the page's whole width.
const ROOMY_COLUMNS: usize = 3;

/// All of the page but its data and scripts. It can be read and printed without them.
#[derive(Template)]
#[template(path = "report.html", config = "src/report/html/askama.toml")]
struct ReportPage<'a> {
    class: &'a MarkedClass<'a>,
    /// The hashes of the only scripts that the browser may run.
    allowed_scripts: String,
    attention: AttentionList<'a>,
    matrix: Matrix<'a>,
    totals: Distribution,
    problems: Vec<Analysis<'a>>,
}

/// Writes the teacher's report.
pub fn write(class: &MarkedClass, out: &mut dyn Write) -> io::Result<()> {
    let hash = |script| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(script)));
    let totals = class.students.iter().filter_map(|student| student.total()).collect();
    let scripts = [script::joined(), similar::SCRIPT.into()];
    let report = ReportPage {
        class,
        allowed_scripts: scripts.each_ref().map(hash).join(" "),
        attention: AttentionList::of(class),
        matrix: Matrix::of(class),
        totals: Distribution::of(totals, class.max_total.clone()),
        problems: (0..class.problems.len()).map(|problem| Analysis::of(class, problem)).collect(),
    };
    report.write_into(out)?;
    write!(out, r#"<script type="application/json" id="data">"#)?;
    details::write(class, &report.problems, out)?;
    writeln!(out, "</script>")?;
    scripts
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
}
