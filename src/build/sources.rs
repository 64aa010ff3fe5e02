//! Reads a program's files, and decides its language and where it starts.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::language::{Language, Languages};
use super::{Purpose, entry, java};
use crate::compare::open_test_file;
use crate::model::text::visible;
use crate::model::units::{MIB, show_size};
use crate::model::{Error, LineEnds, Result, Source};
use crate::store::Key;

const MAX_FILES: usize = 2_000;
const MAX_SIZE: u64 = 256 * MIB;
/// Folders that tools fill, and that no build here needs.
const LITTER: [&str; 5] = ["__MACOSX", "__pycache__", "node_modules", "target", "CMakeFiles"];
/// A lone file is built under this name. Its own could be anything, even that of a module that it
/// imports, and equal files share one build.
const STANDARD_STEM: &str = "juror_main";
pub const EXECUTABLE: &str = "program";

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// A program's files, in memory.
#[derive(Clone)]
pub struct Sources {
    pub kind: Kind,
    pub files: Files,
    /// The file or class to start; `None` where the linker finds it, or there is none.
    pub entry: Option<PathBuf>,
    /// Those of the files that the problem put in.
    pub added: Vec<PathBuf>,
    /// The standard name of a lone file, and its own.
    pub renamed: Option<(String, String)>,
    /// The bytes that were handed in.
    pub size: u64,
}

#[derive(Clone)]
pub enum Kind {
    Written(Arc<Language>),
    Executable,
    /// A folder with a `build` or `run` script, as ICPC packages have.
    Scripted,
}

impl Sources {
    pub fn read(source: &Source, purpose: Purpose, languages: &Languages) -> Result<Self> {
        let named = source.language.as_deref().map(|id| languages.by_id(id)).transpose()?;
        let mut reader = Reader { languages, size: 0 };
        let mut sources = if source.path.is_dir() {
            reader.folder(&source.path, named, purpose)?
        } else {
            reader.lone_file(source, named, purpose)?
        };
        let id = sources.language().map(|language| language.id.clone());
        let mut added = Vec::new();
        for addition in source.additions.iter().filter(|a| a.language.is_none() || a.language == id)
        {
            sources.files.insert(addition.file.name.clone(), reader.file(&addition.file.path)?);
            added.push(addition.file.name.clone());
        }
        if let Kind::Written(language) = &sources.kind {
            sources.entry = entry::choose(language, &sources.files, &added, source)?;
            if language.names_follow_classes {
                sources.files = named_after_classes(language, sources.files);
            }
        }
        Ok(Self { added, ..sources })
    }

    /// The language's own smallest program.
    pub fn hello(language: &Arc<Language>) -> Option<Self> {
        let name = PathBuf::from(format!("hello.{}", language.extensions[0]));
        let files = Files::from([(name, language.hello.clone()?.into())]);
        let entry = entry::choose(language, &files, &[], &Source::default()).ok()?;
        Some(Self { entry, ..Self::new(Kind::Written(Arc::clone(language)), files, 0) })
    }

    fn new(kind: Kind, files: Files, size: u64) -> Self {
        Self { kind, files, entry: None, added: Vec::new(), renamed: None, size }
    }

    /// Each file's name, with the key of its content.
    pub fn file_keys(&self) -> Vec<(&OsStr, Key)> {
        self.files.iter().map(|(name, text)| (name.as_os_str(), Key::of_bytes(text))).collect()
    }

    /// Whether the problem put in code of its own, such as a `main`.
    pub fn has_grader(&self) -> bool {
        self.language().is_some_and(|language| self.added.iter().any(|it| language.compiles(it)))
    }

    pub fn language(&self) -> Option<&Arc<Language>> {
        match &self.kind {
            Kind::Written(language) => Some(language),
            _ => None,
        }
    }
}

struct Reader<'a> {
    languages: &'a Languages,
    size: u64,
}

