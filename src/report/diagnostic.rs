//! Errors as a terminal shows them, with the lines of the file that they point at.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::progress::Screen;
use super::style::{BAD, paint};
use crate::model::{Diagnostic, Error, printable, visible_path};

/// The text is safe to print, and may have several lines.
pub fn render(error: &Error) -> String {
    match error.clone().diagnostic() {
        Ok(all) => all.separated().map(|it| with_snippet(&it)).collect::<Vec<_>>().join("\n"),
        Err(interruption) => interruption.to_string(),
    }
}

fn with_snippet(diagnostic: &Diagnostic) -> String {
    let (Some(file), Some(span)) = (&diagnostic.file, &diagnostic.span) else {
        return diagnostic.to_string();
    };
    let bytes = span.bytes.start.min(span.text.len())..span.bytes.end.min(span.text.len());
    let mark = AnnotationKind::Primary.span(bytes).label(diagnostic.help.as_deref());
    let snippet = Snippet::source(&span.text).path(visible_path(file)).annotation(mark);
    let title = Level::ERROR.no_name().primary_title(&diagnostic.message);
    printable(&Renderer::plain().render(&[title.element(snippet)]))
}

/// Shows it on standard error.
pub fn print(error: &Error) {
    Screen::new(true).print(&format!("{} {}\n", paint(BAD.bold(), "error:"), render(error)));
}
