//! The classes and functions of a Python or Java file, with their decorators or annotations.

use std::ops::Range;

use tree_sitter::Node;

use super::grammar::Grammar;

/// Real code nests its classes and conditions far less deeply.
const DEEPEST: usize = 50;

#[derive(Debug, Default)]
pub struct Declarations {
    pub all: Vec<Declaration>,
    pub package: Vec<String>,
    pub imports: Vec<ImportedName>,
    /// Where each name that may mean a declaration is used.
    pub uses: Vec<(usize, String)>,
    pub has_errors: bool,
}

#[derive(Debug)]
pub struct Declaration {
    pub kind: Declared,
    pub name: String,
    /// With its decorators or annotations.
    pub span: Range<usize>,
    pub marks: Vec<Decoration>,
    /// Such as `public` and `abstract`.
    pub modifiers: Vec<String>,
    /// A class's bases and interfaces, each by the last part of its name.
    pub bases: Vec<String>,
    pub members: Vec<Declaration>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Declared {
    Class,
    Interface,
    Function,
    /// It has this value, as it is written.
    Variable(String),
    /// Python's `del`.
    Deleted,
}

/// A decorator or an annotation.
#[derive(Debug)]
pub struct Decoration {
    /// The last part of its name.
    pub name: String,
    /// Each as it is written, after its keyword if it has one.
    pub arguments: Vec<(Option<String>, String)>,
}

/// One name that a file imports.
#[derive(Debug)]
pub struct ImportedName {
    /// The dots that a relative import starts with.
    pub level: usize,
    /// The module, or in Java all that is written before any `*`.
    pub path: Vec<String>,
    /// What is taken from it, which may be `*`.
    pub member: Option<String>,
    pub alias: Option<String>,
}

impl Grammar {
    /// `None` for a file that is too large to read.
    pub fn declarations(&self, text: &str) -> Option<Declarations> {
        let tree = self.parse(text.as_bytes())?;
        let reader = DeclarationReader { source: text, is_java: self.extension == "java" };
        let root = tree.root_node();
        let all = reader.within(root, 0);
        let mut found = Declarations { all, has_errors: root.has_error(), ..Default::default() };
        let mut waiting = vec![(root, root)];
        while let Some((node, parent)) = waiting.pop() {
            found.imports.extend(reader.imports(node));
            if parent.kind() == "package_declaration" && node.kind().ends_with("identifier") {
                found.package = reader.text(node).split('.').map(|it| it.trim().into()).collect();
            }
            if node.kind().ends_with("identifier") && reader.is_use(node, parent) {
                found.uses.push((node.start_byte(), reader.text(node)));
            }
            waiting.extend(children(node).into_iter().rev().map(|child| (child, node)));
        }
        Some(found)
    }
}

impl Declaration {
    pub fn mark(&self, names: &[&str]) -> Option<&Decoration> {
        self.marks.iter().find(|mark| names.contains(&&*mark.name))
    }

    pub fn is(&self, modifier: &str) -> bool {
        self.modifiers.iter().any(|own| own == modifier)
    }

    pub fn is_type(&self) -> bool {
        matches!(self.kind, Declared::Class | Declared::Interface)
    }
}

impl Decoration {
    pub fn argument(&self, keyword: &str) -> Option<&str> {
        let found = self.arguments.iter().find(|(own, _)| own.as_deref() == Some(keyword));
        found.map(|(_, value)| &**value)
    }
}

struct DeclarationReader<'a> {
    source: &'a str,
    is_java: bool,
}

