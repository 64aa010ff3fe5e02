//! Joins an author's code to a teacher's unit tests, which ask for modules or classes by name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bundle::{Bundle, FileContent, Form, file_name};
use super::codebase::Codebase;
use super::context::Context;
use super::edits::{self, Replacement};
use super::link::Linker;
use super::paths::{common_folder, place_of};
use super::selection::{ProgramPart, Selection};
use super::unit::Unit;
use crate::model::{Doubt, Suite, SuiteLanguage, Wanted};

/// Files with which a student could configure the framework.
const FRAMEWORK_SETTINGS: [&str; 3] = ["pytest.ini", "META-INF", "junit-platform.properties"];
const FRAMEWORK_PACKAGES: [&str; 6] =
    ["org.junit.", "junit.", "org.hamcrest.", "org.opentest4j.", "org.assertj.", "juror."];

/// How surely a file is what the tests ask for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sureness {
    /// It defines something that they take from the module.
    Contents,
    /// They take it from the package, as in `from shapes import circle`.
    Member,
    Name,
}

impl Codebase {
    /// The versions of the file that the tests most surely ask for.
    pub(super) fn entries_for_suite(
        &self,
        suite: &Suite,
        is_for: impl Fn(&Unit) -> bool,
    ) -> Vec<Arc<Unit>> {
        let mut offers = Vec::new();
        for unit in self.units.values().filter(|unit| is_admitted(suite, unit)) {
            let sureness = suite.wanted.iter().map(|wanted| sureness(suite, wanted, unit));
            let best = sureness.zip((0..suite.wanted.len()).rev()).max();
            let Some((Some(sureness), rank)) = best else { continue };
            let is_surely_wanted = suite.wanted[suite.wanted.len() - 1 - rank].is_sure;
            let is_free = unit.claim.problems.is_empty();
            if is_for(unit) || sureness > Sureness::Contents && (is_free || is_surely_wanted) {
                offers.push(((sureness, rank, is_for(unit), !unit.is_aside), unit));
            }
        }
        let best = offers.iter().map(|(rank, _)| *rank).max();
        let best = offers.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, it)| it);
        let mut entries: Vec<_> = best.cloned().collect();
        // The modules of one package are parts of one program, and no rivals.
        if entries.iter().any(|it| it.module != entries[0].module)
            && entries.iter().all(|it| is_member(suite, it))
        {
            let first = entries[0].module.clone();
            entries.retain(|it| it.module == first);
        }
        entries
    }

    /// `entry` with all else that the tests ask for, each part at its place beside the tests.
    pub(super) fn select_for_suite(
        &self,
        suite: &Suite,
        entry: &Arc<Unit>,
        more: &[usize],
    ) -> Selection {
        let mut linker = Linker::new(self, entry, &entry.language);
        linker.pool.retain(|unit| is_admitted(suite, unit));
        let mut asked = Vec::new();
        for wanted in &suite.wanted {
            let names = wanted.members.iter().map(|it| (Sureness::Member, it));
            for (level, name) in [(Sureness::Name, &wanted.name)].into_iter().chain(names) {
                let is_it = |unit: &&Arc<Unit>| {
                    sureness(suite, wanted, unit) == Some(level)
                        && (level == Sureness::Name || unit.is_called(name))
                };
                let offer = [entry].into_iter().find(is_it).cloned();
                let Some(unit) =
                    offer.or_else(|| linker.nearest(linker.pool.iter().filter(is_it), None))
                else {
                    continue;
                };
                let member = (level == Sureness::Member).then_some(name);
                asked.push((linker.take(&unit), wanted, member));
                if level == Sureness::Name && !unit.is_index() {
                    break;
                }
            }
        }
        if asked.iter().all(|(at, ..)| *at != 0) {
            let unmet = suite.wanted.iter().filter(|it| asked.iter().all(|(_, met, _)| met != it));
            let likeliest = unmet.rev().max_by_key(|it| sureness(suite, it, entry));
            if let Some(wanted) = likeliest.filter(|_| suite.language == SuiteLanguage::Python) {
                if sureness(suite, wanted, entry).is_none() {
                    let (file, name) = (file_name(&entry.path), &wanted.name);
                    linker.selection.guess =
                        Some(format!("{file} was taken for the module `{name}`"));
                }
                asked.insert(0, (0, wanted, None));
            }
        }
        for file in more {
            match self.units.get(file).filter(|unit| unit.fits(&entry.language)) {
                Some(unit) => drop(linker.take(unit)),
                None => drop(linker.selection.extras.insert(*file)),
            }
        }
        let mut selection = linker.finish();
        if suite.language == SuiteLanguage::Python {
            place_modules(&mut selection, &asked);
        }
        if entry.outline().acts_on_import && !suite.starts_processes {
            selection
                .guess
                .get_or_insert("it reads or prints by itself when the tests import it".into());
        }
        Selection { is_aside: false, ..selection }
    }

    /// It holds none of the tests. Also returns the indices of the files that it is known to use.
    pub(super) fn bundle_for_suite(
        &self,
        suite: &Suite,
        selection: &Selection,
        problem: usize,
        context: &Context,
    ) -> (Bundle, BTreeSet<usize>) {
        let mut bundle = Bundle {
            own: selection.own().map(|part| Arc::clone(&part.unit)).collect(),
            guess: selection.guess.clone().map(Doubt::of_environment),
            suite_files: suite
                .files
                .iter()
                .filter(|it| !it.needs.is_empty())
                .map(|it| it.name.clone())
                .collect(),
            ..Bundle::of(Form::Source(Arc::clone(&selection.language)))
        };
        let mut used: BTreeSet<_> = selection.files().collect();
        let home = common_folder(selection.own().map(|part| &*part.unit.path));
        for found in self.data_of(selection, &home, problem, context) {
            let inner = &self.files[found.file].inner;
            let is_setting =
                inner.iter().any(|name| FRAMEWORK_SETTINGS.iter().any(|it| name == *it));
            if !is_setting && self.units.get(&found.file).is_none_or(|it| is_admitted(suite, it)) {
                used.insert(found.file);
                for name in
                    inner.strip_prefix(&home).map(PathBuf::from).into_iter().chain(found.names)
                {
                    bundle.files.insert(name.clone(), self.content(found.file));
                    bundle.data.push(name);
                }
            }
        }
        let added = context.added_code(problem, &selection.language);
        for part in selection.own() {
            let (name, text) = match suite.language {
                SuiteLanguage::Python => {
                    (part.place.clone(), edits::text_of(&part.unit, selection))
                }
                SuiteLanguage::Java => java_file(suite, part, selection),
            };
            if part.unit.file == selection.entry.file
                || !added.iter().any(|it| part.unit.is_called(&it.stem))
            {
                bundle.entry.get_or_insert(name.clone());
                bundle.sources.push(name.clone());
                bundle.files.insert(name, FileContent::InMemory(text));
            }
        }
        for unit in added {
            bundle.files.insert(unit.path.clone(), FileContent::InMemory(Arc::clone(&unit.text)));
            bundle.sources.push(unit.path.clone());
            bundle.added.push(unit.path.clone());
        }
        bundle.sources = Vec::from_iter(BTreeSet::from_iter(bundle.sources));
        let left_out = (0..self.files.len()).filter(|at| !used.contains(at));
        bundle.left_out = left_out.map(|at| self.files[at].inner.clone()).collect();
        (bundle, used)
    }
}

