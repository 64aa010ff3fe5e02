//! Sorts a student's code into programs, each with the files that it needs and no others.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use memchr::memmem;

use super::Context;
use super::files::{File, Kind, is_code_as_text};
use super::names::{Attempt, Claim, extension, stems};
use super::outline::{Family, Outline};
use super::scratch::Scratch;
use crate::compare::open_test_file;
use crate::model::units::{MIB, show_size};
use crate::model::{Error, LineEnds, Result, Source};

/// For all of one student's source files and headers together.
const MAX_CODE_SIZE: u64 = 8 * MIB;

/// One student's files, with the code among them read.
pub struct Codebase {
    pub files: Vec<File>,
    /// By index into `files`.
    units: BTreeMap<usize, Unit>,
}

struct Unit {
    text: Vec<u8>,
    family: Family,
    outline: Outline,
    /// The file's name without extension or attempt number, by which others ask for it.
    module: String,
    attempt: u32,
    is_aside: bool,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// The file that starts it.
    pub entry: usize,
    /// Each file, by the path under which the others look for it.
    pub parts: BTreeMap<PathBuf, usize>,
    pub claim: Claim,
    /// It looks like a test, a tool or a discarded version.
    pub is_aside: bool,
}

impl Codebase {
    /// Code that cannot be read becomes [`Kind::Sealed`].
    pub fn read(mut files: Vec<File>, context: &Context) -> Self {
        let mut units = BTreeMap::new();
        let mut room = MAX_CODE_SIZE;
        for (index, file) in files.iter_mut().enumerate().filter(|(_, file)| file.is_code()) {
            let mut text = match read_text(&file.path, &mut room) {
                Ok(text) => text,
                Err(cause) => {
                    file.kind = Kind::Sealed(cause.to_string());
                    continue;
                }
            };
            let (family, is_script) = match &file.kind {
                Kind::Source(language) => (Family::of(language), language == "shell"),
                _ => (Family::C, false),
            };
            let mut outline =
                Outline::of(&String::from_utf8_lossy(&text), family, file.kind == Kind::Header);
            // Compilers on Windows take these between folders.
            for include in outline.includes.iter_mut().filter(|it| it.contains('\\')) {
                let forward = include.replace('\\', "/");
                text = renamed(&text, include, &forward);
                *include = forward;
            }
            let stem = stems(&file.inner).pop().unwrap_or_default();
            let Attempt { base, number: attempt, .. } = Attempt::of(&stem);
            let is_blank = text.trim_ascii().is_empty() || stem == "__init__";
            let is_aside = is_script || is_blank || context.names.is_aside(&file.inner);
            let module = base.to_owned();
            units.insert(index, Unit { text, family, outline, module, attempt, is_aside });
        }
        Self { files, units }
    }

    /// Every file with a `main` starts a program, and so does one that no program needs.
    pub fn programs(&self, student: &str, context: &Context) -> Vec<Program> {
        let sources = self.units.keys().filter(|&&at| self.files[at].kind != Kind::Header);
        let mut all: Vec<_> = sources.map(|&entry| self.program(entry, student, context)).collect();
        // A test of the solution needs it too, which does not make the solution a part of the test.
        let users = || all.iter().filter(|program| !program.is_aside);
        let pairs = users().flat_map(|user| user.parts.values().map(|&part| (part, user.entry)));
        let needs: BTreeSet<_> = pairs.filter(|(part, user)| part != user).collect();
        let is_needed = |part: usize| {
            let mut users = needs.range((part, 0)..(part + 1, 0));
            users.any(|&(_, user)| !needs.contains(&(user, part)) || self.has_main(user))
        };
        let is_one_problem = context.names.all().len() == 1;
        let claims: BTreeMap<_, _> =
            all.iter().map(|it| (it.entry, it.claim.problems.clone())).collect();
        // `max.py` is still a solution if `sum.py` imports it.
        let serves_another_problem = |program: &Program| {
            let mut users = needs.range((program.entry, 0)..(program.entry + 1, 0));
            let is_other =
                |user: usize| !claims[&user].is_empty() && claims[&user] != program.claim.problems;
            !is_one_problem && program.claim.by_file && users.all(|&(_, user)| is_other(user))
        };
        // So is a `sum.py` with a `main` of its own, which `plot.py` imports.
        let stands_alone = |it: &Program| it.claim.by_file && self.has_main(it.entry);
        all.retain(|it| !is_needed(it.entry) || serves_another_problem(it) || stands_alone(it));
        let with_main: BTreeSet<_> =
            all.iter().filter(|it| self.has_main(it.entry)).map(|it| self.language(it)).collect();
        for program in &mut all {
            program.is_aside |= !self.units[&program.entry].family.is_script()
                && !self.has_main(program.entry)
                && with_main.contains(self.language(program));
        }
        all
    }

