//! Which files are searched, and what is said of the findings.

use std::collections::BTreeSet;
use std::path::Path;

use memchr::memmem;

use super::search::{Certainty, CodeFile, Name, search};
use crate::build::job::BuildJob;
use crate::build::program::Program;
use crate::language::Language;
use crate::model::text::visible;
use crate::model::{Error, Result};
use crate::submission::file_name;

const MOST_SHOWN: usize = 10;

/// A file's path and text.
type Code<'a> = (&'a Path, &'a [u8]);

/// The text of a compile error, if the author's code uses any of `forbidden`. Where that cannot be
/// told, the teacher must decide, which is an error.
pub fn forbidden_uses(
    job: &BuildJob,
    program: &Program,
    forbidden: &[String],
) -> Result<Option<String>> {
    let Some(language) = job.language().filter(|_| !forbidden.is_empty()) else { return Ok(None) };
    uses_in(&authors_code(job, language, program), language, forbidden)
}

pub(super) fn uses_in(
    code: &[Code],
    language: &Language,
    forbidden: &[String],
) -> Result<Option<String>> {
    let names: Vec<_> = forbidden.iter().map(|it| Name::new(it, language)).collect();
    let shown = |path: &Path| visible(path.as_os_str().as_encoded_bytes());
    let mut files = Vec::new();
    for &(path, text) in code {
        let lowercase = text.to_ascii_lowercase();
        let Some(name) = names.iter().find(|name| name.may_be_in(&lowercase)) else { continue };
        let Some(words) = language.grammar().and_then(|grammar| grammar.words(text)) else {
            let why = match language.grammar() {
                Some(_) => "it is too large".into(),
                None => format!("juror cannot read {}", language.name),
            };
            let (path, name) = (shown(path), visible(name.written));
            return Err(Error::judge(format!("cannot tell whether {path} uses `{name}`: {why}"))
                .help("read it, and give the mark by hand"));
        };
        files.push(CodeFile::new(path, words, language));
    }
    let paths: Vec<_> = code.iter().map(|it| it.0).collect();
    let mut found = Vec::new();
    for name in &names {
        let uses = search(name, &files, &paths, language).into_iter();
        found.extend(uses.map(|(path, line, certainty)| (certainty, path, line, name.written)));
    }
    found.sort();
    found.dedup();
    let lines = found.iter().filter(|it| it.0 == Certainty::Sure).take(MOST_SHOWN);
    let lines = lines.map(|(_, path, line, name)| {
        format!("{}:{line}: `{}` is not allowed in this problem", shown(path), visible(name))
    });
    match found.first() {
        None => Ok(None),
        Some((Certainty::Sure, ..)) => Ok(Some(lines.collect::<Vec<_>>().join("\n"))),
        Some(&(Certainty::Unclear, path, line, name)) => Err(Error::judge(format!(
            "{}:{line}: cannot tell whether `{}` is the forbidden one or the program's own method",
            shown(path),
            visible(name)
        ))
        .help("read it, and give the mark by hand; or forbid a longer name, such as `Collections.sort`")),
    }
}

/// The author's files that went into the program. A Makefile may build more than juror would.
fn authors_code<'a>(job: &'a BuildJob, language: &Language, program: &Program) -> Vec<Code<'a>> {
    let bundle = job.bundle;
    let mut code: Vec<Code> = bundle.own.iter().map(|unit| (&*unit.path, &*unit.text)).collect();
    let taken: BTreeSet<_> = code.iter().map(|it| it.1).collect();
    let others = job.files.iter().filter(|(name, _)| bundle.spare_sources.contains(name));
    let others = others.chain(&job.project_files).map(|(name, text)| (&**name, &**text));
    let is_other = |&(name, text): &Code| {
        language.is_code(name) && !taken.contains(text) && !bundle.added.iter().any(|it| it == name)
    };
    let mut others: Vec<_> = others.filter(is_other).collect();
    let linked = if others.is_empty() { None } else { program.linked_sources() };
    let is_linked = |name: &Path, text: &[u8]| match linked.as_deref() {
        None => false,
        // Of a stripped program, any source may be a part that is not a program itself.
        Some([]) => {
            let outline = language.grammar().and_then(|grammar| grammar.outline(text));
            language.compiles(name) && outline.is_none_or(|it| it.mains.is_empty())
        }
        Some(names) => names.contains(&file_name(name)),
    };
    code.extend(others.extract_if(.., |(name, text)| is_linked(name, text)));
    let mut next = 0;
    while let Some(&(_, user)) = code.get(next) {
        let is_included = |(name, _): &mut Code| {
            ['"', '>'].iter().any(|end| {
                memmem::find(user, format!("{}{end}", file_name(name)).as_bytes()).is_some()
            })
        };
        code.extend(others.extract_if(.., is_included));
        next += 1;
    }
    code
}
