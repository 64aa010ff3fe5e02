//! The grammars, and parsing within bounds.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use tree_sitter::{
    Language, Node, ParseOptions, ParseState, Parser, Query, QueryCursor, StreamingIterator, Tree,
};

/// Parsing is given up after this many reports of progress, which takes some megabytes of code.
/// A limit on time would let the machine's load decide what a program is.
const MOST_STEPS: usize = 20_000;
/// Nothing that a query looks for starts deeper, and searching a very deep tree is slow.
const MOST_DEPTH: u32 = 200;

/// The syntax of one language.
pub struct Grammar {
    /// The usual extension of its files.
    pub(super) extension: &'static str,
    language: fn() -> Language,
    query_text: &'static str,
    /// Compiling a query takes longer than a small test, so it waits until it is needed.
    query: OnceLock<Query>,
}

macro_rules! grammars {
    ($($extension:literal: $parser:ident, $($query:literal)+;)*) => {
        pub(super) static GRAMMARS: [Grammar; [$($extension),*].len()] = [$(Grammar {
            extension: $extension,
            language: || $parser::LANGUAGE.into(),
            query_text: concat!($(include_str!(concat!("queries/", $query))),+),
            query: OnceLock::new(),
        }),*];
    };
}

grammars! {
    "c": tree_sitter_c, "c.scm";
    "cpp": tree_sitter_cpp, "c.scm" "cpp.scm";
    "go": tree_sitter_go, "go.scm";
    "java": tree_sitter_java, "java.scm";
    "js": tree_sitter_javascript, "javascript.scm";
    "pas": tree_sitter_pascal, "pascal.scm";
    "py": tree_sitter_python, "python.scm";
    "rs": tree_sitter_rust, "rust.scm";
}

/// The nodes that one pattern of a query matched, by the names of its captures.
pub type Captures<'a> = Vec<(&'a str, Node<'a>)>;

impl Grammar {
    pub fn for_extension(extension: &str) -> Option<&'static Self> {
        GRAMMARS.iter().find(|grammar| grammar.extension == extension)
    }

    pub fn ignores_case(&self) -> bool {
        self.extension == "pas"
    }

    /// Text with errors is read as far as it can be. `None` means that it is too large.
    pub(super) fn parse(&self, text: &[u8]) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(&(self.language)()).ok()?;
        let mut steps = 0..MOST_STEPS;
        let mut count = |_: &ParseState| match steps.next() {
            Some(_) => ControlFlow::Continue(()),
            None => ControlFlow::Break(()),
        };
        let options = ParseOptions::new().progress_callback(&mut count);
        parser.parse_with_options(&mut |at, _| text.get(at..).unwrap_or(&[]), None, Some(options))
    }

    pub(super) fn matches<'a>(&'a self, tree: &'a Tree, text: &[u8]) -> Vec<Captures<'a>> {
        let query = self.query.get_or_init(|| {
            Query::new(&(self.language)(), self.query_text).expect("the queries are tested")
        });
        let mut cursor = QueryCursor::new();
        cursor.set_max_start_depth(Some(MOST_DEPTH));
        let mut found = cursor.matches(query, tree.root_node(), text);
        let mut all = Vec::new();
        while let Some(found) = found.next() {
            let captures = found.captures().iter();
            all.push(
                captures.map(|it| (query.capture_names()[it.index as usize], it.node)).collect(),
            );
        }
        all
    }
}
