//! Rows that look like one person split up. Their marks wait for the teacher.

use std::collections::{BTreeMap, BTreeSet};

use super::entry_name::{without, words_in};
use super::person::Person;
use crate::model::text::listed;
use crate::model::{Attention, override_line};
use crate::roster::dates::DateInText;
use crate::roster::overrides::{ALL, Decision, OverridesFile};
use crate::submission::names::{NameVersion, extension, folded, is_among, is_number};

/// Words that make a name a part of a program, and not a student's.
const PARTS: &str = "main solution util utils helper helpers lib test tests final fixed new old";
const HEADERS: &str = "h hh hpp hxx";
/// Words that are numbered to tell people apart.
const ROLES: &str = "student stu team group user pair seat participant submission anon";
/// Classes such as `cs101_2026001` have more members than students have attempts.
const MOST_ATTEMPTS_EACH: usize = 4;

/// The people who share something, by their places.
type Groups = BTreeMap<String, BTreeSet<usize>>;

/// Tells each person which others may be the same. Two students of a list are two.
pub fn find(people: &mut [Person], overrides: &OverridesFile) {
    let is_row = |it: &Person| {
        it.is_named_freely() && (it.is_certain || is_header(it)) && !it.is_placed_by(overrides)
    };
    let rows: Vec<_> = people.iter().enumerate().filter(|(_, it)| is_row(it)).collect();
    let groups = [by_date(&rows), by_number(&rows), by_part(&rows), by_uploader(&rows)];
    for group in groups.into_iter().flat_map(Groups::into_values) {
        let mut group: Vec<_> = group.into_iter().collect();
        group.sort_by_key(|&at| (people[at].list_count == 0, !people[at].is_certain));
        let keys: Vec<_> = group.iter().map(|&at| people[at].key.clone()).collect();
        let listed = group.iter().filter(|&&at| people[at].list_count > 0).count();
        if listed < 2 && keys.iter().any(|key| folded(key) != folded(&keys[0])) {
            for at in group {
                if people[at].lookalikes.is_empty() {
                    people[at].lookalikes.clone_from(&keys);
                }
            }
        }
    }
}

/// The entry that holds all of this person's marks, unless the teacher has accepted the row.
pub fn hold(person: &Person, overrides: &OverridesFile) -> Option<Attention> {
    let [first, second, ..] = &person.lookalikes[..] else { return None };
    if person.rules(overrides).any(|rule| match rule.decision {
        Decision::Accept(problem) => problem.is_none() || rule.student != ALL,
        Decision::Use { .. } => true,
        _ => false,
    }) {
        return None;
    }
    let advice = if person.list_count == 0 { "; a roster with logins or ids may tell" } else { "" };
    let reason = format!("{} look like one student{advice}", listed(&person.lookalikes));
    let other = if person.key == *first { second } else { &person.key };
    let choices: [&[&str]; 3] =
        [&["same", other, first], &["ignore", other], &["accept", &person.id, ALL]];
    Some(Attention::hold(&person.id, reason).offering(choices.map(override_line)))
}

fn is_header(person: &Person) -> bool {
    person.tops.iter().all(|top| is_among(&extension(&top.inner), HEADERS))
}

fn grouped(pairs: impl Iterator<Item = (String, usize)>) -> Groups {
    let mut groups = Groups::new();
    pairs.for_each(|(key, at)| _ = groups.entry(key).or_default().insert(at));
    groups
}

/// In `hw_ada_DATE_main` and `DATE_hw_ada`, the student is the first piece that varies.
fn by_date(rows: &[(usize, &Person)]) -> Groups {
    let dated = rows.iter().filter_map(|(at, person)| {
        let around = without(&person.key, vec![DateInText::find(&person.key)?.span]);
        let after = around[1].split('_').flat_map(|piece| piece.split(" - "));
        Some(([around[0]].into_iter().chain(after).map(folded).collect::<Vec<_>>(), *at))
    });
    let dated: Vec<_> = dated.collect();
    let varies =
        |at: &usize| dated.iter().any(|(pieces, _)| pieces.get(*at) != dated[0].0.get(*at));
    let most = dated.iter().map(|(pieces, _)| pieces.len()).max().unwrap_or(0);
    let student = (0..most).find(varies).unwrap_or(0);
    grouped(dated.iter().filter_map(|(pieces, at)| Some((pieces.get(student)?.clone(), *at))))
}

