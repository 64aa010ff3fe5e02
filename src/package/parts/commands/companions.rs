//! The files beside a test that make it a command: `NAME.args`, `NAME.run` and the like.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::words::{read_arguments, read_command};
use crate::archive::is_litter;
use crate::model::text::{clipped, visible};
use crate::model::{
    Attachment, Comparison, Diagnostic, Error, Package, Result, ShellCommand, Test, TestCommand,
};
use crate::package::files::{
    Folder, TemporaryFiles, as_text, files_at, has_extension, is_same_file,
};
use crate::package::parts::roles::{self, COMPANION_EXTENSIONS, FileRole};
use crate::package::parts::{pairing, samples};
use crate::package::settings::read_settings;

/// Any of these makes a test.
const COMMAND_EXTENSIONS: [&str; 3] = ["args", "rc", "run"];
/// These count only beside a `.run`.
const SHELL_EXTENSIONS: [&str; 3] = ["pre", "post", "other"];
const LONGEST_STATUS: u64 = 16;
/// The OSTEP projects' tester leaves its outputs there, and expects `NAME.other` there.
pub(super) const OUTPUT_FOLDER: &str = "tests-out";

/// The files and folders of one name, by their extensions in lower case.
#[derive(Default)]
struct Companions<'a> {
    files: BTreeMap<String, PathBuf>,
    given: Option<&'a Folder>,
    expected: Option<&'a Folder>,
}

/// Whether there are commands directly in this folder.
pub fn holds_commands(folder: &Folder) -> bool {
    folder.files.iter().any(|name| has_extension(name, &COMMAND_EXTENSIONS))
        || folder.folders.iter().any(|inner| has_extension(inner.name(), &["expected"]))
}

/// Whether `inner` holds what the tests give, expect or have left, and so no tests of its own.
pub fn is_test_part(outer: &Folder, inner: &Folder) -> bool {
    let stem = Path::new(inner.name()).file_stem();
    let is_beside = |name: &OsStr| name != inner.name() && Path::new(name).file_stem() == stem;
    let has_commands = |folder: &Folder| folder.name() != OUTPUT_FOLDER && holds_commands(folder);
    has_extension(inner.name(), &["expected"])
        || has_extension(inner.name(), &["files"])
            && (outer.files.iter().any(|name| is_beside(name))
                || outer.folders.iter().any(|other| is_beside(other.name())))
        || inner.name() == OUTPUT_FOLDER && outer.tree().any(has_commands)
}

/// Adds the tests in `top`, and in those of its subfolders that `enter` allows.
pub fn add_tests(
    top: &Folder,
    enter: impl Fn(&Folder) -> bool,
    temporary: &mut TemporaryFiles,
    problem: &mut Package,
) -> Result<()> {
    let (mut folders, mut waiting) = (Vec::new(), vec![top]);
    while let Some(folder) = waiting.pop() {
        let is_entered = |inner: &&Folder| {
            !is_test_part(folder, inner) && (folder.path != top.path || enter(inner))
        };
        waiting.extend(folder.folders.iter().rev().filter(is_entered));
        folders.push(folder);
    }
    let pairing::Paired { mut tests, mut stray_answers } = pairing::pair_in(top, &folders)?;
    let all: BTreeMap<_, _> = folders.iter().flat_map(|folder| companions(folder)).collect();
    let has_commands = all.values().any(Companions::makes_test);
    let named = tests.iter().enumerate().filter(|_| !all.is_empty());
    let places: HashMap<_, _> = named.map(|(at, test)| (test.name.clone(), at)).collect();
    for (stem, companions) in all {
        let name = as_text(stem.strip_prefix(&top.path).unwrap_or(&stem)).into_owned();
        let paired = places.get(&name).copied();
        for unused in companions.unused(paired.is_some()) {
            if has_commands { problem.doubt(unused) } else { problem.flaws.warnings.push(unused) }
        }
        match (paired, companions.first()) {
            (Some(at), Some(_)) => companions.apply(&mut tests[at], stem, true)?,
            (None, Some(first)) if companions.makes_test() => {
                let answer = take_answer(&mut stray_answers, &stem)?;
                if answer.is_none() && companions.is_other_rc() {
                    continue;
                }
                let mut test = Test {
                    visible: samples::is_sample(&name),
                    name,
                    input: temporary.stand_in(first, "")?,
                    answer,
                    ..Test::default()
                };
                companions.apply(&mut test, stem, false)?;
                tests.push(test);
            }
            _ => {}
        }
    }
    let with_commands = folders.iter().filter(|folder| folder.has("pre") && holds_commands(folder));
    for file in with_commands.map(|folder| folder.path.join("pre")) {
        let doubt = Diagnostic::saying(&file, "is not run, since each test starts afresh");
        problem.doubt(doubt.help("put its commands into each test's .pre"));
    }
    problem.flaws.stray_answers.append(&mut stray_answers);
    problem.task.tests.append(&mut tests);
    pairing::sort(&mut problem.task.tests)
}

