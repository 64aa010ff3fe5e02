//! Takes a program apart into features: small facts that another program may share.
//!
//! No feature reaches beyond two related statements, so order and dead code change few of them.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Range;
use std::path::Path;

use super::plain;
use crate::language::Languages;
use crate::model::SourceText;
use crate::model::similarity::Lines;
use crate::syntax::{Grammar, Statement, Statements, Term, TermKind};

/// A feature fits into this many bits, of which the lowest four are its kind.
pub const FEATURE_BITS: u32 = 44;
/// What stands for any name that the author chose.
const OWN_NAME: u64 = 0;
/// What stands before and after a statement's terms.
const EDGE: u64 = 1;
/// Only so many of one statement's variables are told apart, so that a huge table stays quick.
const MOST_VARIABLES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Feature(pub u64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Two terms in a row.
    Couple,
    Triple,
    Statement,
    /// A statement with the head that it lies under, or with the last one that used its variable.
    Link,
    /// A short number or string.
    Literal,
    Text,
    /// A number of many digits.
    Constant,
    /// A line of a comment.
    Comment,
    Name,
    /// A word of a comment or a string, which may be misspelled.
    Word,
    /// A line exactly as it was typed.
    Line,
    WrongOutput,
}

/// Is told of each feature, with the text that it stands for if a reader would know it by one.
pub type Observer<'o> = &'o mut dyn FnMut(Feature, &str);

/// A statement's place, and the feature that stands for all of it.
pub struct Step {
    pub feature: Feature,
    pub place: Lines,
}

/// The names that a program's author chose, in all its files.
#[derive(Default)]
struct OwnNames<'a> {
    all: HashSet<&'a str>,
    /// Functions, types and files.
    callables: HashSet<&'a str>,
}

struct Reader<'a, 'o> {
    family: &'a str,
    names: OwnNames<'a>,
    observer: Observer<'o>,
}

impl Feature {
    pub fn new(kind: Kind, content: impl Hash) -> Self {
        Self(hash(content) >> (u64::BITS - FEATURE_BITS) & !0xF | kind as u64)
    }

    pub fn kind(self) -> Kind {
        use Kind::*;
        [
            Couple,
            Triple,
            Statement,
            Link,
            Literal,
            Text,
            Constant,
            Comment,
            Name,
            Word,
            Line,
            WrongOutput,
        ][self.0 as usize & 0xF]
    }
}

impl Kind {
    /// What a feature weighs if no other program has it.
    pub fn weight(self) -> f32 {
        match self {
            Self::Text | Self::Constant => 4.0,
            Self::Literal => 2.0,
            Self::Comment => 1.5,
            Self::WrongOutput => 1.0,
            Self::Couple | Self::Statement => 0.5,
            Self::Triple | Self::Link | Self::Name | Self::Word | Self::Line => 0.25,
        }
    }

    /// Whether anyone can change it at will. To share it then says much, and to differ says nothing.
    pub fn is_surface(self) -> bool {
        matches!(self, Self::Comment | Self::Name | Self::Word | Self::Line)
    }
}

/// Programs share features only within a family, which is a language or else C with C++.
pub fn family(sources: &[SourceText]) -> &str {
    let languages = Languages::built_in();
    let mut names = sources.iter().map(|source| Path::new(&source.name));
    let of_source = names.clone().find_map(|name| {
        languages.all().iter().find(|it| it.is_foreign(name)).or(languages.by_extension(name))
    });
    let of_header = names.find_map(|name| languages.all().iter().rfind(|it| it.is_header(name)));
    of_source.or(of_header).map_or("", |language| &language.id)
}

/// Returns the statements, in the order of the files.
pub fn read(sources: &[SourceText], observer: Observer) -> Vec<Step> {
    let texts = sources.iter().map(|source| match grammar(source, sources) {
        Some(it) if it.ignores_case() => (Some(it), Cow::from(source.text.to_ascii_lowercase())),
        grammar => (grammar, Cow::from(&source.text)),
    });
    let texts: Vec<_> = texts.collect();
    let files = texts.iter().map(|(grammar, text)| (*grammar)?.statements(text));
    let files: Vec<_> = files.collect();
    let mut reader = Reader { family: family(sources), names: OwnNames::default(), observer };
    for (source, file) in sources.iter().zip(&files) {
        let OwnNames { all, callables } = &mut reader.names;
        callables.extend(Path::new(&source.name).file_stem().and_then(|stem| stem.to_str()));
        all.extend(file.iter().flat_map(|file| &file.names));
        callables.extend(file.iter().flat_map(|file| &file.callables));
    }
    let mut steps = Vec::new();
    for (file, (source, statements)) in sources.iter().zip(files).enumerate() {
        for line in source.text.lines().filter(|line| line.trim().len() > 2) {
            reader.note(Kind::Line, line, "");
        }
        let found = match statements {
            Some(statements) => reader.statements(statements),
            None => reader.lines(&source.text),
        };
        let placed = |(feature, lines)| Step { feature, place: Lines { file, lines } };
        steps.extend(found.into_iter().map(placed));
    }
    steps
}

fn grammar(source: &SourceText, all: &[SourceText]) -> Option<&'static Grammar> {
    let (languages, name) = (Languages::built_in(), Path::new(&source.name));
    let language = languages.by_extension(name).or_else(|| {
        let beside = all.iter().filter_map(|it| languages.by_extension(Path::new(&it.name)));
        languages.for_header(name, &beside.collect::<Vec<_>>())
    });
    language?.grammar()
}

