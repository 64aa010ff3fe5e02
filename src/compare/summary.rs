//! A difference in one line: where it is, what was expected and what came.

use super::numbers::is_integer;
use super::snippet::Snippet;
use super::tokens::{Tokens, is_space};
use crate::model::text::visible;

/// How many bytes of a long word are shown on each side of the difference.
const WORD_REACH: usize = 24;

pub fn summary(rule: &Tokens, answer: &Snippet, output: &Snippet) -> String {
    let (expected, got) = (describe(answer, output), describe(output, answer));
    let got = if output.bytes.is_empty() { "no output".into() } else { got };
    let source = if answer.line == output.line || answer.next().is_none() {
        String::new()
    } else {
        format!(" (line {} of the answer)", answer.line)
    };
    let error = error(rule, answer, output).map(|error| format!(" (off by {error:.1e})"));
    let (line, column, error) = (output.line, output.column, error.unwrap_or_default());
    format!("line {line}, column {column}: expected {expected}{source}, got {got}{error}")
}

fn describe(file: &Snippet, other: &Snippet) -> String {
    let is_in_word = |file: &Snippet| file.word().end > file.at;
    let follows_word = |file: &Snippet| file.word().start < file.at;
    if is_in_word(file) || follows_word(file) && follows_word(other) && is_in_word(other) {
        return quote_word(file);
    }
    let past_blanks = file.after().iter().find(|&&byte| !is_space(byte) || byte == b'\n');
    let is_at_line_end = past_blanks.map_or(file.ends_file, |&byte| byte == b'\n');
    match file.next() {
        None => "the end of the output".into(),
        Some(byte) if byte == b'\n' || is_at_line_end && is_in_word(other) => {
            if file.at == file.line_start() { "an empty line" } else { "the end of the line" }
                .into()
        }
        Some(b' ') => "a space".into(),
        Some(b'\t') => "a tab".into(),
        Some(byte) => format!("`{}`", visible([byte])),
    }
}

fn quote_word(file: &Snippet) -> String {
    let word = file.word();
    let near = file.at.saturating_sub(WORD_REACH)..file.at + WORD_REACH;
    let shown = match word.len() <= 2 * WORD_REACH {
        true => word.clone(),
        false => file.whole_characters(word.start.max(near.start)..word.end.min(near.end)),
    };
    let dots = |is_cut| if is_cut { "…" } else { "" };
    let (before, after) = (dots(shown.start > word.start), dots(shown.end < word.end));
    format!("`{before}{}{after}`", visible(&file.bytes[shown]))
}

/// How far apart two numbers are, where a tolerance makes that matter.
fn error(rule: &Tokens, answer: &Snippet, output: &Snippet) -> Option<f64> {
    let (expected, got) = (&answer.bytes[answer.word()], &output.bytes[output.word()]);
    let are_whole = |file: &Snippet| file.word().start == file.at && file.word().len() < 400;
    if !are_whole(answer) || !are_whole(output) || is_integer(expected) && is_integer(got) {
        return None;
    }
    let tolerance = rule.tolerance?;
    Some((tolerance.parse(got)? - tolerance.parse(expected)?).abs()).filter(|e| e.is_finite())
}