/// The problem's unit tests, if it has any and they can test this file.
pub(super) fn suite_for<'a>(
    entry: &Unit,
    problem: usize,
    context: &Context<'a>,
) -> Option<&'a Suite> {
    context.problems[problem].kind.suite().filter(|suite| is_admitted(suite, entry))
}

/// Whether it may lie beside the tests: it takes the place of nothing that they count on.
fn is_admitted(suite: &Suite, unit: &Unit) -> bool {
    if unit.language.id != suite.language.id() {
        return false;
    }
    let teachers = suite.files.iter().filter_map(|file| file.name.file_stem()?.to_str());
    let taken =
        teachers.filter(|it| *it != "__init__").chain(suite.reserved.iter().map(|it| &**it));
    let mut taken =
        taken.map(|name| name == unit.module || unit.is_index() && unit.folder().ends_with(name));
    let outline = unit.outline();
    let imports = outline.imports.iter().map(|it| it.path.join(".") + ".");
    let package = outline.package.iter().map(|it| it.path.join(".") + ".");
    let is_framework = |path: String| FRAMEWORK_PACKAGES.iter().any(|it| path.starts_with(it));
    let is_own_test = unit.is_aside
        && (imports.clone().any(is_framework)
            || imports.clone().any(|it| it == "unittest." || it == "pytest.")
            || unit.module.starts_with("test_"));
    !taken.any(|it| it) && !package.into_iter().any(is_framework) && !is_own_test
}

fn sureness(suite: &Suite, wanted: &Wanted, unit: &Unit) -> Option<Sureness> {
    let definitions = &unit.outline().definitions;
    match suite.language {
        SuiteLanguage::Java => (definitions.contains(&wanted.name) || unit.module == wanted.name)
            .then_some(Sureness::Name),
        SuiteLanguage::Python if unit.is_called(&wanted.name) => Some(Sureness::Name),
        SuiteLanguage::Python => {
            // `circle.py` may hold the function `circle` of the module that is wanted.
            let is_package = unit.folder().ends_with(&wanted.name)
                || !wanted.is_sure && wanted.members.is_disjoint(definitions);
            if is_package && wanted.members.contains(&unit.module) {
                Some(Sureness::Member)
            } else {
                (!wanted.members.is_disjoint(definitions)).then_some(Sureness::Contents)
            }
        }
    }
}

