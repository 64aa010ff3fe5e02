//! A rough reading of a source file: whether it starts a program, what it has and what it needs.

use std::collections::BTreeSet;

/// How a language's files find each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Family {
    /// C and C++, with their headers.
    C,
    Java,
    Go,
    Rust,
    Pascal,
    Python,
    JavaScript,
    /// Each file is a program of its own.
    #[default]
    Unknown,
}

impl Family {
    pub fn of(language: &str) -> Self {
        match language {
            "c" | "cpp" => Self::C,
            "java" => Self::Java,
            "go" => Self::Go,
            "rust" => Self::Rust,
            "pascal" => Self::Pascal,
            "python" => Self::Python,
            "javascript" => Self::JavaScript,
            _ => Self::Unknown,
        }
    }

    /// Whether a program needs no `main`.
    pub fn is_script(self) -> bool {
        matches!(self, Self::Python | Self::JavaScript)
    }

    /// Whether files are asked for by their own names, rather than by what they define.
    pub fn has_modules(self) -> bool {
        matches!(self, Self::Rust | Self::Pascal | Self::Python | Self::JavaScript)
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    pub has_main: bool,
    /// Functions or classes that other files can use.
    pub defines: BTreeSet<String>,
    /// Functions, classes or modules that another file may have.
    pub needs: BTreeSet<String>,
    /// The paths in `#include "…"`.
    pub includes: Vec<String>,
    /// The Java class that has `main`, with its package.
    pub main_class: Option<String>,
}

impl Outline {
    pub fn of(text: &str, family: Family, is_header: bool) -> Self {
        let tokens = tokens(text, family);
        let after = |keywords: &'static [&str]| {
            let pairs = tokens.windows(2).filter(move |pair| keywords.contains(&pair[0]));
            pairs.map(|pair| pair[1].to_owned())
        };
        let words = || tokens.iter().filter(|token| is_word(token)).map(|word| (*word).to_owned());
        let mut outline = Self::default();
        match family {
            Family::C => outline.read_c(&tokens, is_header),
            Family::Java => {
                outline.defines = after(&["class", "interface", "enum", "record"]).collect();
                outline.needs = words().collect();
                outline.main_class = java_main_class(&tokens);
                outline.has_main = after(&["void"]).any(|name| name == "main");
            }
            Family::Go => {
                outline.defines = after(&["func", "type", "var", "const"]).collect();
                outline.needs = words().collect();
                outline.has_main = after(&["func"]).any(|name| name == "main");
            }
            Family::Rust => {
                let modules = tokens.windows(3).filter(|it| it[0] == "mod" && it[2] == ";");
                outline.needs = modules.map(|it| it[1].to_owned()).collect();
                outline.has_main = after(&["fn"]).any(|name| name == "main");
            }
            Family::Pascal => {
                let clauses = tokens.split(|token| *token == ";").filter_map(|clause| {
                    Some(&clause[clause.iter().position(|it| it.eq_ignore_ascii_case("uses"))?..])
                });
                outline.needs = clauses.flatten().map(|unit| unit.to_lowercase()).collect();
                outline.has_main =
                    !tokens.iter().any(|it| it.eq_ignore_ascii_case("implementation"));
            }
            Family::Python => {
                outline.needs = python_imports(text);
                outline.has_main = text.lines().any(|it| it.starts_with("if __name__"));
            }
            Family::JavaScript => {
                let paths =
                    tokens.iter().filter(|it| it.starts_with("'.") || it.starts_with("\"."));
                let words = paths.flat_map(|path| path.split(['\'', '"', '/', '.']));
                outline.needs = words.map(str::to_owned).collect();
            }
            Family::Unknown => outline.has_main = true,
        }
        outline
    }

    fn read_c(&mut self, tokens: &[&str], is_header: bool) {
        // For each open brace, whether it is a body, rather than a namespace or `extern "C"`.
        let mut braces = Vec::new();
        let mut bodies = 0;
        let mut function = None;
        for (at, &token) in tokens.iter().enumerate() {
            let before = |back: usize| at.checked_sub(back).map_or("", |at| tokens[at]);
            match token {
                "(" if is_word(before(1)) => {
                    // An unbalanced brace must not hide `main`.
                    self.has_main |= before(1) == "main" && !matches!(before(2), "." | ">" | ":");
                    if is_header {
                        self.needs.insert(before(1).to_owned());
                    }
                    function = function.or(Some(before(1)).filter(|_| bodies == 0));
                }
                "{" => {
                    let is_scope =
                        [before(1), before(2)].contains(&"namespace") || before(2) == "extern";
                    self.defines.extend(function.take().map(str::to_owned));
                    braces.push(!is_scope);
                    bodies += usize::from(!is_scope);
                }
                "}" => bodies -= usize::from(braces.pop() == Some(true)),
                ";" => self.needs.extend(function.take().map(str::to_owned)),
                "#" => function = None,
                _ if token.starts_with('"') && before(1) == "include" && before(2) == "#" => {
                    self.includes.push(token.trim_matches('"').to_owned());
                }
                _ => {}
            }
        }
    }
}

/// The words of each import, which may follow `;` or `try:`, and run over several lines.
fn python_imports(text: &str) -> BTreeSet<String> {
    let (mut words, mut is_open, mut goes_on) = (BTreeSet::new(), false, false);
    let lines = text.lines().filter_map(|line| line.split('#').next());
    for piece in lines.flat_map(|line| line.split([';', ':'])).map(str::trim) {
        if is_open || goes_on || piece.starts_with("import ") || piece.starts_with("from ") {
            words.extend(piece.split(|c| !is_word_character(c)).map(str::to_owned));
            is_open = (is_open || piece.contains('(')) && !piece.contains(')');
            goes_on = piece.ends_with('\\');
        }
    }
    words
}

fn java_main_class(tokens: &[&str]) -> Option<String> {
    let (mut depth, mut class) = (0, None);
    for pair in tokens.windows(2).take_while(|pair| *pair != ["void", "main"]) {
        depth += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
        class = if depth == 0 && pair[0] == "class" { Some(pair[1]) } else { class };
    }
    let package = tokens.strip_prefix(&["package"]).and_then(|it| it.split(|it| *it == ";").next());
    Some(package.map_or(String::new(), |words| words.concat() + ".") + class?)
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_word(token: &str) -> bool {
    token.starts_with(is_word_character)
}

/// Words, strings with their quotes, and single signs. Comments are left out.
fn tokens(text: &str, family: Family) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let through = |end: &str| rest[2..].find(end).map_or(rest.len(), |at| at + 2 + end.len());
        // In Rust a lone quote starts a lifetime.
        let is_quote =
            first == '"' || (first == '\'' && (family != Family::Rust || rest.starts_with("'\"'")));
        let (length, is_comment) = match first {
            '/' if rest.starts_with("//") => (through("\n"), true),
            '/' if rest.starts_with("/*") => (through("*/"), true),
            _ if is_quote => (string_length(rest, first), false),
            _ if is_word_character(first) => {
                (rest.find(|c| !is_word_character(c)).unwrap_or(rest.len()), false)
            }
            _ => (first.len_utf8(), false),
        };
        tokens.extend((!is_comment).then(|| &rest[..length]));
        rest = rest[length..].trim_start();
    }
    tokens
}

/// A string that is left open ends with its line.
fn string_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        if c == '\n' || (c == quote && !is_escaped) {
            return at + 1;
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    text.len()
}
