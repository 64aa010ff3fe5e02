//! The small slips that are made in a solution's source.

use std::ops::Range;

use crate::syntax::{Grammar, Token, TokenKind};

/// A token, and what a slip makes of it.
const SWAPS: [(&str, &str); 19] = [
    ("<", "<="),
    ("<=", "<"),
    (">", ">="),
    (">=", ">"),
    ("==", "!="),
    ("!=", "=="),
    ("===", "!=="),
    ("!==", "==="),
    ("<>", "="),
    ("..=", ".."),
    ("&&", "||"),
    ("||", "&&"),
    ("and", "or"),
    ("or", "and"),
    ("min", "max"),
    ("max", "min"),
    ("0", "1"),
    ("1", "0"),
    ("2", "1"),
];
/// A type and a narrower one. It changes everywhere at once, since typed code would not compile otherwise.
const NARROWER: [(&str, &str); 14] = [
    ("__int128", "long"),
    ("long long", "int"),
    ("long", "int"),
    ("int64_t", "int32_t"),
    ("uint64_t", "uint32_t"),
    ("i128", "i64"),
    ("u128", "u64"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("int64", "int32"),
    ("uint64", "uint32"),
    ("double", "float"),
    ("f64", "f32"),
    ("float64", "float32"),
];

/// One mutant.
pub struct Change {
    /// Such as "`<=` for `<`".
    pub what: String,
    /// In rising order.
    places: Vec<(Range<usize>, &'static str)>,
}

struct Code<'a> {
    text: &'a [u8],
    /// Without comments. A string is one token.
    tokens: Vec<Token>,
}

/// In the order of the source.
pub fn all(text: &[u8], grammar: &Grammar) -> Vec<Change> {
    let mut tokens = grammar.tokens(text);
    tokens.retain(|token| token.kind != TokenKind::Comment);
    let code = Code { text, tokens };
    let operators = (0..code.tokens.len()).filter(|&at| code.tokens[at].kind == TokenKind::Code);
    let mut changes: Vec<_> = operators.filter_map(|at| code.slip(at)).collect();
    changes.extend(NARROWER.iter().filter_map(|&(wide, narrow)| code.narrowed(wide, narrow)));
    changes.sort_by_key(|change| change.places[0].0.start);
    changes
}

impl Code<'_> {
    /// Empty beyond either end.
    fn token(&self, at: usize) -> &str {
        self.tokens
            .get(at)
            .and_then(|it| str::from_utf8(&self.text[it.span.clone()]).ok())
            .unwrap_or("")
    }

    fn slip(&self, at: usize) -> Option<Change> {
        let (before, token, after) =
            (self.token(at.wrapping_sub(1)), self.token(at), self.token(at + 1));
        let ends_operand = before.ends_with(|c: char| c.is_alphanumeric() || "_)]".contains(c));
        if matches!(token, "+" | "-") && after == "1" && ends_operand && before != "return" {
            let place = self.tokens[at - 1].span.end..self.tokens[at + 1].span.end;
            return Some(Change {
                what: format!("`{token} 1` left out"),
                places: vec![(place, "")],
            });
        }
        let is_range = token == ".." && ends_operand && after.starts_with(char::is_alphanumeric);
        let swap = SWAPS.iter().find(|(own, _)| *own == token).map(|(_, other)| *other);
        let other = swap.or(is_range.then_some("..="))?;
        let is_number = token.starts_with(|c: char| c.is_ascii_digit());
        // A number counts where something starts from it or is compared with it.
        let is_bound = matches!(before, "=" | ":=" | "<" | "<=" | ">" | ">=" | "in")
            || before == "(" && self.token(at.wrapping_sub(2)) == "range";
        if is_number && !is_bound {
            return None;
        }
        Some(Change {
            what: format!("`{other}` for `{token}`"),
            places: vec![(self.tokens[at].span.clone(), other)],
        })
    }

    fn narrowed(&self, wide: &str, narrow: &'static str) -> Option<Change> {
        let length = wide.split(' ').count();
        let is_wide = |at: &usize| {
            wide.split(' ').zip(*at..).all(|(word, at)| self.token(at) == word)
                && self.token(at.wrapping_sub(1)) != "long"
                && !matches!(self.token(at + length), "long" | "double")
        };
        let place = |at: usize| {
            let has_int = wide.ends_with("long") && self.token(at + length) == "int";
            (
                self.tokens[at].span.start
                    ..self.tokens[at + length - 1 + usize::from(has_int)].span.end,
                narrow,
            )
        };
        let mut places: Vec<_> = (0..self.tokens.len()).filter(is_wide).map(place).collect();
        let what = format!("`{narrow}` for every `{wide}`");
        let first = places.first()?.0.start;
        // With its old conversions, `scanf` would crash the mutant on any test.
        let conversions: &[&str] = match wide {
            "long long" => &["%lld", "%llu"],
            "long" => &["%ld", "%lu"],
            "double" => &["%lf"],
            _ => &[],
        };
        for conversion in conversions {
            let found = memchr::memmem::find_iter(self.text, conversion);
            places.extend(
                found.filter(|&at| at > first).map(|at| (at + 1..at + conversion.len() - 1, "")),
            );
        }
        places.sort_by_key(|(range, _)| range.start);
        // A comment between a type's words goes with them.
        places.dedup_by(|next, kept| next.0.start < kept.0.end);
        Some(Change { what, places })
    }
}

