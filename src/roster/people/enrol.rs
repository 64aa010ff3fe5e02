//! Draws up the class: who is in it, under which id, and which overrides are theirs.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::evidence::{arranged, gather};
use super::join::join;
use super::listing::{Listing, rotations};
use super::lookalikes;
use super::person::{Person, positions};
use crate::model::text::listed;
use crate::model::{Attention, Error, Result, override_line};
use crate::roster::dates::DateInText;
use crate::roster::downloads::{Owner, unclaimed};
use crate::roster::overrides::{ALL, Decision, MOST_SLIPS, OverrideRule, OverridesFile};
use crate::submission::names::{NameVersion, ProblemNames, folded, is_number, plain};

/// The students in their final order. Each list comes with its name, such as "the roster".
pub fn enrol(
    owners: Vec<Owner>,
    lists: impl Iterator<Item = (&'static str, Vec<Listing>)>,
    problems: &ProblemNames,
    overrides: &OverridesFile,
    attention: &mut Vec<Attention>,
) -> Result<Vec<Person>> {
    let mut people = owners.into_iter().map(Person::new).collect();
    merge(&mut people, problems, overrides);
    let lists: Vec<_> = lists.collect();
    for (_, entries) in &lists {
        people = gather(people, entries, problems, overrides);
    }
    for (list, entries) in lists {
        people = join(people, &entries, list, overrides)?;
    }
    lookalikes::find(&mut people, overrides);
    let documents = people.extract_if(.., |person| !person.is_certain);
    attention.extend(documents.flat_map(|person| person.tops).map(|top| unclaimed(&top.shown)));

    make_ids_unique(&mut people);
    assign_rules(&mut people, overrides)?;
    people.retain(|person| {
        !person.rules(overrides).any(|rule| matches!(rule.decision, Decision::Drop))
    });
    people.sort_by(|a, b| alphanumeric_sort::compare_str(&a.id, &b.id));
    people.sort_by(|a, b| alphanumeric_sort::compare_str(plain(&a.name), plain(&b.name)));
    note_namesakes(&mut people, attention);
    for Person { id, attention: own, .. } in &mut people {
        attention
            .extend(own.drain(..).map(|entry| Attention { student: Some(id.clone()), ..entry }));
    }
    Ok(people)
}

/// Follows the `same` lines that name two owners of files.
fn merge(people: &mut Vec<Person>, problems: &ProblemNames, overrides: &OverridesFile) {
    let mut followed = HashSet::new();
    for rule in &overrides.rules {
        let find = |key: &String| people.iter().position(|person| person.key == *key);
        let Decision::Same(targets) = &rule.decision else { continue };
        // The entries of both owners offer the same line.
        rule.was_applied.set(followed.contains(&(&rule.student, targets)));
        let Some(from) = find(&rule.student) else { continue };
        // A platform's number may equal an id in the roster, which is then what is meant.
        let is_folder = |to: &usize| {
            *to != from && (people[*to].account.is_none() || people[from].account.is_none())
        };
        let Some(to) = find(&targets[0]).filter(is_folder).filter(|_| targets.len() == 1) else {
            continue;
        };
        let mut tops = std::mem::take(&mut people[from].tops);
        // Two folders may each hold a `main.c`.
        for top in tops.iter_mut().filter(|top| top.inner.as_os_str().is_empty()) {
            top.inner = top.shown.clone().into();
        }
        people[to].tops.extend(tops);
        let all = &mut people[to].tops;
        if all.iter().all(|top| DateInText::find(&top.shown).is_some()) {
            *all = arranged(all, |_| Vec::new(), problems, false).unwrap_or(all.clone());
        }
        people.remove(from);
        followed.insert((&rule.student, targets));
        rule.was_applied.set(true);
    }
}

/// Of two with one id, the one on a list keeps it, or else the one with files.
fn make_ids_unique(people: &mut [Person]) {
    people.sort_by_key(|person| (Reverse(person.list_count), person.tops.is_empty()));
    let mut taken: HashSet<_> = people.iter().map(|person| person.id.clone()).collect();
    let mut counts = HashMap::new();
    for person in people {
        let count = counts.entry(person.id.clone()).and_modify(|count| *count += 1).or_insert(1);
        while *count > 1 && !taken.insert(format!("{} #{count}", person.id)) {
            *count += 1;
        }
        if *count > 1 {
            person.id = format!("{} #{count}", person.id);
        }
    }
}

/// A line that names nobody is an error, since its slip would otherwise pass unseen.
fn assign_rules(people: &mut [Person], overrides: &OverridesFile) -> Result<()> {
    let mut slips = Vec::new();
    for (index, rule) in overrides.rules.iter().enumerate() {
        match meant_by(rule, people, overrides) {
            Ok(found) => found.into_iter().for_each(|at| people[at].rule_indices.push(index)),
            Err(slip) => slips.push(slip),
        }
        if slips.len() == MOST_SLIPS {
            break;
        }
    }
    Error::all(slips)
}

/// The places of the people to whom the line still has to be applied.
fn meant_by(rule: &OverrideRule, people: &[Person], file: &OverridesFile) -> Result<Vec<usize>> {
    let wanted = &rule.student;
    if rule.was_applied.get() && wanted != ALL {
        return Ok(Vec::new());
    }
    let (lower, letters) = (wanted.to_lowercase(), folded(wanted));
    // A spreadsheet drops the zeros at the start of an id.
    let is_id = |id: &str| is_number(id) && is_number(wanted) && folded(id) == letters;
    let is_spelt_otherwise = |name: &str| match name.contains(',') || wanted.contains(',') {
        true => rotations(name).contains(&letters),
        false => !letters.is_empty() && folded(name) == letters,
    };
    let is_alias = |alias: &String| alias.to_lowercase() == lower || is_id(alias);
    type Fits<'a> = &'a dyn Fn(&Person) -> bool;
    // Each way has whether it may fit several, as a team's folder does. The surest comes first.
    let ways: [(Fits, bool); 4] = [
        (&|it| wanted == ALL || it.id == *wanted, true),
        (&|it| it.key == *wanted || it.handle() == *wanted, true),
        (&|it| it.name.to_lowercase() == lower || is_id(&it.id), false),
        (&|it| it.aliases.iter().any(is_alias) || is_spelt_otherwise(&it.name), false),
    ];
    let mut fitting = ways.iter().map(|(fits, is_shared)| (positions(people, fits), *is_shared));
    match (fitting.find(|(found, _)| !found.is_empty()), &rule.decision) {
        (None, _) => {
            let fault = file.fault(rule, format!("there is no student `{wanted}`"));
            Err(fault.help("write an id, a name or a folder as --dry-run shows them"))
        }
        (Some((found, false)), _) if found.len() > 1 => {
            let ids: Vec<_> = found.iter().map(|&at| people[at].id.clone()).collect();
            let fault = file.fault(rule, format!("several are called `{wanted}`"));
            Err(fault.help(format!("write the id; theirs are {}", listed(&ids))))
        }
        (_, Decision::Same(targets)) => {
            let why = format!(
                "`{wanted}` must be an owner of files, and `{}` another or a listed student",
                targets[0]
            );
            Err(file.fault(rule, why))
        }
        (Some((found, _)), _) => Ok(found),
    }
}

/// `Ada`, `ada` and `ada (1)` stay apart, but may be one student with work under each.
fn note_namesakes(people: &mut [Person], attention: &mut Vec<Attention>) {
    let mut firsts: HashMap<String, usize> = HashMap::new();
    for at in 0..people.len() {
        let person = &people[at];
        if !person.is_named_freely() || !person.lookalikes.is_empty() {
            continue;
        }
        let attempt = NameVersion::of(&person.key);
        let base = folded(if attempt.is_sure { attempt.base } else { &person.key });
        let first = *firsts.entry(base.clone()).or_insert(at);
        let (key, other) = (person.key.clone(), people[first].key.clone());
        let are_both_listed = person.list_count > 0 && people[first].list_count > 0;
        if key != other && !base.is_empty() && !are_both_listed {
            let reason = format!("{key} and {other} are graded as two students, but may be one");
            attention.push(
                Attention::note(Some(&person.id), reason)
                    .offering([override_line(&["same", &key, &other])]),
            );
            people[at].doubt = Some(format!("{other} may be the same student"));
            people[first].doubt = Some(format!("{key} may be the same student"));
        }
    }
}
