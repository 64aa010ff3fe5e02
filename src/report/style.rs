//! Colours and columns. The stream that colours are written to drops them where they are unwanted.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::model::Verdict;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const ADVICE: Style = AnsiColor::Cyan.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD.bold(),
        Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError => BAD.bold(),
        Verdict::JudgeError => AnsiColor::Magenta.on_default().bold(),
        Verdict::Skipped => DIM,
        _ => CAUTION.bold(),
    }
}

/// Pads by the columns that the text takes on a screen, which `format!` does not know.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
