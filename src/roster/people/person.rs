//! A student, as the files, the gradebook and the roster each know them.

use std::mem::discriminant;

use super::listing::{HandInStatus, Listing};
use crate::model::{Account, Attention, Team};
use crate::roster::downloads::{Owner, TopEntry};
use crate::roster::overrides::{Decision, OverrideRule, OverridesFile};
use crate::submission::names::folded;

#[derive(Clone, Debug, Default)]
pub struct Person {
    pub id: String,
    pub name: String,
    /// What the files call this student; empty without files.
    pub key: String,
    pub aliases: Vec<String>,
    /// The login, id or name from a list that stands inside the key.
    pub found_by: Option<String>,
    /// The keys of all who look like this one person, their own among them; otherwise empty.
    pub lookalikes: Vec<String>,
    pub account: Option<Account>,
    pub is_in_gradebook: bool,
    pub team: Option<Team>,
    pub tops: Vec<TopEntry>,
    /// It is false for a document that lies among the students' folders.
    pub is_certain: bool,
    /// Why finding nothing for a problem does not show that nothing was handed in.
    pub doubt: Option<String>,
    pub status: HandInStatus,
    /// On how many lists the student is.
    pub list_count: usize,
    /// Entries about who this is. They get the id once it is final.
    pub attention: Vec<Attention>,
    /// The lines of the overrides file that apply, by index.
    pub rule_indices: Vec<usize>,
}

impl Person {
    pub fn new(Owner { key, tops, is_certain }: Owner) -> Self {
        let label = tops.first().and_then(|top| top.label.as_ref());
        let name = label.map_or(&key, |label| &label.name).clone();
        let account = label.and_then(|label| label.account.clone());
        let aliases = label.map(|label| label.aliases.clone()).unwrap_or_default();
        Self { id: key.clone(), name, key, aliases, account, tops, is_certain, ..Self::default() }
    }

    /// Whether there are files, and no platform has said whose they are.
    pub fn is_named_freely(&self) -> bool {
        self.tops.first().is_some_and(TopEntry::is_named_freely)
    }

    /// Whether the download says that the files are those of a team, but not who is in it.
    pub fn is_unknown_team(&self) -> bool {
        self.tops.iter().flat_map(|top| &top.label).any(|label| label.is_team)
    }

    /// Takes on what a list knows.
    pub fn become_listed(&mut self, entry: &Listing) {
        let is_labelled = self.tops.iter().any(|top| top.label.is_some());
        let (own, name) = (folded(&entry.name), folded(&self.name));
        if is_labelled && name != own && entry.teams.iter().any(|team| folded(team) == name) {
            let number = self.account.as_ref().and_then(Account::number);
            self.team = Some(Team { name: self.name.clone(), number });
        }
        // A platform's own number is not the school's.
        let id = Some(self.id.clone()).filter(|_| self.list_count > 0 || self.is_named_freely());
        self.aliases.extend(id.into_iter().chain(entry.aliases.clone()));
        if let Some(id) = entry.id.as_ref().or(Some(&entry.name).filter(|_| self.id.is_empty())) {
            self.id.clone_from(id);
        }
        if !entry.name.is_empty() || self.name.is_empty() {
            self.name = [&entry.name, &self.id][usize::from(entry.name.is_empty())].clone();
        }
        if entry.account.is_some() {
            (self.account, self.status) = (entry.account.clone(), entry.status.clone());
            self.is_in_gradebook = true;
        }
        self.is_certain = true;
        self.list_count += 1;
    }

    /// How the files are called in the download. A platform's number alone may be another's id.
    pub fn handle(&self) -> String {
        match self.tops.first().and_then(|top| top.label.as_ref()) {
            Some(label) if label.name != label.key => format!("{}_{}", label.name, label.key),
            _ => self.key.clone(),
        }
    }

    /// Whether an overrides line may call this student so.
    pub fn goes_by(&self, handle: &str) -> bool {
        self.id == handle || self.is_owner(handle)
    }

    /// Whether an overrides line says who this is.
    pub fn is_placed_by(&self, overrides: &OverridesFile) -> bool {
        let mut rules = overrides.rules.iter().filter(|rule| self.goes_by(&rule.student));
        rules.any(|it| {
            matches!(it.decision, Decision::Same(_) | Decision::Unlisted | Decision::Drop)
        })
    }

    pub fn is_owner(&self, handle: &str) -> bool {
        !self.tops.is_empty()
            && (self.key == handle || self.name == handle || self.handle() == handle)
    }

    /// Whether this person and the rows have numbers from the same platform.
    pub fn shares_platform_with(&self, entries: &[Listing]) -> bool {
        let theirs = entries.first().and_then(|entry| entry.account.as_ref());
        self.account.as_ref().zip(theirs).is_some_and(|(a, b)| discriminant(a) == discriminant(b))
    }

    pub fn rules<'a>(
        &'a self,
        overrides: &'a OverridesFile,
    ) -> impl DoubleEndedIterator<Item = &'a OverrideRule> {
        self.rule_indices.iter().map(|&index| &overrides.rules[index])
    }
}

/// The places of the people or rows that fit.
pub fn positions<T>(all: &[T], fits: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..all.len()).filter(|&at| fits(&all[at])).collect()
}