fn is_member(suite: &Suite, unit: &Unit) -> bool {
    suite.wanted.iter().any(|wanted| sureness(suite, wanted, unit) == Some(Sureness::Member))
}

/// Puts each part that is `asked` for where the tests import it, and the others around them.
fn place_modules(selection: &mut Selection, asked: &[(usize, &Wanted, Option<&String>)]) {
    let mut moves = Vec::new();
    for &(at, wanted, member) in asked {
        let ProgramPart { unit, place, .. } = &selection.parts[at];
        let mut target: PathBuf =
            wanted.package.iter().chain([&wanted.name]).chain(member).collect();
        target = if unit.stem == "__init__" {
            target.join("__init__.py")
        } else {
            target.with_extension("py")
        };
        moves.push((at, place.clone(), target));
    }
    // The author's folder that becomes the working folder, and the package that lacks there.
    let (mut home, mut package) = match moves.first() {
        Some((_, place, target)) => (place.clone(), target.clone()),
        None => (place_of(&selection.entry.path), "entry".into()),
    };
    (home.pop(), package.pop());
    while package.file_name().is_some() && home.file_name() == package.file_name() {
        (home.pop(), package.pop());
    }
    for part in &mut selection.parts {
        let alone = Path::new(part.place.file_name().unwrap_or_default());
        let above = home.ancestors().find_map(|folder| part.place.strip_prefix(folder).ok());
        let is_moved = part.place.starts_with(&home) && part.unit.stem == "__init__";
        part.place = if is_moved { &package } else { Path::new("") }.join(above.unwrap_or(alone));
    }
    let mut placed = BTreeSet::new();
    for (at, _, target) in moves {
        // The author's other modules may still import it by its own name.
        let copy = selection.parts[at].clone();
        if !placed.insert(at) || copy.place != target && selection.parts.len() > 1 {
            selection.parts.push(copy);
        }
        selection.parts[at].place = target;
    }
    selection.parts.retain(|part| part.place != Path::new("__init__.py"));
}

/// The file's name and text, in the package where the tests look for its class.
fn java_file(suite: &Suite, part: &ProgramPart, selection: &Selection) -> (PathBuf, Arc<[u8]>) {
    let package_of = |unit: &Unit| {
        unit.outline().package.iter().flat_map(|it| it.path.clone()).collect::<Vec<_>>()
    };
    // A package moves as a whole, to where the first of its wanted classes belongs.
    let moved = |package: &[String]| -> Option<Vec<String>> {
        let units = selection.own().map(|it| &*it.unit).filter(|it| package_of(it) == package);
        let first = suite
            .wanted
            .iter()
            .find(|it| units.clone().any(|unit| sureness(suite, it, unit).is_some()))?;
        let is_fine = suite.wanted.iter().any(|it| it.name == first.name && it.package == package);
        (!is_fine).then(|| first.package.clone())
    };
    let (unit, outline) = (&part.unit, part.unit.outline());
    let mut changes: Vec<Replacement> = Vec::new();
    let own = package_of(unit);
    let package = moved(&own).unwrap_or(own.clone());
    if package != own {
        let statement = if package.is_empty() {
            String::new()
        } else {
            format!("package {};", package.join("."))
        };
        changes.push((outline.package.as_ref().map_or(0..0, |it| it.statement.clone()), statement));
    }
    for import in &outline.imports {
        let length =
            import.path.iter().take_while(|it| !it.starts_with(char::is_uppercase)).count();
        if let Some(target) = moved(&import.path[..length]).filter(|_| length > 0) {
            let written = String::from_utf8_lossy(&unit.text[import.statement.clone()]);
            let mended = written.replacen(&import.path[..length].join("."), &target.join("."), 1);
            changes.push((
                import.statement.clone(),
                if target.is_empty() { String::new() } else { mended },
            ));
        }
    }
    // A class of the author's must not stand in for JUnit's, or clash with the tests' own.
    let tests = suite.files.iter().flat_map(|file| &file.parts).map(|part| &part.name);
    let taken: BTreeSet<_> = suite.reserved.iter().chain(tests).collect();
    let defined = selection.own().flat_map(|it| &it.unit.outline().definitions);
    changes.extend(edits::renamed(
        unit,
        &Vec::from_iter(defined.filter(|it| taken.contains(it)).cloned()),
    ));
    let text = String::from_utf8_lossy(&edits::applied(&unit.text, changes)).as_bytes().into();
    let stem = match &outline.public_class {
        Some(class) if taken.contains(class) => format!("own_{class}"),
        class => class.clone().unwrap_or(unit.module.clone()),
    };
    (PathBuf::from_iter(&package).join(format!("{stem}.java")), text)
}
