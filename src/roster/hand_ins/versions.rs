//! A student's files as they stood after each attempt or commit.

use std::collections::HashSet;

use crate::model::Result;
use crate::roster::context::ClassContext;
use crate::roster::downloads::TopEntry;
use crate::roster::downloads::platform::AttemptMark;
use crate::roster::overrides;
use crate::roster::people::Person;
use crate::submission::files::{self, File, FileKind};
use crate::submission::listing::children;
use crate::submission::unpacker::Unpacker;

/// The attempts that the download tells apart, latest first.
pub fn marks(person: &Person) -> Vec<AttemptMark> {
    let mut marks: Vec<_> = person.tops.iter().filter_map(|top| top.attempt).collect();
    marks.sort_by(|a, b| b.cmp(a));
    marks.dedup();
    marks
}

/// The files after the attempt `last`, or else after all of them. An attempt replaces the earlier
/// entries of the same name and keeps the rest, since students upload only what they forgot.
pub fn files_after(
    last: Option<AttemptMark>,
    person: &Person,
    context: &ClassContext,
    scratch: &mut Unpacker,
) -> Result<Vec<File>> {
    let is_ignored = ignored(person, context);
    let unmarked = person.tops.iter().filter(|top| top.attempt.is_none());
    let mut files = list(unmarked.map(TopEntry::listed), person, context, scratch)?;
    let marks = marks(person);
    let mut taken = HashSet::new();
    // An earlier attempt must not be graded in place of one that cannot be opened.
    let mut shut_problems = HashSet::new();
    let claims = |file: &File| file.claim(&person.name, &context.code.names).problems;
    for (age, &mark) in
        marks.iter().enumerate().filter(|(_, it)| last.is_none_or(|last| **it <= last))
    {
        let tops = person.tops.iter().filter(|top| top.attempt == Some(mark));
        let entries = tops.filter(|top| !is_ignored(&top.listed().0)).flat_map(uploads);
        let mut entries: Vec<_> = entries.map(|entry| entry.listed()).collect();
        entries.retain(|(entry, _)| !is_ignored(entry) && !taken.contains(&entry.inner));
        taken.extend(entries.iter().map(|(entry, _)| entry.inner.clone()));
        let mut own = list(entries, person, context, scratch)?;
        let has_code = own.iter().any(File::is_code);
        own.retain(|file| !shut_problems.iter().any(|problem| claims(file).contains(problem)));
        let sealed = own.iter().filter(|file| matches!(file.kind, FileKind::Sealed(_)));
        let sealed: Vec<_> = sealed.map(claims).collect();
        // `sum.rar` beside `sum.c` is most likely the same work again.
        let is_readable =
            |problem: &usize| own.iter().any(|it| it.is_code() && claims(it).contains(problem));
        let is_shut = !has_code
            && !sealed.is_empty()
            && (context.code.problems.len() == 1 || sealed.iter().any(Vec::is_empty));
        shut_problems.extend(sealed.into_iter().flatten().filter(|it| !is_readable(it)));
        files.extend(own.into_iter().map(|file| File { attempt: marks.len() - age, ..file }));
        if is_shut || files.iter().filter(|file| file.is_code()).count() > files::MAX_CODE_FILES {
            break;
        }
    }
    Ok(files)
}

/// What is in a folder that only holds an attempt's uploads, or else the entry itself.
fn uploads(top: &TopEntry) -> Vec<TopEntry> {
    let holds_uploads = top.is_folder() && top.attempt.is_some_and(|mark| !mark.is_whole);
    match holds_uploads.then(|| children(&top.path)) {
        Some(Ok(inside)) => inside.into_iter().map(|child| top.child(child)).collect(),
        _ => vec![top.clone()],
    }
}

/// Like [`files::list`], less what the overrides ignore.
pub fn list(
    entries: impl IntoIterator<Item = (File, bool)>,
    person: &Person,
    context: &ClassContext,
    scratch: &mut Unpacker,
) -> Result<Vec<File>> {
    files::list(entries, &ignored(person, context), &context.code, scratch)
}

fn ignored<'a>(person: &'a Person, context: &'a ClassContext<'a>) -> impl Fn(&File) -> bool {
    let rules: Vec<_> = person.rules(&context.overrides).collect();
    move |file| {
        let name = file.inner.file_name().unwrap_or_default().to_string_lossy();
        overrides::is_ignored(&rules, &[&name, &file.name(), &file.shown])
    }
}
