//! Reads what a class's programs are compared with: starter code, the problems' own, and earlier years.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::texts;
use crate::language::Languages;
use crate::model::similarity::{Author, Background};
use crate::model::text::visible;
use crate::model::{Error, LateRule, Package, Result, SourceText, Student, Task};
use crate::roster::{self, Class, ClassOptions, Work};
use crate::submission::files::{self, File};
use crate::submission::names::file_stem;
use crate::submission::unpacker::Unpacker;
use crate::submission::{Codebase, Context, MOST_CODE, file_name};

/// A folder beside the tests that holds more code is more likely a class than a handout.
const MOST_FILES_IN_FOLDER: usize = 10;

/// One problem's programs, with their authors.
pub type Programs = Vec<(Author, Vec<SourceText>)>;

pub struct BackgroundReader<'a> {
    pub tasks: &'a [Task],
    pub languages: &'a Languages,
}

impl BackgroundReader<'_> {
    /// `packages` may be empty. `apart` is what may lie in their folders and is not theirs.
    pub fn read(
        &self,
        packages: &[Package],
        starters: &[PathBuf],
        past: &[PathBuf],
        apart: &[&Path],
    ) -> Result<Background> {
        let context = Context::new(&[], self.languages)?;
        let starter = starters.iter().map(|path| starter(path, &context));
        let starter = starter.collect::<Result<Vec<_>>>()?.concat();
        let apart = apart.iter().copied().chain(past.iter().map(PathBuf::as_path));
        let apart: Vec<_> = apart.flat_map(Path::canonicalize).collect();
        let mut background = Background::default();
        for at in 0..self.tasks.len() {
            let own = packages.get(at).map(|package| own_code(package, &apart, &context));
            background.given.push([starter.clone(), own.unwrap_or_default()].concat());
            background.past.push(Vec::new());
        }
        for path in past {
            let (class, year) = (self.class(path)?, name_of(path));
            for (problem, all) in background.past.iter_mut().enumerate() {
                let programs = programs(&class.students, problem).into_iter();
                all.extend(programs.map(|(author, sources)| (author.in_year(&year), sources)));
            }
            if class
                .students
                .iter()
                .flat_map(|it| &it.cells)
                .all(|it| !matches!(it, Work::HandedIn(_)))
            {
                return Err(Error::unreadable(path, "it holds no program for these problems")
                    .help("give each earlier class a --past of its own, laid out as this one is"));
            }
        }
        Ok(background)
    }

    pub fn class(&self, submissions: &Path) -> Result<Class> {
        let options = ClassOptions {
            roster: None,
            gradebook: None,
            overrides: None,
            deadline: None,
            late_rule: &LateRule::default(),
            manual: &[],
            holds_lookalikes: false,
            languages: self.languages,
        };
        roster::read(submissions, self.tasks, &options)
    }
}

pub fn programs(students: &[Student<Work>], problem: usize) -> Programs {
    let programs = students.iter().filter_map(|student| match &student.cells[problem] {
        Work::HandedIn(hand_in) => {
            Some((Author::of(student, &hand_in.shown), texts::whole(&hand_in.bundle)))
        }
        Work::Missing | Work::Unsettled(_) => None,
    });
    programs.collect()
}

/// What a folder or an archive is called, also where the path is `.`.
pub fn name_of(path: &Path) -> String {
    let name = file_name(&path.canonicalize().unwrap_or(path.into()));
    if path.is_dir() { name } else { file_stem(&name) }
}

fn starter(path: &Path, context: &Context) -> Result<Vec<SourceText>> {
    let real = path.canonicalize().map_err(|cause| Error::unreadable(path, cause))?;
    let (top, mut unpacker) = (File::at(real, file_name(path)), Unpacker::default());
    let code = code_of(files::list([(top, false)], &|_| false, context, &mut unpacker)?, context);
    match code.is_empty() {
        true => Err(Error::unreadable(path, "it holds no source file, or hundreds")
            .help("--starter takes the file, folder or archive that students began with")),
        false => Ok(code),
    }
}

/// What cannot be read is left out, since grading must go on.
fn own_code(package: &Package, apart: &[PathBuf], context: &Context) -> Vec<SourceText> {
    let code_in = |top: &Path| -> Vec<_> {
        let entries = WalkDir::new(top).sort_by_file_name().into_iter().filter_entry(|entry| {
            !file_name(entry.path()).starts_with('.') && !apart.iter().any(|it| it == entry.path())
        });
        let files = entries.flatten().map(|entry| {
            let name = file_name(entry.path());
            File { kind: files::kind(&name, context.languages), ..File::at(entry.path(), name) }
        });
        files
            .filter(|it| it.is_code() && it.path.is_file())
            .take(MOST_FILES_IN_FOLDER + 1)
            .collect()
    };
    let folders = package.task.folders.iter().flat_map(|it| it.canonicalize()?.read_dir());
    let additions = package.task.building.additions.iter().map(|it| &it.file.path);
    let named = additions.chain(package.authoring.solutions.iter().map(|it| &it.source.path));
    let tops = folders.flatten().flatten().map(|entry| entry.path());
    let tops = BTreeSet::from_iter(tops.chain(named.flat_map(|it| it.canonicalize())));
    let lists = tops.iter().map(|top| code_in(top)).filter(|it| it.len() <= MOST_FILES_IN_FOLDER);
    let mut seen = BTreeSet::new();
    code_of(lists.flatten().filter(|file| seen.insert(file.path.clone())).collect(), context)
}

fn code_of(files: Vec<File>, context: &Context) -> Vec<SourceText> {
    let code = Codebase::read(files, "", MOST_CODE, context);
    let mut units: Vec<_> = code.units.values().collect();
    // If there is too much, a generated table is left out before a program is.
    units.sort_by_key(|unit| unit.text.len());
    let name = |path: &Path| visible(path.as_os_str().as_encoded_bytes());
    SourceText::whole(units.into_iter().map(|unit| (name(&unit.path), &*unit.text)))
}
