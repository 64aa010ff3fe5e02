//! Who students are, and what about them needs the teacher's attention.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

/// The Moodle group whose work is a student's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Team {
    pub name: String,
    /// The default group has none.
    pub number: Option<u64>,
}

/// Who a student is to the learning platform.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Account {
    /// The participant number, which holds for one assignment only. In a team assignment it is
    /// the group's number, which the download does not tell apart.
    Moodle(u64),
    /// The user id.
    Canvas(u64),
}

impl Account {
    pub fn number(&self) -> u64 {
        let (Self::Moodle(number) | Self::Canvas(number)) = self;
        *number
    }
}

/// One entry under "needs attention". All text here is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attention {
    /// The id of the student whom it concerns.
    pub student: Option<String>,
    /// One sentence, which names the files.
    pub reason: String,
    /// Whether a mark stays empty until this is settled.
    pub holds_mark: bool,
    /// Whether the marks that were given may be wrong until this is settled.
    #[serde(default)]
    pub doubts_marks: bool,
    /// Lines for the overrides file, of which one settles it. The likeliest comes first.
    pub choices: Vec<String>,
}

impl Attention {
    /// Something that is worth a look, and changes no mark.
    pub fn note(student: Option<&str>, reason: String) -> Self {
        Self {
            student: student.map(str::to_owned),
            reason,
            holds_mark: false,
            doubts_marks: false,
            choices: Vec::new(),
        }
    }

    /// Something that keeps a mark of this student's empty.
    pub fn hold(student: &str, reason: String) -> Self {
        Self { holds_mark: true, ..Self::note(Some(student), reason) }
    }

    /// Something about a problem that may make everyone's marks on it wrong.
    pub fn doubt(reason: String) -> Self {
        Self { doubts_marks: true, ..Self::note(None, reason) }
    }

    /// Whether it is more than a note, so that the marks are not ready to be handed out.
    pub fn is_pressing(&self) -> bool {
        self.holds_mark || self.doubts_marks
    }

    pub fn offering(self, choices: impl IntoIterator<Item = String>) -> Self {
        Self { choices: choices.into_iter().collect(), ..self }
    }

    /// Puts entries in the order of these students' ids, after those that concern nobody.
    pub fn sort<'a>(entries: &mut [Self], ids: impl Iterator<Item = &'a String>) {
        let places: HashMap<_, _> = ids.zip(0..).collect();
        entries.sort_by_key(|entry| entry.student.as_ref().and_then(|id| places.get(id)));
    }
}
