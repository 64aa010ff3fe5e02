//! One entry of `generators.yaml` that makes tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use sha2::{Digest, Sha512};

use crate::model::text::visible;
use crate::model::{Attachment, GeneratorCall, Origin, Recipe, Result, Source};
use crate::package::files::Folder;
use crate::package::formats::icpc::constants::{self, Constants};
use crate::package::parts::programs::{addition, with_headers};
use crate::package::settings::{Table, yaml};

/// The extensions of a test's files, each of which is also a key that gives the file's text.
pub const EXTENSIONS: [&str; 9] = [
    "in",
    "ans",
    "out",
    "yaml",
    "interaction",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
];
/// What a generator calls the files that it writes.
const OWN_NAME: &str = "testcase";
const MOST_COUNT: usize = 100;
const MOST_TRIES: u32 = 1000;
const SEEDS: u32 = 1 << 31;

/// What a folder passes down to its entries.
#[derive(Clone, Default)]
pub struct Inherited {
    pub solver: Solver,
    salt: String,
    retries: u32,
}

#[derive(Clone, Default)]
pub enum Solver {
    #[default]
    Reference,
    Named(PathBuf),
    Nobody,
}

/// A test, apart from where it lies.
#[derive(Clone)]
pub struct Case {
    /// By extension. Empty for a test that is only mentioned.
    files: BTreeMap<&'static str, Origin>,
    pub solver: Solver,
}

/// What entries refer to.
pub struct Sources<'a> {
    pub package: &'a Folder,
    pub constants: &'a Constants,
    /// The files of each generator that has several.
    pub listed: Table,
}

impl Inherited {
    pub fn take(&self, entry: &mut Table, package: &Folder) -> Result<Self> {
        let is_stated = entry.keys().iter().any(|key| key == "solution");
        let solver = match entry.text("solution")?.filter(|name| !name.is_empty()) {
            Some(name) => Solver::Named(program_at(package, entry, "solution", &name)?),
            None if is_stated => Solver::Nobody,
            None => self.solver.clone(),
        };
        let salt = entry.text("random_salt")?.unwrap_or_else(|| self.salt.clone());
        let tries = entry.integer::<u32>("retries")?.map(|tries| tries.clamp(1, MOST_TRIES));
        Ok(Self { solver, salt, retries: tries.map_or(self.retries, |tries| tries - 1) })
    }
}

pub fn is_case(entry: &Value) -> bool {
    let mut keys = ["copy", "generate", "count", "match"].iter().chain(&EXTENSIONS);
    !entry.is_object() || keys.any(|key| entry.get(key).is_some())
}

/// The numbers that `count` stands for, or `None` if it is no list or range of up to 100.
pub fn counts(count: &Value) -> Option<Vec<i64>> {
    let range = |low: i64, high| (low..=high).take(MOST_COUNT + 1).collect();
    let all: Vec<_> = match count {
        Value::Array(items) => items.iter().map(Value::as_i64).collect::<Option<_>>()?,
        Value::String(text) => {
            let (low, high) = text.split_once("..=")?;
            range(low.parse().ok()?, high.parse().ok()?)
        }
        number => range(1, number.as_i64()?),
    };
    (1..=MOST_COUNT).contains(&all.len()).then_some(all)
}

impl Case {
    /// Copied files replace generated ones, and texts replace both.
    pub fn read(
        mut entry: Table,
        count: Option<i64>,
        parent: &Inherited,
        sources: &Sources,
    ) -> Result<Self> {
        let own = parent.take(&mut entry, sources.package)?;
        let mut files = BTreeMap::new();
        if let Some(command) = entry.text("generate")? {
            files.insert("in", Origin::Generated(sources.call(&entry, &command, count, &own)?));
        }
        if let Some(stem) = entry.text("copy")? {
            let copy = |extension| sources.package.file(&format!("generators/{stem}.{extension}"));
            files.extend(EXTENSIONS.iter().filter_map(|it| Some((*it, Origin::Copied(copy(it)?)))));
            if files.is_empty() {
                return Err(entry.error("copy", format!("{}.in is missing", visible(stem))));
            }
        }
        let mut links = Vec::new();
        for extension in EXTENSIONS {
            let text = match entry.take(extension) {
                None => continue,
                Some(value) if extension == "yaml" && value.is_object() => yaml::lines(&value),
                Some(Value::Object(link)) => {
                    links.extend(link.get("link").map(|target| (extension, yaml::plain(target))));
                    continue;
                }
                Some(value) => yaml::plain(&value),
            };
            let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            files.insert(extension, Origin::Text(text + end));
        }
        for (extension, target) in links {
            let origin = files.get(&*target).filter(|it| !matches!(it, Origin::Generated(_)));
            files.extend(origin.cloned().map(|origin| (extension, origin)));
        }
        Ok(Self { files, solver: own.solver })
    }

