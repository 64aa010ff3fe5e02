//! All languages: the embedded table, and a user's file on top of it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::definition::Language;
use crate::compare::open_test_file;
use crate::model::{Error, LineEnds, Result};

/// What a new language takes from the built-in one that has the same first extension.
const SHARED_KEYS: [&str; 11] = [
    "headers",
    "entry_sign",
    "structure",
    "obstacles",
    "dialects",
    "usual_libraries",
    "warnings",
    "any_warning",
    "standard_flags",
    "memory_check",
    "names",
];

/// Each language's keys, by its id.
type Tables = BTreeMap<String, toml::Table>;

/// The first with an extension wins it. The user's come before the built-in ones, and those that
/// only take over another's extensions come last.
#[derive(Clone)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Languages> =
            LazyLock::new(|| Languages::extended_by("").expect("the built-in table is tested"));
        &BUILT_IN
    }

    /// The built-in languages, extended by `file`.
    pub fn load(file: Option<&Path>) -> Result<Self> {
        let Some(path) = file else {
            return Ok(Self::built_in().clone());
        };
        let mut text = String::new();
        open_test_file(path, LineEnds::Normalised)
            .and_then(|mut file| file.read_to_string(&mut text))
            .map_err(|cause| Error::unreadable(path, cause))?;
        Self::extended_by(&text).map_err(|why| Error::unusable(why).in_file(path))
    }

    fn extended_by(text: &str) -> Result<Self, String> {
        let parse = |text| toml::from_str::<Tables>(text).map_err(|e| e.to_string());
        // Reading it as languages first shows a mistake at its line.
        let own: BTreeMap<String, Language> = toml::from_str(text).map_err(|e| e.to_string())?;
        let mut tables = Tables::new();
        let mut built_in = Vec::from_iter(parse(include_str!("languages.toml"))?);
        built_in.sort_by_key(|(_, keys)| keys.contains_key("like"));
        // Any other language must be asked for by name, since its extensions are another's.
        let mut with_own_extensions = BTreeSet::new();
        for (id, keys) in built_in.into_iter().chain(parse(text)?) {
            if keys.contains_key("extensions") {
                with_own_extensions.insert(id.clone());
            }
            let inherited = inherited(&keys, &tables).map_err(|why| format!("[{id}]: {why}"))?;
            tables.entry(id).or_insert(inherited).extend(keys);
        }
        for (id, language) in &own {
            language.check_patterns().map_err(|why| format!("[{id}]: {why}"))?;
        }
        let mut all = Vec::new();
        for (id, table) in tables {
            let language: Language = table.try_into().map_err(|e| format!("[{id}]: {e}"))?;
            all.push(Arc::new(language.completed(id)?));
        }
        all.sort_by_key(|it| (!with_own_extensions.contains(&it.id), !own.contains_key(&it.id)));
        Ok(Self(all))
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.0
    }

    pub fn by_id(&self, id: &str) -> Result<&Arc<Language>> {
        self.0.iter().find(|language| language.id == id).ok_or_else(|| {
            let known: Vec<_> = self.0.iter().map(|language| language.id.as_str()).collect();
            Error::unusable(format!("there is no language `{id}`; there are {}", known.join(", ")))
                .help("define it in a file, and name that with --languages")
        })
    }

    /// The usual choices for a reference solution come first.
    pub fn for_references(&self) -> impl Iterator<Item = &Arc<Language>> {
        let mut all = Vec::from_iter(&self.0);
        all.sort_by_key(|language| language.rank.reference);
        all.into_iter()
    }

    /// By its id, or by an extension or another name by which packages know it.
    pub fn named(&self, name: &str) -> Option<&Arc<Language>> {
        self.0.iter().find(|it| {
            it.id == name || it.extensions.iter().chain(&it.aliases).any(|known| known == name)
        })
    }

    /// Letter case matters only where it tells two apart, as with `.c` and `.C`.
    pub fn by_extension(&self, file: &Path) -> Option<&Arc<Language>> {
        let extension = file.extension()?.to_str()?;
        let with = |extension: String| self.0.iter().find(|l| l.extensions.contains(&extension));
        with(extension.into()).or_else(|| with(extension.to_lowercase()))
    }

    /// The language in which a header is read, given the languages of the sources beside it.
    pub fn for_header<'a>(
        &'a self,
        file: &Path,
        beside: &[&'a Arc<Language>],
    ) -> Option<&'a Arc<Language>> {
        let fitting = beside.iter().copied().filter(|language| language.is_header(file));
        // C++ can read a C header too.
        let widest = fitting.max_by_key(|language| language.also_compiles.len());
        widest.or_else(|| self.0.iter().find(|language| language.is_header(file)))
    }

    /// By a first line such as `#!/usr/bin/env python3`.
    pub fn by_first_line(&self, text: &[u8]) -> Option<&Arc<Language>> {
        let name = interpreter(text)?.rsplit('/').next()?;
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        self.0.iter().find(|language| language.interpreters.iter().any(|known| known == name))
    }
}