impl<'a> Reader<'a, '_> {
    fn note(&mut self, kind: Kind, content: impl Hash, text: &str) -> Feature {
        let feature = Feature::new(kind, (self.family, content));
        (self.observer)(feature, text);
        feature
    }

    /// Without a grammar, each line is taken for a statement, and for a literal.
    fn lines(&mut self, text: &str) -> Vec<(Feature, Range<usize>)> {
        let lines = text.lines().enumerate().filter(|(_, line)| line.trim().len() > 2);
        let steps = lines.map(|(at, line)| {
            let content = line.split_whitespace().collect::<String>();
            self.note(Kind::Literal, &content, "");
            (self.note(Kind::Statement, &content, ""), at..at + 1)
        });
        steps.collect()
    }

    fn statements(&mut self, file: Statements<'a>) -> Vec<(Feature, Range<usize>)> {
        // A string that stands alone is Python's kind of comment.
        let alone = file.all.iter().filter_map(|statement| match statement.terms[..] {
            [Term { text, kind: TermKind::Text, .. }] => Some(text),
            _ => None,
        });
        for line in alone.chain(file.comments).flat_map(str::lines) {
            let words = self.words(line);
            if !words.is_empty() {
                self.note(Kind::Comment, words, line.trim());
            }
        }
        let all = plain::rewritten(file.all);
        let read: Vec<_> = all.iter().map(|statement| self.terms(&statement.terms)).collect();
        let mut order: Vec<_> = (0..all.len()).collect();
        order.sort_by_key(|&at| (all[at].span.start, !all[at].span.is_empty()));
        let (mut last_uses, mut steps) = (HashMap::new(), Vec::new());
        for at in order {
            let (Some((feature, variables)), Statement { terms, parent, function, .. }) =
                (&read[at], &all[at])
            else {
                continue;
            };
            if let Some((head, _)) = parent.and_then(|parent| read[parent].as_ref()) {
                self.note(Kind::Link, (head, feature), "");
            }
            for (position, name) in variables.iter().enumerate() {
                if let Some(last) = last_uses.insert((function, name), (feature, position)) {
                    self.note(Kind::Link, (last, feature, position), "");
                }
            }
            // Where a loop's counter is set and moved depends on how the loop is written.
            let is_counting = matches!(terms[..], [_, sign, number]
                if number.kind == TermKind::Number && matches!(sign.text, "=" | "+=" | "-="));
            let lines = terms[0].line..terms[terms.len() - 1].line.max(terms[0].line) + 1;
            steps.extend((!is_counting).then_some((*feature, lines)));
        }
        steps
    }

    /// Returns the whole statement and its variables, unless it is no more than a name or a type.
    fn terms(&mut self, terms: &[Term<'a>]) -> Option<(Feature, Vec<&'a str>)> {
        if terms.len() < 2 && terms.iter().all(|it| !matches!(it.text, "break" | "continue")) {
            return None;
        }
        let (mut shape, mut variables, mut uses) = (vec![EDGE], Vec::new(), Vec::new());
        let is_dot = |at: usize| terms.get(at).is_some_and(|it| matches!(it.text, "." | "::"));
        let mut at = 0;
        while let Some(&Term { text, kind, .. }) = terms.get(at) {
            let is_callable = |term: &Term| self.names.callables.contains(term.text);
            // A function gains its module's name when it moves to another file.
            if is_dot(at + 1)
                && terms.get(at + 2).is_some_and(is_callable)
                && is_callable(&terms[at])
            {
                at += 2;
                continue;
            }
            let is_assigned = terms.get(at + 1).is_some_and(|next| next.text == "=");
            if kind == TermKind::Name && (is_assigned || self.names.all.contains(text)) {
                let known = variables.iter().take(MOST_VARIABLES).position(|known| *known == text);
                uses.push(known.unwrap_or_else(|| {
                    variables.push(text);
                    variables.len() - 1
                }));
                shape.push(OWN_NAME);
                self.note(Kind::Name, text, text);
            } else {
                shape.push(hash(text));
                self.literal(text, kind);
            }
            at += 1;
        }
        shape.push(EDGE);
        shape[1..shape.len() - 1].windows(2).for_each(|it| _ = self.note(Kind::Couple, it, ""));
        shape.windows(3).for_each(|it| _ = self.note(Kind::Triple, it, ""));
        Some((self.note(Kind::Statement, (shape, uses), ""), variables))
    }

    fn literal(&mut self, text: &str, kind: TermKind) {
        let digits = || text.bytes().filter(|byte| (b'1'..=b'9').contains(byte)).count();
        let kind = match kind {
            TermKind::Text if text.len() > 3 => Kind::Text,
            TermKind::Number if digits() > 3 => Kind::Constant,
            TermKind::Text | TermKind::Number => Kind::Literal,
            TermKind::Name | TermKind::Sign => return,
        };
        self.note(kind, text, text);
        if kind == Kind::Text {
            self.words(text);
        }
    }

    /// Returns them in lower case.
    fn words(&mut self, text: &str) -> Vec<String> {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let words: Vec<_> = words.map(str::to_lowercase).collect();
        for word in words.iter().filter(|word| word.len() > 3) {
            self.note(Kind::Word, word, "");
        }
        words
    }
}

fn hash(content: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(content)
}
