//! One file of code, whose syntax is read only when something depends on it.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use memchr::memmem;

use super::names::{Claim, NameVersion, file_stem, is_among};
use crate::compare::open_test_file;
use crate::language::{Language, Linking};
use crate::model::LineEnds;
use crate::syntax::Outline;

/// The files that stand for the folder that holds them.
const INDEX_FILES: &str = "mod __init__ index";
const USUAL_STARTS: &str = "__main__ main grader driver index";

#[derive(Debug)]
pub struct Unit {
    /// Its path among its author's files, with the extension of its language.
    pub path: PathBuf,
    pub text: Arc<[u8]>,
    /// For a header, the language that it is read as.
    pub language: Arc<Language>,
    pub is_header: bool,
    /// Its index among the author's files; `None` if the problem adds it.
    pub file: Option<usize>,
    pub upload: Option<u64>,
    pub claim: Claim,
    /// Whether it looks like a test, a tool or a discarded version.
    pub is_aside: bool,
    pub stem: String,
    /// The stem without an attempt's number.
    pub module: String,
    pub attempt: u32,
    pub(super) outline: OnceLock<Outline>,
    lowercase: OnceLock<Vec<u8>>,
}

impl Unit {
    pub fn new(path: PathBuf, text: Arc<[u8]>, language: &Arc<Language>) -> Self {
        let stem = file_stem(&path.file_name().unwrap_or_default().to_string_lossy());
        let NameVersion { base, number: attempt, .. } = NameVersion::of(&stem);
        Self {
            is_header: language.is_header(&path),
            module: base.to_owned(),
            language: Arc::clone(language),
            path,
            text,
            stem,
            attempt,
            file: None,
            upload: None,
            claim: Claim::default(),
            is_aside: false,
            outline: OnceLock::new(),
            lowercase: OnceLock::new(),
        }
    }

    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            let read = self.language.grammar().and_then(|grammar| grammar.outline(&self.text));
            read.unwrap_or_else(|| Outline::unread(self.has_sign_of_main()))
        })
    }

    pub fn leave_unparsed(&self) {
        self.outline.get_or_init(|| Outline::unread(self.has_sign_of_main()));
    }

    /// A cheap test that any file with a `main` passes.
    pub fn has_sign_of_main(&self) -> bool {
        self.language.entry_sign.as_deref().is_none_or(|sign| self.mentions_in_any_case(sign))
    }

    pub fn has_main(&self) -> bool {
        !self.is_header && self.has_sign_of_main() && !self.outline().mains.is_empty()
    }

    /// Whether it has a `main` that would clash with another.
    pub fn has_own_start(&self) -> bool {
        self.has_main() && self.outline().mains.iter().any(|main| !main.is_optional)
    }

    pub fn has_usual_start_name(&self) -> bool {
        is_among(&self.module, USUAL_STARTS)
    }

    pub fn is_script(&self) -> bool {
        self.language.structure.linking == Linking::Scripts
    }

    pub fn is_index(&self) -> bool {
        is_among(&self.module, INDEX_FILES)
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Whether `name` can mean this file, whatever a download made of its name.
    pub fn is_called(&self, name: &str) -> bool {
        self.stem.eq_ignore_ascii_case(name)
            || self.module.eq_ignore_ascii_case(name)
            || self.is_index() && self.folder().ends_with(name)
    }

    /// Whether it belongs in a program of this language.
    pub fn fits(&self, language: &Language) -> bool {
        match self.is_header {
            true => language.is_header(&self.path),
            false => self.language.id == language.id || language.is_foreign(&self.path),
        }
    }

    pub fn mentions(&self, text: &str) -> bool {
        memmem::find(&self.text, text.as_bytes()).is_some()
    }

    pub fn mentions_in_any_case(&self, text: &str) -> bool {
        let haystack = self.lowercase.get_or_init(|| self.text.to_ascii_lowercase());
        memmem::find(haystack, text.to_ascii_lowercase().as_bytes()).is_some()
    }
}

/// Code is read as text, since compilers trip over byte order marks and shells over CRLF.
pub fn read_text(path: &Path) -> io::Result<Arc<[u8]>> {
    let mut text = Vec::new();
    open_test_file(path, LineEnds::Normalised)?.read_to_end(&mut text)?;
    Ok(text.into())
}
