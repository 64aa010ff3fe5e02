//! A student's file, as reports show it.

use serde::{Deserialize, Serialize};

use super::text::visible_lines;
use super::units::{KIB, MIB};

/// These hold for all files of one program together.
const MOST_BYTES: u64 = 32 * KIB;
const MOST_FILES: usize = 50;
const MOST_COMPARED_BYTES: u64 = MIB;

/// A file that was handed in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceText {
    pub name: String,
    pub text: String,
    /// Whether the file goes on after `text`.
    pub is_cut: bool,
}

impl SourceText {
    /// As much of one program's files, by name and content, as a report has room for.
    pub fn bounded<'a>(files: impl Iterator<Item = (String, &'a [u8])>) -> Vec<Self> {
        Self::within(MOST_BYTES, files.take(MOST_FILES))
    }

    /// As much of them as is compared with other programs.
    pub fn whole<'a>(files: impl Iterator<Item = (String, &'a [u8])>) -> Vec<Self> {
        Self::within(MOST_COMPARED_BYTES, files)
    }

    fn within<'a>(bytes: u64, files: impl Iterator<Item = (String, &'a [u8])>) -> Vec<Self> {
        let mut room = bytes as usize;
        let texts = files.map(|(name, text)| {
            let shown = &text[..text.len().min(room)];
            room -= shown.len();
            Self { name, text: visible_lines(shown), is_cut: shown.len() < text.len() }
        });
        texts.collect()
    }
}
