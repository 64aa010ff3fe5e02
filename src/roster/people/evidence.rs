//! Layouts that juror does not know: whose an entry is by what a list says, and which attempt.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use super::entry_name::{EntryName, words_in};
use super::listing::{Listing, rotations};
use super::person::Person;
use crate::model::text::listed;
use crate::model::{Attention, unique};
use crate::roster::dates::DateInText;
use crate::roster::downloads::platform::{AttemptMark, TopEntry};
use crate::roster::overrides::OverridesFile;
use crate::submission::names::{ProblemNames, folded, is_number};

/// How many words an address or a full name may have.
const MOST_WORDS: usize = 8;
/// A shorter login or number inside a name may be anything.
const SHORTEST_LOGIN: usize = 3;
pub const SHORTEST_STUDENT_NUMBER: usize = 4;

/// The rows of a list, by what only one of them is called.
struct Index {
    /// The words are joined by spaces, so that `ada_1` is not taken for the login `ada1`.
    aliases: HashMap<String, Option<usize>>,
    names: HashMap<String, Option<usize>>,
}

impl Index {
    fn new(entries: &[Listing]) -> Self {
        let index = |keys: &dyn Fn(&Listing) -> HashSet<String>| {
            let rows = entries.iter().enumerate();
            unique(rows.flat_map(|(row, it)| keys(it).into_iter().map(move |key| (key, row))))
        };
        let spaced = |text: &str| {
            words_in(text).into_iter().map(|at| folded(&text[at])).collect::<Vec<_>>().join(" ")
        };
        let is_login = |entry: &Listing| !entry.name.contains([' ', ',']);
        Self {
            aliases: index(&|entry| {
                let all = entry.aliases.iter().chain(is_login(entry).then_some(&entry.name));
                let mailboxes = all.clone().filter_map(|it| Some(it.split_once('@')?.0));
                all.map(String::as_str).chain(mailboxes).map(spaced).collect()
            }),
            names: index(&|it| rotations(&it.name).into_iter().filter(|_| !is_login(it)).collect()),
        }
    }

    /// The one row that the text names, and each place where it does.
    fn row_in(&self, text: &str) -> Option<(usize, Vec<Range<usize>>)> {
        let date = DateInText::find(text).map_or(0..0, |date| date.span);
        let mut spans = words_in(text);
        spans.retain(|word| !date.contains(&word.start));
        let words: Vec<_> = spans.iter().map(|at| folded(&text[at.clone()])).collect();
        let is_name = |at: usize| spans.get(at).is_some_and(|it| is_capitalised(&text[it.clone()]));
        let mut hits: Vec<(usize, Range<usize>)> = Vec::new();
        for first in 0..words.len() {
            let longest = (first..words.len().min(first + MOST_WORDS)).rev().find_map(|last| {
                let (run, span) = (&words[first..=last], spans[first].start..spans[last].end);
                let is_digits = is_number(&text[span.clone()]);
                let shortest = if is_digits { SHORTEST_STUDENT_NUMBER } else { SHORTEST_LOGIN };
                // `Ada King` is not the student whose login is `ada`.
                let is_part_of_name = first == last
                    && is_name(first)
                    && (is_name(first + 1) || first.checked_sub(1).is_some_and(is_name));
                let is_telling =
                    (span.len() >= shortest && !is_part_of_name) || span == (0..text.len());
                let alias = self.aliases.get(&run.join(" ")).filter(|_| is_telling);
                Some(((*alias.or(self.names.get(&run.concat()))?)?, span))
            });
            hits.extend(longest.filter(|new| hits.last().is_none_or(|old| old.1.end < new.1.end)));
        }
        let row = hits.first()?.0;
        hits.iter()
            .all(|hit| hit.0 == row)
            .then(|| (row, hits.into_iter().map(|it| it.1).collect()))
    }
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.chars().skip(1).all(char::is_lowercase)
}