impl Reader<'_> {
    fn lone_file(
        &mut self,
        source: &Source,
        named: Option<&Arc<Language>>,
        purpose: Purpose,
    ) -> Result<Sources> {
        let path = &source.path;
        let mut bytes = self.file(path)?;
        let by_extension = self.languages.by_extension(path);
        let language = named.or(by_extension).or_else(|| self.languages.by_first_line(&bytes));
        let Some(language) = language else {
            if let Some(name) = super::language::interpreter(&bytes)
                && which::which(name).is_err()
            {
                let (path, name) = (path.display(), crate::model::text::visible(name));
                return Err(Error::Unusable(format!(
                    "{path} needs `{name}`, which is not installed"
                )));
            }
            if bytes.starts_with(b"\x7fELF") || bytes.starts_with(b"#!") {
                return Ok(Sources::new(
                    Kind::Executable,
                    [(EXECUTABLE.into(), bytes)].into(),
                    self.size,
                ));
            }
            return Err(self.unknown_language(path));
        };
        if by_extension.is_none() {
            self.size = 0;
            bytes = self.read(path, LineEnds::Normalised)?;
        }
        let own_name = path.file_name().unwrap_or_default();
        let is_alone = source.entry.is_none()
            && !source.additions.iter().any(|addition| language.compiles(&addition.file.name));
        // `.mjs` means something to the tool; `.CPP` and `.C` would only confuse it.
        let own_extension = path.extension().and_then(|extension| extension.to_str());
        let is_usable =
            |known: &&String| Some(&known[..]) == own_extension && **known == known.to_lowercase();
        let extension =
            language.extensions.iter().find(is_usable).unwrap_or(&language.extensions[0]);
        let name = Path::new(if is_alone { STANDARD_STEM.as_ref() } else { own_name })
            .with_extension(extension);

        let mut files = Files::new();
        let size = self.size;
        if purpose != Purpose::Student {
            self.headers(
                language,
                path.parent().unwrap_or(path),
                Path::new(""),
                &bytes,
                &mut files,
            )?;
        }
        let renamed =
            is_alone.then(|| (name.display().to_string(), visible(own_name.as_encoded_bytes())));
        files.insert(name, bytes);
        Ok(Sources { renamed, ..Sources::new(Kind::Written(Arc::clone(language)), files, size) })
    }

    /// Adds the headers in and below `top` that `text` includes. Nothing else is followed, since
    /// an `#include` could name an answer.
    fn headers(
        &mut self,
        language: &Language,
        top: &Path,
        within: &Path,
        text: &[u8],
        files: &mut Files,
    ) -> Result<()> {
        for line in String::from_utf8_lossy(text).lines() {
            let Some(directive) = line.trim_start().strip_prefix('#') else { continue };
            let quoted = directive
                .trim_start()
                .strip_prefix("include")
                .and_then(|rest| rest.split(['"', '<', '>']).nth(1));
            let Some(quoted) = quoted.map(|name| name.trim_start_matches("./")) else { continue };
            for name in [within.join(quoted), quoted.into()] {
                let path = top.join(&name);
                if language.is_header(&name)
                    && name.components().all(|part| matches!(part, Component::Normal(_)))
                    && !files.contains_key(&name)
                    && files.len() < MAX_FILES
                    && path
                        .canonicalize()
                        .is_ok_and(|real| real.is_file() && language.is_header(&real))
                {
                    let text = self.read(&path, LineEnds::Normalised)?;
                    files.insert(name.clone(), text.clone());
                    self.headers(language, top, name.parent().unwrap_or(within), &text, files)?;
                }
            }
        }
        Ok(())
    }

    fn folder(
        &mut self,
        top: &Path,
        named: Option<&Arc<Language>>,
        purpose: Purpose,
    ) -> Result<Sources> {
        let mut files = Files::new();
        // A student's link could lead to an answer.
        let mut walk =
            WalkDir::new(top).min_depth(1).follow_links(purpose == Purpose::Tool).into_iter();
        while let Some(entry) = walk.next() {
            let entry = entry.map_err(|cause| Error::unreadable(top, cause))?;
            let name = entry.file_name().to_string_lossy();
            if name.starts_with('.') || LITTER.contains(&&*name) {
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
            } else if entry.file_type().is_file() {
                let path = entry.path();
                // The folder may also hold the tests, so a submission gets only its code.
                if purpose == Purpose::Tool || self.is_code(path) {
                    files.insert(path.strip_prefix(top).unwrap_or(path).into(), self.file(path)?);
                }
            }
            if files.len() > MAX_FILES {
                return Err(Error::unreadable(
                    top,
                    format!("a program may have {MAX_FILES} files"),
                ));
            }
        }
        let has_script =
            ["build", "run"].iter().any(|script| files.contains_key(Path::new(script)));
        let kind = match named {
            _ if has_script => Kind::Scripted,
            Some(language) => Kind::Written(Arc::clone(language)),
            None => Kind::Written(self.language_of(top, &files)?),
        };
        Ok(Sources::new(kind, files, self.size))
    }

    fn language_of(&self, top: &Path, files: &Files) -> Result<Arc<Language>> {
        let mut found: Vec<_> =
            files.keys().filter_map(|name| self.languages.by_extension(name)).collect();
        found.sort_by_key(|language| &language.id);
        found.dedup_by_key(|language| &language.id);
        let all = found.clone();
        let is_absorbed = |language: &Language| {
            all.iter().any(|other| other.also_compiles.contains(&language.extensions[0]))
        };
        // Beside other code, a shell script is there to build or try it.
        found.retain(|language| {
            !is_absorbed(language) && (all.len() == 1 || !language.role.may_fork())
        });
        match found[..] {
            [language] => Ok(Arc::clone(language)),
            [] => Err(self.unknown_language(top)),
            _ => {
                let names: Vec<_> = found.iter().map(|language| language.name.as_str()).collect();
                let (top, names) = (top.display(), names.join(" and "));
                Err(Error::Unusable(format!("{top} holds {names}; name one file, or the language")))
            }
        }
    }

    fn is_code(&self, path: &Path) -> bool {
        self.languages
            .all()
            .iter()
            .any(|language| language.compiles(path) || language.is_header(path))
    }

    /// Code is read as text, since compilers trip over byte order marks and shells over CRLF.
    fn file(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.read(path, if self.is_code(path) { LineEnds::Normalised } else { LineEnds::Untouched })
    }

    fn read(&mut self, path: &Path, line_ends: LineEnds) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let room = MAX_SIZE - self.size;
        let size = File::open(path).and_then(|file| file.metadata()).map_or(0, |file| file.len());
        if size <= room {
            open_test_file(path, line_ends)
                .and_then(|file| file.take(room + 1).read_to_end(&mut bytes))
                .map_err(|cause| Error::unreadable(path, cause))?;
        }
        if size.max(bytes.len() as u64) > room {
            return Err(Error::unreadable(
                path,
                format!("a program may have {}", show_size(MAX_SIZE)),
            ));
        }
        self.size += bytes.len() as u64;
        Ok(bytes)
    }

    fn unknown_language(&self, path: &Path) -> Error {
        let known: Vec<_> =
            self.languages.all().iter().map(|l| format!(".{}", l.extensions[0])).collect();
        Error::Unusable(format!(
            "cannot tell the language of {}: juror takes {} and Linux executables; \
             pass --language, or run it yourself with `-- COMMAND`",
            path.display(),
            known.join(" ")
        ))
    }
}

fn named_after_classes(language: &Language, files: Files) -> Files {
    let taken: Vec<_> = files.keys().cloned().collect();
    let mut named = Files::new();
    for (name, text) in files {
        let class = language.compiles(&name).then(|| java::outline(&text).public_class).flatten();
        let fitting =
            class.map(|class| name.with_file_name(format!("{class}.{}", language.extensions[0])));
        let is_free = |fitting: &PathBuf| !taken.contains(fitting) && !named.contains_key(fitting);
        // javac refuses even a comment in a Windows code page, which it took on its author's machine.
        let text = if language.compiles(&name) {
            String::from_utf8_lossy(&text).into_owned().into()
        } else {
            text
        };
        named.insert(fitting.filter(is_free).unwrap_or(name), text);
    }
    named
}
