//! Joins the owners of files to the rows of a roster or a gradebook. It never guesses.

use std::collections::{BTreeSet, HashMap};

use super::names::{folded, is_number};
use super::overrides::{Action, Overrides, line};
use super::person::{Entry, Person};
use crate::model::{Account, Attention, Error, Result};

const MOST_SUGGESTIONS: usize = 3;
/// A shorter number inside a folder's name may be anything.
const SHORTEST_STUDENT_NUMBER: usize = 4;

/// The ways in which a person and a row can agree, the surest first.
#[derive(Clone, Copy)]
enum Sign {
    Alias,
    Name,
    NameInAnotherOrder,
    /// A number within the folder's name, or what follows the start that all folders share.
    Part,
}

/// `list` is "the roster" or "the gradebook". Rows without files become people too.
pub fn join(
    people: Vec<Person>,
    entries: &[Entry],
    list: &str,
    overrides: &Overrides,
    attention: &mut Vec<Attention>,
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
        return Err(Error::Unusable(format!(
            "no student of the download is in {list}; is it of this course and this assignment?"
        )));
    }
    let is_excused = |person: &Person| {
        let mut rules = overrides
            .rules
            .iter()
            .filter(|rule| rule.student == person.key || rule.student == person.id);
        rules.any(|rule| matches!(rule.action, Action::Unlisted))
    };
    let strays: Vec<_> =
        unmatched().filter(|it| it.is_certain && !it.tops.is_empty() && !is_excused(it)).collect();

    let mut joined: Vec<_> = unmatched().cloned().collect();
    let mut absent = Vec::new();
    let mut holding = BTreeSet::new();
    for (entry, owner) in entries.iter().zip(&joiner.owner) {
        let mut person = owner.map(|at| people[at].clone()).unwrap_or_default();
        person.become_listed(entry);
        if person.tops.is_empty() {
            let suspects: Vec<_> = strays.iter().filter(|it| may_be(it, entry, entries)).collect();
            holding.extend(suspects.iter().map(|stray| &stray.id));
            if let Some(stray) = suspects.first() {
                person.doubt =
                    Some(format!("{} is not in {list}, and may be this student", stray.name));
            } else if person.status.has_handed_in {
                person.doubt = Some("Moodle's worksheet shows a submission; download again".into());
            }
            absent.push(entry);
        }
        joined.push(person);
    }
    for stray in strays {
        let mut rated: Vec<_> =
            absent.iter().map(|entry| (likeness(stray, entry), entry)).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        let sames = rated.iter().take(MOST_SUGGESTIONS).map(|(_, entry)| {
            line(&["same", &stray.key, entry.id.as_ref().unwrap_or(&entry.name)])
        });
        let choices = sames.chain(["unlisted", "ignore"].map(|verb| line(&[verb, &stray.key])));
        let reason = format!("{} matches no single student in {list}", stray.name);
        let note = Attention::note(Some(&stray.id), reason).offering(choices);
        attention.push(Attention { holds_mark: holding.contains(&stray.id), ..note });
    }
    Ok(joined)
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
            let mut owners =
                (0..self.people.len()).filter(|&at| self.people[at].key == rule.student);
            let (Some(person), None) = (owners.next(), owners.next()) else { continue };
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
            *owner =
                owner.or(person.filter(|&at| is_anonymous || names_agree(&self.people[at], entry)));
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
                Sign::Alias | Sign::Part => alias_keys(&entry.aliases),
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

/// `None` for a key that comes more than once.
fn unique<K: Eq + std::hash::Hash, V>(
    pairs: impl Iterator<Item = (K, V)>,
) -> HashMap<K, Option<V>> {
    let mut map = HashMap::new();
    for (key, value) in pairs {
        map.entry(key).and_modify(|earlier| *earlier = None).or_insert(Some(value));
    }
    map
}

/// Whether the person and the rows have numbers from the same platform.
fn is_comparable(person: &Person, entries: &[Entry]) -> bool {
    let theirs = entries.first().and_then(|entry| entry.account.as_ref());
    let both = person.account.as_ref().zip(theirs);
    both.is_some_and(|(a, b)| std::mem::discriminant(a) == std::mem::discriminant(b))
}

/// A team's download has its name beside a number that is, or may be, one student's.
fn names_agree(person: &Person, entry: &Entry) -> bool {
    let found = folded(&person.name);
    let is_alike = |listed: &String| {
        found.contains(listed) || strsim::normalized_levenshtein(&found, listed) > 0.7
    };
    entry.name.is_empty()
        || person.name == person.key
        || rotations(&entry.name).iter().any(is_alike)
}

/// Whether files that match nobody could be the work of a student who has none.
fn may_be(stray: &Person, entry: &Entry, entries: &[Entry]) -> bool {
    if is_comparable(stray, entries) {
        // Under a listed number and another name it is a team's, whose members are unknown.
        return entries.iter().any(|other| other.account == stray.account)
            || folded(&stray.name) == folded(&entry.name);
    }
    // Two names of one kind can be told apart. A login or a number may be anybody's.
    let kind = |name: &str| {
        (
            words(name).len() > 1 && name.contains(char::is_uppercase),
            name.is_ascii(),
            is_number(name),
        )
    };
    let kind_of_stray = kind(&plain(&stray.name));
    let can_tell = entry
        .aliases
        .iter()
        .chain([&entry.name])
        .any(|it| !it.is_empty() && !it.contains('@') && kind(&plain(it)) == kind_of_stray);
    let own = folded(&stray.name);
    let shares_a_word = words(&entry.name).iter().any(|word| word.len() > 2 && own.contains(word));
    !can_tell || shares_a_word || likeness(stray, entry) > 0.8
}

/// Without accents, so that only another script is not ASCII.
fn plain(name: &str) -> String {
    name.chars()
        .filter(|c| !('\u{80}'..='\u{36F}').contains(c) && !('\u{1E00}'..='\u{1EFF}').contains(c))
        .collect()
}

fn likeness(stray: &Person, entry: &Entry) -> f64 {
    let own = folded(&stray.name);
    let forms = rotations(&entry.name).into_iter().chain(alias_keys(&entry.aliases));
    let is_same_number = stray.account.is_some() && stray.account == entry.account;
    forms.map(|form| strsim::jaro_winkler(&own, &form)).fold(f64::from(is_same_number), f64::max)
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation()).map(folded);
    words.filter(|word| !word.is_empty()).collect()
}

/// `Byron, Ada King` as `byronadaking`, `adakingbyron` and `kingbyronada`.
fn rotations(name: &str) -> Vec<String> {
    let words = words(name);
    (0..words.len().min(8)).map(|at| [&words[at..], &words[..at]].concat().concat()).collect()
}

fn alias_keys(aliases: &[String]) -> Vec<String> {
    let mailboxes = aliases.iter().filter_map(|alias| Some(alias.split_once('@')?.0));
    aliases.iter().map(String::as_str).chain(mailboxes).map(folded).collect()
}

/// The `hw1-` of the repositories `hw1-ada` and `hw1-bob`.
fn shared_start(people: &[Person]) -> &str {
    let names =
        || people.iter().filter(|it| it.is_certain && !it.tops.is_empty()).map(|it| &it.key);
    let first = names().next().filter(|_| names().count() > 1).map_or("", String::as_str);
    let mut starts = first.rmatch_indices(['-', '_']).map(|(at, _)| &first[..=at]);
    starts.find(|start| names().all(|name| name.starts_with(start))).unwrap_or_default()
}
