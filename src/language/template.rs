//! Commands with placeholders. They are split into words first, so a value never is.

use std::ffi::{OsStr, OsString};

use serde::{Deserialize, Serialize};

const PLACEHOLDERS: &[&str] = &[
    "tool",
    "bin",
    "helper",
    "choice",
    "flags",
    "online_judge",
    "precompiled",
    "quick",
    "prepared",
    "sources",
    "entry",
    "folder",
    "memory_mib",
    "heap_mib",
    "ample_mib",
    "stack_kib",
    "tight",
];

/// The words of a command.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(Vec<String>);

/// What placeholders stand for. One that is not listed stands for nothing.
pub type Values = Vec<(&'static str, OsString)>;

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(command: String) -> Result<Self, String> {
        let words = shlex::split(&command).ok_or("a quote is not closed")?;
        let mut used = words.iter().flat_map(|word| pieces(word)).filter_map(|(_, name)| name);
        match used.find(|name| !PLACEHOLDERS.contains(name)) {
            Some(name) => Err(format!("{{{name}}} is not one of {}", PLACEHOLDERS.join(", "))),
            None => Ok(Self(words)),
        }
    }
}

impl Template {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn words(&self) -> &[String] {
        &self.0
    }

    pub fn uses(&self, placeholder: &str) -> bool {
        self.0.iter().flat_map(|word| pieces(word)).any(|(_, name)| name == Some(placeholder))
    }

    /// A placeholder that is a whole word gives one word for each of its values.
    pub fn fill(&self, values: &[(&'static str, OsString)]) -> Vec<OsString> {
        let mut words = Vec::new();
        for word in &self.0 {
            let of =
                |name| values.iter().filter(move |(known, _)| Some(*known) == name).map(|(_, v)| v);
            match pieces(word)[..] {
                [("", name @ Some(_)), ("", None)] => words.extend(of(name).cloned()),
                ref pieces => {
                    let filled = pieces.iter().flat_map(|&(text, name)| {
                        [OsStr::new(text), of(name).next().map_or("".as_ref(), OsString::as_os_str)]
                    });
                    words.push(filled.collect());
                }
            }
        }
        words
    }
}

/// Stretches of text, each with the placeholder after it. Other braces are text.
fn pieces(word: &str) -> Vec<(&str, Option<&str>)> {
    let mut pieces = Vec::new();
    let mut from = 0;
    for (open, _) in word.match_indices('{') {
        if let Some((name, _)) = word[open + 1..].split_once('}')
            && !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        {
            pieces.push((&word[from..open], Some(name)));
            from = open + name.len() + 2;
        }
    }
    pieces.push((&word[from..], None));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_stay_whole_words_and_are_not_filled_again() {
        let template =
            Template::try_from("cc {choice} {sources} -o{folder}/p '{ }'".to_owned()).unwrap();
        let values = [("sources", "a b.c"), ("sources", "{folder}.c"), ("folder", "x y")];
        let words = template.fill(&values.map(|(name, value)| (name, value.into())));
        assert_eq!(words, ["cc", "a b.c", "{folder}.c", "-ox y/p", "{ }"]);
    }
}
