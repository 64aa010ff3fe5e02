//! Who students are.

use std::collections::HashMap;
use std::hash::Hash;

use serde::{Deserialize, Serialize};

/// One row of the grade table. A cell is a hand-in at first, then its result, and last its mark.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Student<C> {
    /// Two students may share a name.
    pub name: String,
    /// It is unique in the class and the same from run to run, and may hold any printable character.
    pub id: String,
    pub account: Option<Account>,
    /// Whether a gradebook's row gave the account. A number from a download may be a team's.
    #[serde(default)]
    pub is_in_gradebook: bool,
    #[serde(default)]
    pub team: Option<Team>,
    /// One cell for each problem, in their order.
    pub cells: Vec<C>,
}

/// The group whose work is a student's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Team {
    pub name: String,
    /// Moodle's number for it. Its default group has none.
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
    /// The login, in lower case.
    Blackboard(String),
    /// The school's id for the student, or else the login. A download has neither.
    Brightspace(String),
}

impl<C> Student<C> {
    pub fn with_cells<D>(&self, cells: impl IntoIterator<Item = D>) -> Student<D> {
        Student {
            name: self.name.clone(),
            id: self.id.clone(),
            account: self.account.clone(),
            is_in_gradebook: self.is_in_gradebook,
            team: self.team.clone(),
            cells: cells.into_iter().collect(),
        }
    }

    /// The name, with the id where that says more.
    pub fn label(&self) -> String {
        if self.id == self.name {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, self.id)
        }
    }
}

impl Account {
    /// Whether it can only be one student's. A number in a download may be a team's.
    pub fn is_personal(&self) -> bool {
        self.number().is_none()
    }

    /// The platform's own number, which is not the school's.
    pub fn number(&self) -> Option<u64> {
        match self {
            Self::Moodle(number) | Self::Canvas(number) => Some(*number),
            Self::Blackboard(_) | Self::Brightspace(_) => None,
        }
    }
}

/// A map for matching students, in which a key that comes more than once has `None`.
pub fn unique<K: Eq + Hash, V>(pairs: impl Iterator<Item = (K, V)>) -> HashMap<K, Option<V>> {
    let mut map = HashMap::new();
    for (key, value) in pairs {
        map.entry(key).and_modify(|earlier| *earlier = None).or_insert(Some(value));
    }
    map
}