/// By their paths without the extension.
fn companions(folder: &Folder) -> BTreeMap<PathBuf, Companions<'_>> {
    let mut all = BTreeMap::<_, Companions>::new();
    for name in folder.files.iter().filter(|name| has_extension(name, &COMPANION_EXTENSIONS)) {
        let path = folder.path.join(name);
        let extension = as_text(path.extension().unwrap_or_default()).to_lowercase();
        all.entry(path.with_extension("")).or_default().files.insert(extension, path);
    }
    for inner in &folder.folders {
        if has_extension(inner.name(), &["files"]) {
            all.entry(inner.path.with_extension("")).or_default().given = Some(inner);
        } else if has_extension(inner.name(), &["expected"]) {
            all.entry(inner.path.with_extension("")).or_default().expected = Some(inner);
        }
    }
    all
}

/// The answer of a test that has no input.
fn take_answer(strays: &mut Vec<PathBuf>, stem: &Path) -> Result<Option<PathBuf>> {
    let is_own = |answer: &mut PathBuf| {
        if !answer.as_os_str().as_encoded_bytes().starts_with(stem.as_os_str().as_encoded_bytes()) {
            return false;
        }
        let name = as_text(answer.file_name().unwrap_or_default());
        roles::read(&name, None).is_some_and(|it| {
            it.role == FileRole::Answer
                && it.number.is_empty()
                && answer.with_file_name(it.stem) == stem
        })
    };
    let own: Vec<_> = strays.extract_if(.., is_own).collect();
    if let Some(other) = own.iter().skip(1).find(|other| !is_same_file(&own[0], other)) {
        let error = Diagnostic::at(&own[0], "this test has another answer too");
        return Err(error.files([other]).help("keep one").into_error());
    }
    Ok(own.into_iter().next())
}

