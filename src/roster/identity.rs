//! Joins the owners of files to the rows of a roster or a gradebook. It never guesses.

use std::collections::{BTreeSet, HashMap};

use super::overrides::{Action, Overrides};
use super::person::{Entry, Person};
use super::strays;
use crate::model::{Account, Error, Result, unique};
use crate::submission::names::folded;

/// A shorter number inside a folder's name may be anything.
const SHORTEST_STUDENT_NUMBER: usize = 4;

/// The ways in which a person and a row can agree, the surest first.
#[derive(Clone, Copy)]
enum Sign {
    Alias,
    Name,
    NameInAnotherOrder,
    /// A number within the folder's name, or what follows the start that most folders share.
    Part,
}

/// `list` is "the roster" or "the gradebook". Rows without files become people too.
pub fn join(
    people: Vec<Person>,
    entries: &[Entry],
    list: &str,
    overrides: &Overrides,
) -> Result<Vec<Person>> {
    let mut joiner = Joiner { owner: vec![None; entries.len()], people: &people, entries };
    joiner.as_told(overrides)?;
    joiner.by_team();
    joiner.by_account();
    for sign in [Sign::Alias, Sign::Name, Sign::NameInAnotherOrder, Sign::Part] {
        joiner.by(sign);
    }
    let matched = joiner.matched();
    let unmatched = || (0..people.len()).filter(|at| !matched.contains(at)).map(|at| &people[at]);
    if matched.is_empty()
        && people.iter().all(|person| is_comparable(person, entries))
        && people.len() > 1
    {
        return Err(Error::unusable(format!(
            "no student of the download is in {list}; is it of this course and this assignment?"
        )));
    }
    let mut unlisted: Vec<_> = unmatched().cloned().collect();
    let listed = entries.iter().zip(&joiner.owner).map(|(entry, owner)| {
        let mut person = owner.map(|at| people[at].clone()).unwrap_or_default();
        person.become_listed(entry);
        person
    });
    let mut listed: Vec<_> = listed.collect();

    let is_excused = |person: &Person| {
        let mut rules = overrides.rules.iter().filter(|rule| person.goes_by(&rule.student));
        rules.any(|rule| matches!(rule.action, Action::Unlisted | Action::Drop))
    };
    let strays = unlisted.iter_mut().filter(|it| it.is_certain && !it.tops.is_empty());
    let absent = listed.iter_mut().zip(entries).filter(|(person, _)| person.tops.is_empty());
    let strays = strays.filter(|stray| !is_excused(stray)).collect();
    strays::weigh(strays, absent.collect(), entries, list);
    listed.extend(unlisted);
    Ok(listed)
}

struct Joiner<'a> {
    people: &'a [Person],
    entries: &'a [Entry],
    /// For each entry, its person.
    owner: Vec<Option<usize>>,
}