/// Makes one person of those whose files name the same row, and tells each what they were found by.
pub fn gather(
    people: Vec<Person>,
    entries: &[Listing],
    problems: &ProblemNames,
    overrides: &OverridesFile,
) -> Vec<Person> {
    let index = Index::new(entries);
    // Students who name their own files can write any date, but a system writes one in every name.
    let has_clock = |it: &Person| DateInText::find(&it.key).is_some_and(|date| date.has_clock);
    let trusts_dates = people.iter().filter(|it| it.is_certain).all(has_clock);
    let (mut groups, mut gathered) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for mut person in people {
        let is_open = person.is_named_freely()
            && person.found_by.is_none()
            && !person.is_placed_by(overrides);
        match index.row_in(&person.key).filter(|_| is_open) {
            Some((row, mut places)) => {
                person.found_by = Some(person.key[places.swap_remove(0)].to_owned());
                groups.entry(row).or_default().push(person);
            }
            None => gathered.push(person),
        }
    }
    for mut group in groups.into_values() {
        let tops: Vec<_> = group.iter().flat_map(|person| person.tops.clone()).collect();
        let is_plain = group.len() == 1 && !trusts_dates;
        let places = |stem: &str| index.row_in(stem).map(|(_, places)| places).unwrap_or_default();
        match (!is_plain).then(|| arranged(&tops, places, problems, trusts_dates)).flatten() {
            Some(tops) => gathered.push(joined(group, tops)),
            None => {
                let keys: Vec<_> = group.iter().map(|person| person.key.clone()).collect();
                // `Ada` and `ada` both fit the row, so that neither is matched with it.
                if keys.iter().any(|key| folded(key) != folded(&keys[0])) {
                    for person in &mut group {
                        (person.found_by, person.lookalikes) = (None, keys.clone());
                    }
                }
                gathered.extend(group);
            }
        }
    }
    gathered.sort_by(|a, b| a.key.cmp(&b.key));
    gathered
}

fn joined(mut group: Vec<Person>, mut tops: Vec<TopEntry>) -> Person {
    let mut person = group.swap_remove(0);
    if let Some(key) = person.found_by.as_ref().filter(|_| !group.is_empty()) {
        (person.id, person.name, person.key) = (key.clone(), key.clone(), key.clone());
    }
    tops.sort_by_key(|top| top.attempt);
    if tops.iter().any(|top| top.attempt != tops[0].attempt) {
        let names: Vec<_> = tops.iter().rev().map(|top| top.shown.clone()).collect();
        let reason =
            format!("by their names, these are attempts, latest first: {}", listed(&names));
        person.attention.push(Attention::note(None, reason));
    }
    person.is_certain |= group.iter().any(|other| other.is_certain);
    Person { tops, ..person }
}

/// One student's entries under the student's own names for them, each with its attempt. `places`
/// says where a name has the student in it. `None` if two folders cannot be told apart.
pub fn arranged(
    tops: &[TopEntry],
    places: impl Fn(&str) -> Vec<Range<usize>>,
    problems: &ProblemNames,
    trusts_dates: bool,
) -> Option<Vec<TopEntry>> {
    if tops.iter().any(|top| top.label.is_some()) {
        return None;
    }
    let names: Vec<_> = tops.iter().map(|top| EntryName::of(top, &places, problems)).collect();
    let is_dated = names.iter().all(|name| name.date.is_some());
    // Only a single number that varies can be counting attempts.
    let varies =
        |at: &usize| names.iter().any(|it| it.numbers.get(*at) != names[0].numbers.get(*at));
    let most = names.iter().map(|name| name.numbers.len()).max()?;
    let counter = match (0..most).filter(varies).collect::<Vec<_>>()[..] {
        [only] if names.iter().all(|name| name.date.is_none()) || is_dated => Some(only),
        _ => None,
    };
    let mark = |name: &EntryName| {
        let dated =
            name.date.clone().filter(|_| is_dated).map(AttemptMark::from).unwrap_or_default();
        let number = counter.and_then(|at| name.numbers.get(at)).map_or(0, |number| number + 1);
        AttemptMark { number, time: dated.time.filter(|_| trusts_dates), ..dated }
    };
    let (mut folders, mut paths) = (HashSet::new(), HashSet::<(PathBuf, _)>::new());
    let mut is_clear = true;
    for (top, name) in tops.iter().zip(&names) {
        let order = (mark(name).date, mark(name).number);
        let claim = problems.claim(&name.inner, "").problems;
        if top.is_folder() && !folders.insert((claim, order)) {
            return None;
        }
        is_clear &= paths.insert((name.inner.clone(), order));
    }
    let renamed = tops.iter().zip(&names).map(|(top, name)| TopEntry {
        inner: if is_clear { name.inner.clone() } else { top.shown.clone().into() },
        attempt: (is_dated || counter.is_some()).then(|| mark(name)),
        ..top.clone()
    });
    Some(renamed.collect())
}