    /// The program that starts in this source file.
    pub fn program(&self, entry: usize, student: &str, context: &Context) -> Program {
        let inner = &self.files[entry].inner;
        let mut parts = BTreeMap::from([(inner.clone(), entry)]);
        let mut waiting = vec![(inner.clone(), entry)];
        let mut taken = BTreeSet::from([entry]);
        let mut defined = self.units[&entry].outline.defines.clone();
        while let Some((place, user)) = waiting.pop() {
            for (place, part) in self.needed_by(&place, user, entry, &mut defined) {
                if !parts.contains_key(&place) && taken.insert(part) {
                    parts.insert(place.clone(), part);
                    waiting.push((place, part));
                }
            }
        }
        let claim = self.files[entry].claim(student, &context.names);
        Program { entry, parts, claim, is_aside: self.units[&entry].is_aside }
    }

    pub fn language(&self, program: &Program) -> &str {
        match &self.files[program.entry].kind {
            Kind::Source(language) => language,
            _ => "",
        }
    }

    pub fn are_identical(&self, a: &Program, b: &Program) -> bool {
        let texts = |it: &Program| {
            it.parts.values().map(|at| &self.units[at].text).collect::<BTreeSet<_>>()
        };
        self.language(a) == self.language(b) && texts(a) == texts(b)
    }

    /// Whether the program might need this file, though it does not seem to ask for it.
    pub fn may_complete(&self, file: usize, program: &Program) -> bool {
        let family = self.units[&program.entry].family;
        let Some(unit) = self.units.get(&file).filter(|it| it.family == family) else {
            return false;
        };
        let names_it =
            |part| memmem::find(&self.units[part].text, unit.module.as_bytes()).is_some();
        match family.is_script() {
            true => !unit.is_aside && program.parts.values().any(names_it),
            false => !unit.outline.has_main,
        }
    }

    fn has_main(&self, file: usize) -> bool {
        self.units[&file].outline.has_main
    }

    /// What the file `user`, which is to lie at `place`, asks for and the student has.
    fn needed_by(
        &self,
        place: &Path,
        user: usize,
        entry: usize,
        defined: &mut BTreeSet<String>,
    ) -> Vec<(PathBuf, usize)> {
        let Unit { family, outline, module, .. } = &self.units[&user];
        let kin = || self.units.iter().filter(|(at, unit)| **at != user && unit.family == *family);
        // Java and Python let a file with its own `main` be a part; the entry is then named.
        let helpers = || {
            let is_part = |unit: &Unit| {
                !unit.outline.has_main || matches!(family, Family::Java | Family::Python)
            };
            kin().filter(move |(at, unit)| is_part(unit) && self.files[**at].kind != Kind::Header)
        };
        let where_it_is = |at: usize| (self.files[at].inner.clone(), at);
        let mut found = Vec::new();
        for include in &outline.includes {
            let wanted = Path::new(include);
            let Some(place) = resolved(&place.with_file_name(wanted)) else { continue };
            let stem = stems(wanted).pop().unwrap_or_default();
            let namesakes = kin().filter(|(at, unit)| {
                let inner = &self.files[**at].inner;
                let is_named = unit.module.eq_ignore_ascii_case(&stem)
                    || inner.ends_with(wanted)
                    || *inner == place;
                is_named && extension(inner) == extension(wanted) && !unit.outline.has_main
            });
            found.extend(self.nearest(namesakes, &place, entry).map(|at| (place, at)));
        }
        if self.files[user].kind == Kind::Header {
            let twins = helpers().filter(|(_, unit)| unit.module.eq_ignore_ascii_case(module));
            found.extend(self.nearest(twins, place, entry).map(where_it_is));
        }
        defined.extend(found.iter().flat_map(|(_, at)| self.units[at].outline.defines.clone()));
        if family.has_modules() {
            let home = self.files[entry].inner.parent().unwrap_or(Path::new(""));
            let mut modules: BTreeMap<PathBuf, Vec<_>> = BTreeMap::new();
            for (at, unit) in helpers().filter(|(at, _)| self.files[**at].inner.starts_with(home)) {
                let inner = &self.files[*at].inner;
                let stems = stems(inner);
                let is_index = ["mod", "__init__", "index"].contains(&&*unit.module);
                let own = stems.iter().rev().nth(usize::from(is_index));
                let is_asked = |name: &String| {
                    outline.needs.contains(name) || outline.needs.contains(&name.to_lowercase())
                };
                if own.is_some_and(is_asked) {
                    modules.entry(inner.clone()).or_default().push((at, unit));
                } else if is_asked(&unit.module) && unit.module != *module {
                    let name = format!("{}.{}", unit.module, extension(inner));
                    modules.entry(inner.with_file_name(name)).or_default().push((at, unit));
                }
            }
            for (place, versions) in modules {
                found.extend(
                    self.nearest(versions.into_iter(), &place, entry).map(|at| (place, at)),
                );
            }
        } else {
            let offered: BTreeSet<_> = helpers()
                .flat_map(|(_, unit)| unit.outline.defines.intersection(&outline.needs))
                .collect();
            for name in offered {
                let offers = helpers().filter(|(_, unit)| unit.outline.defines.contains(name));
                if let Some(at) =
                    (!defined.contains(name)).then(|| self.nearest(offers, place, entry)).flatten()
                {
                    defined.extend(self.units[&at].outline.defines.clone());
                    found.push(where_it_is(at));
                }
            }
        }
        found
    }

