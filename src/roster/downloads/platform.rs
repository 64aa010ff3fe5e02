//! What tells one platform's download, and whose each file in it is.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::DateTime;

use crate::model::Account;
use crate::roster::dates::DateInText;
use crate::submission::files::File;
use crate::submission::listing::Child;
use crate::submission::names::{extension, is_among, is_number, tidied};

pub struct Platform {
    /// What the download is called, such as "a Moodle download".
    pub description: &'static str,
    /// Reads the name of a file or folder at the top of the download.
    pub label: fn(&str) -> Option<Label>,
    /// Whether these labels, of which there is one at least, show that the entries are its download.
    pub is_download: fn(&[Label], &[Child]) -> bool,
    /// Adds to the labelled entries what their names alone do not tell.
    pub complete: fn(Vec<TopEntry>) -> Vec<TopEntry>,
    /// The files that the platform adds for the teacher, separated by spaces.
    pub own_files: &'static str,
    /// Why downloads of several assignments cannot be graded as one class, if they cannot.
    pub cannot_join: Option<&'static str>,
}

impl Platform {
    /// A platform whose names tell everything, and look like no other's.
    pub const fn new(description: &'static str, label: fn(&str) -> Option<Label>) -> Self {
        Self {
            description,
            label,
            is_download: |_, _| true,
            complete: |tops| tops,
            own_files: "",
            cannot_join: None,
        }
    }

    /// The label in an entry's name, if it says whose the entry is.
    pub fn label_of(&self, entry: &str) -> Option<Label> {
        let label = (self.label)(entry).filter(|label| !label.key.trim().is_empty())?;
        let parts: Vec<_> = label.file.split('/').map(file_name).collect();
        Some(Label { file: parts.join("/"), ..label })
    }
}

/// What a platform put before a student's own file name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// The key is the same on all of one student's files.
    pub key: String,
    pub name: String,
    /// Logins and numbers that a roster may have.
    pub aliases: Vec<String>,
    pub account: Option<Account>,
    /// Whether it is the work of a team whose members the download does not name.
    pub is_team: bool,
    pub attempt: Option<AttemptMark>,
    /// Canvas's file id, which grows with each upload.
    pub upload: Option<u64>,
    pub late: bool,
    /// The student's own name for the file; empty for Moodle's folders.
    pub file: String,
}

/// Which of a student's attempts an entry belongs to. Later ones compare as greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AttemptMark {
    pub date: Option<DateTime>,
    pub number: u64,
    /// When it was handed in, if that can be relied on.
    pub time: Option<Timestamp>,
    /// Whether a folder holds all of the work, and not only what was uploaded that time.
    pub is_whole: bool,
}

impl From<DateInText> for AttemptMark {
    fn from(date: DateInText) -> Self {
        Self { date: Some(date.local), time: date.moment(), ..Self::default() }
    }
}

/// A file or folder that is wholly one student's.
#[derive(Clone, Debug, Default)]
pub struct TopEntry {
    pub path: PathBuf,
    pub shown: String,
    /// Its path among the student's own files.
    pub inner: PathBuf,
    /// A label is present in a platform's download, where files have the time of the download.
    pub label: Option<Label>,
    pub attempt: Option<AttemptMark>,
}

impl TopEntry {
    /// The entry as `files::list` takes it, with whether its files have times of their own.
    pub fn listed(&self) -> (File, bool) {
        let (shown, label) = (self.shown.clone(), self.label.as_ref());
        let (upload, marked_late) =
            (label.and_then(|it| it.upload), label.is_some_and(|it| it.late));
        let handed_in = self.attempt.and_then(|attempt| attempt.time);
        let file = File::at(&self.path, &self.inner);
        (File { shown, upload, marked_late, handed_in, ..file }, label.is_none())
    }

    /// The problem's folder that it lies in, or an empty path, and its own name.
    pub fn folder_and_name(&self) -> (&Path, &str) {
        let (folder, name) = self.shown.rsplit_once('/').unwrap_or(("", &self.shown));
        (Path::new(folder), name)
    }

    /// Whether it is a folder, and no link to one.
    pub fn is_folder(&self) -> bool {
        self.path.symlink_metadata().is_ok_and(|found| found.is_dir())
    }

    /// Whether no platform has said which part of its name is the student.
    pub fn is_named_freely(&self) -> bool {
        self.label.as_ref().is_none_or(|label| label.key == self.folder_and_name().1)
    }

    /// Something in this folder.
    pub fn child(&self, child: Child) -> Self {
        let (shown, inner) =
            (format!("{}/{}", self.shown, child.name), self.inner.join(child.name));
        Self { path: child.path, shown, inner, ..self.clone() }
    }
}

/// Makes a part of an entry's name into a name that a folder's listing could have. Overrides lose
/// blanks around a name, and `..` would lead out of the folder of a build.
fn file_name(part: &str) -> String {
    match tidied(part) {
        name if name == "." || name == ".." => name.replace('.', "_"),
        name => name,
    }
}

pub fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| is_number(text))
}

/// Whether it is a kind of file that teachers keep beside the submissions.
pub fn is_table_or_settings(child: &Child) -> bool {
    is_among(&extension(&child.path), "csv tsv xlsx xls ods toml json yml yaml cdf")
}
