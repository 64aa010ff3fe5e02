//! Refuses a problem that would give submissions its answers, hidden inputs or own programs.

use std::collections::HashMap;
use std::fs::Metadata;
use std::path::Path;

use crate::model::{Attachment, Diagnostic, Package, Submission, Test};
use crate::os;
use crate::package::files::{as_text, files_at, has_extension, is_same_file};
use crate::package::parts::roles::{self, Evidence};
use FileKind::*;

/// A shorter file may equal a test's by chance, so only its name can make it a copy.
const SHORTEST_DISTINCTIVE: u64 = 8;
const SOLUTION_FOLDERS: [&str; 2] = ["solutions", "submissions"];

/// What one of a problem's own files holds.
#[derive(Clone, Copy, PartialEq)]
enum FileKind {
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
struct OwnFile<'a> {
    path: &'a Path,
    kind: FileKind,
    identity: (u64, u64),
}

/// A file that submissions get: all of them, or only while `test` runs.
struct GivenFile<'a> {
    file: &'a Attachment,
    test: Option<&'a Test>,
}

/// Gives each such problem its refusal.
pub fn check(problems: &mut [Package]) {
    if problems.iter().flat_map(given).next().is_none() {
        return;
    }
    let mut by_size = HashMap::<_, Vec<_>>::new();
    for (path, kind) in problems.iter().flat_map(own_files) {
        if let Some(found) = path.metadata().ok().filter(Metadata::is_file) {
            let own = OwnFile { path, kind, identity: os::identity(&found) };
            by_size.entry(found.len()).or_default().push(own);
        }
    }
    let mut refusals = Vec::new();
    for (at, problem) in problems.iter().enumerate() {
        let leaks = given(problem)
            .filter_map(|it| it.leak(&by_size).or_else(|| among_solutions(problem, &it.file.path)));
        let mut leaks: Vec<_> = leaks.chain(copied_solution_folders(problem)).collect();
        // ICPC's `include/default` adds a file once for each language.
        leaks.dedup();
        if !leaks.is_empty() {
            let file = problem.settings_file.as_ref().unwrap_or(&problem.task.folders[0]);
            let error = Diagnostic::at(file, "submissions could read what they must not");
            let help = "take these out of the files that the problem includes:";
            refusals.push((at, error.help(help).details(leaks)));
        }
    }
    for (at, refusal) in refusals {
        problems[at].flaws.refusal.get_or_insert(refusal);
    }
}

fn given(Package { task, .. }: &Package) -> impl Iterator<Item = GivenFile<'_>> {
    let to_all = task.building.additions.iter().map(|it| (&it.file, None));
    let to_one = task.tests.iter().flat_map(|it| it.files.iter().map(move |file| (file, Some(it))));
    to_all.chain(to_one).map(|(file, test)| GivenFile { file, test })
}

fn own_files(problem: &Package) -> Vec<(&Path, FileKind)> {
    let Package { task, authoring, .. } = problem;
    let mut files = Vec::new();
    for test @ Test { input, visible, .. } in &task.tests {
        files.push((&**input, if *visible { VisibleInput } else { HiddenInput }));
        let kind = if *visible { VisibleAnswer } else { HiddenAnswer };
        files.extend(test.answers().map(|answer| (&**answer, kind)));
    }
    files.extend(right_solutions(problem).map(|path| (path, RightSolution)));
    let (solutions, judges) = (authoring.solutions.iter(), task.judges().map(|it| &it.source));
    let generators = authoring.recipes.iter().filter_map(|it| Some(&it.call()?.generator));
    let generators = generators.chain(&authoring.generator);
    let others = solutions.map(|it| &it.source).chain(judges).chain(generators);
    files.extend(others.map(|source| (&*source.path, OtherProgram)));
    files
}

/// The file or the folder of each right solution.
fn right_solutions(Package { authoring, .. }: &Package) -> impl Iterator<Item = &Path> {
    let reference = authoring.reference.iter().filter_map(Submission::source);
    let accepted = authoring.solutions.iter().filter(|it| it.is_right()).map(|it| &it.source);
    reference.chain(accepted).map(|source| &*source.path)
}

