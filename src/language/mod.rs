//! Languages as data: the embedded table, and a user's file on top of it.

mod messages;
mod structure;
mod template;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use messages::{Obstacle, Pattern};
pub use structure::{Linking, Structure};
pub use template::{Template, Values};

use crate::compare::open_test_file;
use crate::model::{Error, LineEnds, OncePerKey, Result};
use crate::sandbox::Role;
use crate::syntax::Grammar;

/// What a new language takes from the built-in one that has the same first extension.
const SHARED_KEYS: [&str; 6] =
    ["headers", "entry_sign", "structure", "obstacles", "usual_libraries", "warnings"];
/// Flags with which a course makes the compiler reject more.
const STRICT_FLAGS: [&str; 3] = ["-Werror", "-pedantic-errors", "-Dwarnings"];

/// How to recognise, build and run programs of one language. See `docs/languages.md`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip_deserializing)]
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    pub also_compiles: Vec<String>,
    pub headers: Vec<String>,
    pub interpreters: Vec<String>,
    pub tools: Vec<String>,
    pub helpers: Vec<String>,
    pub install: Option<String>,
    pub version: Option<Template>,
    pub locate: Option<Locate>,
    pub reads: Vec<String>,
    pub choices: Vec<String>,
    pub try_choice: Option<Template>,
    pub online_judge: Option<String>,
    pub compile: Option<Template>,
    pub compile_apart: Option<Vec<String>>,
    pub precompiled_header: Option<String>,
    pub reuses_hello_cache: bool,
    pub names_follow_classes: bool,
    pub entry_sign: Option<String>,
    pub run: Template,
    pub tight: Option<Tight>,
    pub role: Role,
    pub environment: BTreeMap<String, String>,
    pub time_multiplier: Option<f64>,
    pub memory_multiplier: Option<f64>,
    pub out_of_memory: Vec<String>,
    pub crash_signs: Vec<String>,
    pub hello: Option<String>,
    pub structure: Structure,
    obstacles: Vec<Obstacle>,
    usual_libraries: Vec<String>,
    warnings: Option<Pattern>,
    #[serde(skip)]
    compiled: OncePerKey<String, Option<regex::Regex>>,
}

/// How to ask a tool where it really is, since what is on the PATH may be a shim.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Locate {
    pub command: Template,
    /// The text after which the path is printed.
    #[serde(default)]
    pub after: String,
    #[serde(default)]
    pub append: String,
}

/// How to make a runtime collect its garbage before it reaches the memory limit.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tight {
    /// What the runtime needs beside its heap.
    pub runtime_mib: u64,
    pub flags: Template,
    pub environment: BTreeMap<String, Template>,
}

