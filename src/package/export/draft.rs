//! One problem's export while it is being written.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::host::Host;
use crate::compare::open_test_file;
use crate::model::text::visible;
use crate::model::{Error, Package, Points, Result, Test};
use crate::os;
use crate::package::files::{as_text, files_at, has_extension};
use crate::package::settings::read_settings;

const PICTURES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "svg", "pdf", "eps"];

pub struct Draft<'a> {
    pub problem: &'a Package,
    pub host: &'a dyn Host,
    /// The target's name, as `--to` has it.
    pub target: &'static str,
    pub folder: PathBuf,
    /// By the path of each input that was written: the index of its test.
    pub inputs: HashMap<PathBuf, usize>,
    /// By the path of each copy: its original.
    pub copies: BTreeMap<PathBuf, PathBuf>,
    /// What the user must know of the export.
    pub notes: Vec<String>,
}

impl Draft<'_> {
    pub fn refusal(&self, what: impl Display) -> Error {
        let (name, target) = (visible(&self.problem.task.name), self.target);
        Error::unusable(format!("cannot export {name} to {target}, since it has {what}"))
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// What all tests have in common, where the target cannot let them differ in `what`.
    pub fn shared<T: PartialEq>(&self, what: &str, of: impl Fn(&Test) -> T) -> Result<T> {
        let mut all = self.problem.task.tests.iter().map(of);
        let first = all.next().filter(|first| all.all(|other| other == *first));
        first.ok_or_else(|| self.refusal(format!("tests that differ in their {what}")))
    }

    pub fn title(&self) -> &str {
        self.problem.task.title.as_ref().unwrap_or(&self.problem.task.name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        self.fill(name.as_ref(), content.as_ref(), 0o644)
    }

    pub fn write_executable(&self, name: impl AsRef<Path>, content: &[u8]) -> Result<()> {
        self.fill(name.as_ref(), content, 0o755)
    }

    /// Copies a file or a whole folder. Doing so again changes nothing.
    pub fn copy(&mut self, name: impl AsRef<Path>, original: &Path) -> Result<()> {
        for file in files_at(original) {
            let inner = file.strip_prefix(original).unwrap_or(&file);
            let name: PathBuf = name.as_ref().iter().chain(inner).collect();
            if self.copies.get(&name) != Some(&file) {
                let unreadable = |cause| Error::unreadable(&file, cause);
                let content = File::open(&file).map_err(unreadable)?;
                let is_executable = os::mode(&content.metadata().map_err(unreadable)?) & 0o100 != 0
                    || ["build", "run"].map(Path::new).contains(&inner);
                self.fill(&name, content, if is_executable { 0o755 } else { 0o644 })?;
                self.copies.insert(name, file);
            }
        }
        Ok(())
    }

    /// Writes a file of a test as programs get it. Without one, the file is empty.
    pub fn test_file(&mut self, name: impl AsRef<Path>, original: Option<&PathBuf>) -> Result<()> {
        let Some(original) = original else { return self.write(name, "") };
        let content = open_test_file(original, self.problem.task.line_ends)
            .map_err(|cause| Error::unreadable(original, cause))?;
        self.copies.insert(name.as_ref().into(), original.clone());
        self.fill(name.as_ref(), content, 0o644)
    }

    pub fn test(&mut self, index: usize, input: &str, answer: &str) -> Result<()> {
        let test = &self.problem.task.tests[index];
        self.inputs.insert(self.folder.join(input), index);
        self.test_file(input, Some(&test.input))?;
        self.test_file(answer, test.answer.as_ref())
    }

    /// Copies the statement to `stem` with its own extension, and the pictures that it names to
    /// the folder `pictures`.
    pub fn statement(&mut self, stem: &str, pictures: &str) -> Result<()> {
        let Some(statement) = &self.problem.authoring.statement else { return Ok(()) };
        self.copy(format!("{stem}.{}", extension(statement).to_lowercase()), statement)?;
        self.pictures(pictures)
    }

    /// Copies the pictures that the statement names to this folder.
    pub fn pictures(&mut self, pictures: &str) -> Result<()> {
        let Some(statement) = &self.problem.authoring.statement else { return Ok(()) };
        let (Some(folder), Ok(text)) = (statement.parent(), read_settings(statement)) else {
            return Ok(());
        };
        let words: Vec<_> = text.split(|c: char| "(){}\"'<> \r\n".contains(c)).collect();
        let tex = text.replace("graphics{", "]{");
        for file in files_at(folder).filter(|it| it != statement && has_extension(it, &PICTURES)) {
            let name = file.strip_prefix(folder).unwrap_or(&file);
            // TeX names a picture without its extension, and in braces.
            let in_tex = format!("]{{{}}}", as_text(&name.with_extension("")));
            if words.iter().any(|it| Path::new(it.trim_start_matches("./")) == name)
                || tex.contains(&in_tex)
            {
                self.copy(Path::new(pictures).join(name), &file)?;
            }
        }
        Ok(())
    }

    fn fill(&self, name: &Path, mut content: impl Read, mode: u32) -> Result<()> {
        let path = self.folder.join(name);
        if path.exists() {
            return Err(self.refusal(format!("two files for {}", visible(&*as_text(name)))));
        }
        fs::create_dir_all(path.parent().unwrap_or(&self.folder))
            .and_then(|()| io::copy(&mut content, &mut os::create_file(&path, mode)?))
            .map(drop)
            .map_err(|cause| Error::cannot(format!("write {}", visible(&*as_text(name))), cause))
    }
}

pub fn extension(path: &Path) -> String {
    as_text(path.extension().unwrap_or_default()).into()
}

pub fn file_name(path: &Path) -> String {
    as_text(path.file_name().unwrap_or_default()).into()
}

/// A name that every judge allows for a file.
pub fn plain_name(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    if name.is_empty() { "unnamed".into() } else { name }
}

/// A text or a list of texts as JSON writes it, which YAML, Python and C read alike.
pub fn quoted(value: &(impl serde::Serialize + ?Sized)) -> String {
    serde_json::to_string(value).expect("texts are JSON")
}

/// With all the digits that another judge can hold.
pub fn number(points: &Points) -> String {
    points.nearest_float().to_string()
}
