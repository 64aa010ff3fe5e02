//! Refuses a problem that would give submissions its answers, hidden inputs or own programs.

use std::collections::HashMap;
use std::fs::Metadata;
use std::path::Path;

use walkdir::WalkDir;

use super::pairing::{is_same_file, text};
use super::roles::{self, Sign};
use super::{fault, wording};
use crate::model::{Attachment, Package, Result, Solution, Submission, Test};
use crate::os;

/// A shorter file may equal a test's by chance, so only its name can make it a copy.
const SHORTEST_TELLING: u64 = 8;
const SOLUTION_FOLDERS: [&str; 2] = ["solutions", "submissions"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// It is no secret, and neither is a hidden input that equals it.
    VisibleInput,
    HiddenInput,
    VisibleAnswer,
    HiddenAnswer,
    RightSolution,
    /// A copy of such a program may be a stub that submissions replace.
    OtherProgram,
}

/// One of the problems' own files.
struct Own<'a> {
    path: &'a Path,
    kind: Kind,
    inode: (u64, u64),
}

/// A file that submissions get: all of them, or only while `test` runs.
struct Given<'a> {
    file: &'a Attachment,
    test: Option<&'a Test>,
}

pub fn check(problems: &[Package]) -> Result<()> {
    if problems.iter().flat_map(given).next().is_none() {
        return Ok(());
    }
    let mut by_size = HashMap::<_, Vec<_>>::new();
    for (path, kind) in problems.iter().flat_map(own_files) {
        if let Some(found) = path.metadata().ok().filter(Metadata::is_file) {
            by_size.entry(found.len()).or_default().push(Own { path, kind, inode: inode(&found) });
        }
    }
    for problem in problems {
        let leaks = given(problem).filter_map(|given| {
            let leak =
                given.leak(&by_size).or_else(|| among_solutions(problem, &given.file.path))?;
            Some(format!("{} {leak}", wording::path(&given.file.path)))
        });
        let mut leaks: Vec<_> = leaks.chain(copied_solution_folders(problem)).collect();
        // ICPC's `include/default` adds a file once for each language.
        leaks.dedup();
        if !leaks.is_empty() {
            let message = format!(
                "submissions could read what they must not; take these out of the files that \
                 the problem includes:{}",
                wording::list(&leaks, String::clone)
            );
            return Err(fault(
                problem.settings_file.as_ref().unwrap_or(&problem.task.folders[0]),
                message,
            ));
        }
    }
    Ok(())
}

fn given(problem: &Package) -> impl Iterator<Item = Given<'_>> {
    let to_all =
        problem.task.building.additions.iter().map(|it| Given { file: &it.file, test: None });
    let tests = problem.task.tests.iter();
    to_all
        .chain(tests.flat_map(|it| it.files.iter().map(move |file| Given { file, test: Some(it) })))
}

fn own_files(problem: &Package) -> Vec<(&Path, Kind)> {
    let mut files = Vec::new();
    for Test { input, answer, visible, .. } in &problem.task.tests {
        files.push((&**input, if *visible { Kind::VisibleInput } else { Kind::HiddenInput }));
        let kind = if *visible { Kind::VisibleAnswer } else { Kind::HiddenAnswer };
        files.extend(answer.iter().map(|answer| (&**answer, kind)));
    }
    files.extend(right_solutions(problem).map(|path| (path, Kind::RightSolution)));
    let judges = problem.task.judges().map(|it| &it.source);
    let others = problem
        .authoring
        .solutions
        .iter()
        .map(|it| &it.source)
        .chain(judges)
        .chain(&problem.authoring.generator);
    files.extend(others.map(|source| (&*source.path, Kind::OtherProgram)));
    files
}

/// Each is a file or a folder.
fn right_solutions(problem: &Package) -> impl Iterator<Item = &Path> {
    let reference = match &problem.authoring.reference {
        Some(Submission::Source(source)) => Some(source),
        _ => None,
    };
    let accepted =
        problem.authoring.solutions.iter().filter(|it| Solution::is_right(it)).map(|it| &it.source);
    reference.into_iter().chain(accepted).map(|source| &*source.path)
}

