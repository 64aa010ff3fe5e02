//! What tells one platform's download, and whose each file in it is.

use crate::model::Account;
use crate::submission::listing::Child;
use crate::submission::names::{extension, is_among, is_number};

pub struct Platform {
    /// What the download is called, such as "a Moodle download".
    pub description: &'static str,
    /// Reads the name of a file or folder at the top of the download.
    pub label: fn(&str) -> Option<Label>,
    /// Whether these labels, of which there is one at least, show that the entries are its download.
    pub is_download: fn(&[Label], &[Child]) -> bool,
    /// Why downloads of several assignments cannot be graded as one class, if they cannot.
    pub cannot_join: Option<&'static str>,
}

/// What a platform put before a student's own file name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// The key is the same on all of one student's files.
    pub key: String,
    pub name: String,
    pub account: Option<Account>,
    /// Canvas's file id, which grows with each upload.
    pub upload: Option<u64>,
    pub late: bool,
    /// The student's own name for the file; empty for Moodle's folders.
    pub file: String,
}

pub fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| is_number(text))
}

/// Whether it is a kind of file that teachers keep beside the submissions.
pub fn is_table_or_settings(child: &Child) -> bool {
    is_among(&extension(&child.path), "csv tsv xlsx xls ods toml json yml yaml cdf")
}