impl Change {
    pub fn applied_to(&self, text: &[u8]) -> Vec<u8> {
        let mut changed = text.to_vec();
        for (range, replacement) in self.places.iter().rev() {
            changed.splice(range.clone(), replacement.bytes());
        }
        changed
    }

    /// The number of the first line that changes, and what it becomes.
    pub fn first_line(&self, text: &[u8]) -> (usize, Vec<u8>) {
        let index = memchr::memchr_iter(b'\n', &text[..self.places[0].0.start]).count();
        let changed = self.applied_to(text);
        (index + 1, changed.split(|&byte| byte == b'\n').nth(index).unwrap_or_default().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mutants(text: &str, language: &str) -> Vec<String> {
        let changes = all(text.as_bytes(), Grammar::for_extension(language).unwrap());
        changes
            .iter()
            .map(|it| String::from_utf8(it.applied_to(text.as_bytes())).unwrap())
            .collect()
    }

    #[test]
    fn comparisons_bounds_and_offsets_slip() {
        assert_eq!(
            mutants("for (i = 0; i<n - 1; i++)", "c"),
            ["for (i = 1; i<n - 1; i++)", "for (i = 0; i<=n - 1; i++)", "for (i = 0; i<n; i++)"]
        );
        assert_eq!(mutants("for i in 0..n", "rs"), ["for i in 1..n", "for i in 0..=n"]);
        assert_eq!(mutants("a < b and c > d", "py").len(), 3);
    }

    #[test]
    fn a_type_narrows_everywhere_and_with_its_conversions() {
        assert_eq!(
            mutants(r#"long long a; long long int b; scanf("%lld", &a);"#, "c"),
            [r#"int a; int b; scanf("%d", &a);"#]
        );
        assert_eq!(mutants("long /* %ld */ int", "c"), ["int"]);
    }

    #[test]
    fn only_code_is_changed() {
        for (text, language) in [
            ("#include <a.h>\n// a < b\n/* i = 0 */ puts(\"a \\\" < b\"); c = '<';", "c"),
            ("map<int, vector<int>> m; cin >> a->b; x = 0.5; return -1;", "cpp"),
            ("fn f<'a>(x: &'a Vec<(u8, u8)>) -> Option<u8> {}", "rs"),
            ("# a < b\n'''\na > b'''\nprint('a == b')", "py"),
            ("{ a < b } writeln('a > b')", "pas"),
        ] {
            assert_eq!(mutants(text, language), [""; 0]);
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_can_be_changed(
            text in r#"(long |int |double|%ll?d|%lf|/\*|\*/|\.\.|[-+<>='"\\/*#é 01\n{}`(a])*"#,
            language in "c|rs|py|pas|js",
        ) {
            for change in all(text.as_bytes(), Grammar::for_extension(&language).unwrap()) {
                assert!(change.places.is_sorted_by(|a, b| a.0.end <= b.0.start));
                assert_ne!(change.applied_to(text.as_bytes()), text.as_bytes());
                assert!(change.first_line(text.as_bytes()).0 <= text.lines().count());
            }
        }
    }
}