impl Joiner<'_> {
    fn matched(&self) -> BTreeSet<usize> {
        self.owner.iter().flatten().copied().collect()
    }

    fn as_told(&mut self, overrides: &Overrides) -> Result<()> {
        for rule in &overrides.rules {
            let Action::Same(targets) = &rule.action else { continue };
            let owners = |is_it: &dyn Fn(&Person) -> bool| {
                let is_owner = |it: &Person| it.is_owner(&rule.student) && is_it(it);
                (0..self.people.len()).filter(|&at| is_owner(&self.people[at])).collect::<Vec<_>>()
            };
            let mut meant = owners(&|it| it.key == rule.student || it.handle() == rule.student);
            // Once the line is followed, the name may have gone to somebody else.
            if meant.is_empty() && !rule.was_applied.get() {
                meant = owners(&|_| true);
            }
            let [person] = meant[..] else { continue };
            let earlier_name = rule.was_applied.get().then_some(&self.people[person].name);
            for target in targets {
                let rows = |is_it: &dyn Fn(&Entry) -> bool| {
                    (0..self.entries.len())
                        .filter(|&at| is_it(&self.entries[at]))
                        .collect::<Vec<_>>()
                };
                let by_id = rows(&|entry| entry.id.as_ref() == Some(target));
                let by_name = || rows(&|it| it.name == *target || it.aliases.contains(target));
                let found = if by_id.is_empty() { by_name() } else { by_id };
                match found[..] {
                    [] if !rule.was_applied.get() && targets[0] == *target => break,
                    [] => {
                        return Err(
                            overrides.fault(rule, format!("there is no student `{target}`"))
                        );
                    }
                    [row]
                        if earlier_name.is_some_and(|it| !names_agree(it, &self.entries[row])) =>
                    {
                        let why = "is one student in the gradebook and another in the roster";
                        return Err(
                            overrides.fault(rule, format!("`{target}` {why}; write the name"))
                        );
                    }
                    [row] if self.owner[row].replace(person).is_none() => {
                        rule.was_applied.set(true)
                    }
                    [_] => {
                        return Err(
                            overrides.fault(rule, format!("`{target}` is on an earlier line too"))
                        );
                    }
                    _ => {
                        return Err(overrides
                            .fault(rule, format!("several are called `{target}`; give them ids")));
                    }
                }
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
                    || person.name == person.key
                    || (names_agree(&person.name, entry)
                        && !names_another(person, entry, self.entries))
            };
            *owner = owner.or(person.filter(|&at| is_it(&self.people[at])));
        }
    }

    /// Joins a person and a row only if neither agrees with a third.
    fn by(&mut self, sign: Sign) {
        let matched = self.matched();
        let mut rows: HashMap<String, BTreeSet<usize>> = HashMap::new();
        for (at, entry) in
            self.entries.iter().enumerate().filter(|(at, _)| self.owner[*at].is_none())
        {
            let keys = match sign {
                Sign::Alias => alias_keys(&entry.aliases),
                Sign::Part => [alias_keys(&entry.aliases), rotations(&entry.name)].concat(),
                Sign::Name => vec![folded(&entry.name)],
                Sign::NameInAnotherOrder => rotations(&entry.name),
            };
            keys.into_iter().for_each(|key| _ = rows.entry(key).or_default().insert(at));
        }
        rows.remove("");
        let start = shared_start(self.people);
        let mut pairs = Vec::new();
        for (at, person) in self.people.iter().enumerate() {
            if matched.contains(&at) || is_comparable(person, self.entries) {
                continue;
            }
            let keys = match sign {
                // A platform's own number is not the school's.
                Sign::Alias => {
                    let own = person.account.as_ref().map(Account::number).map(|it| it.to_string());
                    let aliases = person.aliases.iter().filter(|it| Some(*it) != own.as_ref());
                    aliases.chain([&person.name]).map(|alias| folded(alias)).collect()
                }
                Sign::Name | Sign::NameInAnotherOrder => vec![folded(&person.name)],
                Sign::Part => {
                    let words = words(&person.name);
                    let digits = person.name.split(|c: char| !c.is_ascii_digit());
                    let is_id = |it: &&str| {
                        it.bytes().filter(u8::is_ascii_digit).count() >= SHORTEST_STUDENT_NUMBER
                    };
                    let ids = words.iter().map(String::as_str).chain(digits).filter(is_id);
                    ids.chain(person.name.strip_prefix(start)).map(folded).collect::<Vec<_>>()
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

/// Whether the person and the rows have numbers from the same platform.
pub fn is_comparable(person: &Person, entries: &[Entry]) -> bool {
    let theirs = entries.first().and_then(|entry| entry.account.as_ref());
    let both = person.account.as_ref().zip(theirs);
    both.is_some_and(|(a, b)| std::mem::discriminant(a) == std::mem::discriminant(b))
}

/// A team's download has its name beside a number that is, or may be, one student's.
pub fn names_agree(name: &str, entry: &Entry) -> bool {
    let found = folded(name);
    let is_alike = |listed: &String| {
        found.contains(listed) || strsim::normalized_levenshtein(&found, listed) > 0.7
    };
    entry.name.is_empty() || rotations(&entry.name).iter().any(is_alike)
}

/// Teams call themselves `Ada Byron and Bob Ng`.
fn names_another(person: &Person, entry: &Entry, entries: &[Entry]) -> bool {
    let found = folded(&person.name);
    let mut rests = rotations(&entry.name).into_iter().filter_map(|own| {
        found.split_once(&own).map(|(before, after)| format!("{before} {after}"))
    });
    rests.find(|rest| rest != " ").is_some_and(|rest| {
        entries.iter().flat_map(|other| rotations(&other.name)).any(|name| rest.contains(&name))
    })
}

pub fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).map(folded);
    words.filter(|word| !word.is_empty()).collect()
}

/// `Byron, Ada King` as `byronadaking`, `adakingbyron` and `kingbyronada`.
pub fn rotations(name: &str) -> Vec<String> {
    let words = words(name);
    (0..words.len().min(8)).map(|at| [&words[at..], &words[..at]].concat().concat()).collect()
}

pub fn alias_keys(aliases: &[String]) -> Vec<String> {
    let mailboxes = aliases.iter().filter_map(|alias| Some(alias.split_once('@')?.0));
    aliases.iter().map(String::as_str).chain(mailboxes).map(folded).collect()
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
