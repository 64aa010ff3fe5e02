//! What one line of the overrides file says.

use globset::{GlobBuilder, GlobMatcher};

use super::lines::{Line, Slip};
use crate::model::text::visible;
use crate::model::{Delay, ManualColumn, Points, Ruling, Task, Verdict};
use crate::roster::deadline::Deadline;
use crate::score;
use crate::submission::names::{ProblemNames, is_number, plain};

/// Stands for every student, or every problem.
pub const ALL: &str = "*";
const FORMS: [(&str, &str); 13] = [
    ("use", "use,STUDENT,PROBLEM,FILE"),
    ("missing", "missing,STUDENT,PROBLEM"),
    ("accept", "accept,STUDENT,PROBLEM"),
    ("ignore", "ignore,STUDENT,FILE"),
    ("same", "same,STUDENT,STUDENT"),
    ("unlisted", "unlisted,STUDENT"),
    ("late", "late,STUDENT or late,STUDENT,2d"),
    ("on-time", "on-time,STUDENT"),
    ("extend", "extend,STUDENT,DEADLINE"),
    ("mark", "mark,STUDENT,PROBLEM,POINTS,REASON"),
    ("add", "add,STUDENT,PROBLEM,POINTS,REASON"),
    ("comment", "comment,STUDENT,PROBLEM,TEXT"),
    ("clear", "clear,STUDENT,PROBLEM"),
];
/// What Excel and LibreOffice save for text that they took for a formula.
const FORMULA_ERRORS: [&str; 4] = ["#NAME?", "#VALUE!", "#ERROR!", "Err:5"];

pub enum Decision {
    Use {
        problem: usize,
        files: Vec<String>,
    },
    /// Without a problem, it is for each one that has no program.
    Missing(Option<usize>),
    /// A held result stands as judged. Without a problem, every one does.
    Accept(Option<usize>),
    Ignore(FilePattern),
    /// The student gets no row.
    Drop,
    /// Whose work this is. Several make a team.
    Same(Vec<String>),
    Unlisted,
    Late(Option<Delay>),
    OnTime,
    Extend(Deadline),
    /// It is on the column of this name, or on the whole work.
    Rule(Option<String>, Ruling),
    /// It withdraws the earlier rulings on the same.
    Clear(Option<String>),
}

/// A path as it stands, or with wildcards.
pub struct FilePattern {
    text: String,
    glob: Option<GlobMatcher>,
}

/// What the lines may speak of, besides students and their files.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub problems: &'a [Task],
    pub manual: &'a [ManualColumn],
    pub deadline: Option<&'a Deadline>,
}

struct Column {
    name: String,
    max_score: Option<Points>,
    is_manual: bool,
}

pub struct Reader<'a> {
    names: &'a ProblemNames,
    /// The problems come first.
    columns: Vec<Column>,
    deadline: Option<&'a Deadline>,
}

impl FilePattern {
    fn new(text: &str) -> Self {
        let text = text.trim_end_matches('/');
        let glob = GlobBuilder::new(text).case_insensitive(true).build().ok();
        let glob = glob.filter(|_| text.contains('*')).map(|glob| glob.compile_matcher());
        Self { text: text.to_owned(), glob }
    }

    pub fn matches(&self, path: &str) -> bool {
        path == self.text || self.glob.as_ref().is_some_and(|glob| glob.is_match(path))
    }
}

impl<'a> Reader<'a> {
    pub fn new(terms: Terms<'a>, names: &'a ProblemNames) -> Self {
        let problems = terms.problems.iter().map(|problem| Column {
            name: visible(&problem.name),
            max_score: score::unjudged(problem, Verdict::Skipped).max_points,
            is_manual: false,
        });
        let manual = terms.manual.iter().map(|column| Column {
            name: column.name.clone(),
            // A column that is worth nothing is for bonus points.
            max_score: Some(column.max_score.clone()).filter(|most| !most.is_zero()),
            is_manual: true,
        });
        Self { names, columns: problems.chain(manual).collect(), deadline: terms.deadline }
    }

