//! What juror knows about one language. `docs/internals/languages.md` explains each key.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::checks::{MemoryCheck, Names};
use super::messages::{Lack, Obstacle, Pattern};
use super::shortcut::Shortcut;
use super::structure::Structure;
use super::template::Template;
use super::warm::{StartScript, WarmStart};
use crate::model::SubmissionResult;
use crate::sandbox::Role;
use crate::syntax::Grammar;

/// Flags with which a course makes the compiler reject more.
const STRICT_FLAGS: [&str; 3] = ["-Werror", "-pedantic-errors", "-Dwarnings"];

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip_deserializing)]
    pub id: String,
    pub name: String,
    like: Option<String>,
    pub aliases: Vec<String>,
    pub rank: Rank,
    pub serves_scripts: bool,
    pub extensions: Vec<String>,
    pub also_compiles: Vec<String>,
    pub as_their_own: Vec<String>,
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
    pub quick_builds: Vec<Shortcut>,
    pub quick_starts: Vec<Shortcut>,
    pub sample: Option<String>,
    pub reuses_hello_cache: bool,
    pub names_follow_classes: bool,
    pub entry_sign: Option<String>,
    pub run: Template,
    warm_start: Option<WarmStart>,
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
    /// By name: what a tool or a program says of code in a related language.
    dialects: BTreeMap<String, Pattern>,
    pub debug_flags: Vec<String>,
    usual_libraries: Vec<String>,
    pub warnings: Option<Pattern>,
    pub any_warning: Option<Pattern>,
    standard_flags: Vec<String>,
    pub memory_check: Option<MemoryCheck>,
    pub names: Names,
}

/// Among right solutions, the one whose language has the lowest number is taken.
#[derive(Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rank {
    /// As the reference, which should run fast.
    pub reference: u8,
    /// For making mutants, which should also build fast.
    pub mutants: u8,
}

impl Default for Rank {
    fn default() -> Self {
        Self { reference: u8::MAX, mutants: u8::MAX }
    }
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

impl Language {
    pub(super) fn completed(mut self, id: String) -> Result<Self, String> {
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

    pub(super) fn check_patterns(&self) -> Result<(), regex::Error> {
        let signs = self.obstacles.iter().map(|obstacle| &obstacle.sign);
        let signs = signs.chain(self.dialects.values());
        signs.chain(&self.warnings).chain(&self.any_warning).try_for_each(Pattern::check)
    }

    /// What this machine lacks, going by what the compiler or the program `said`.
    pub fn lack(&self, said: &str) -> Option<Lack> {
        let is_mistyped = |name: &str| {
            let mut usual = self.usual_libraries.iter();
            usual.any(|it| strsim::osa_distance(it, name) == 1 || *it == format!("{name}.h"))
        };
        let mut met = self.obstacles.iter().filter_map(|obstacle| obstacle.met_in(said));
        met.find(|lack| !is_mistyped(&lack.name))
    }

    /// The related language in which a program that failed like this is written.
    pub fn dialect_of(&self, result: &SubmissionResult) -> Option<&str> {
        let crashes = result.tests.iter().flat_map(|test| &test.detail).map(|it| &it.stderr);
        [&result.message].into_iter().chain(crashes).find_map(|said| {
            let met = self.dialects.iter().find(|(_, sign)| sign.groups_in(said).next().is_some());
            met.map(|(name, _)| name.as_str())
        })
    }

    /// Whether the compiler is to be given this file.
    pub fn compiles(&self, file: &Path) -> bool {
        has_extension(file, &self.extensions) || self.is_foreign(file)
    }

    /// Whether it compiles this file though it is in another language.
    pub fn is_foreign(&self, file: &Path) -> bool {
        has_extension(file, &self.also_compiles)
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
        self.compile.as_ref().is_some_and(|command| Self::are_strict(command.words()))
    }

    pub fn are_strict(flags: &[String]) -> bool {
        flags.iter().any(|word| STRICT_FLAGS.iter().any(|flag| word.starts_with(flag)))
    }

    /// Whether the flag chooses a standard, as the language's `choices` do.
    pub fn is_standard_flag(&self, flag: &str) -> bool {
        self.standard_flags.iter().any(|start| flag.starts_with(start))
    }

    pub fn builds_with_make(&self) -> bool {
        self.structure
            .project
            .as_ref()
            .is_some_and(|it| it.files.iter().any(|name| name == "Makefile"))
    }

    /// `None` too if the language has its own use for the script's variable.
    pub fn start_script(&self) -> Option<StartScript> {
        self.warm_start?.script().filter(|it| !self.environment.contains_key(it.found_through))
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
