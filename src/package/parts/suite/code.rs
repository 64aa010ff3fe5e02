//! The teacher's files of code, and the tests that are found in them.

use std::io::Read;
use std::path::Path;

use crate::compare::open_test_file;
use crate::model::{Attachment, Error, Framework, LineEnds, Result, SuiteLanguage};
use crate::package::files::{Folder, as_text};
use crate::syntax::{Declaration, Declarations, Grammar};

/// What lies in these is no part of a suite.
const OTHER_FOLDERS: [&str; 9] = [
    "solutions",
    "solution",
    "submissions",
    "starter",
    "venv",
    "__pycache__",
    "node_modules",
    "target",
    "build",
];

pub struct CodeFile {
    pub file: Attachment,
    pub text: String,
    pub found: Declarations,
}

/// A declaration, and the index of its file.
pub type Located<'a> = (usize, &'a Declaration);

/// A test as the framework would find it.
pub struct ListedTest<'a> {
    pub framework: Framework,
    /// The outermost comes first.
    pub classes: Vec<Located<'a>>,
    /// It lies in another file if it is inherited.
    pub function: Located<'a>,
    /// Whether it is skipped whatever the submission.
    pub is_disabled: bool,
}

impl CodeFile {
    pub fn read(file: Attachment, language: SuiteLanguage) -> Result<Self> {
        let mut bytes = Vec::new();
        open_test_file(&file.path, LineEnds::Normalised)
            .and_then(|mut text| text.read_to_end(&mut bytes))
            .map_err(|cause| Error::unreadable(&file.path, cause))?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let grammar = Grammar::for_extension(language.extension());
        let found = grammar.and_then(|grammar| grammar.declarations(&text)).ok_or_else(|| {
            Error::at(&file.path, "too large to read as code").help("move its data into a file")
        })?;
        Ok(Self { file, text, found })
    }

    pub fn stem(&self) -> String {
        stem(&self.file.name)
    }

    pub fn folder(&self) -> &Path {
        self.file.name.parent().unwrap_or(Path::new(""))
    }

    /// Whether it imports something whose dotted name starts so.
    pub fn imports(&self, start: &str) -> bool {
        let paths = self.found.imports.iter().map(|import| import.path.join(".") + ".");
        paths.into_iter().any(|path| path.starts_with(&format!("{start}.")))
    }

    pub fn uses(&self, name: &str) -> bool {
        self.found.uses.iter().any(|(_, used)| used == name)
    }

    /// Its classes, and those within them.
    pub fn types(&self) -> Vec<&Declaration> {
        let mut all: Vec<_> = self.found.all.iter().filter(|it| it.is_type()).collect();
        let mut next = 0;
        while let Some(&outer) = all.get(next) {
            all.extend(outer.members.iter().filter(|it| it.is_type()));
            next += 1;
        }
        all
    }
}

/// The class and those of its ancestors that are in `code`, each before its own bases.
pub fn lineage<'a>(code: &'a [CodeFile], class: Located<'a>) -> Vec<Located<'a>> {
    fn visit<'a>(
        code: &'a [CodeFile],
        (file, class): Located<'a>,
        seen: &mut Vec<Located<'a>>,
        done: &mut Vec<Located<'a>>,
    ) {
        if seen.iter().any(|(_, it)| std::ptr::eq(*it, class)) {
            return;
        }
        seen.push((file, class));
        for base in class.bases.iter().rev() {
            let mut imports = code[file].found.imports.iter();
            let renamed = imports.find(|it| it.alias.as_ref() == Some(base));
            let name = renamed.and_then(|it| it.member.as_ref()).unwrap_or(base);
            let mut others = Vec::from_iter((0..code.len()).filter(|&at| at != file));
            others.sort_by_key(|&at| {
                (!code[file].uses(&code[at].stem()), code[at].folder() != code[file].folder())
            });
            let files = [file].into_iter().chain(others);
            let mut types =
                files.flat_map(|at| code[at].types().into_iter().map(move |it| (at, it)));
            if let Some(base) = types.find(|(_, it)| it.name == *name && !std::ptr::eq(*it, class))
            {
                visit(code, base, seen, done);
            }
        }
        done.insert(0, (file, class));
    }
    let mut done = Vec::new();
    visit(code, class, &mut Vec::new(), &mut done);
    done
}

pub fn stem(path: &Path) -> String {
    as_text(path.file_stem().unwrap_or_default()).into_owned()
}

pub fn language_of(path: &Path) -> Option<SuiteLanguage> {
    let all = [SuiteLanguage::Python, SuiteLanguage::Java];
    all.into_iter().find(|it| path.extension().is_some_and(|own| own == it.extension()))
}

/// What a file of this name tests, such as `stats` for `test_stats.py`, if it is named as a test.
pub fn subject(path: &Path) -> Option<String> {
    let stem = stem(path);
    let subject = match language_of(path)? {
        SuiteLanguage::Python if stem == "tests" => Some(""),
        SuiteLanguage::Python => stem.strip_prefix("test_").or(stem.strip_suffix("_test")),
        SuiteLanguage::Java => {
            let prefixed =
                stem.strip_prefix("Test").filter(|it| it.starts_with(char::is_uppercase));
            stem.strip_suffix("Test").or(stem.strip_suffix("Tests")).or(prefixed)
        }
    };
    subject.map(String::from)
}

/// The files below `top` that a suite may use.
pub fn files_below(top: &Folder) -> Vec<Attachment> {
    let (mut all, mut waiting) = (Vec::new(), vec![top]);
    while let Some(folder) = waiting.pop() {
        let below = folder.path.strip_prefix(&top.path).unwrap_or(&folder.path);
        let attach = |name| Attachment { name: below.join(name), path: folder.path.join(name) };
        all.extend(folder.files.iter().map(attach));
        let is_other = |it: &Folder| {
            it.has("pyvenv.cfg")
                || OTHER_FOLDERS.iter().any(|name| it.name().eq_ignore_ascii_case(name))
        };
        waiting.extend(folder.folders.iter().rev().filter(|it| !is_other(it)));
    }
    all
}

/// The files below `top` that are named as unit tests are.
pub fn test_files(top: &Folder) -> Vec<Attachment> {
    let mut files = files_below(top);
    files.retain(|file| subject(&file.name).is_some());
    files
}

/// Whether such files lie directly in it, or where a project keeps them.
pub fn holds_unit_tests(folder: &Folder) -> bool {
    folder.files.iter().any(|name| subject(name.as_ref()).is_some())
        || folder.folder("src").is_some_and(|sources| !test_files(sources).is_empty())
}

/// A cheap sign, which a generator called `test_gen.py` lacks.
pub fn looks_like_tests(text: &str) -> bool {
    ["def test", "unittest", "junit"].iter().any(|sign| text.contains(sign))
}