/// Those that the user's file names come first, so that they win an extension.
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    /// The built-in languages, extended by `file`.
    pub fn load(file: Option<&Path>) -> Result<Self> {
        let Some(path) = file else {
            return Self::extended_by("").map_err(Error::judge);
        };
        let mut text = String::new();
        open_test_file(path, LineEnds::Normalised)
            .and_then(|mut file| file.read_to_string(&mut text))
            .map_err(|cause| Error::unreadable(path, cause))?;
        Self::extended_by(&text)
            .map_err(|why| Error::unusable(format!("{}: {why}", path.display())))
    }

    fn extended_by(text: &str) -> Result<Self, String> {
        let parse =
            |text| toml::from_str::<BTreeMap<String, toml::Table>>(text).map_err(|e| e.to_string());
        // Reading it as languages first shows a mistake at its line.
        let own: BTreeMap<String, Language> = toml::from_str(text).map_err(|e| e.to_string())?;
        let mut tables = parse(include_str!("languages.toml"))?;
        for (id, keys) in parse(text)? {
            own[&id].check_patterns().map_err(|why| format!("[{id}]: {why}"))?;
            // Another compiler for a known language reads the same code, and says much the same.
            let first = |table: &toml::Table| table.get("extensions")?.get(0).cloned();
            let kin = tables
                .values()
                .find(|known| first(&keys).is_some() && first(known) == first(&keys));
            let shared =
                kin.into_iter().flatten().filter(|(key, _)| SHARED_KEYS.contains(&&key[..]));
            let shared = shared.map(|(key, value)| (key.clone(), value.clone())).collect();
            tables.entry(id).or_insert(shared).extend(keys);
        }
        let mut all = Vec::new();
        for (id, table) in tables {
            let language: Language = table.try_into().map_err(|e| format!("[{id}]: {e}"))?;
            all.push(Arc::new(language.completed(id)?));
        }
        all.sort_by_key(|language| !own.contains_key(&language.id));
        Ok(Self(all))
    }

    pub fn all(&self) -> &[Arc<Language>] {
        &self.0
    }

    pub fn by_id(&self, id: &str) -> Result<&Arc<Language>> {
        self.0.iter().find(|language| language.id == id).ok_or_else(|| {
            let known: Vec<_> = self.0.iter().map(|language| language.id.as_str()).collect();
            Error::unusable(format!("there is no language `{id}`; there are {}", known.join(", ")))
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

/// The program that a script's `#!` line runs, itself or through `env`.
pub fn interpreter(script: &[u8]) -> Option<&str> {
    let line = script.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    let mut words = str::from_utf8(line).ok()?.split_whitespace();
    words.find(|word| !word.ends_with("/env") && !word.starts_with('-') && !word.contains('='))
}

impl Language {
    fn completed(mut self, id: String) -> Result<Self, String> {
        let needed = [
            ("extensions", self.extensions.is_empty()),
            ("tools", self.tools.is_empty()),
            ("run", self.run.is_empty()),
        ];
        if let Some((key, _)) = needed.iter().find(|(_, is_missing)| *is_missing) {
            return Err(format!("[{id}] needs `{key}`"));
        }
        let multipliers = [self.time_multiplier, self.memory_multiplier];
        if multipliers.iter().flatten().any(|factor| !(0.01..=100.0).contains(factor)) {
            return Err(format!("[{id}]: a multiplier must lie between 0.01 and 100"));
        }
        if self.name.is_empty() {
            self.name.clone_from(&id);
        }
        Ok(Self { id, ..self })
    }

    /// Whether the compiler is to be given this file.
    pub fn compiles(&self, file: &Path) -> bool {
        has_extension(file, &self.extensions) || has_extension(file, &self.also_compiles)
    }

    pub fn is_header(&self, file: &Path) -> bool {
        has_extension(file, &self.headers)
    }

    pub fn is_code(&self, file: &Path) -> bool {
        self.compiles(file) || self.is_header(file)
    }

    pub fn grammar(&self) -> Option<&'static Grammar> {
        Grammar::for_extension(&self.extensions[0])
    }

    /// Whether its command turns warnings into errors. Then no more lenient build is tried.
    pub fn is_strict(&self) -> bool {
        let mut words = self.compile.iter().flat_map(Template::words);
        words.any(|word| STRICT_FLAGS.iter().any(|flag| word.starts_with(flag)))
    }

    /// Whether a program needs its source files when it runs.
    pub fn runs_from_source(&self) -> bool {
        self.run.uses("entry") && !self.names_follow_classes
    }
}

fn has_extension(file: &Path, among: &[String]) -> bool {
    file.extension()
        .is_some_and(|extension| among.iter().any(|known| extension.eq_ignore_ascii_case(known)))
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
        let text = "[pypy]\nextensions = ['py']\ntools = ['z']\nrun = 'z'";
        let languages = Languages::extended_by(text).unwrap();
        languages.all().iter().for_each(|language| language.check_patterns().unwrap());
        let lack = |said| languages.by_id("pypy").unwrap().lack(said).map(|lack| lack.name);
        assert_eq!(lack("ModuleNotFoundError: No module named 'numpy'").unwrap(), "numpy");
        assert_eq!(lack("ModuleNotFoundError: No module named 'maht'"), None);
    }

    #[test]
    fn mistakes_in_a_users_file_are_named() {
        let mistake = |text| Languages::extended_by(text).err().unwrap();
        assert!(mistake("[c]\n\ncompiel = 'x'").contains("line 3"));
        assert!(mistake("[c]\ncompile = 'cc {source}'").contains("{source}"));
        assert!(mistake("[ruby]\nextensions = ['rb']").contains("`tools`"));
    }
}
