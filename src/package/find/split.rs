//! A problem that is split between `problems/NAME` and `testdata/NAME`.

use std::path::{Path, PathBuf};

use crate::package::formats::{self, native};

pub enum OtherHalf {
    Settings(PathBuf),
    Tests(PathBuf),
}

pub fn other_half(named: &Path) -> Option<OtherHalf> {
    let (name, parent) = (named.file_name()?, named.parent()?);
    let beside = |other| Some(parent.with_file_name(other).join(name)).filter(|it| it.is_dir());
    let is_foreign = |home: &PathBuf| {
        !home.join(native::SETTINGS).exists()
            && formats::settings_names().any(|name| home.join(name).exists())
    };
    match parent.file_name()?.to_str()? {
        "problems" => beside("testdata").map(OtherHalf::Tests),
        "testdata" => beside("problems").filter(|home| !is_foreign(home)).map(OtherHalf::Settings),
        _ => None,
    }
}
