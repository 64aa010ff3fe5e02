//! Cuts source code into words and operators, well enough for any of the usual languages.

use std::ops::Range;

/// The longest come first.
const OPERATORS: [&[u8]; 23] = [
    b"===", b"!==", b"<<=", b">>=", b"..=", b"<=>", b"<=", b">=", b"==", b"!=", b"<>", b"&&",
    b"||", b"<<", b">>", b"->", b"=>", b"<-", b"++", b"--", b"::", b"..", b":=",
];

/// Where the tokens are. Comments, strings and `#include` lines give none.
pub fn tokens(text: &[u8], language: &str) -> Vec<Range<usize>> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let rest = &text[at..];
        if let Some(length) = not_code(rest, language) {
            at += length;
            continue;
        }
        let is_word =
            |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || !byte.is_ascii();
        let operator = OPERATORS.iter().find(|operator| rest.starts_with(operator));
        let length = operator.map_or(rest.iter().take_while(is_word).count().max(1), |it| it.len());
        tokens.push(at..at + length);
        at += length;
    }
    tokens
}

/// The length of the blank, comment or string with which `text` starts.
fn not_code(text: &[u8], language: &str) -> Option<usize> {
    let enclosures: &[(&str, &str)] = match language {
        "python" => &[("#", "\n"), ("\"\"\"", "\"\"\""), ("'''", "'''")],
        "shell" => &[("#", "\n")],
        "pascal" => &[("//", "\n"), ("{", "}"), ("(*", "*)"), ("'", "'")],
        _ => &[("//", "\n"), ("/*", "*/"), ("#include", "\n"), ("#!", "\n"), ("`", "`")],
    };
    if let Some((open, close)) =
        enclosures.iter().find(|(open, _)| text.starts_with(open.as_bytes()))
    {
        let end = memchr::memmem::find(&text[open.len()..], close.as_bytes());
        return Some(end.map_or(text.len(), |end| open.len() + end + close.len()));
    }
    match *text {
        [blank, ..] if blank.is_ascii_whitespace() => Some(1),
        [b'"', ..] => quoted(text),
        [b'\'', ..] if matches!(language, "python" | "javascript" | "shell") => quoted(text),
        // Elsewhere a quote may also start a lifetime or part digits.
        [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => quoted(text),
        _ => None,
    }
}

fn quoted(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    while *text.get(at)? != text[0] {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}
