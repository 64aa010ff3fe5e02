//! Tells the uses of a forbidden name from those of a program's own things of that name.

use std::path::Path;

use memchr::memmem;

use super::imports::{ImportStatement, import_statements, segments};
use crate::language::{Language, Linking};
use crate::syntax::{Word, WordRole};

const MEMBER_SIGNS: [&str; 4] = [".", "::", "->", "?."];
/// As owners, these mean the program's own code.
const OWN_OWNERS: [&str; 6] = ["self", "this", "cls", "Self", "crate", "super"];

/// An entry of `forbid`.
pub struct Name<'a> {
    pub written: &'a str,
    /// Such as `std` for `std::sort`.
    owners: Vec<String>,
    last: String,
    /// Whether it is a member of a built-in type, such as `list.sort`, and so of any value.
    is_of_value: bool,
}

pub struct CodeFile<'a> {
    path: &'a Path,
    words: Vec<Word>,
    imports: Vec<ImportStatement>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Sure,
    /// It depends on the type of a value.
    Unclear,
}

/// The search for one name in one file.
struct Search<'a> {
    name: &'a Name<'a>,
    file: &'a CodeFile<'a>,
    language: &'a Language,
    /// The places where the program defines that name.
    definitions: &'a [&'a Word],
    /// Its own types and namespaces.
    types: &'a [&'a str],
    /// The paths of all its files.
    paths: &'a [&'a Path],
}

impl<'a> Name<'a> {
    pub fn new(written: &'a str, language: &Language) -> Self {
        let text =
            if language.names.ignores_case { written.to_lowercase() } else { written.into() };
        let is_sign = !text.contains(char::is_alphanumeric);
        let mut owners: Vec<_> = segments(&text).filter(|_| !is_sign).map(String::from).collect();
        let last = owners.pop().unwrap_or(text);
        let is_of_value = owners.last().is_some_and(|it| language.names.types.contains(it));
        Self { written, owners, last, is_of_value }
    }

    pub fn may_be_in(&self, lowercase: &[u8]) -> bool {
        memmem::find(lowercase, self.header().unwrap_or(&self.last).to_ascii_lowercase().as_bytes())
            .is_some()
    }

    fn header(&self) -> Option<&str> {
        self.written.strip_prefix('<')?.strip_suffix('>').filter(|it| !it.is_empty())
    }

    /// Whether it means this header or module, or a module above it.
    fn covers(&self, module: &str, language: &Language) -> bool {
        let mut parts = segments(module);
        self.header().unwrap_or(self.written) == module
            || !language.is_header(module.as_ref())
                && self.owners.iter().chain([&self.last]).all(|it| parts.next() == Some(it))
    }
}

impl<'a> CodeFile<'a> {
    pub fn new(path: &'a Path, mut words: Vec<Word>, language: &Language) -> Self {
        if language.names.ignores_case {
            words.iter_mut().for_each(|word| word.text.make_ascii_lowercase());
        }
        Self { path, imports: import_statements(&words, language), words }
    }
}

/// Each use of the name, with its file and line.
pub fn search<'a>(
    name: &Name,
    files: &[CodeFile<'a>],
    paths: &[&Path],
    language: &Language,
) -> Vec<(&'a Path, usize, Certainty)> {
    let words = files.iter().flat_map(|file| &file.words);
    let types: Vec<_> =
        words.clone().filter(|it| it.role == WordRole::Type).map(|it| &*it.text).collect();
    let definitions: Vec<_> =
        words.filter(|it| it.text == name.last && is_definition(it)).collect();
    let mut found = Vec::new();
    for file in files {
        let search =
            Search { name, file, language, definitions: &definitions, types: &types, paths };
        let modules = file.imports.iter().flat_map(|it| &it.quoted);
        let modules =
            modules.filter(|it| name.covers(&it.0, language) && !search.is_own_file(&it.0));
        found.extend(modules.map(|&(_, line)| (file.path, line, Certainty::Sure)));
        let uses =
            file.words.iter().enumerate().filter(|(_, it)| it.text == name.last && is_use(it));
        found.extend(uses.filter_map(|(at, word)| Some((file.path, word.line, search.judge(at)?))));
    }
    found
}

fn is_use(word: &Word) -> bool {
    matches!(word.role, WordRole::Use | WordRole::UseOfType)
}

fn is_definition(word: &Word) -> bool {
    !is_use(word) && !matches!(word.role, WordRole::Quoted | WordRole::Label)
}

