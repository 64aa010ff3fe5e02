//! Work that matches nobody on a list, and whose it might be.

use super::listing::{Listing, alias_keys, rotations, words};
use super::person::Person;
use crate::model::{Attention, override_line};
use crate::submission::names::{folded, is_number};

const MOST_SUGGESTIONS: usize = 3;
/// With more pairs of an unmatched owner and an absent student, nobody is ruled out or suggested.
const MOST_PAIRS: usize = 20_000;
/// Jaro-Winkler similarity above which one name may be a slip for another.
const ALIKE: f64 = 0.8;

/// Notes each owner who is on no list, and keeps a zero from each absent student whose work it could be.
pub fn flag(
    owners: Vec<&mut Person>,
    mut absent: Vec<(&mut Person, &Listing)>,
    entries: &[Listing],
    list: &str,
) {
    let can_compare_all = owners.len() * absent.len() <= MOST_PAIRS;
    // If nobody matched, the list is another class's, or names students in another way.
    let can_rule_out = can_compare_all && absent.len() < entries.len();
    for (person, _) in absent.iter_mut().filter(|(person, _)| person.status.has_handed_in) {
        person.doubt = Some("the gradebook shows a submission; download again".into());
    }
    for owner in owners {
        // Under a listed number and another name it is a team, whose members are unknown.
        let is_team = owner.is_unknown_team()
            || (owner.account.is_some() && entries.iter().any(|it| it.account == owner.account));
        let is_told_by_number = owner.shares_platform_with(entries);
        let (mut holds_mark, mut rated) = (false, Vec::new());
        for (person, entry) in &mut absent {
            let is_suspect = match is_told_by_number {
                _ if is_team || !can_rule_out => true,
                // In a Canvas quiz, digits at the end of a name run into the number.
                true => folded(&entry.name)
                    .strip_prefix(&folded(&owner.name))
                    .is_some_and(|rest| rest.is_empty() || is_number(rest)),
                false => may_be(owner, entry),
            };
            if is_suspect {
                let doubt = || format!("the work of {} may be this student's", owner.name);
                person.doubt.get_or_insert_with(doubt);
            }
            holds_mark |= is_suspect;
            rated.extend(can_compare_all.then(|| (likeness(owner, entry), *entry)));
        }
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        let handle = &owner.handle();
        let sames = rated.iter().take(MOST_SUGGESTIONS).map(|(_, entry)| {
            override_line(&["same", handle, entry.id.as_ref().unwrap_or(&entry.name)])
        });
        let choices =
            sames.chain(["unlisted", "ignore"].map(|verb| override_line(&[verb, handle])));
        let reason = format!("the name {} matches no single student in {list}", owner.name);
        let note = Attention::note(None, reason).offering(choices);
        owner.attention.push(Attention { holds_mark, ..note });
    }
}

/// Two names of one shape can be told apart. A login beside full names may be anybody's.
fn may_be(owner: &Person, entry: &Listing) -> bool {
    let mut names = entry.aliases.iter().chain([&entry.name]);
    let can_tell =
        names.any(|it| !it.is_empty() && !it.contains('@') && shape(it) == shape(&owner.name));
    let own = folded(&owner.name);
    let mut pieces = words(&entry.name)
        .into_iter()
        .chain([folded(&entry.name)])
        .chain(alias_keys(&entry.aliases));
    let shares_a_piece = pieces.any(|piece| piece.len() > 2 && own.contains(&piece));
    !can_tell || shares_a_piece || likeness(owner, entry) > ALIKE
}

#[derive(PartialEq, Eq)]
enum Shape {
    Digits(usize),
    Login,
    FullName,
    OtherScript,
}

fn shape(name: &str) -> Shape {
    let is_latin = |c: char| c < '\u{370}' || ('\u{1E00}'..='\u{1EFF}').contains(&c);
    match name {
        _ if is_number(name) => Shape::Digits(name.len()),
        _ if !name.chars().all(is_latin) => Shape::OtherScript,
        _ if words(name).len() > 1 && name.contains(char::is_uppercase) => Shape::FullName,
        _ => Shape::Login,
    }
}

fn likeness(owner: &Person, entry: &Listing) -> f64 {
    let own = folded(&owner.name);
    let forms = rotations(&entry.name).into_iter().chain(alias_keys(&entry.aliases));
    let is_same_number = owner.account.is_some() && owner.account == entry.account;
    forms.map(|form| strsim::jaro_winkler(&own, &form)).fold(f64::from(is_same_number), f64::max)
}
