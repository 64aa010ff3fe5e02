//! Tells the teacher's helpers from what students are to write. A solution or a stub often lies
//! beside the tests, and must never take the place of a student's file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::code::CodeFile;
use super::libraries;
use crate::model::{Owner, SuiteLanguage, Wanted};
use crate::package::files::as_text;
use crate::syntax::{Declared, ImportedName};

/// A file whose name holds one of these is taken for the teacher's without a doubt.
const HELPER_WORDS: [&str; 15] = [
    "test", "help", "util", "common", "base", "abstract", "fixture", "mixin", "support", "data",
    "cases", "grader", "check", "oracle", "__init__",
];

pub struct Ownership<'a> {
    pub language: SuiteLanguage,
    pub code: &'a [CodeFile],
    /// The files with tests, by index.
    pub roots: &'a BTreeSet<usize>,
    /// The names of modules or classes that students write.
    pub students: BTreeSet<String>,
    /// The names of those that the problem includes in every build.
    pub included: BTreeSet<String>,
}

/// What the tests need, directly or not.
#[derive(Default)]
pub struct Needs {
    /// For each of the teacher's files that is needed, those that it needs itself.
    pub files: BTreeMap<usize, BTreeSet<usize>>,
    /// For those of them that are not plainly the teacher's.
    pub owners: BTreeMap<usize, Owner>,
    pub wanted: Vec<Wanted>,
    pub reserved: BTreeSet<String>,
}