impl Given<'_> {
    /// What it gives away, as the rest of a sentence about it.
    fn leak(&self, by_size: &HashMap<u64, Vec<Own>>) -> Option<String> {
        let path = &self.file.path;
        let found = path.metadata().ok()?;
        let alike = by_size.get(&found.len())?;
        // Nothing that a program does on a hidden test is shown, so it may see any input there.
        let may_be_input = self.test.is_some_and(|test| !test.visible)
            || alike.iter().any(|it| it.kind == Kind::VisibleInput && is_same_file(it.path, path));
        let secrets = alike.iter().filter(|own| match own.kind {
            Kind::VisibleInput => false,
            Kind::HiddenInput => !may_be_input,
            _ => true,
        });
        if let Some(own) = secrets.clone().find(|own| own.inode == inode(&found)) {
            return Some(format!("is {}", own.kind.name()));
        }
        let mut suspects = secrets.filter(|own| self.may_copy(own, found.len()));
        let own = suspects.find(|own| is_same_file(own.path, path))?;
        Some(format!("is a copy of {}, {}", wording::path(own.path), own.kind.name()))
    }

    /// Whether equal bytes would make it a copy. A task may well be to print a file that it gets.
    fn may_copy(&self, own: &Own, size: u64) -> bool {
        let name = self.file.name.file_name().unwrap_or_default();
        let is_named_alike = Some(name) == own.path.file_name()
            || roles::read(&text(name), None).is_some_and(|it| it.sign != Sign::Guess);
        let is_telling = size >= SHORTEST_TELLING;
        match own.kind {
            _ if size == 0 => false,
            Kind::VisibleInput | Kind::OtherProgram => false,
            Kind::RightSolution => true,
            Kind::VisibleAnswer => is_named_alike && self.test.is_none(),
            Kind::HiddenInput | Kind::HiddenAnswer => match self.test {
                None => is_named_alike || is_telling,
                Some(test) => {
                    let is_own_answer =
                        test.answer.as_ref().is_some_and(|it| is_same_file(it, own.path));
                    Some(name) == own.path.file_name()
                        || (test.visible && is_telling && !is_own_answer)
                }
            },
        }
    }
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::VisibleInput => "an input",
            Self::HiddenInput => "a hidden input",
            Self::VisibleAnswer | Self::HiddenAnswer => "an answer",
            Self::RightSolution => "a solution",
            Self::OtherProgram => "one of the problem's own programs",
        }
    }
}

/// This covers a part of a solution, and one that has no label.
fn among_solutions(problem: &Package, file: &Path) -> Option<String> {
    let file = file.canonicalize().ok()?;
    let usual =
        problem.task.folders.iter().flat_map(|home| SOLUTION_FOLDERS.map(|name| home.join(name)));
    let mut folders = usual.chain(right_solutions(problem).map(Path::to_owned));
    let folder = folders.find(|it| it.canonicalize().is_ok_and(|it| file.starts_with(it)))?;
    Some(format!("lies in {}, with the solutions", wording::path(&folder)))
}

/// Such a folder may have its own copy of a header, so only the whole of it gives it away.
fn copied_solution_folders(problem: &Package) -> impl Iterator<Item = String> {
    let is_given = |path: &Path| {
        problem.task.building.additions.iter().any(|it| is_same_file(&it.file.path, path))
    };
    let copied = right_solutions(problem).filter(move |folder| {
        let entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
        let mut files = entries.filter(|entry| entry.path().is_file()).peekable();
        files.peek().is_some() && files.all(|file| is_given(file.path()))
    });
    copied.map(|folder| format!("every file of the solution {}", wording::path(folder)))
}

fn inode(file: &Metadata) -> (u64, u64) {
    os::identity(file)
}