    pub fn decision(&self, line: &Line) -> Result<Decision, Slip> {
        let word = line.cell(0);
        let Some((verb, form)) = FORMS.into_iter().find(|it| it.0.eq_ignore_ascii_case(&word))
        else {
            let message = format!("`{word}` is none of {}", FORMS.map(|it| it.0).join(", "));
            return Err(line.slip(
                0,
                message,
                "start a remark with #, and quote text of several lines",
            ));
        };
        let misshapen = || {
            let needed = form.split([',', ' ']).take_while(|it| !["or", "REASON"].contains(it));
            let help = match (0..needed.count()).any(|at| line.cell(at).is_empty()) {
                true => "fill in what is missing, or start the line with #",
                false => "a name that has a comma needs quotes around it",
            };
            line.slip(line.count(), format!("write it as {form}"), help)
        };
        let (student, rest) = (line.cell(1), (2..line.count()).map(|at| line.cell(at)));
        let rest: Vec<_> = rest.filter(|cell| !cell.is_empty()).collect();
        let decision = match (verb, &rest[..]) {
            _ if student.is_empty() => return Err(misshapen()),
            ("ignore", [file]) => Decision::Ignore(FilePattern::new(file)),
            ("ignore", []) => Decision::Drop,
            ("accept", [name]) => Decision::Accept(self.problem_or_all(line, name)?),
            ("missing", [name]) => Decision::Missing(self.problem_or_all(line, name)?),
            ("use", [name, files @ ..]) if !files.is_empty() => {
                Decision::Use { problem: self.problem(line, name)?, files: files.to_vec() }
            }
            ("same", [_, ..]) => Decision::Same(rest),
            ("unlisted", []) => Decision::Unlisted,
            ("on-time", []) => Decision::OnTime,
            ("late", []) => Decision::Late(None),
            ("late", [delay]) => {
                let unreadable =
                    |help| line.slip(2, format!("`{delay}` is no length of time"), help);
                match delay.parse().map_err(unreadable)? {
                    Delay { seconds: 0, .. } => Decision::OnTime,
                    delay => Decision::Late(Some(delay)),
                }
            }
            ("extend", [time]) => {
                let unreadable =
                    |help| line.slip(2, format!("`{time}` is no clear deadline"), help);
                Decision::Extend(Deadline::parse(time, self.deadline).map_err(unreadable)?)
            }
            ("mark" | "add", [_, _, ..]) => self.points(line, verb == "mark")?,
            ("comment", [_, _, ..]) => {
                Decision::Rule(self.column_or_all(line)?, Ruling::Comment(prose(line, 3)?))
            }
            ("clear", [_]) => Decision::Clear(self.column_or_all(line)?),
            _ => return Err(misshapen()),
        };
        use Decision::{Drop, Missing, Same, Unlisted, Use};
        if student == ALL && matches!(decision, Drop | Missing(_) | Same(_) | Unlisted | Use { .. })
        {
            return Err(line.slip(1, "this line cannot be for everybody", "name a student"));
        }
        Ok(decision)
    }

    fn problem(&self, line: &Line, name: &str) -> Result<usize, Slip> {
        self.names.exactly(name).ok_or_else(|| {
            let help = format!("name one of {}", self.names.all().join(", "));
            line.slip(2, format!("there is no problem `{name}`"), help)
        })
    }

    fn problem_or_all(&self, line: &Line, name: &str) -> Result<Option<usize>, Slip> {
        (name != ALL).then(|| self.problem(line, name)).transpose()
    }

    fn column(&self, line: &Line) -> Result<&Column, Slip> {
        let name = line.cell(2);
        let manual = self.columns.iter().find(|it| it.is_manual && plain(&it.name) == plain(&name));
        manual.or(self.names.exactly(&name).map(|at| &self.columns[at])).ok_or_else(|| {
            let known: Vec<_> = self.columns.iter().map(|column| &column.name[..]).collect();
            let help = format!(
                "name one of {}, or give its maximum under [manual] in grade.toml",
                known.join(", ")
            );
            line.slip(2, format!("there is no problem or manual column `{name}`"), help)
        })
    }

    fn column_or_all(&self, line: &Line) -> Result<Option<String>, Slip> {
        (line.cell(2) != ALL).then(|| Ok(self.column(line)?.name.clone())).transpose()
    }

    fn points(&self, line: &Line, is_mark: bool) -> Result<Decision, Slip> {
        let (column, text, next) = (self.column(line)?, line.cell(3), line.cell(4));
        let points = Points::typed(&text).ok_or_else(|| {
            line.slip(
                3,
                format!("`{text}` is no clear number of points"),
                "write it as 80, -5 or 7.5",
            )
        })?;
        if line.delimiter == ',' && is_number(&next) && !text.contains(['.', ',']) {
            let message = format!("`{text},{next}` may be one number, or points and a reason");
            return Err(line.slip(
                3,
                message,
                format!("write {text}.{next}, or a reason in words"),
            ));
        }
        let exceeded = column.max_score.as_ref().filter(|&most| points > *most);
        if let Some(most) = exceeded.filter(|_| is_mark || column.is_manual) {
            let message = format!("{points} is more than the {most} that {} is worth", column.name);
            return Err(line.slip(3, message, "give bonus points with `add` on a problem"));
        }
        if is_mark && points.is_negative() {
            return Err(line.slip(3, "a mark cannot be negative", "take points away with `add`"));
        }
        let ruling = if is_mark { Ruling::Mark } else { Ruling::Add };
        Ok(Decision::Rule(Some(column.name.clone()), ruling(points, prose(line, 4)?)))
    }
}

fn prose(line: &Line, from: usize) -> Result<String, Slip> {
    let text = line.prose(from);
    if FORMULA_ERRORS.iter().any(|error| text.starts_with(error)) {
        let message = "a spreadsheet took this text for a formula, and lost it";
        return Err(line.slip(from, message, "type it again, without =, + or - at its start"));
    }
    Ok(text)
}