impl Ownership<'_> {
    pub fn settle(mut self) -> Needs {
        let mut needs = self.needs();
        let unclear = needs.files.keys().copied().filter(|&file| !self.is_plainly_helper(file));
        let unclear: Vec<_> = unclear.collect();
        // Tests that ask nothing of students would give everyone the same mark.
        if needs.wanted.iter().all(|it| !it.is_sure && self.is_usual(&it.name)) {
            self.students.extend(unclear.iter().map(|&file| self.code[file].stem()));
            return self.needs();
        }
        let has_test_folder =
            self.roots.iter().all(|&it| self.code[it].folder().starts_with("src/test"));
        for file in unclear {
            let own = &self.code[file];
            let is_either = has_test_folder && own.folder().starts_with("src/main/java");
            needs.owners.insert(file, if is_either { Owner::Either } else { Owner::Unclear });
            if is_either {
                self.want(&mut needs, &[&own.found.package[..], &[own.stem()]].concat(), []);
            }
        }
        needs
    }

    fn needs(&self) -> Needs {
        let (mut needs, mut waiting) = (Needs::default(), Vec::from_iter(self.roots.clone()));
        while let Some(file) = waiting.pop() {
            if !needs.files.contains_key(&file) {
                let direct = match self.language {
                    SuiteLanguage::Python => self.follow_imports(file, &mut needs),
                    SuiteLanguage::Java => self.follow_classes(file, &mut needs),
                };
                waiting.extend(&direct);
                needs.files.insert(file, direct);
            }
        }
        needs.wanted.retain(|it| !self.included.contains(&it.name));
        needs.wanted.sort_by_key(|it| (!it.is_sure, self.is_usual(&it.name)));
        needs
    }

    fn is_usual(&self, name: &str) -> bool {
        self.language == SuiteLanguage::Java && libraries::is_usual_class(name)
    }

    fn is_students(&self, name: &str) -> bool {
        self.students.iter().any(|it| it.eq_ignore_ascii_case(name))
    }

    fn is_teachers(&self, file: usize) -> bool {
        let own = &self.code[file];
        let is_among_tests =
            self.roots.iter().any(|&it| self.code[it].folder().starts_with(own.folder()));
        let is_in_students_package = self.language == SuiteLanguage::Python
            && !is_among_tests
            && own.folder().iter().any(|folder| self.is_students(&as_text(folder)));
        self.roots.contains(&file) || !self.is_students(&own.stem()) && !is_in_students_package
    }

    fn is_plainly_helper(&self, file: usize) -> bool {
        let (own, name) = (&self.code[file], self.code[file].stem().to_lowercase());
        self.roots.contains(&file)
            || HELPER_WORDS.iter().any(|word| name.contains(word))
            || name.starts_with("ref")
            || ["unittest", "pytest", "org.junit"].iter().any(|it| own.imports(it))
            || own.found.all.first().is_some_and(|it| it.kind == Declared::Interface)
    }

    fn want(&self, needs: &mut Needs, path: &[String], members: impl IntoIterator<Item = String>) {
        let Some((name, package)) = path.split_last() else { return };
        let known = needs.wanted.iter().position(|it| it.name == *name && it.package == package);
        let at = known.unwrap_or_else(|| {
            let (name, package, is_sure) = (name.clone(), package.into(), self.is_students(name));
            needs.wanted.push(Wanted { package, name, members: BTreeSet::new(), is_sure });
            needs.wanted.len() - 1
        });
        needs.wanted[at].members.extend(members);
    }

    fn follow_imports(&self, file: usize, needs: &mut Needs) -> BTreeSet<usize> {
        let own = &self.code[file];
        let around = own.folder().ancestors();
        let implied =
            around.flat_map(|it| ["__init__.py", "conftest.py"].map(|name| it.join(name)));
        let mut direct: BTreeSet<_> =
            implied.filter_map(|name| self.teachers_file(&name)).collect();
        let all_uses = || own.found.uses.iter().map(|(_, name)| name.clone());
        for import in &own.found.imports {
            let (path, member) = (absolute(import, own.folder()), import.member.as_ref());
            let whole: Vec<_> = path.iter().chain(member).cloned().collect();
            let module = |path: &[String]| self.teachers_module(path, own.folder());
            direct.extend(module(&path).into_iter().chain(module(&whole)));
            let is_package = |at: usize| self.code[at].stem() == "__init__";
            match (module(&path), member) {
                _ if module(&whole).is_some() => {}
                (Some(at), Some(name)) if is_package(at) && !self.code[at].text.contains(name) => {
                    self.want(needs, &whole, all_uses());
                }
                (Some(_), _) => {}
                (None, _) if path.is_empty() => self.want(needs, &whole, all_uses()),
                (None, _)
                    if libraries::is_python_library(&path[0]) && !self.is_students(&path[0]) =>
                {
                    needs.reserved.insert(path[0].clone());
                }
                (None, Some(name)) if name != "*" => self.want(needs, &path, [name.clone()]),
                (None, _) => self.want(needs, &path, all_uses()),
            }
        }
        // Tests also start a student's file as a program, or import it by a quoted name.
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let scripts =
            own.text.split(|c| !is_word(c) && c != '.').filter_map(|it| it.strip_suffix(".py"));
        let quoted = own.text.split(['"', '\'']).filter(|it| self.students.contains(*it));
        for name in scripts.filter(|it| !it.is_empty() && it.chars().all(is_word)).chain(quoted) {
            let is_known = needs.wanted.iter().any(|it| it.name == name);
            let is_helper = |at: usize| self.is_teachers(at) && self.is_plainly_helper(at);
            let mut namesakes = (0..self.code.len()).filter(|&at| self.code[at].stem() == name);
            if !is_known && !namesakes.any(is_helper) && !libraries::is_python_library(name) {
                self.want(needs, &[name.into()], []);
            }
        }
        direct
    }

    fn teachers_file(&self, name: &Path) -> Option<usize> {
        self.code.iter().position(|it| it.file.name == name).filter(|&at| self.is_teachers(at))
    }

    fn teachers_module(&self, path: &[String], folder: &Path) -> Option<usize> {
        let path = Some(PathBuf::from_iter(path)).filter(|_| !path.is_empty())?;
        let places = folder.ancestors().map(|base| base.join(&path));
        let mut names = places.flat_map(|it| [it.join("__init__.py"), it.with_extension("py")]);
        names.find_map(|name| self.teachers_file(&name))
    }

    fn follow_classes(&self, file: usize, needs: &mut Needs) -> BTreeSet<usize> {
        let (own, mut direct) = (&self.code[file], BTreeSet::new());
        let imports = &own.found.imports;
        let is_class = |name: &&String| name.starts_with(char::is_uppercase);
        let inner: Vec<_> = own.types().into_iter().map(|it| &it.name).collect();
        for name in
            BTreeSet::from_iter(own.found.uses.iter().map(|(_, name)| name).filter(is_class))
        {
            let import = imports
                .iter()
                .find_map(|it| Some(&it.path[..it.path.iter().position(|part| part == name)?]));
            if inner.contains(&name) || import.is_some_and(libraries::is_java_library) {
                continue;
            }
            let starred = imports.iter().filter(|it| it.member.is_some()).map(|it| &it.path[..]);
            let starred = starred.filter(|it| !libraries::is_java_library(it));
            let mut packages = match import {
                Some(package) => vec![package],
                None => starred.chain([&own.found.package[..]]).collect(),
            };
            // What follows a class in an import is a member of it.
            packages.retain(|package| !package.iter().any(|it| is_class(&it)));
            let defines = |&at: &usize| {
                let found = &self.code[at].found;
                packages.contains(&&found.package[..])
                    && found.all.iter().any(|it| it.name == *name)
            };
            match (0..self.code.len()).filter(|&at| self.is_teachers(at)).find(defines) {
                Some(helper) => drop(direct.insert(helper)),
                None if libraries::is_reserved_class(name) && !self.is_students(name) => {
                    needs.reserved.insert(name.clone());
                }
                None => packages.iter().for_each(|package| {
                    self.want(needs, &[package, std::slice::from_ref(name)].concat(), []);
                }),
            }
        }
        direct
    }
}

/// The module's dotted path from the problem's folder, if the import is relative.
fn absolute(import: &ImportedName, folder: &Path) -> Vec<String> {
    let base = import.level.checked_sub(1).and_then(|up| folder.ancestors().nth(up));
    let base = base.into_iter().flatten().map(|name| as_text(name).into_owned());
    base.chain(import.path.iter().cloned()).collect()
}