    pub fn has_input(&self) -> bool {
        self.files.contains_key("in")
    }

    /// Its files are `stem` with their extensions. Its solver is left out.
    pub fn recipe(&self, stem: &Path) -> Option<Recipe> {
        let path = |extension: &str| stem.with_added_extension(extension);
        let mut files =
            EXTENSIONS.iter().filter_map(|it| Some((path(it), self.files.get(it)?.clone())));
        let (file, mut origin) = files.next()?;
        if let Origin::Generated(call) = &mut origin {
            let free = EXTENSIONS.iter().filter(|it| **it == "in" || !self.files.contains_key(*it));
            let written =
                |it: &&str| Attachment { name: format!("{OWN_NAME}.{it}").into(), path: path(it) };
            call.writes = free.map(written).collect();
        }
        Some(Recipe { companions: files.collect(), ..Recipe::new(file, origin) })
    }
}

impl Sources<'_> {
    fn call(
        &self,
        entry: &Table,
        command: &str,
        count: Option<i64>,
        own: &Inherited,
    ) -> Result<GeneratorCall> {
        static SEED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\{seed(:[0-9]+)?\}").expect("a valid pattern"));
        let filled = constants::substitute(entry.file(), command.as_bytes(), self.constants)?;
        let mut command = String::from_utf8_lossy(&filled).into_owned();
        if let Some(count) = count {
            command = command.replace("{count}", &count.to_string());
        }
        let words = shlex::split(&command).unwrap_or_default();
        let Some((name, words)) = words.split_first() else {
            return Err(entry.error("generate", "expected a generator and its arguments"));
        };
        let seed = seed(&own.salt, count.unwrap_or(1), &command);
        let mut tries = (0..=own.retries).map(|earlier| {
            let seed = ((seed + earlier) % SEEDS).to_string();
            words.iter().map(|it| SEED.replace(it, &seed).replace("{name}", OWN_NAME)).collect()
        });
        Ok(GeneratorCall {
            generator: self.generator(entry, name)?,
            arguments: tries.next().unwrap_or_default(),
            retries: tries.collect(),
            ..GeneratorCall::default()
        })
    }

    fn generator(&self, entry: &Table, name: &str) -> Result<Source> {
        let locate =
            |name: &str| program_at(self.package, entry, "generate", &format!("generators/{name}"));
        let listed = self.listed.peek(name).cloned().map(yaml::words).transpose();
        let listed = listed.map_err(|why| self.listed.error(name, why))?.unwrap_or_default();
        let Some((first, others)) = listed.split_first() else {
            let path = locate(name)?;
            return Ok(if path.is_dir() { Source::at(path) } else { with_headers(path, &[]) });
        };
        let additions = others.iter().map(|name| locate(name).map(addition));
        Ok(Source { additions: additions.collect::<Result<_>>()?, ..Source::at(locate(first)?) })
    }
}

fn program_at(package: &Folder, entry: &Table, key: &str, name: &str) -> Result<PathBuf> {
    let path = package.file(name).or_else(|| Some(package.folder(name)?.path.clone()));
    path.ok_or_else(|| entry.error(key, format!("{} is missing", visible(name))))
}

/// The last 31 bits of a SHA-512 hash, so that tests come out as they do in BAPCtools.
fn seed(salt: &str, count: i64, command: &str) -> u32 {
    let number = if count == 1 { String::new() } else { format!(":{}", i128::from(count) - 1) };
    let hash = Sha512::digest(format!("{salt}{number}{}", command.trim()));
    hash.iter().fold(0, |low: u32, byte| low << 8 | u32::from(*byte)) % SEEDS
}
