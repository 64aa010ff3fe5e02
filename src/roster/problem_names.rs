//! Tells from the names in a class which problems it was set, where nobody has said.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::context::ClassContext;
use super::downloads::{self, Owner, TopEntry};
use super::overrides::Terms;
use crate::language::Languages;
use crate::model::Result;
use crate::submission::names::{NameVersion, folded, stems};
use crate::submission::unpacker::Unpacker;
use crate::submission::{Codebase, MOST_CODE, files};

/// So many owners' programs are looked at, since that takes parsing.
const SAMPLE: usize = 40;

/// What each owner calls its programs.
type Table = BTreeMap<String, BTreeSet<String>>;

/// It is empty where there is one problem, and the files do not agree on its name.
pub fn problem_names(submissions: &Path, languages: &Languages) -> Result<Vec<String>> {
    let terms = Terms { problems: &[], manual: &[], deadline: None };
    let context = ClassContext::new(terms, languages, None, [].into_iter())?;
    let mut scratch = Unpacker::default();
    let owners = downloads::read(submissions, &context, &mut scratch)?.owners;
    if let Some(names) = of_loose_files(&owners) {
        return Ok(names);
    }
    let mut table = Table::new();
    for owner in owners.iter().step_by(owners.len().div_ceil(SAMPLE)) {
        let tops = owner.tops.iter().map(TopEntry::listed);
        let files = files::list(tops, &|_| false, &context.code, &mut scratch)?;
        let code = Codebase::read(files, &owner.key, MOST_CODE, &context.code);
        let programs = code.programs(&context.code).into_iter().filter(|it| !it.is_aside);
        let paths = programs.map(|program| stems(&code.files[program.file()].inner));
        table.insert(owner.key.clone(), telling_names(paths.collect()));
    }
    table.retain(|_, names| !names.is_empty());
    let shared = shared_names(&table);
    // Then the folders are the problems, and what they share are the students' names.
    let is_by_problem = shared.len() >= 2 * table.len().max(2) && owners.iter().all(is_plain);
    Ok(if is_by_problem { table.into_keys().collect() } else { shared })
}

fn is_plain(owner: &Owner) -> bool {
    owner.tops.iter().all(|top| top.label.is_none())
}

/// For `ada_sum.c` or `sum-ada.c`: the part that takes fewer values, if both parts recur.
fn of_loose_files(owners: &[Owner]) -> Option<Vec<String>> {
    let loose =
        owners.iter().filter(|it| is_plain(it) && it.tops.iter().all(|top| top.path.is_file()));
    let keys: Vec<_> = loose.map(|owner| without_attempt(&owner.key)).collect();
    let ends = keys.iter().filter_map(|key| key.rsplit_once(['_', '-'])).map(|(a, b)| (b, a));
    let starts = keys.iter().filter_map(|key| key.split_once(['_', '-']));
    let readings = [BTreeSet::from_iter(ends), BTreeSet::from_iter(starts)];
    let names = readings.into_iter().filter_map(|pairs| {
        let (problems, students): (BTreeSet<_>, BTreeSet<_>) = pairs.iter().copied().unzip();
        let is_full =
            2 * pairs.len() > problems.len() * students.len() && 2 * pairs.len() > owners.len();
        let recur = problems.len() > 1 && 2 * pairs.len() >= 3 * students.len().max(problems.len());
        (is_full && recur).then(|| Vec::from_iter(problems.into_iter().map(str::to_owned)))
    });
    names.min_by_key(Vec::len)
}

/// Of each program's path, the first part in which the paths differ, or else its file's name.
fn telling_names(paths: Vec<Vec<String>>) -> BTreeSet<String> {
    let names = paths
        .iter()
        .map(|path| path.iter().map(|it| without_attempt(it)).filter(|it| !it.is_empty()));
    let paths: Vec<_> = names.map(Vec::from_iter).collect();
    let is_shared = |depth: &usize| {
        paths.iter().all(|it| it.len() > depth + 1 && it[*depth] == paths[0][*depth])
    };
    let depth = (0..paths.first().map_or(0, Vec::len)).take_while(is_shared).count();
    paths.iter().filter_map(|path| Some((*path.get(depth)?).to_owned())).collect()
}

fn without_attempt(name: &str) -> &str {
    let version = NameVersion::of(name);
    if version.is_sure { version.base } else { name }
}

/// The names that many owners use. They are several problems only if owners have several.
fn shared_names(table: &Table) -> Vec<String> {
    let mut uses = BTreeMap::<_, Vec<_>>::new();
    table.values().flatten().for_each(|name| uses.entry(folded(name)).or_default().push(name));
    uses.retain(|_, uses| uses.len() >= 2.max(table.len() / 10));
    let has_several = |own: &&BTreeSet<String>| {
        own.iter().filter(|it| uses.contains_key(&folded(it))).count() > 1
    };
    if 4 * table.values().filter(has_several).count() <= table.len() {
        uses.retain(|name, uses| 2 * uses.len() > table.len() && name != "main");
    }
    let usual = |uses: Vec<&String>| {
        uses.iter()
            .max_by_key(|it| uses.iter().filter(|other| other == it).count())
            .map(|it| (*it).clone())
    };
    uses.into_values().filter_map(usual).collect()
}