/// The keys with which a new language starts, before its own `keys` replace them.
fn inherited(keys: &toml::Table, known: &Tables) -> Result<toml::Table, String> {
    if let Some(id) = keys.get("like").and_then(toml::Value::as_str) {
        let mut model = known.get(id).ok_or(format!("there is no language `{id}`"))?.clone();
        model.remove("name");
        return Ok(model);
    }
    // Another compiler for a known language reads the same code, and says much the same.
    let first = |table: &toml::Table| table.get("extensions")?.get(0).cloned();
    let model = known.values().find(|it| first(keys).is_some() && first(it) == first(keys));
    let shared = model.into_iter().flatten().filter(|(key, _)| SHARED_KEYS.contains(&&key[..]));
    Ok(shared.map(|(key, value)| (key.clone(), value.clone())).collect())
}

/// The program that a script's `#!` line runs, itself or through `env`.
pub fn interpreter(script: &[u8]) -> Option<&str> {
    let line = script.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    let mut words = str::from_utf8(line).ok()?.split_whitespace();
    words.find(|word| !word.ends_with("/env") && !word.starts_with('-') && !word.contains('='))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id_for(languages: &Languages, file: &str) -> Option<String> {
        languages.by_extension(file.as_ref()).map(|language| language.id.clone())
    }

    #[test]
    fn case_matters_only_for_capital_c() {
        let languages = Languages::extended_by("").unwrap();
        let ids =
            ["a.c", "a.C", "Sum.CPP", "a.v2.Py"].map(|file| id_for(&languages, file).unwrap());
        assert_eq!(ids, ["c", "cpp", "cpp", "python"]);
        assert_eq!(id_for(&languages, "notes.txt"), None);
    }

    #[test]
    fn a_first_line_names_the_interpreter() {
        let languages = Languages::extended_by("").unwrap();
        let id = |line: &str| languages.by_first_line(line.as_bytes()).map(|l| l.id.clone());
        assert_eq!(id("#!/usr/bin/env -S python3.12 -u\n").unwrap(), "python");
        assert_eq!(id("#! /bin/sh\r\n").unwrap(), "shell");
        assert_eq!(id("#!/usr/bin/perl\n"), None);
    }

    #[test]
    fn a_users_file_changes_single_keys_and_wins_extensions() {
        let text =
            "[java]\ntime_multiplier = 2\n[zpy]\nextensions = ['py']\ntools = ['z']\nrun = 'z'";
        let languages = Languages::extended_by(text).unwrap();
        let java = languages.by_id("java").unwrap();
        assert_eq!((java.time_multiplier, &java.tools[0][..]), (Some(2.0), "javac"));
        assert_eq!(id_for(&languages, "a.py").unwrap(), "zpy");
    }

    #[test]
    fn the_built_in_patterns_are_well_formed_and_a_new_compiler_shares_them() {
        let text = "[zpy]\nextensions = ['py']\ntools = ['z']\nrun = 'z'";
        let languages = Languages::extended_by(text).unwrap();
        languages.all().iter().for_each(|language| language.check_patterns().unwrap());
        let lack = |said| languages.by_id("zpy").unwrap().lack(said).map(|lack| lack.name);
        assert_eq!(lack("ModuleNotFoundError: No module named 'numpy'").unwrap(), "numpy");
        assert_eq!(lack("ModuleNotFoundError: No module named 'maht'"), None);
    }

    #[test]
    fn a_language_that_is_like_another_takes_its_keys_but_not_a_users_changes_to_them() {
        let text = "c.run = 'z'\ntcc = { like = 'c', tools = ['tcc'] }";
        let languages = Languages::extended_by(text).unwrap();
        let [cpp, tcc] = ["cpp", "tcc"].map(|id| languages.by_id(id).unwrap());
        assert_eq!(cpp.run.words(), ["{folder}/program"]);
        assert_eq!((&tcc.name[..], &tcc.extensions[0][..]), ("tcc", "c"));
        assert_eq!(Languages::built_in().named("python3").unwrap().id, "python");
        assert!(Languages::extended_by("tcc.like = 'b'").is_err());
    }

    #[test]
    fn a_language_wins_only_the_extensions_that_it_names_itself() {
        for (text, id) in [
            ("pypy.time_multiplier = 2", "python"),
            ("old = { like = 'python', tools = ['python2'] }", "python"),
            ("pypy.extensions = ['py']", "pypy"),
        ] {
            assert_eq!(id_for(&Languages::extended_by(text).unwrap(), "a.py").unwrap(), id);
        }
    }

    #[test]
    fn mistakes_in_a_users_file_are_named() {
        let mistake = |text| Languages::extended_by(text).err().unwrap();
        assert!(mistake("[c]\n\ncompiel = 'x'").contains("line 3"));
        assert!(mistake("[c]\ncompile = 'cc {source}'").contains("{source}"));
        assert!(mistake("[ruby]\nextensions = ['rb']").contains("`tools`"));
    }
}
