//! The statements with which a file takes names from elsewhere.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::language::Language;
use crate::syntax::{Word, WordRole};

/// These bring in all of a module's names.
const OPENING: [&str; 3] = ["*", "namespace", "uses"];

pub struct ImportStatement {
    /// The indices of its words.
    pub span: Range<usize>,
    /// The modules and headers that it names in quotes, each with its line.
    pub quoted: Vec<(String, usize)>,
    /// All names in it, whether of modules, their members or aliases.
    pub names: BTreeSet<String>,
    /// The first name after the keyword, such as `os` in `from os.path import join`.
    pub source: String,
    pub opens_module: bool,
}

pub fn import_statements(words: &[Word], language: &Language) -> Vec<ImportStatement> {
    let is_keyword = |word: &Word| {
        word.role == WordRole::Use
            && language.names.imports.contains(&word.text.replace([' ', '\t'], ""))
    };
    let mut statements = Vec::new();
    let mut from = 0;
    while let Some(keyword) = (from..words.len()).find(|&at| is_keyword(&words[at])) {
        let is_before = |word: &&Word| word.line == words[keyword].line && word.text != ";";
        let start = keyword - words[from..keyword].iter().rev().take_while(is_before).count();
        let is_call = words[keyword].arguments.is_some()
            && words.get(keyword + 2).is_some_and(|word| word.role == WordRole::Quoted)
            && (start < keyword || words[keyword].text != "import");
        if is_call {
            // Only the module's name belongs to `x = require("fs")`, and what it is assigned to.
            from = words.len().min(keyword + 3);
            statements.push(ImportStatement::of(words, start..from));
            continue;
        }
        from = end_of(words, keyword);
        // Go lists several in one statement.
        let mut next = start;
        for part in words[start..from].split_inclusive(|word| word.role == WordRole::Quoted) {
            statements.push(ImportStatement::of(words, next..next + part.len()));
            next += part.len();
        }
    }
    statements
}

/// A statement ends at a semicolon, or with its line unless that leaves it open.
fn end_of(words: &[Word], keyword: usize) -> usize {
    let mut depth = 0;
    for at in keyword + 1..words.len() {
        let (word, before) = (&words[at], &words[at - 1]);
        let goes_on = depth > 0 || [",", "\\\n", "."].contains(&&*before.text);
        if word.text == ";" && depth == 0 || word.line > before.line && !goes_on {
            return at;
        }
        depth += i32::from(["(", "{"].contains(&&*word.text))
            - i32::from([")", "}"].contains(&&*word.text));
    }
    words.len()
}

impl ImportStatement {
    fn of(words: &[Word], span: Range<usize>) -> Self {
        let words = &words[span.clone()];
        let quoted = words.iter().filter(|word| word.role == WordRole::Quoted);
        let quoted: Vec<_> = quoted
            .map(|it| {
                (it.text.trim_matches(['<', '>']).trim_start_matches("node:").to_owned(), it.line)
            })
            .collect();
        let plain = words.iter().filter(|it| it.role != WordRole::Quoted).map(|it| &*it.text);
        let names = plain.clone().chain(quoted.iter().flat_map(|it| segments(&it.0)));
        let source = plain.clone().skip(1).find(|it| !["static", "namespace", "use"].contains(it));
        Self {
            names: names.map(String::from).collect(),
            source: source.unwrap_or_default().into(),
            opens_module: plain.clone().any(|word| OPENING.contains(&word)),
            span,
            quoted,
        }
    }
}

/// The parts of `a.b`, `a::b` or `a/b`.
pub fn segments(name: &str) -> impl Iterator<Item = &str> {
    name.split(['.', ':', '/']).filter(|part| !part.is_empty())
}
