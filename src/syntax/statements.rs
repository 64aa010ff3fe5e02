//! Code as a flat list of statements, without its layout. Grammars name their nodes much alike.

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

use super::grammar::Grammar;
use super::words::{WordRole, role};

/// One file's code, without its imports.
#[derive(Default)]
pub struct Statements<'a> {
    /// In the order in which they start. Some have no terms.
    pub all: Vec<Statement<'a>>,
    pub comments: Vec<&'a str>,
    /// Every name that the file declares.
    pub names: HashSet<&'a str>,
    /// Those of the names that are functions or types.
    pub callables: HashSet<&'a str>,
}

/// A simple statement, or the head of a compound one, such as `while (a < b)`.
///
/// The first and third parts of C's `for` are statements of their own.
#[derive(Clone, Default)]
pub struct Statement<'a> {
    pub terms: Vec<Term<'a>>,
    /// The index of the head that it lies under.
    pub parent: Option<usize>,
    /// Where the function around it starts.
    pub function: usize,
    /// Its bytes, with all that lies under it. Those parts of a `for` have an empty span, at the
    /// start or the end of their loop.
    pub span: Range<usize>,
}

#[derive(Clone, Copy)]
pub struct Term<'a> {
    /// A string is without its quotes.
    pub text: &'a str,
    pub kind: TermKind,
    /// Counted from 0.
    pub line: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TermKind {
    Name,
    Number,
    Text,
    /// An operator, a bracket or a keyword.
    Sign,
}

impl Grammar {
    /// `None` for a file that is too large to read.
    pub fn statements<'a>(&self, text: &'a str) -> Option<Statements<'a>> {
        let tree = self.parse(text.as_bytes())?;
        let mut found = Statements { all: vec![Statement::default()], ..Statements::default() };
        let mut cursor = tree.walk();
        // Beside each node of the path are its kind and the index of its statement.
        let (mut path, mut places) = (vec![(cursor.node(), None)], vec![("", 0)]);
        while let Some(&(node, field)) = path.last() {
            let (kind, (outer, current)) = (node.kind(), places[places.len() - 1]);
            let own = text.get(node.byte_range()).unwrap_or_default();
            if kind.ends_with("comment") {
                found.comments.push(own);
            } else if !is_import(kind) {
                let current = match node.is_named() && starts_statement(kind, field, outer) {
                    true => found.start(node, kind, field, outer, current),
                    false => current,
                };
                let is_text = is_text(node, kind);
                if !is_text && cursor.goto_first_child() {
                    path.push((cursor.node(), cursor.field_name()));
                    places.push((kind, current));
                    continue;
                }
                let term = Term::of(node, kind, own, is_text);
                if term.kind == TermKind::Name && !found.names.contains(own) {
                    found.note_name(own, role(&path), field, outer);
                }
                found.all[current].terms.extend((!own.is_empty()).then_some(term));
            }
            while path.pop().is_some() {
                if cursor.goto_next_sibling() {
                    path.push((cursor.node(), cursor.field_name()));
                    break;
                }
                cursor.goto_parent();
                places.pop();
            }
        }
        Some(found)
    }
}

impl<'a> Statements<'a> {
    fn start(
        &mut self,
        node: Node,
        kind: &str,
        field: Option<&str>,
        outer: &str,
        current: usize,
    ) -> usize {
        let around = &self.all[current];
        let (mut span, mut function) = (node.byte_range(), around.function);
        let is_head =
            around.terms.iter().any(|term| !matches!(term.text, "{" | "begin" | ";" | "else"));
        let mut parent =
            if is_head && !is_declarator(kind) { Some(current) } else { around.parent };
        match field.filter(|_| is_for(outer)) {
            Some("init" | "initializer") => {
                (parent, span) = (around.parent, around.span.start..around.span.start);
            }
            Some("update" | "increment") => span = around.span.end..around.span.end,
            _ if current > 0 && around.span.is_empty() => span = around.span.clone(),
            _ if is_function(kind) => function = span.start,
            _ => {}
        }
        self.all.push(Statement { terms: Vec::new(), parent, function, span });
        self.all.len() - 1
    }

    fn note_name(&mut self, name: &'a str, role: WordRole, field: Option<&str>, outer: &str) {
        let is_declared = match role {
            WordRole::Function | WordRole::Method { .. } | WordRole::Type => {
                self.callables.insert(name)
            }
            WordRole::Variable => true,
            _ => {
                matches!(field, Some("parameter" | "parameters" | "alias"))
                    || outer.ends_with("pattern") && field != Some("type")
            }
        };
        self.names.extend(is_declared.then_some(name));
    }
}

impl<'a> Term<'a> {
    fn of(node: Node, kind: &str, text: &'a str, is_text: bool) -> Self {
        let line = node.start_position().row;
        let (text, kind) = match text.trim() {
            _ if is_text => (text.trim_matches(['"', '\'', '`']), TermKind::Text),
            text if kind.ends_with("identifier") => (text, TermKind::Name),
            text if text.starts_with(|c: char| c.is_ascii_digit()) => (text, TermKind::Number),
            text => (text, TermKind::Sign),
        };
        Self { text, kind, line }
    }
}

fn starts_statement(kind: &str, field: Option<&str>, outer: &str) -> bool {
    let is_in_block = matches!(
        outer,
        "translation_unit"
            | "program"
            | "module"
            | "source_file"
            | "unit"
            | "implementation"
            | "block"
            | "compound_statement"
            | "statement_block"
            | "statement_list"
            | "statements"
            | "class_body"
            | "constructor_body"
            | "declaration_list"
            | "field_declaration_list"
            | "match_block"
            | "switch_block"
            | "switch_body"
            | "switch_block_statement_group"
            | "else_clause"
            | "declVars"
            | "declConsts"
            | "preproc_ifdef"
    );
    let is_by_field = match field {
        Some("body" | "consequence" | "alternative" | "then" | "else" | "local") => true,
        Some("init" | "initializer" | "update" | "increment") => is_for(outer),
        Some("condition") => return false,
        Some("declarator") => outer == "declaration",
        _ => false,
    };
    is_in_block
        || is_by_field
        || is_declarator(kind)
        || is_function(kind)
        || kind.ends_with("_statement")
}

fn is_for(kind: &str) -> bool {
    matches!(kind, "for_statement" | "for_clause")
}

fn is_function(kind: &str) -> bool {
    matches!(kind, "function_definition" | "function_declaration" | "function_item" | "defProc")
        || matches!(kind, "method_definition" | "method_declaration" | "constructor_declaration")
}

fn is_declarator(kind: &str) -> bool {
    matches!(kind, "init_declarator" | "variable_declarator")
}

fn is_import(kind: &str) -> bool {
    kind.starts_with("import_")
        || kind.starts_with("package_")
        || matches!(kind, "preproc_include" | "use_declaration" | "using_declaration" | "declUses")
}

/// The code inside a string is read as code, since it holds names.
fn is_text(node: Node, kind: &str) -> bool {
    match kind {
        "string" | "template_string" if node.is_named() => !node
            .children(&mut node.walk())
            .any(|part| matches!(part.kind(), "interpolation" | "template_substitution")),
        "string_content" | "string_fragment" | "literalString" | "regex" => true,
        "char_literal" | "character_literal" | "rune_literal" => true,
        _ => kind.ends_with("string_literal"),
    }
}
