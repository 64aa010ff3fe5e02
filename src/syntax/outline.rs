//! What a source file starts, defines and asks for. `queries/README.md` lists the captures.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::grammar::{Captures, Grammar};

/// No real file has more, and each is compared with every class.
const MOST_MAINS: usize = 100;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub mains: Vec<Main>,
    /// The functions, variables and types that other files can use.
    pub definitions: BTreeSet<String>,
    /// The names that another file may have to define.
    pub uses: BTreeSet<String>,
    pub includes: Vec<Include>,
    pub imports: Vec<Import>,
    /// Pairs of a name and what is taken from it, as in `stats.mean`.
    pub members: BTreeSet<(String, String)>,
    pub package: Option<Import>,
    pub public_class: Option<String>,
    /// The return type of a `void main`.
    pub void_types: Vec<Range<usize>>,
    /// The body of a `main` that gives the exit status.
    pub main_body: Option<Range<usize>>,
    /// Each `return;`.
    pub bare_returns: Vec<Range<usize>>,
    /// Whether importing it reads input or prints.
    pub acts_on_import: bool,
}

/// A place where a program can start.
#[derive(Debug, Serialize, Deserialize)]
pub struct Main {
    span: Range<usize>,
    /// Whether its file can also be a part of another program.
    pub is_optional: bool,
    /// The classes around it, outermost first.
    pub classes: Vec<String>,
}

/// A file that is asked for by its path.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Include {
    pub path: String,
    /// Whether it is written as `<path>`.
    pub is_system: bool,
}

/// A module or a package, by its name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// Such as `lib` and `io` for `lib.io` or `./lib/io.js`.
    pub path: Vec<String>,
    /// Whether it starts from the file's own folder, so that it cannot be a library.
    pub is_relative: bool,
    pub statement: Range<usize>,
}

impl Grammar {
    /// `None` for a file that is too large to read.
    pub fn outline(&self, text: &[u8]) -> Option<Outline> {
        let tree = self.parse(text)?;
        let mut outline = Outline::default();
        let mut classes = Vec::new();
        let matches = self.matches(&tree, text);
        matches.iter().for_each(|captures| outline.note(captures, text, &mut classes));
        if matches.iter().flatten().any(|(capture, _)| *capture == "library") {
            outline.mains.clear();
        }
        let others = matches.iter().flatten().filter(|(capture, _)| *capture == "main.not");
        let others: BTreeSet<_> = others.map(|(_, node)| node.start_byte()).collect();
        outline.mains.retain(|main| !others.contains(&main.span.start));
        outline.mains.sort_by_key(|main| (main.span.start, !main.is_optional));
        outline.mains.dedup_by_key(|main| main.span.start);
        outline.mains.truncate(MOST_MAINS);
        classes.sort_by_key(|(span, _)| span.start);
        for main in &mut outline.mains {
            let around = classes.iter().filter(|(span, _)| span.contains(&main.span.start));
            main.classes = around.map(|(_, name)| name.clone()).collect();
        }
        Some(outline)
    }
}

impl Outline {
    /// The outline of a file that could not be read, apart from whether it has a `main`.
    pub fn unread(has_main: bool) -> Self {
        let main = Main { span: 0..0, is_optional: true, classes: Vec::new() };
        Self { mains: has_main.then_some(main).into_iter().collect(), ..Self::default() }
    }

    fn note(&mut self, found: &Captures, text: &[u8], classes: &mut Vec<(Range<usize>, String)>) {
        let span_of = |wanted| found.iter().find(|it| it.0 == wanted).map(|it| it.1.byte_range());
        let text_of = |span: Range<usize>| String::from_utf8_lossy(&text[span]).into_owned();
        for &(capture, node) in found {
            let (span, word) = (node.byte_range(), || text_of(node.byte_range()));
            let import = |is_relative| Import {
                path: segments(&word()),
                is_relative: is_relative || word().starts_with('.'),
                statement: span_of("statement").unwrap_or(span.clone()),
            };
            match capture {
                "main" | "main.optional" => {
                    self.mains.push(Main {
                        span,
                        is_optional: capture != "main",
                        classes: Vec::new(),
                    });
                }
                "main.void" => self.void_types.push(span),
                "main.body" => self.main_body = Some(span),
                "return.bare" => self.bare_returns.push(span),
                "action" => self.acts_on_import = true,
                "definition" => drop(self.definitions.insert(word())),
                "use" => drop(self.uses.insert(word())),
                "include" => self.includes.push(Include::from(&word()[..])),
                "import" | "import.relative" => self.imports.push(import(capture != "import")),
                "member" => {
                    let owner = span_of("owner").and_then(|it| segments(&text_of(it)).pop());
                    self.members.insert((owner.unwrap_or_default(), word()));
                }
                "package" => self.package = Some(import(false)),
                "class.name" => classes.extend(span_of("class").map(|class| (class, word()))),
                "class.public" => drop(self.public_class.get_or_insert_with(word)),
                _ => {}
            }
        }
    }
}

impl From<&str> for Include {
    /// Takes `"a.h"`, `<a.h>` and Pascal's `{$I a.inc}`.
    fn from(written: &str) -> Self {
        let directive =
            written.strip_prefix("{$").and_then(|it| it.split_once(char::is_whitespace));
        let path = directive.map_or(written, |(_, rest)| rest);
        let path = path.trim_matches(['"', '\'', '<', '>', '}', ' ']).into();
        Self { path, is_system: written.starts_with('<') }
    }
}

/// In a path with slashes, a dot starts the extension. Elsewhere it parts the names.
fn segments(name: &str) -> Vec<String> {
    let names: Vec<_> = match name.contains('/') {
        true => name.split('/').filter_map(|part| part.split('.').next()).collect(),
        false => name.split('.').collect(),
    };
    names.iter().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect()
}
