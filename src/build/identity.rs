//! What a program is, found out without building it.

use std::sync::Arc;

use super::{Builder, Language, Purpose, refusal};
use crate::model::{Problem, Result, Source};
use crate::store::Key;

pub struct Identity {
    pub language: Option<Arc<Language>>,
    /// Equal for equal files on any machine. The name of a lone file does not count.
    pub content: Key,
    /// The [`super::Program::key`] that its build will have; `None` if no build will be tried.
    pub build: Option<Key>,
    /// The name under which a lone file is built, and its own.
    pub renamed: Option<(String, String)>,
}

impl Builder {
    /// An error means that the files cannot be read or made sense of.
    pub fn identify(
        &self,
        source: &Source,
        problem: &Problem,
        purpose: Purpose,
    ) -> Result<Identity> {
        let sources = self.sources(source, problem, purpose)?;
        let (language, renamed) = (sources.language().cloned(), sources.renamed.clone());
        let files = sources.file_keys();
        let entry = sources.entry.as_ref().map(|entry| entry.as_os_str());
        let content = Key::of(&(language.as_ref().map(|language| &language.id), files, entry));
        let job = refusal(&sources, problem).is_none().then(|| self.job_for(sources, problem).ok());
        Ok(Identity { language, content, build: job.flatten().map(|job| job.key), renamed })
    }
}
