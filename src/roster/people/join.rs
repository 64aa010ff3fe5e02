//! Joins the owners of files to the rows of a roster or a gradebook. It never guesses.

use std::collections::{BTreeSet, HashMap};

use super::evidence::SHORTEST_STUDENT_NUMBER;
use super::listing::{Listing, alias_keys, names_agree, rotations, words};
use super::person::{Person, positions};
use super::unmatched;
use crate::model::{Account, Error, Result, unique};
use crate::roster::overrides::{Decision, OverridesFile};
use crate::submission::names::folded;

/// The ways in which a person and a row can agree, the surest first.
#[derive(Clone, Copy)]
enum MatchBy {
    Alias,
    Name,
    NameInAnotherOrder,
    /// A login, number or name within the folder's, or what follows the start that most share.
    Part,
}

/// `list` is "the roster" or "the gradebook". Rows without files become people too.
pub fn join(
    people: Vec<Person>,
    entries: &[Listing],
    list: &str,
    overrides: &OverridesFile,
) -> Result<Vec<Person>> {
    let mut joiner = Joiner { owner: vec![None; entries.len()], people: &people, entries };
    joiner.by_overrides(overrides)?;
    joiner.by_team();
    joiner.by_account();
    for by in [MatchBy::Alias, MatchBy::Name, MatchBy::NameInAnotherOrder, MatchBy::Part] {
        joiner.by(by);
    }
    let matched = joiner.matched();
    if matched.is_empty()
        && people.iter().all(|person| person.shares_platform_with(entries))
        && people.len() > 1
    {
        return Err(Error::unusable(format!(
            "no student of the download is in {list}; is it of this course and this assignment?"
        )));
    }
    let unlisted = (0..people.len()).filter(|at| !matched.contains(at));
    let mut unlisted: Vec<_> = unlisted.map(|at| people[at].clone()).collect();
    let listed = entries.iter().zip(&joiner.owner).map(|(entry, owner)| {
        let mut person = owner.map(|at| people[at].clone()).unwrap_or_default();
        person.become_listed(entry);
        person
    });
    let mut listed: Vec<_> = listed.collect();

    let is_excused = |person: &Person| {
        let mut rules = overrides.rules.iter().filter(|rule| person.goes_by(&rule.student));
        rules.any(|rule| matches!(rule.decision, Decision::Unlisted | Decision::Drop))
    };
    let unknown = unlisted.iter_mut().filter(|it| it.is_certain && !it.tops.is_empty());
    let absent = listed.iter_mut().zip(entries).filter(|(person, _)| person.tops.is_empty());
    let unknown = unknown.filter(|owner| !is_excused(owner)).collect();
    unmatched::flag(unknown, absent.collect(), entries, list);
    listed.extend(unlisted);
    Ok(listed)
}

struct Joiner<'a> {
    people: &'a [Person],
    entries: &'a [Listing],
    /// For each entry, its person.
    owner: Vec<Option<usize>>,
}