impl Companions<'_> {
    fn has_command(&self) -> bool {
        COMMAND_EXTENSIONS.iter().any(|it| self.files.contains_key(*it))
    }

    fn makes_test(&self) -> bool {
        self.has_command() || self.expected.is_some()
    }

    /// Windows' resource scripts and many programs' settings end in `.rc` too.
    fn is_other_rc(&self) -> bool {
        let is_long = |file: &PathBuf| file.metadata().is_ok_and(|it| it.len() > LONGEST_STATUS);
        self.files.len() == 1
            && self.expected.is_none()
            && self.files.get("rc").is_some_and(is_long)
    }

    /// The file that stands for the test in messages, if there is any that changes a test.
    fn first(&self) -> Option<&Path> {
        let file = ["run", "args", "rc"].iter().find_map(|it| self.files.get(*it));
        file.or(self.expected.or(self.given).map(|folder| &folder.path)).map(PathBuf::as_path)
    }

    fn unused(&self, has_input: bool) -> Vec<Diagnostic> {
        let errors = self.files.get("err").filter(|_| !self.has_command());
        let errors = errors.map(|it| (it, "to check standard error, add a .rc file that holds 0"));
        let of_shell = SHELL_EXTENSIONS.iter().filter_map(|it| self.files.get(*it));
        let of_shell = of_shell.filter(|_| !self.files.contains_key("run"));
        let given = self.given.filter(|_| !has_input && !self.makes_test());
        let unused = errors
            .into_iter()
            .chain(of_shell.map(|it| (it, "it needs a .run file of its name")))
            .chain(given.map(|it| (&it.path, "it needs a .in or a .args file of its name")));
        unused.map(|(path, help)| Diagnostic::saying(path, "is not used").help(help)).collect()
    }

    fn read<T>(&self, extension: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>> {
        let read =
            |path: &PathBuf| parse(&read_settings(path)?).map_err(|why| Error::at(path, why));
        self.files.get(extension).map(read).transpose()
    }

    fn apply(&self, test: &mut Test, stem: PathBuf, has_input: bool) -> Result<()> {
        let mut command = TestCommand {
            shell: self.shell()?,
            status: self.read("rc", read_status)?,
            stderr: self.files.get("err").filter(|_| self.has_command()).cloned(),
            description: self.read("desc", |text| Ok(text.trim().into()))?.unwrap_or_default(),
            has_input,
            stem: Some(stem),
            ..TestCommand::default()
        };
        test.args = self.read("args", read_arguments)?.unwrap_or_default();
        if let Some(given) = self.given {
            test.files = files_in(given)?;
            let folders = given.tree().filter_map(|it| it.path.strip_prefix(&given.path).ok());
            command.folders = folders.map(Path::to_owned).collect();
        }
        if let Some(expected) = self.expected {
            command.expected_files = files_in(expected)?;
        }
        if command.shell.is_some() {
            command.expected_files.extend(self.files.get("other").map(|path| Attachment {
                name: Path::new(OUTPUT_FOLDER).join(path.file_name().unwrap_or_default()),
                path: path.clone(),
            }));
            // All four files are the layout of the OSTEP projects, whose tester uses diff.
            let has_output = test.answer.as_ref().is_some_and(|it| has_extension(it, &["out"]));
            if has_output && command.status.is_some() && command.stderr.is_some() {
                test.comparison = Comparison::Exact;
            }
        }
        test.command = Some(Box::new(command));
        Ok(())
    }

    fn shell(&self) -> Result<Option<ShellCommand>> {
        let Some(run) = self.read("run", read_command)? else { return Ok(None) };
        if run.trim().is_empty() {
            return Err(Error::at(&self.files["run"], "it holds no command").help("write one"));
        }
        if let Some(arguments) = self.files.get("args") {
            let error = Error::at(arguments, "this test has a .run file too");
            return Err(error.help("put the arguments into its command"));
        }
        let pre = self.read("pre", read_command)?.unwrap_or_default();
        let post = self.read("post", read_command)?.unwrap_or_default();
        Ok(Some(ShellCommand { run, pre, post, ..ShellCommand::default() }))
    }
}

fn read_status(text: &str) -> Result<u8, String> {
    text.trim().parse().map_err(|_| {
        let shown = clipped(&visible(text.trim()), 40);
        format!("`{shown}` is not an exit status; write one number from 0 to 255")
    })
}

/// Unlike a folder's listing, this has the names that start with a dot.
fn files_in(folder: &Folder) -> Result<Vec<Attachment>> {
    folder.tree().try_for_each(Folder::check)?;
    let mut files = folder.attachments()?;
    for path in files_at(&folder.path) {
        let name = path.strip_prefix(&folder.path).unwrap_or(&path).to_owned();
        let is_dotted = name.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        if is_dotted && !name.iter().any(|part| is_litter(part) || part == ".gitkeep") {
            files.push(Attachment { name, path });
        }
    }
    Ok(files)
}