impl GivenFile<'_> {
    /// Says what the file gives away, if anything.
    fn leak(&self, by_size: &HashMap<u64, Vec<OwnFile>>) -> Option<Diagnostic> {
        let path = &self.file.path;
        let found = path.metadata().ok()?;
        let alike = by_size.get(&found.len())?;
        // Nothing that a program does on a hidden test is shown, so it may see any input there.
        let may_be_input = self.test.is_some_and(|test| !test.visible)
            || alike.iter().any(|it| it.kind == VisibleInput && is_same_file(it.path, path));
        let secrets = alike.iter().filter(|own| match own.kind {
            VisibleInput => false,
            HiddenInput => !may_be_input,
            _ => true,
        });
        if let Some(own) = secrets.clone().find(|own| own.identity == os::identity(&found)) {
            return Some(Diagnostic::saying(path, format!("is {}", own.kind.name())));
        }
        let mut suspects = secrets.filter(|own| self.may_copy(own, found.len()));
        let own = suspects.find(|own| is_same_file(own.path, path))?;
        let message = format!("is a copy of {}", own.kind.name());
        Some(Diagnostic::saying(path, message).files([own.path]))
    }

    /// Whether equal bytes would make it a copy. A task may well be to print a file that it gets.
    fn may_copy(&self, own: &OwnFile, size: u64) -> bool {
        let name = self.file.name.file_name().unwrap_or_default();
        let is_named_alike = Some(name) == own.path.file_name()
            || roles::read(&as_text(name), None).is_some_and(|it| it.evidence != Evidence::Guess);
        let is_distinctive = size >= SHORTEST_DISTINCTIVE;
        match own.kind {
            _ if size == 0 => false,
            VisibleInput | OtherProgram => false,
            RightSolution => true,
            VisibleAnswer => is_named_alike && self.test.is_none(),
            HiddenInput | HiddenAnswer => match self.test {
                None => is_named_alike || is_distinctive,
                Some(test) => {
                    let is_own_answer = test.answers().any(|it| is_same_file(it, own.path));
                    // A test may expect a file to stay as it is, and tests may bring equal files.
                    let is_expected =
                        own.path.ancestors().any(|it| has_extension(it, &["expected"]));
                    (Some(name) == own.path.file_name() && !is_expected)
                        || (test.visible && is_distinctive && !is_own_answer)
                }
            },
        }
    }
}

impl FileKind {
    fn name(self) -> &'static str {
        match self {
            VisibleInput => "an input",
            HiddenInput => "a hidden input",
            VisibleAnswer | HiddenAnswer => "an answer",
            RightSolution => "a solution",
            OtherProgram => "one of the problem's own programs",
        }
    }
}

/// This covers a part of a solution, and one that has no label.
fn among_solutions(problem: &Package, file: &Path) -> Option<Diagnostic> {
    let real = file.canonicalize().ok()?;
    let usual =
        problem.task.folders.iter().flat_map(|home| SOLUTION_FOLDERS.map(|name| home.join(name)));
    let mut folders = usual.chain(right_solutions(problem).map(Path::to_owned));
    let folder = folders.find(|it| it.canonicalize().is_ok_and(|it| real.starts_with(it)))?;
    Some(Diagnostic::saying(file, "lies in a folder of solutions").files([folder]))
}

/// Such a folder may have its own copy of a header, so only the whole of it gives it away.
fn copied_solution_folders(problem: &Package) -> impl Iterator<Item = Diagnostic> {
    let additions = &problem.task.building.additions;
    let is_given = |path: &Path| additions.iter().any(|it| is_same_file(&it.file.path, path));
    let copied = right_solutions(problem).filter(move |folder| {
        let mut files = files_at(folder).peekable();
        folder.is_dir() && files.peek().is_some() && files.all(|file| is_given(&file))
    });
    copied.map(|folder| Diagnostic::saying(folder, "").lead("every file of the solution"))
}
