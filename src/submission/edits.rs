//! The few changes that let a source build here as it did for its author. Lines keep their numbers.

use std::ops::Range;
use std::sync::Arc;

use super::selection::Selection;
use super::unit::Unit;
use crate::syntax::{Grammar, Import, TokenKind};

pub type Replacement = (Range<usize>, String);

/// The text of one of the author's parts, as it is built.
pub fn text_of(unit: &Unit, selection: &Selection) -> Arc<[u8]> {
    let mut edits = Vec::new();
    if let Some(driver) = selection.driver.map(|at| &*selection.parts[at].unit) {
        edits.extend(renamed_start(unit, driver));
        edits.extend(moved_package(unit, driver, selection));
    }
    let text = if edits.is_empty() { Arc::clone(&unit.text) } else { applied(&unit.text, edits) };
    if str::from_utf8(&text).is_ok() {
        return text;
    }
    // Some compilers refuse even a comment in a Windows code page, which they took on Windows.
    match unit.language.names_follow_classes {
        true => String::from_utf8_lossy(&text).as_bytes().into(),
        false => without_bad_comments(unit, &text),
    }
}

/// Whether bytes that are not UTF-8 stand where they matter.
pub fn is_misencoded(unit: &Unit) -> bool {
    str::from_utf8(&unit.text).is_err()
        && str::from_utf8(&without_bad_comments(unit, &unit.text)).is_err()
}

fn without_bad_comments(unit: &Unit, text: &[u8]) -> Arc<[u8]> {
    let tokens = unit.language.grammar().map(|grammar| grammar.tokens(text)).unwrap_or_default();
    let mut text = text.to_vec();
    for token in tokens.into_iter().filter(|token| token.kind == TokenKind::Comment) {
        text[token.span].iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
    }
    text.into()
}

/// The author's own `main`, or class of the driver's name, would clash with the driver's.
fn renamed_start(unit: &Unit, driver: &Unit) -> Vec<Replacement> {
    let clashing = match &driver.outline().mains[..] {
        _ if unit.language.names_follow_classes => unit
            .outline()
            .definitions
            .intersection(&driver.outline().definitions)
            .cloned()
            .collect(),
        [main, ..] if !main.is_optional && unit.has_main() => vec!["main".to_owned()],
        _ => Vec::new(),
    };
    renamed(unit, &clashing)
}

/// Puts `own_` before each use of these names.
pub fn renamed(unit: &Unit, clashing: &[String]) -> Vec<Replacement> {
    let grammar = unit.language.grammar().filter(|_| !clashing.is_empty());
    let tokens = grammar.map(|grammar| grammar.tokens(&unit.text)).unwrap_or_default();
    let package =
        unit.outline().package.as_ref().map(|it| it.statement.clone()).unwrap_or_default();
    let edits = tokens.into_iter().filter_map(|token| {
        let name =
            clashing.iter().find(|name| name.as_bytes() == &unit.text[token.span.clone()])?;
        (!package.contains(&token.span.start)).then(|| (token.span, format!("own_{name}")))
    });
    edits.collect()
}

/// The driver must find the author's code in the package where it looks.
fn moved_package(unit: &Unit, driver: &Unit, selection: &Selection) -> Vec<Replacement> {
    let (entry, theirs) = (selection.entry.outline(), driver.outline());
    let imports_from = |import: &Import, package: &Import| {
        import.path.starts_with(&package.path) && import.path.len() <= package.path.len() + 1
    };
    let path_of = |package: &Option<Import>| package.as_ref().map(|it| it.path.clone());
    let named = theirs.imports.iter().find_map(|import| {
        let (class, package) = import.path.split_last()?;
        (unit.language.names_follow_classes && entry.definitions.contains(class)).then_some(package)
    });
    let wanted = named.map(Vec::from).or(path_of(&theirs.package));
    let is_imported = |own: &Import| theirs.imports.iter().any(|import| imports_from(import, own));
    if wanted == path_of(&entry.package) || entry.package.as_ref().is_some_and(is_imported) {
        return Vec::new();
    }
    let statement = match (named, &theirs.package) {
        (Some(package), _) => format!("package {};", package.join(".")),
        (None, Some(it)) => String::from_utf8_lossy(&driver.text[it.statement.clone()]).into(),
        (None, None) => String::new(),
    };
    let outline = unit.outline();
    let own = outline.package.as_ref().map_or(0..0, |package| package.statement.clone());
    let packages: Vec<_> =
        selection.own().filter_map(|it| it.unit.outline().package.as_ref()).collect();
    let stale =
        outline.imports.iter().filter(|it| packages.iter().any(|own| imports_from(it, own)));
    stale
        .map(|import| (import.statement.clone(), String::new()))
        .chain([(own, statement)])
        .collect()
}

/// C whose `main` returns 0 when it just ends. `void main` has no status, and before C99 neither
/// has a `main` without `return`. `None` if nothing has to change.
pub fn with_exit_status(text: &[u8], grammar: &Grammar, is_old: bool) -> Option<Arc<[u8]>> {
    let is_void = |at: usize| text[..at].trim_ascii_end().ends_with(b"void");
    if !is_old && !memchr::memmem::find_iter(text, "main").any(is_void) {
        return None;
    }
    let outline = grammar.outline(text)?;
    let body = outline.main_body.filter(|body| text[body.clone()].ends_with(b"}"))?;
    let types = outline.void_types.into_iter().map(|span| (span, "int ".into()));
    let returns = outline.bare_returns.into_iter().filter(|span| body.contains(&span.start));
    let end = (body.end - 1..body.end - 1, "return 0; ".into());
    Some(applied(
        text,
        types.chain(returns.map(|it| (it, "return 0;".into()))).chain([end]).collect(),
    ))
}

pub fn applied(text: &[u8], mut edits: Vec<Replacement>) -> Arc<[u8]> {
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    edits.dedup_by(|next, kept| next.0.start < kept.0.end);
    let (mut edited, mut done) = (Vec::new(), 0);
    for (span, replacement) in edits {
        edited.extend(text[done..span.start].iter().chain(replacement.as_bytes()));
        edited.extend(text[span.clone()].iter().filter(|&&byte| byte == b'\n'));
        done = span.end;
    }
    [&edited, &text[done..]].concat().into()
}
