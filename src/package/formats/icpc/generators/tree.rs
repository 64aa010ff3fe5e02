//! The folders of `generators.yaml`: the names of their tests, and the tests that they include.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::case::{Case, Inherited, Sources, counts, is_case};
use crate::model::Result;
use crate::model::text::visible;
use crate::package::formats::icpc::metadata::is_valid_name;
use crate::package::settings::Table;

/// Numbers run on from one of these to the next.
const TOP_FOLDERS: [&str; 6] =
    ["sample", "secret", "invalid_output", "invalid_answer", "invalid_input", "valid_output"];
const GROUP_SETTINGS: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const MOST_TESTS: usize = 100_000;

/// All paths are below `data/`.
#[derive(Default)]
pub struct Tree {
    /// By the path without an extension: the test, and that path of the entry that makes it.
    pub cases: BTreeMap<PathBuf, (Case, PathBuf)>,
    pub settings: Vec<(PathBuf, Value)>,
}

struct TreeReader<'a> {
    sources: Sources<'a>,
    tree: Tree,
    /// The tests and folders of each key so far.
    known: HashMap<String, Vec<PathBuf>>,
    numbered_so_far: usize,
    numbered_in_all: usize,
}

pub fn read(mut top: Table, sources: Sources) -> Result<Tree> {
    let numbered_in_all = top.peek("data").map_or(0, numbered_tests);
    let (tree, known) = Default::default();
    let mut reader = TreeReader { sources, tree, known, numbered_so_far: 0, numbered_in_all };
    reader.folder(&mut top, Path::new(""), &Inherited::default())?;
    Ok(reader.tree)
}

impl TreeReader<'_> {
    fn folder(&mut self, table: &mut Table, path: &Path, parent: &Inherited) -> Result<()> {
        let own = parent.take(table, self.sources.package)?;
        for name in GROUP_SETTINGS {
            self.tree.settings.extend(table.take(name).map(|value| (path.join(name), value)));
        }
        let included = self.included(table)?;
        let data = table.take("data").unwrap_or_default();
        let mut entries = entries(&data);
        if path.as_os_str().is_empty() {
            let place =
                |key: &str| TOP_FOLDERS.iter().position(|it| *it == key).unwrap_or(usize::MAX);
            entries.sort_by_key(|(key, _)| place(key));
        }
        let folders_in_all = entries.iter().filter(|(_, entry)| !is_case(entry)).count();
        let mut folders_so_far = 0;
        for (key, entry) in entries {
            let label = format!("data.{key}");
            if is_case(entry) {
                self.cases(
                    table.inner(&label, spelled_out(entry))?,
                    (key, data.is_array()),
                    path,
                    &own,
                )?;
            } else {
                folders_so_far += 1;
                let number = data.is_array().then_some((folders_so_far, folders_in_all));
                let path = self.place(table, path, key, numbered(key, number))?;
                self.folder(&mut table.inner(&label, entry.clone())?, &path, &own)?;
            }
        }
        for (case, home) in included {
            let here = path.join(home.file_name().unwrap_or_default());
            if self.tree.cases.entry(here.clone()).or_insert((case, home.clone())).1 != home {
                return Err(
                    table.error("include", format!("two tests are named {}", here.display()))
                );
            }
        }
        self.check_size(table)
    }

    fn cases(
        &mut self,
        mut entry: Table,
        (key, is_numbered): (&str, bool),
        folder: &Path,
        parent: &Inherited,
    ) -> Result<()> {
        let stated = entry.take("count").map(|count| {
            let shapes = "expected 1 to 100 tests, as in `3`, `[5, 7]` or `1..=9`";
            counts(&count).ok_or_else(|| entry.error("count", shapes))
        });
        let stated = stated.transpose()?;
        let width = stated.as_deref().map_or(0, width_of);
        let all = stated.map_or(vec![None], |all| all.into_iter().map(Some).collect());
        for count in all {
            self.numbered_so_far += usize::from(is_numbered);
            let mut name =
                numbered(key, is_numbered.then_some((self.numbered_so_far, self.numbered_in_all)));
            name.extend(count.map(|count| format!("-{count:0width$}")));
            let path = self.place(&entry, folder, key, name)?;
            let case = Case::read(entry.clone(), count, parent, &self.sources)?;
            if self.tree.cases.insert(path.clone(), (case, path)).is_some() {
                return Err(entry.error("count", "two tests get one name"));
            }
        }
        self.check_size(&entry)
    }

    fn place(&mut self, table: &Table, folder: &Path, key: &str, name: String) -> Result<PathBuf> {
        if !is_valid_name(name.as_ref()) {
            return Err(table.error("data", format!("`{}` is no name for a file", visible(name))));
        }
        self.known.entry(key.into()).or_default().push(folder.join(&name));
        Ok(folder.join(name))
    }

    fn included(&self, table: &mut Table) -> Result<Vec<(Case, PathBuf)>> {
        let mut all = Vec::new();
        for key in table.texts("include")?.unwrap_or_default() {
            let Some([path]) = self.known.get(&key).map(Vec::as_slice) else {
                let message = format!("not exactly one entry above has the key `{}`", visible(key));
                return Err(table.error("include", message));
            };
            let below =
                self.tree.cases.range(path.clone()..).take_while(|it| it.0.starts_with(path));
            all.extend(below.map(|(_, case)| case.clone()));
        }
        Ok(all)
    }

    fn check_size(&self, table: &Table) -> Result<()> {
        match self.tree.cases.len() {
            0..=MOST_TESTS => Ok(()),
            _ => Err(table.error("data", format!("more than {MOST_TESTS} tests are listed"))),
        }
    }
}

/// The keys and entries of `data`, which is a mapping or a list of them.
fn entries(data: &Value) -> Vec<(&str, &Value)> {
    let mappings = data.as_array().map_or(std::slice::from_ref(data), Vec::as_slice);
    let all = mappings.iter().filter_map(Value::as_object).flatten();
    all.map(|(key, entry)| (&**key, entry)).collect()
}

fn numbered_tests(data: &Value) -> usize {
    let sizes = entries(data).into_iter().map(|(_, entry)| match is_case(entry) {
        true if data.is_array() => counts(&entry["count"]).map_or(1, |all| all.len()),
        true => 0,
        false => numbered_tests(&entry["data"]),
    });
    sizes.sum()
}

/// The key, after a number that is as wide as the highest.
fn numbered(key: &str, number: Option<(usize, usize)>) -> String {
    let Some((number, highest)) = number else { return key.into() };
    let (width, dash) = (highest.to_string().len(), if key.is_empty() { "" } else { "-" });
    format!("{number:0width$}{dash}{key}")
}

/// Only numbers without gaps are padded.
fn width_of(counts: &[i64]) -> usize {
    let span = counts.iter().min().zip(counts.iter().max()).map(|(low, high)| low.abs_diff(*high));
    let widths = counts.iter().map(|count| count.to_string().len());
    widths.max().filter(|_| span == Some(counts.len() as u64 - 1)).unwrap_or(0)
}

/// A lone string is a command, or else the path of an input to copy.
fn spelled_out(entry: &Value) -> Value {
    match entry.as_str().map(|text| (text, text.strip_suffix(".in"))) {
        Some((_, Some(stem))) => json!({ "copy": stem }),
        Some((command, None)) => json!({ "generate": command }),
        None => entry.clone(),
    }
}