    /// The closest to `place`; among equals, the one of the entry's attempt, or else the latest.
    fn nearest<'a>(
        &self,
        offers: impl Iterator<Item = (&'a usize, &'a Unit)>,
        place: &Path,
        entry: usize,
    ) -> Option<usize> {
        let best = offers.max_by_key(|&(&at, unit)| {
            let File { inner, upload, .. } = &self.files[at];
            let folders = inner.parent().into_iter().flatten();
            let shared = folders.zip(place).take_while(|(a, b)| a == b).count();
            let is_of_attempt = unit.attempt == self.units[&entry].attempt;
            let depth = Reverse(inner.iter().count());
            (shared, !unit.is_aside, depth, is_of_attempt, *upload, unit.attempt)
        });
        best.map(|(&at, _)| at)
    }

    /// A lone file stays where it is. Several are copied to a folder of their own.
    pub fn source(
        &self,
        program: &Program,
        context: &Context,
        scratch: &mut Scratch,
    ) -> Result<Source> {
        let entry = &self.files[program.entry];
        let is_text =
            |place: &Path| is_code_as_text(&place.to_string_lossy(), context.options.code);
        if program.parts.len() == 1 {
            let is_plain =
                entry.path.extension() == entry.inner.extension() && !is_text(&entry.inner);
            let language = (!is_plain).then(|| self.language(program).to_owned());
            return Ok(Source { language, ..Source::at(&entry.path) });
        }
        let shared = |folder: &&Path| program.parts.keys().all(|place| place.starts_with(folder));
        let top = entry.inner.ancestors().skip(1).find(shared).unwrap_or(Path::new(""));
        // The builder compiles every source file, so one that is included must pass for a header.
        let includes = program.parts.values().flat_map(|at| &self.units[at].outline.includes);
        let included: BTreeSet<_> = includes
            .filter(|name| {
                let mut parts =
                    program.parts.iter().filter(|(_, at)| self.files[**at].kind != Kind::Header);
                parts.any(|(place, at)| {
                    *at != program.entry && place.file_name() == Path::new(name).file_name()
                })
            })
            .collect();
        let mut source = Source::at(scratch.new_path()?);
        for (place, at) in &program.parts {
            let unit = &self.units[at];
            let mut name = place.strip_prefix(top).unwrap_or(place).to_owned();
            if is_text(&name) {
                name.set_extension("");
            }
            if included.iter().any(|it| Path::new(it).file_name() == name.file_name()) {
                name.add_extension("h");
            } else if self.files[*at].kind != Kind::Header
                && name.extension().is_some_and(|it| it != "C")
            {
                name.set_extension(extension(&name));
            }
            if *at == program.entry {
                source.entry = match unit.family {
                    Family::C | Family::Go => None,
                    Family::Java => {
                        unit.outline.main_class.clone().filter(|_| unit.outline.has_main)
                    }
                    _ => Some(name.display().to_string()),
                };
            }
            let text = included
                .iter()
                .fold(unit.text.clone(), |text, name| renamed(&text, name, &format!("{name}.h")));
            let path = source.path.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&source.path))
                .and_then(|()| fs::write(&path, text))
                .map_err(|cause| Error::cannot(format_args!("copy {}", entry.shown), cause))?;
        }
        Ok(source)
    }
}

fn read_text(path: &Path, room: &mut u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("over {} of code", show_size(MAX_CODE_SIZE)));
    let size = path.metadata()?.len();
    *room = room.checked_sub(size).ok_or_else(too_large)?;
    let mut text = Vec::new();
    open_test_file(path, LineEnds::Normalised)?.take(2 * size).read_to_end(&mut text)?;
    Ok(text)
}

/// Without `.` and `..`, unless it leaves the student's files.
fn resolved(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

/// Turns each `"old"` into `"new"`.
fn renamed(text: &[u8], old: &str, new: &str) -> Vec<u8> {
    let mut changed = text.to_vec();
    for at in memmem::rfind_iter(text, &format!("\"{old}\"")) {
        changed.splice(at + 1..at + 1 + old.len(), new.bytes());
    }
    changed
}