impl DeclarationReader<'_> {
    fn text(&self, node: Node) -> String {
        self.source.get(node.byte_range()).unwrap_or_default().into()
    }

    fn field(&self, node: Node, name: &str) -> Option<String> {
        node.child_by_field_name(name).map(|child| self.text(child))
    }

    /// What the body declares, also under a condition, unless that is `__name__ == "__main__"`.
    fn within(&self, body: Node, depth: usize) -> Vec<Declaration> {
        let nodes = children(body).into_iter().filter(|_| depth < DEEPEST);
        let found = nodes.flat_map(|node| match node.kind() {
            _ if self.field(node, "condition").is_some_and(|it| it.contains("__main__")) => vec![],
            "if_statement"
            | "elif_clause"
            | "else_clause"
            | "try_statement"
            | "block"
            | "expression_statement" => self.within(node, depth + 1),
            "delete_statement" => {
                let names = self.text(node).replace(',', " ");
                let names = names.split_whitespace().skip(1);
                names.map(|name| plain(Declared::Deleted, name.into(), node)).collect()
            }
            _ => Vec::from_iter(self.declaration(node, depth)),
        });
        found.collect()
    }

    fn declaration(&self, whole: Node, depth: usize) -> Option<Declaration> {
        let node = whole.child_by_field_name("definition").unwrap_or(whole);
        let variable = |node, name, value| {
            let value = Declared::Variable(self.field(node, value)?);
            Some(plain(value, self.field(node, name)?, whole))
        };
        let kind = match node.kind() {
            "assignment" => return variable(node, "left", "right"),
            "field_declaration" => {
                return variable(node.child_by_field_name("declarator")?, "name", "value");
            }
            "function_definition" | "method_declaration" => Declared::Function,
            "class_definition" | "class_declaration" | "enum_declaration"
            | "record_declaration" => Declared::Class,
            "interface_declaration" | "annotation_type_declaration" => Declared::Interface,
            _ => return None,
        };
        let mut found = plain(kind, self.field(node, "name")?, whole);
        for child in children(whole) {
            found.marks.extend(self.decoration(child));
        }
        for child in children(node) {
            match child.kind() {
                "modifiers" => {
                    for modifier in child.children(&mut child.walk()) {
                        found.marks.extend(self.decoration(modifier));
                        found.modifiers.push(modifier.kind().into());
                    }
                }
                "argument_list" | "superclass" | "super_interfaces" | "extends_interfaces" => {
                    let types = children(child).into_iter().flat_map(|it| match it.kind() {
                        "type_list" => children(it),
                        "keyword_argument" => Vec::new(),
                        _ => vec![it],
                    });
                    found.bases.extend(types.map(|it| last_name(&self.text(it))));
                }
                _ => {}
            }
        }
        if let Some(body) = node.child_by_field_name("body").filter(|_| found.is_type()) {
            found.members = self.within(body, depth + 1);
        }
        Some(found)
    }

    fn decoration(&self, node: Node) -> Option<Decoration> {
        let call = match node.kind() {
            "decorator" => node.named_child(0)?,
            "annotation" | "marker_annotation" => node,
            _ => return None,
        };
        let written = call.child_by_field_name("arguments").map(children).unwrap_or_default();
        let arguments = written.into_iter().map(|it| match it.kind() {
            "keyword_argument" | "element_value_pair" => {
                let keyword = self.field(it, "name").or(self.field(it, "key"));
                (keyword, self.field(it, "value").unwrap_or_default())
            }
            _ => (None, self.text(it)),
        });
        Some(Decoration { name: last_name(&self.text(call)), arguments: arguments.collect() })
    }

    fn imports(&self, node: Node) -> Vec<ImportedName> {
        let imported = |module: &str, member, alias| ImportedName {
            level: module.len() - module.trim_start_matches('.').len(),
            path: module
                .split('.')
                .filter(|it| !it.is_empty())
                .map(|it| it.trim().into())
                .collect(),
            member,
            alias,
        };
        let star = || {
            let mut kinds = children(node).into_iter().map(|it| it.kind());
            kinds.any(|it| matches!(it, "asterisk" | "wildcard_import")).then(|| "*".to_owned())
        };
        match node.kind() {
            "import_declaration" => {
                let name = node.named_child(0);
                Vec::from_iter(name.map(|name| imported(&self.text(name), star(), None)))
            }
            "import_statement" | "import_from_statement" => {
                let (from, mut cursor) = (self.field(node, "module_name"), node.walk());
                let names = node.children_by_field_name("name", &mut cursor).map(|it| {
                    (self.field(it, "name").unwrap_or(self.text(it)), self.field(it, "alias"))
                });
                let names = names.chain(star().map(|star| (star, None)));
                let all = names.map(|(name, alias)| match &from {
                    Some(module) => imported(module, Some(name), alias),
                    None => imported(&name, None, alias),
                });
                all.collect()
            }
            _ => Vec::new(),
        }
    }

    /// Java's tests often have the names of the methods that they call, as `push` has in
    /// `stack.push(1)`. Of its lowercase names, only a call of the class's own method counts.
    fn is_use(&self, node: Node, parent: Node) -> bool {
        let is_name = parent.child_by_field_name("name") == Some(node);
        match parent.kind() {
            _ if node.named_child_count() > 0 => false,
            "method_invocation" if is_name => {
                self.field(parent, "object").is_none_or(|it| it == "this" || it == "super")
            }
            kind if kind.ends_with("_definition") || kind.ends_with("_declaration") => !is_name,
            _ => !self.is_java || self.text(node).starts_with(char::is_uppercase),
        }
    }
}

fn plain(kind: Declared, name: String, node: Node) -> Declaration {
    let (marks, modifiers, bases, members) = Default::default();
    Declaration { kind, name, span: node.byte_range(), marks, modifiers, bases, members }
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk())
        .filter(|child| !child.kind().ends_with("comment"))
        .collect()
}

/// `Base` for `a.Base<T>`, and `skip` for `@unittest.skip("why")`.
fn last_name(written: &str) -> String {
    let name = written.split(['(', '<', '[']).next().unwrap_or_default();
    name.rsplit(['.', '@']).next().unwrap_or_default().trim().into()
}