impl Search<'_> {
    /// `None` if the word at this index is not the forbidden name after all.
    fn judge(&self, at: usize) -> Option<Certainty> {
        let (word, owners) = (&self.file.words[at], self.owners(at));
        let statement = self.file.imports.iter().find(|it| it.span.contains(&at));
        let is_own_member = !self.definitions.is_empty()
            && owners.last().is_some_and(|owner| self.is_own_owner(owner))
            && !self.is_library(owners[0]);
        if is_own_member
            || statement.is_some_and(|it| self.is_own_import(it))
            || !self.has_its_owners(word, &owners)
        {
            return None;
        }
        let has = |role| self.definitions.iter().any(|it| it.role == role);
        let is_variable =
            has(WordRole::Variable) && word.role == WordRole::Use && word.arguments.is_none();
        let is_own = match owners.first() {
            _ if statement.is_some() => false,
            None => is_variable || has(WordRole::Type) || self.calls_own_function(word),
            Some(head) if self.is_library(head) => false,
            Some(_) if is_variable => true,
            Some(_) => {
                let mut methods =
                    self.definitions.iter().filter(|it| matches!(it.role, WordRole::Method { .. }));
                let is_unclear = methods.next().is_some() && self.takes_arguments_of(word);
                return Some(if is_unclear { Certainty::Unclear } else { Certainty::Sure });
            }
        };
        (!is_own).then_some(Certainty::Sure)
    }

    /// The `a` and `b` of `a.b.name`. For a value such as `f().name` it is the sign before the dot.
    fn owners(&self, at: usize) -> Vec<&str> {
        let pairs = self.file.words[..at].rchunks_exact(2);
        let pairs = pairs.take_while(|pair| MEMBER_SIGNS.contains(&&*pair[1].text));
        let mut owners: Vec<_> = pairs.map(|pair| &*pair[0].text).collect();
        owners.reverse();
        owners
    }

    /// Whether the owners in the forbidden name are written before the word, or were imported.
    fn has_its_owners(&self, word: &Word, written: &[&str]) -> bool {
        let Name { owners, is_of_value, .. } = self.name;
        if *is_of_value {
            return !written.is_empty();
        }
        let missing: Vec<_> = owners.iter().filter(|it| !written.contains(&&it[..])).collect();
        let head = written.first().copied().unwrap_or(&word.text);
        // In `items.sort()`, no open namespace has a say.
        let is_free = written.is_empty() || owners.iter().any(|it| it == head);
        let imports = self.file.imports.iter();
        let mut imports =
            imports.filter(|it| it.names.contains(head) || it.opens_module && is_free);
        missing.iter().all(|it| is_free && self.language.names.always_imported.contains(it))
            || imports.any(|statement| missing.iter().all(|it| statement.names.contains(*it)))
    }

    /// Where names are overloaded, a function of the program's may call the library's namesake.
    fn calls_own_function(&self, word: &Word) -> bool {
        let is_callable = |it: &&Word| {
            matches!(it.role, WordRole::Function | WordRole::Method { needs_owner: false })
        };
        self.definitions.iter().any(is_callable)
            && (self.language.structure.linking != Linking::Definitions
                || self.takes_arguments_of(word))
    }

    fn takes_arguments_of(&self, call: &Word) -> bool {
        let Some(given) = &call.arguments else { return true };
        self.definitions.iter().any(|it| match &it.arguments {
            Some(taken) => given.start() <= taken.end() && taken.start() <= given.end(),
            None => it.role == WordRole::Function,
        })
    }

    fn is_library(&self, owner: &str) -> bool {
        let mut imports = self.file.imports.iter();
        let is_name = owner.starts_with(char::is_alphabetic);
        owner.starts_with(char::is_uppercase) && !self.is_own_owner(owner)
            || self.language.names.always_imported.iter().any(|it| it == owner)
            || is_name && imports.any(|it| it.names.contains(owner) && !self.is_own_import(it))
    }

    /// A folder `java`, or a block `namespace std`, does not make the library the program's.
    fn is_own_owner(&self, owner: &str) -> bool {
        let is_own = self.types.contains(&owner) || self.is_own_module(owner);
        OWN_OWNERS.contains(&owner)
            || is_own && self.language.names.always_imported.iter().all(|it| it != owner)
    }

    fn is_own_import(&self, statement: &ImportStatement) -> bool {
        match statement.quoted.first() {
            Some((module, _)) => self.is_own_file(module),
            None => statement.source == "." || self.is_own_owner(&statement.source),
        }
    }

    /// A file that is named like the library that it imports does not import itself.
    fn is_own_module(&self, name: &str) -> bool {
        let others = self.paths.iter().filter(|path| **path != self.file.path);
        let mut folders = self.paths.iter().filter_map(|path| path.parent()?.file_name());
        others.filter_map(|path| path.file_stem()).any(|stem| stem == name)
            || self.language.names_follow_classes && folders.any(|folder| folder == name)
    }

    fn is_own_file(&self, module: &str) -> bool {
        module.starts_with('.') || self.paths.iter().any(|path| path.ends_with(module))
    }
}