impl Joiner<'_> {
    fn matched(&self) -> BTreeSet<usize> {
        self.owner.iter().flatten().copied().collect()
    }

    fn by_overrides(&mut self, overrides: &OverridesFile) -> Result<()> {
        for rule in &overrides.rules {
            let Decision::Same(targets) = &rule.decision else { continue };
            let (name, people) = (&rule.student, self.people);
            let mut meant = positions(people, |it| {
                it.is_owner(name) && (it.key == *name || it.handle() == *name)
            });
            // Once the line is followed, the name may have gone to somebody else.
            if meant.is_empty() && !rule.was_applied.get() {
                meant = positions(people, |it| it.is_owner(name));
            }
            let [person] = meant[..] else { continue };
            let earlier_name = rule.was_applied.get().then_some(&self.people[person].name);
            for target in targets {
                let mut found = positions(self.entries, |it| it.id.as_ref() == Some(target));
                if found.is_empty() {
                    found = positions(self.entries, |it| {
                        it.name == *target || it.aliases.contains(target)
                    });
                }
                let is_another = |row| earlier_name.is_some_and(|it| !names_agree(it, row));
                let why = match found[..] {
                    [] if !rule.was_applied.get() && targets[0] == *target => break,
                    [] => format!("there is no student `{target}`"),
                    [row] if is_another(&self.entries[row]) => format!(
                        "`{target}` is one student in the gradebook and another in the roster; \
                         write the name"
                    ),
                    [row] if self.owner[row].replace(person).is_none() => {
                        rule.was_applied.set(true);
                        continue;
                    }
                    [_] => format!("`{target}` is on an earlier line too"),
                    _ => format!("several are called `{target}`; give them ids"),
                };
                return Err(overrides.fault(rule, why));
            }
        }
        Ok(())
    }

    /// A Moodle team's number is no participant's, so its name comes first.
    fn by_team(&mut self) {
        let matched = self.matched();
        let is_open = |at: &usize| {
            let mut tops = self.people[*at].tops.iter();
            !matched.contains(at) && tops.any(|top| top.label.is_some())
        };
        let own_names: BTreeSet<_> = self.entries.iter().map(|entry| folded(&entry.name)).collect();
        let teams =
            (0..self.people.len()).filter(is_open).map(|at| (folded(&self.people[at].name), at));
        let teams = unique(teams.filter(|(name, _)| !own_names.contains(name)));
        for (entry, owner) in self.entries.iter().zip(&mut self.owner) {
            *owner =
                owner.or_else(|| entry.teams.iter().find_map(|team| *teams.get(&folded(team))?));
        }
    }

    fn by_account(&mut self) {
        let matched = self.matched();
        let open = self.people.iter().enumerate().filter(|(at, _)| !matched.contains(at));
        let accounts: HashMap<_, _> =
            open.filter_map(|(at, it)| Some((it.account.as_ref()?, at))).collect();
        // With anonymous marking, everybody is called "Participant".
        let names: BTreeSet<_> = self.people.iter().map(|person| &person.name).collect();
        let is_anonymous = names.len() == 1
            && (self.people.len() > 1 || names.contains(&"Participant".to_owned()));
        for (entry, owner) in self.entries.iter().zip(&mut self.owner) {
            let person = entry.account.as_ref().and_then(|account| accounts.get(account).copied());
            let is_it = |person: &Person| {
                is_anonymous
                    || person.account.as_ref().is_some_and(Account::is_personal)
                    || person.name == person.key
                    || (names_agree(&person.name, entry)
                        && !names_another(person, entry, self.entries))
            };
            *owner = owner.or(person.filter(|&at| is_it(&self.people[at])));
        }
    }

    /// Joins a person and a row only if neither agrees with a third.
    fn by(&mut self, by: MatchBy) {
        let matched = self.matched();
        let mut rows: HashMap<String, BTreeSet<usize>> = HashMap::new();
        for (at, entry) in
            self.entries.iter().enumerate().filter(|(at, _)| self.owner[*at].is_none())
        {
            let keys = match by {
                MatchBy::Alias => alias_keys(&entry.aliases),
                MatchBy::Part => [alias_keys(&entry.aliases), rotations(&entry.name)].concat(),
                MatchBy::Name => vec![folded(&entry.name)],
                MatchBy::NameInAnotherOrder => rotations(&entry.name),
            };
            keys.into_iter().for_each(|key| _ = rows.entry(key).or_default().insert(at));
        }
        rows.remove("");
        let start = shared_start(self.people);
        let mut pairs = Vec::new();
        for (at, person) in self.people.iter().enumerate() {
            if matched.contains(&at)
                || person.shares_platform_with(self.entries)
                || person.is_unknown_team()
            {
                continue;
            }
            let keys = match by {
                // A platform's own number is not the school's.
                MatchBy::Alias => {
                    let own =
                        person.account.as_ref().and_then(Account::number).map(|it| it.to_string());
                    let aliases = person.aliases.iter().filter(|it| Some(*it) != own.as_ref());
                    aliases.chain([&person.name]).map(|alias| folded(alias)).collect()
                }
                MatchBy::Name | MatchBy::NameInAnotherOrder => vec![folded(&person.name)],
                MatchBy::Part => {
                    let words = words(&person.name);
                    let digits = person.name.split(|c: char| !c.is_ascii_digit());
                    let is_id = |it: &&str| {
                        it.bytes().filter(u8::is_ascii_digit).count() >= SHORTEST_STUDENT_NUMBER
                    };
                    let ids = words.iter().map(String::as_str).chain(digits).filter(is_id);
                    let parts = ids.chain(person.name.strip_prefix(start));
                    parts.chain(person.found_by.as_deref()).map(folded).collect::<Vec<_>>()
                }
            };
            let found: BTreeSet<_> =
                keys.iter().filter_map(|key| rows.get(key)).flatten().collect();
            pairs.extend(found.iter().map(|&&row| (row, Some(at).filter(|_| found.len() == 1))));
        }
        for (row, person) in unique(pairs.into_iter()) {
            self.owner[row] = person.flatten();
        }
    }
}

/// Teams call themselves `Ada Byron and Bob Ng`.
fn names_another(person: &Person, entry: &Listing, entries: &[Listing]) -> bool {
    let found = folded(&person.name);
    let mut rests = rotations(&entry.name).into_iter().filter_map(|own| {
        found.split_once(&own).map(|(before, after)| format!("{before} {after}"))
    });
    rests.find(|rest| rest != " ").is_some_and(|rest| {
        entries.iter().flat_map(|other| rotations(&other.name)).any(|name| rest.contains(&name))
    })
}

/// The `hw1-` of the repositories `hw1-ada` and `hw1-bob`.
fn shared_start(people: &[Person]) -> &str {
    let keys: Vec<_> = people.iter().filter(|it| !it.tops.is_empty()).map(|it| &it.key).collect();
    // Of sorted names, the middle one has whatever start most of them have.
    let middle = keys.get(keys.len() / 2).map_or("", |key| key.as_str());
    let mut starts = middle.rmatch_indices(['-', '_']).map(|(at, _)| &middle[..=at]);
    let sharers = |start: &str| keys.iter().filter(|key| key.starts_with(start)).count();
    starts.find(|start| sharers(start) > (keys.len() / 2).max(1)).unwrap_or_default()
}
