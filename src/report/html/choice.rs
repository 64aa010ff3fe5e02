//! A line for the overrides file that the report offers as a button.

use crate::marks::MarkedClass;
use crate::model::text::listed;

pub struct Choice<'a> {
    pub line: &'a str,
    cells: Vec<String>,
}

impl<'a> Choice<'a> {
    pub fn of(line: &'a str) -> Self {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
        Self { line, cells: reader.deserialize().flatten().next().unwrap_or_default() }
    }

    /// The cells, as the script reads them.
    pub fn json(&self) -> String {
        serde_json::json!(self.cells).to_string()
    }

    /// The place of the column that it is about, if it is about one.
    pub fn column(&self, class: &MarkedClass) -> Option<usize> {
        class.columns().position(|name| self.cells.get(2).is_some_and(|it| it == name))
    }

    /// What the button says. It names the problem if its entry is about several.
    pub fn label(&self, has_several: bool) -> String {
        let cells: Vec<_> = self.cells.iter().map(String::as_str).collect();
        let from = |at: usize| listed(&self.cells[at..]);
        match cells[..] {
            ["use", _, problem, _, ..] if has_several => format!("Grade {} as {problem}", from(3)),
            ["use", _, _, _, ..] => format!("Grade {}", from(3)),
            ["missing", _, "*"] => "Count them as not handed in".into(),
            ["missing", _, problem] if has_several => format!("Count {problem} as not handed in"),
            ["missing", ..] => "Count as not handed in".into(),
            ["accept", ..] => "Accept the result".into(),
            ["mark", _, _, points, ..] => format!("Keep the mark {points}"),
            ["clear", ..] => "Withdraw the mark".into(),
            ["same", owner, _, ..] => format!("{owner} is {}", from(2)),
            ["unlisted", owner] => format!("Keep {owner}, who is not listed"),
            ["ignore", name] | ["ignore", _, name] => format!("Leave out {name}"),
            ["late", _, delay] => format!("Count as {delay} late"),
            ["on-time", _] => "Count as on time".into(),
            _ => self.line.into(),
        }
    }
}
