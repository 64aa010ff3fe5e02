//! Decides how the submissions are laid out, and whose each top-level file or folder is.

use std::collections::BTreeMap;
use std::path::Path;

use super::platform::{TopEntry, is_table_or_settings};
use super::platforms::platform_of;
use super::wrappers::unwrapped;
use crate::archive::{Allowance, Refusal};
use crate::model::{Attention, Error, Result, override_line};
use crate::roster::context::ClassContext;
use crate::roster::overrides::{self, ALL};
use crate::submission::files::{self, FileKind};
use crate::submission::listing::{Child, children, shown_name};
use crate::submission::names::{is_among, is_archive};
use crate::submission::unpacker::Unpacker;

pub struct Layout {
    pub description: &'static str,
    pub owners: Vec<Owner>,
    pub attention: Vec<Attention>,
}

/// Somebody who has files in the download.
#[derive(Default)]
pub struct Owner {
    /// What the files call them.
    pub key: String,
    pub tops: Vec<TopEntry>,
    /// It is false for a document that lies among the students' folders.
    pub is_certain: bool,
}

pub fn read(submissions: &Path, context: &ClassContext, scratch: &mut Unpacker) -> Result<Layout> {
    let list = |folder: &Path| {
        let mut all = children(folder).map_err(|cause| Error::unreadable(folder, cause))?;
        all.retain(|child| !context.is_teachers(&child.path));
        Ok(all)
    };
    let mut level = match submissions.metadata() {
        Err(cause) => return Err(Error::unreadable(submissions, cause)),
        Ok(found) if found.is_dir() => list(submissions)?,
        Ok(_) if is_archive(submissions) => {
            let unpacked = scratch.unpack(submissions, &mut Allowance::default())?;
            list(&unpacked.map_err(Refusal::into_error)?)?
        }
        Ok(_) => {
            return Err(Error::unreadable(
                submissions,
                "name a folder, or a zip, tar or 7z archive",
            ));
        }
    };
    while let Some(inside) = unwrapped(&level, context, scratch) {
        level = inside;
    }

    let names = &context.code.names;
    let is_problem = |child: &Child| child.kind.is_dir() && names.exactly(&child.name).is_some();
    let folders = || level.iter().filter(|child| child.kind.is_dir());
    let mut sorter = Sorter { context, owners: BTreeMap::new(), attention: Vec::new() };
    if scratch.has_old_names {
        let reason = "the zip does not say how its names are encoded; if they look wrong, unpack it \
                      where it was made, or with a command such as `unzip -O gbk`";
        sorter.attention.push(Attention::note(None, reason.into()));
    }
    let description = if folders().count() > 0 && folders().all(is_problem) {
        let (folders, files): (Vec<_>, Vec<_>) = level.into_iter().partition(is_problem);
        for folder in &folders {
            let inside = list(&folder.path)?;
            match platform_of(&inside).and_then(|platform| platform.cannot_join) {
                Some(why) if folders.len() > 1 => return Err(Error::unreadable(submissions, why)),
                _ => sorter.sort(inside, &folder.name),
            };
        }
        sorter.sort(files, "");
        "a folder for each problem"
    } else {
        sorter.sort(level, "")
    };
    let owners: Vec<_> = sorter.owners.into_values().collect();
    if !owners.iter().any(|owner| owner.is_certain) {
        let why = "it holds no student's folder, source file or archive";
        return Err(Error::unreadable(submissions, why));
    }
    Ok(Layout { description, owners, attention: sorter.attention })
}

struct Sorter<'a> {
    context: &'a ClassContext<'a>,
    /// They are told apart by their key, and by whether a platform gave it.
    owners: BTreeMap<(String, bool), Owner>,
    attention: Vec<Attention>,
}

impl Sorter<'_> {
    /// Gives each entry of the folder called `within` to a student, and names the layout.
    fn sort(&mut self, level: Vec<Child>, within: &str) -> &'static str {
        let platform = platform_of(&level);
        let kind = |child: &Child| files::kind(&child.name, self.context.code.languages);
        let is_hand_in = |it: &&Child| {
            !it.kind.is_dir() && matches!(kind(it), FileKind::Source(_) | FileKind::Archive)
        };
        let files = level.iter().filter(is_hand_in).count();
        let folders = level.iter().filter(|child| child.kind.is_dir()).count();
        let rules: Vec<_> =
            self.context.overrides.rules.iter().filter(|it| it.student == ALL).collect();
        let mut labelled = Vec::new();
        for child in level {
            let is_folder = child.kind.is_dir();
            let shown = Path::new(within).join(&child.name).display().to_string();
            let (key, inner) = match platform.and_then(|platform| platform.label_of(&child.name)) {
                Some(label) => {
                    let (inner, attempt) = (Path::new(within).join(&label.file), label.attempt);
                    let label = Some(label);
                    labelled.push(TopEntry { path: child.path, shown, inner, label, attempt });
                    continue;
                }
                None if overrides::is_ignored(&rules, &[&child.name, &shown]) => continue,
                None if platform.is_some_and(|it| is_among(&child.name, it.own_files)) => continue,
                None if is_folder => (child.name.clone(), ""),
                None => {
                    let stem = &child.stem();
                    let typed = Path::new(stem).file_stem().filter(|_| {
                        files::is_code_as_text(&child.name, self.context.code.languages)
                    });
                    let stem = typed.and_then(|it| it.to_str()).unwrap_or(stem);
                    (self.context.code.names.student_in(stem), &child.name[..])
                }
            };
            let is_nobodys = child.kind.is_file()
                && (key.is_empty()
                    || is_table_or_settings(&child)
                    || kind(&child) == FileKind::Byproduct);
            if is_nobodys {
                self.attention.push(unclaimed(&shown));
                continue;
            }
            // Among folders, `notes.pdf` is a student only if the roster says so.
            let is_certain = match kind(&child) {
                _ if !child.kind.is_file() => true,
                FileKind::Header => false,
                kind => files > folders || kind != FileKind::Other,
            };
            let inner = Path::new(within).join(inner);
            let top = TopEntry { path: child.path, shown, inner, ..TopEntry::default() };
            self.give(key, top, is_certain);
        }
        for top in platform.map(|platform| (platform.complete)(labelled)).unwrap_or_default() {
            self.give(top.label.as_ref().map(|it| it.key.clone()).unwrap_or_default(), top, true);
        }
        let plain =
            if files > folders { "a file for each student" } else { "a folder for each student" };
        platform.map_or(plain, |platform| platform.description)
    }

    fn give(&mut self, key: String, top: TopEntry, is_certain: bool) {
        // A part of a name may have blanks around it, which a line of the overrides would lose.
        let key = shown_name(&key);
        let owner = self.owners.entry((key.clone(), top.label.is_some())).or_default();
        owner.key = key;
        owner.is_certain |= is_certain;
        owner.tops.push(top);
    }
}

pub fn unclaimed(shown: &str) -> Attention {
    let note = Attention::note(None, format!("{shown} belongs to no student, and was not used"));
    note.offering([override_line(&["ignore", ALL, shown])])
}
