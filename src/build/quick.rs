//! A shortcut that is ready to use.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::language::Values;

/// What a shortcut adds to a language's commands.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Quick {
    pub compile: Vec<OsString>,
    pub run: Vec<OsString>,
    /// The folder that the shortcut's `prepare` filled.
    pub prepared: Option<PathBuf>,
    /// A folder to search first for headers.
    pub precompiled: Option<PathBuf>,
}

impl Quick {
    pub fn compiler_values(&self) -> Values {
        let search = self.precompiled.iter().flat_map(|folder| ["-I".into(), folder.into()]);
        let flags = self.compile.iter().map(|flag| ("quick", flag.clone()));
        flags.chain(search.map(|word| ("precompiled", word))).collect()
    }
}
