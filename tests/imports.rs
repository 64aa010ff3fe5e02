//! Imports run one way: never in a circle of files, nor up the table in docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Each module's code by its path, such as `src::store::key`, without comments, visibilities, tests
/// and the imports by which an inline module names its own file.
static CODE: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let unread = r"//.*|pub\(in .*?\)|  use super.*|#\[cfg\(test\)\]\n.*mod \w+ \{(?s:.*)";
    let unread = Regex::new(unread).unwrap();
    let list = Regex::new(r"([\w:]+)::\{([^{}]*)\}").unwrap();
    let spell_out = |list: &Captures| -> String {
        list[2]
            .trim_end()
            .split_terminator(',')
            .map(|item| format!("{}::{},", &list[1], item.trim()))
            .collect()
    };
    let files = walkdir::WalkDir::new("src").into_iter().filter_map(|file| {
        let path = file.unwrap().into_path();
        let name = path.to_str()?.strip_suffix(".rs").filter(|name| !name.contains("/tests"))?;
        let mut code = unread.replace_all(&std::fs::read_to_string(&path).unwrap(), "").to_string();
        while list.is_match(&code) {
            code = list.replace_all(&code, spell_out).to_string();
        }
        Some((name.trim_end_matches("/mod").trim_end_matches("/lib").replace('/', "::"), code))
    });
    files.collect()
});

fn paths_in(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).filter(|it| it.contains("::"))
}

/// The module that defines what `path` names in `module`, past any re-exports.
fn resolve(module: &str, path: &str) -> String {
    let (first, rest) = path.split_once("::").unwrap_or((path, ""));
    let uses = CODE[module].split("use ").skip(1).filter_map(|it| it.split(';').next());
    let is_child = |name| CODE.contains_key(&format!("{module}::{name}"));
    let mut exports = uses.flat_map(paths_in).filter(|it| it.split("::").take(1).all(is_child));
    let is_first = |export: &&str| !first.is_empty() && export.ends_with(&format!("::{first}"));
    match first {
        "crate" => resolve("src", rest),
        "super" => resolve(module.rsplit_once("::").unwrap().0, rest),
        _ if is_child(first) => resolve(&format!("{module}::{first}"), rest),
        _ => exports.find(is_first).map_or(module.into(), |export| resolve(module, export)),
    }
}

static IMPORTS: LazyLock<BTreeMap<&str, BTreeSet<String>>> = LazyLock::new(|| {
    let of = |from: &str| paths_in(&CODE[from]).map(|path| resolve(from, path)).collect();
    CODE.keys().map(|from| (&from[..], of(from))).collect()
});

fn assert_no_import(complaint: &str, is_wrong: impl Fn(&str, &str) -> bool) {
    let all = IMPORTS.iter().flat_map(|(from, all)| all.iter().map(move |to| (from, to)));
    let wrong = all.filter(|(from, to)| from != to && is_wrong(from, to));
    let list: String = wrong.map(|(from, to)| format!("{from} -> {to}\n")).collect();
    assert!(list.is_empty(), "these imports {complaint}:\n{list}");
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_no_import("are parts of circles", |from, to| {
        let (mut pending, mut reached) = (vec![to], BTreeSet::new());
        while let Some(next) = pending.pop() {
            pending.extend(IMPORTS[next].iter().map(|it| &it[..]).filter(|it| reached.insert(*it)));
        }
        reached.contains(from)
    });
}

#[test]
fn no_folder_imports_one_above_it() {
    let row = |module: &str| {
        let name = format!("`{}/`", module.split("::").nth(1)?);
        let mut rows = include_str!("../docs/architecture.md").split("\n|").skip(1);
        rows.position(|row| row[..row.find('|').unwrap()].replace(".rs", "/").contains(&name))
    };
    assert_no_import("go up the table, or concern a folder that has no row", |from, to| {
        from != "src" && (row(from).is_none() || row(to) < row(from))
    });
}
