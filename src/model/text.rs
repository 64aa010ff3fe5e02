//! Users' bytes as text that is safe to print.

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

/// How much of a test's file, or of an output, a report shows.
pub const EXCERPT_BYTES: usize = 600;
const EXCERPT_LINES: usize = 20;

/// One line in which nothing is hidden and nothing can steer a terminal.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\0' | '\t' | '\n' | '\r' => shown.extend(c.escape_debug()),
                _ if c.is_ascii_control() => push_byte(&mut shown, c as u8),
                _ if is_invisible(c) => shown.extend(c.escape_unicode()),
                _ => shown.push(c),
            }
        }
        chunk.invalid().iter().for_each(|&byte| push_byte(&mut shown, byte));
    }
    shown
}

/// Like [`visible`] for prose such as a compiler's output: lines stay lines, and tabs become spaces.
pub fn visible_lines(bytes: impl AsRef<[u8]>) -> String {
    let lines = bytes.as_ref().trim_ascii_end().split(|&byte| byte == b'\n');
    let lines = lines.map(|line| {
        let cells: Vec<_> =
            line.trim_ascii_end().split(|&byte| byte == b'\t').map(visible).collect();
        cells.join("    ")
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// The first lines, with `…` if there is more.
pub fn excerpt(bytes: &[u8], has_more: bool) -> String {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').take(EXCERPT_LINES);
    let end = lines.map(<[u8]>::len).sum::<usize>().min(EXCERPT_BYTES);
    visible_lines(&bytes[..end]) + if has_more || end < bytes.len() { " …" } else { "" }
}

fn push_byte(shown: &mut String, byte: u8) {
    let _ = write!(shown, "\\x{byte:02X}");
}

fn is_invisible(c: char) -> bool {
    // Accents and vowel signs have no width either, but they show on the letter before them.
    let is_mark = c.is_alphabetic() || ('\u{300}'..='\u{1FFF}').contains(&c) && c != '\u{61C}';
    c.is_control() || (c.is_whitespace() && c != ' ') || (c.width() == Some(0) && !is_mark)
}

/// `a, b and c`, cut short if it is long.
pub fn listed(items: &[String]) -> String {
    const MOST_LISTED: usize = 5;
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] if items.len() <= MOST_LISTED + 1 => {
            format!("{} and {last}", most.join(", "))
        }
        _ => format!("{} and {} more", items[..MOST_LISTED].join(", "), items.len() - MOST_LISTED),
    }
}

/// The first `width` characters, and a mark if there were more.
pub fn clipped(text: &str, width: usize) -> String {
    match text.char_indices().nth(width) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_bytes_and_characters_are_spelled_out() {
        assert_eq!(visible(b"o\xFEk\0\x1b[2J\r\n"), r"o\xFEk\0\x1B[2J\r\n");
        assert_eq!(
            visible("a\u{a0}\u{200b}\u{202e}\u{9b}\u{feff}"),
            r"a\u{a0}\u{200b}\u{202e}\u{9b}\u{feff}"
        );
    }

    #[test]
    fn ordinary_text_of_any_script_is_left_alone() {
        let text = "cafe\u{301} Ω 张伟 हिन्दी C:\\dir \"x\"";
        assert_eq!(visible(text), text);
    }

    #[test]
    fn prose_keeps_its_lines() {
        assert_eq!(visible_lines("a\r\n\tb\x07\n\n"), "a\n    b\\x07");
    }
}
