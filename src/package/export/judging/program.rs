//! The files of a checker, an interactor or a validator.

use std::path::Path;

use crate::model::text::visible;
use crate::model::{Attachment, Result, Source};
use crate::package::export::draft::{Draft, extension, file_name, plain_name};
use crate::package::files::{as_text, files_at};
use crate::package::parts::{languages, programs};
use crate::package::settings::read_settings;
use crate::store::config_file;

const TESTLIB: &str = "testlib.h";

pub struct Program {
    /// What the problem calls it.
    pub name: String,
    /// Its one source file, unless it has none, several, or scripts of its own to build it.
    pub main: Option<Code>,
    pub others: Vec<Attachment>,
}

pub struct Code {
    pub language: String,
    pub extension: String,
    pub text: String,
}

impl Program {
    /// Of the headers that lie beside it, it takes only those that it names.
    pub fn read(source: &Source) -> Result<Self> {
        let is_folder = source.path.is_dir();
        let top =
            if is_folder { &source.path } else { source.path.parent().unwrap_or(&source.path) };
        let attach = |path: std::path::PathBuf| Attachment {
            name: path.strip_prefix(top).unwrap_or(&path).into(),
            path,
        };
        let mut others: Vec<_> = files_at(&source.path).map(attach).collect();
        others.retain(|it| !it.name.iter().any(|part| as_text(part).starts_with('.')));
        let is_scripted =
            others.iter().any(|it| ["build", "run"].map(Path::new).contains(&&*it.name));
        let mut texts: String = others.iter().flat_map(|it| read_settings(&it.path)).collect();
        let sources = others.iter().enumerate().filter(|(_, it)| !programs::is_header(&it.name));
        let sources = sources.filter_map(|(at, it)| Some((at, languages::of_program(&it.path)?)));
        let main = match sources.collect::<Vec<_>>()[..] {
            [(at, language)] if !is_scripted => {
                let path = others.remove(at).path;
                let language = source.language.clone().unwrap_or(language.into());
                Some(Code { language, extension: extension(&path), text: read_settings(&path)? })
            }
            _ => None,
        };
        let users = config_file(TESTLIB).filter(|it| it.is_file()).map(programs::addition);
        let mut offered: Vec<_> = source.additions.iter().cloned().chain(users).collect();
        while let Some(at) = offered.iter().position(|it| {
            !programs::is_header(&it.file.name) || texts.contains(&file_name(&it.file.name))
        }) {
            let file = offered.remove(at).file;
            if others.iter().all(|known| known.name != file.name) {
                texts += &read_settings(&file.path).unwrap_or_default();
                others.push(file);
            }
        }
        Ok(Self { name: visible(file_name(&source.path)), main, others })
    }

    /// Whether its code holds one of these words. That of testlib does not count.
    pub fn mentions(&self, words: &[&str]) -> bool {
        let others = self.others.iter().filter(|it| !it.name.ends_with(TESTLIB));
        let main = self.main.iter().map(|it| it.text.clone());
        let mut texts = main.chain(others.map(|it| {
            // An executable may do anything.
            let is_code =
                programs::is_header(&it.path) || languages::of_program(&it.path).is_some();
            let is_opaque =
                self.main.is_none() && !is_code && std::fs::read_to_string(&it.path).is_err();
            if is_opaque { words.concat() } else { read_settings(&it.path).unwrap_or_default() }
        }));
        texts.any(|text| words.iter().any(|word| text.contains(word)))
    }

    pub fn uses_testlib(&self) -> bool {
        self.main.as_ref().is_some_and(|it| it.text.contains(TESTLIB))
    }

    pub fn stem(&self) -> String {
        plain_name(self.name.split('.').next().unwrap_or_default())
    }

    /// Its source, for a target that takes one.
    pub fn code(&self, draft: &Draft) -> Result<&Code> {
        let name = &self.name;
        self.main
            .as_ref()
            .ok_or_else(|| draft.refusal(format!("{name}, which is not one source file")))
    }

    /// Writes its files into `folder`, with its source as `stem`, whose file name it returns.
    pub fn write(&self, draft: &mut Draft, folder: &str, stem: &str) -> Result<String> {
        let folder = Path::new(folder);
        self.others.iter().try_for_each(|it| draft.copy(folder.join(&it.name), &it.path))?;
        if self.uses_testlib() && self.others.iter().all(|it| !it.name.ends_with(TESTLIB)) {
            draft.note(format!("{} needs {TESTLIB}, which the problem does not have", self.name));
        }
        let Some(Code { extension, text, .. }) = &self.main else { return Ok(String::new()) };
        let name = format!("{stem}.{extension}");
        draft.write(folder.join(&name), text).map(|()| name)
    }
}
