//! Keeps the lines of a problem's own code out of what a student is shown.

use std::sync::Arc;

use super::job::BuildJob;
use crate::submission::file_name;

/// Shorter lines, such as `}` or `else`, give nothing away and turn up anywhere.
const SHORTEST_QUOTE: usize = 6;

/// The names and texts of the problem's files and of the author's, without blanks.
#[derive(Default)]
pub struct Quotable {
    added: Vec<(String, String)>,
    own: Vec<(String, String)>,
}

impl Quotable {
    pub fn of(job: &BuildJob) -> Arc<Self> {
        let mut all = Self::default();
        let is_code = |name| job.language().is_some_and(|language| language.is_code(name));
        for (name, text) in job.files.iter().filter(|_| !job.bundle.added.is_empty()) {
            let is_added = job.bundle.added.contains(name);
            if is_added || is_code(name) {
                let list = if is_added { &mut all.added } else { &mut all.own };
                list.push((file_name(name), squeezed(&String::from_utf8_lossy(text))));
            }
        }
        Arc::new(all)
    }

    /// What a compiler or a runtime `said`, without its quotations of the problem's files. The
    /// errors themselves stay, with their places.
    pub fn hide_in(&self, said: String) -> String {
        if self.added.is_empty() {
            return said;
        }
        let (mut is_in_added, mut was_hidden) = (false, false);
        let kept = said.lines().filter(|line| {
            let (has_number, code) = without_margin(line);
            let names = |files: &[(String, String)]| {
                files.iter().any(|(name, _)| line.contains(&format!("{name}:")))
            };
            if !has_number && (names(&self.added) || names(&self.own)) {
                is_in_added = names(&self.added);
            }
            // A long line is cut at either end.
            let code = squeezed(code.trim_matches(['.', '…', ' ']));
            let is_in =
                |files: &[(String, String)]| files.iter().any(|(_, text)| text.contains(&code));
            let is_quote = code.len() >= SHORTEST_QUOTE && is_in(&self.added) && !is_in(&self.own);
            let is_pointer = code.chars().all(|c| "^~-|".contains(c));
            was_hidden = is_quote || has_number && is_in_added || was_hidden && is_pointer;
            !was_hidden
        });
        kept.collect::<Vec<_>>().join("\n")
    }
}

/// Whether the line starts like `12 | `, and what follows that.
fn without_margin(line: &str) -> (bool, &str) {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let has_number = rest.len() < line.trim_start().len();
    match rest.trim_start().strip_prefix(['|', '+', '-', '~']) {
        Some(code) => (has_number, code),
        None => (false, line),
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_problems_lines_go_in_any_style_and_the_authors_stay() {
        let file = |name: &str, text| vec![(name.to_owned(), squeezed(text))];
        let quotable = Quotable {
            added: file("grader.c", "int main() {\n\ttwice(424242);\n}"),
            own: file("a.c", "int twice(void);"),
        };
        for quote in [
            "    2 |   twice(424242);\n      |   ^~~~~",
            "twice(424242);\n^",
            "2 + twice(424242, x)",
        ] {
            let said = format!(
                "grader.c:2:1: error: too many\n{quote}\na.c:1: note\n 1 | int twice(void);"
            );
            assert_eq!(
                quotable.hide_in(said),
                "grader.c:2:1: error: too many\na.c:1: note\n 1 | int twice(void);"
            );
        }
        // A `#line` directive cannot pass the problem's line off as the author's.
        assert_eq!(quotable.hide_in("a.c:2: error\n 2 | twice(424242);".into()), "a.c:2: error");
    }
}