/// `ada_1` and `ada_2` beside `bob_1`, or beside `ada`. `ada (1)` is only pointed out.
fn by_number(rows: &[(usize, &Person)]) -> Groups {
    let (mut numbers, mut sure) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeSet::new());
    let mut groups = Groups::new();
    for &(at, person) in rows.iter().filter(|(_, it)| !it.key.ends_with([')', '）'])) {
        let (base, number, is_sure) = numbered(&person.key);
        let last = words_in(base).pop().map_or("", |word| &base[word]);
        if base.chars().filter(|c| c.is_alphabetic()).count() > 2 && !is_among(last, ROLES) {
            numbers.entry(folded(base)).or_default().insert(number);
            sure.extend(is_sure.then(|| folded(base)));
            groups.entry(folded(base)).or_default().insert(at);
        }
    }
    let numbered_bases = numbers.values().filter(|all| all.iter().any(Option::is_some)).count();
    let is_pattern = numbered_bases > 1 && groups.len() * MOST_ATTEMPTS_EACH >= rows.len();
    groups.retain(|base, members| {
        numbers[base].len() > 1 && is_few(members, rows) && (is_pattern || sure.contains(base))
    });
    groups
}

/// A name without its number, that number, and whether any number beside this name is an attempt.
fn numbered(key: &str) -> (&str, Option<u64>, bool) {
    let version = NameVersion::of(key);
    let words: Vec<_> = words_in(key).into_iter().map(|word| &key[word]).collect();
    // Two students who are called `Li Na` may each have added their student number.
    let is_login = |word: &str| word.is_ascii() && !word.contains(char::is_uppercase);
    match words[..] {
        _ if version.number > 0 => (version.base, Some(version.number.into()), version.is_sure),
        [login, serial, ..] | [serial, login, ..] if is_number(serial) && is_login(login) => {
            (login, serial.parse().ok(), false)
        }
        _ => (key, None, true),
    }
}

/// Forms put the uploader's full name after the file's own: `sum (1) - Ada Byron.c`.
fn by_uploader(rows: &[(usize, &Person)]) -> Groups {
    let is_name = |word: &str| {
        word.starts_with(char::is_uppercase)
            && !word.contains(char::is_numeric)
            && !is_among(word, ROLES)
    };
    let is_full_name = |piece: &str| {
        let ends = piece.split_once(' ').zip(piece.rsplit_once(' '));
        ends.is_some_and(|((first, _), (_, last))| is_name(first) && is_name(last))
    };
    let files = rows.iter().filter(|(_, person)| !person.tops[0].is_folder());
    let named = files.filter_map(|&(at, person)| {
        let (own, last) = person.key.rsplit_once(" - ").unwrap_or(("", &person.key));
        // In `Ada Byron - Final Project`, the student comes first.
        (is_full_name(last) && !is_full_name(own)).then(|| (folded(last), at))
    });
    let mut groups = grouped(named);
    groups.retain(|_, members| members.len() <= MOST_ATTEMPTS_EACH && is_few(members, rows));
    groups
}

/// What most names share is the assignment, and not a student.
fn is_few(members: &BTreeSet<usize>, rows: &[(usize, &Person)]) -> bool {
    members.len() < rows.len() && members.len() <= MOST_ATTEMPTS_EACH.max(rows.len() / 2)
}

/// `ada_main.c` and `ada_list.h`, or the same few endings after most students' names.
fn by_part(rows: &[(usize, &Person)]) -> Groups {
    let files = rows.iter().filter(|(_, person)| !person.tops[0].is_folder());
    let split = files.filter_map(|&(at, person)| {
        let last = words_in(&person.key).pop()?;
        let (owner, part) = (folded(&person.key[..last.start]), folded(&person.key[last]));
        Some(if owner.is_empty() { (part, owner, at, person) } else { (owner, part, at, person) })
    });
    let split: Vec<_> = split.filter(|(_, part, ..)| !is_number(part)).collect();
    let mut owners = grouped(split.iter().map(|(owner, _, at, _)| (owner.clone(), *at)));
    let parts = grouped(split.iter().map(|(_, part, at, _)| (part.clone(), *at)));
    let repeated = split.iter().filter(|it| owners[&it.0].len() > 1 && parts[&it.1].len() > 1);
    let is_pattern = 3 * repeated.count() > 2 * rows.len();
    let told = split.iter().filter(|(_, part, _, it)| is_among(part, PARTS) || is_header(it));
    let told: BTreeSet<_> = told.map(|(owner, ..)| owner).collect();
    owners.retain(|owner, members| is_few(members, rows) && (is_pattern || told.contains(owner)));
    owners
}
