//! What all builds share, and remember of each other.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::includes::HeaderList;
use super::quick::Quick;
use super::suite_parts::Harness;
use super::toolchain::Toolchain;
use crate::language::{Language, Languages};
use crate::model::{OncePerKey, Result};
use crate::sandbox::Sandbox;
use crate::store::{Cache, Key};

/// Builds programs, from any number of threads.
pub struct Builder {
    pub sandbox: Sandbox,
    pub cache: Cache,
    pub languages: Languages,
    /// Whether so many builds are coming that preparing for them pays at once.
    pub expects_many: bool,
    pub(super) toolchains: OncePerKey<String, Result<Arc<Toolchain>>>,
    pub(super) builds: OncePerKey<Key, Result<Result<PathBuf, String>>>,
    pub(super) compilers_checked: OncePerKey<String, Result<()>>,
    pub(super) runtimes_checked: OncePerKey<String, Result<()>>,
    pub(super) graders_checked: OncePerKey<Key, Result<Option<String>>>,
    pub(super) flags_checked: OncePerKey<Key, Result<()>>,
    /// By language: the object file that is linked into a program whose memory is checked.
    pub(super) sanitizers_checked: OncePerKey<String, Result<PathBuf>>,
    pub(super) warm_caches: OncePerKey<String, Result<Option<PathBuf>>>,
    /// By the name of the problem.
    pub(super) harnesses: OncePerKey<String, Result<Arc<Harness>>>,
    /// `None` for one that does not work here.
    pub(super) shortcuts: OncePerKey<Key, Option<Quick>>,
    /// By language: whether a list pays among the builds that are expected.
    pub(super) planned_headers: Mutex<HashMap<(String, HeaderList), bool>>,
    pub(super) habits: OncePerKey<Key, bool>,
    pub(super) precompiling: Mutex<HashSet<Key>>,
}

impl Builder {
    pub fn new(mut sandbox: Sandbox, cache: Cache, languages: Languages) -> Self {
        sandbox.hide([cache.path().into()]);
        Self {
            sandbox,
            cache,
            languages,
            expects_many: false,
            toolchains: OncePerKey::default(),
            builds: OncePerKey::default(),
            compilers_checked: OncePerKey::default(),
            runtimes_checked: OncePerKey::default(),
            graders_checked: OncePerKey::default(),
            flags_checked: OncePerKey::default(),
            sanitizers_checked: OncePerKey::default(),
            warm_caches: OncePerKey::default(),
            harnesses: OncePerKey::default(),
            shortcuts: OncePerKey::default(),
            planned_headers: Mutex::default(),
            habits: OncePerKey::default(),
            precompiling: Mutex::default(),
        }
    }

    pub fn toolchain(&self, language: &Arc<Language>) -> Result<Arc<Toolchain>> {
        self.toolchains
            .get_or(language.id.clone(), || Toolchain::find(language, &self.cache).map(Arc::new))
    }
}
