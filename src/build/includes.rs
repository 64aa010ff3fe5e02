//! Which of a program's headers can be compiled ahead, and how many builds must share them.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;

use crate::language::Language;
use crate::submission::{Bundle, FileContent};

/// An include of a library's header, after any blanks and comments. A backslash might join lines.
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"(?://[^\r\n\\]*)?\r?\n";
    let before = format!(r"(?:\xEF\xBB\xBF|[ \t]|{comment}|/\*(?:[^*\\]|\*+[^*/\\])*\*+/)*");
    let header = r"<((?:\w+/)?[\w+]+(?:\.h)?)>";
    Regex::new(&format!(r"(?-u)\A{before}#[ \t]*include[ \t]*{header}[ \t]*{comment}"))
        .expect("the pattern is valid")
});

/// A library's headers that are compiled into one file.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct HeaderList {
    pub headers: Vec<String>,
    /// The builds of one batch that make up for compiling it.
    pub pays_from: u64,
    /// After so many lone builds or batches, more are likely. `None` if little is to be gained.
    pub is_habit_from: Option<u64>,
}

impl HeaderList {
    fn of(headers: &[&str]) -> Self {
        let is_of_c = |header: &&str| {
            !header.contains('/') && header.ends_with(".h") || header.starts_with('c')
        };
        let (pays_from, is_habit_from) = match headers {
            _ if headers.iter().all(is_of_c) => (24, None),
            [_] => (5, Some(3)),
            // The headers after the first save less, and each list takes some 50 MB of the cache.
            _ => (8, Some(8)),
        };
        Self { headers: headers.iter().map(|&it| it.into()).collect(), pays_from, is_habit_from }
    }

    /// The lists that would serve this program, the best first.
    pub fn all_for(bundle: &Bundle) -> Vec<Self> {
        let takes_them =
            |it: &&Arc<Language>| it.compile.as_ref().is_some_and(|it| it.uses("precompiled"));
        let Some(language) = bundle.language().filter(takes_them) else { return Vec::new() };
        if bundle.files.keys().any(|name| may_hide_a_library(name)) {
            return Vec::new();
        }
        let code = bundle.files.iter().filter(|(name, _)| language.is_code(name));
        let read = |(name, content): (_, &FileContent)| Some((name, content.read().ok()?));
        let code: Vec<_> = code.filter_map(read).collect();
        if let Some(largest) = &language.precompiled_header
            && code.iter().any(|(_, text)| memchr::memmem::find(text, largest.as_bytes()).is_some())
        {
            return vec![Self::of(&[largest])];
        }
        let sources = code.iter().filter(|(name, _)| language.compiles(name));
        let shared = sources.map(|(_, text)| leading_includes(text)).reduce(|shared, own| {
            shared.into_iter().zip(own).take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
        });
        match &shared.unwrap_or_default()[..] {
            [] => Vec::new(),
            [only] => vec![Self::of(&[only])],
            all => vec![Self::of(all), Self::of(&all[..1])],
        }
    }
}

/// Whether the compiler might take this file of the program for one of the library's own headers.
fn may_hide_a_library(name: &Path) -> bool {
    name.extension().is_none() || Path::new("/usr/include").join(name).exists()
}

fn leading_includes(mut text: &[u8]) -> Vec<&str> {
    let mut headers = Vec::new();
    while let Some((whole, [header])) = INCLUDE.captures(text).map(|found| found.extract()) {
        headers.extend(str::from_utf8(header));
        text = &text[whole.len()..];
    }
    headers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_includes_that_nothing_can_change_are_leading() {
        let cases = [
            (
                "\u{feff}// é\r\n/* a\n **/\n#include <map> // b\r\n\n # include<math.h>\nint a;",
                "map math.h",
            ),
            ("#include <map>\n#define NDEBUG\n#include <cassert>\n", "map"),
            ("#include <map>\n#include \"own.h\"\n#include <set>\n", "map"),
            ("#include <map>\n// \\\n#include <set>\n", "map"),
            ("#include <map>\n/*\n#include <set>\n*/\n#include <list>\n", "map list"),
            ("#include <map> #include <set>\n", ""),
            ("#if 0\n#include <map>\n#endif\n", ""),
            ("#include <../map>\n", ""),
        ];
        for (text, headers) in cases {
            assert_eq!(leading_includes(text.as_bytes()).join(" "), headers, "{text}");
        }
    }
}
