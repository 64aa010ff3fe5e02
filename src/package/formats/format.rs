//! What a format has to provide.

use crate::model::{Package, Result};
use crate::package::files::{Folder, TemporaryFiles};
use crate::package::options::Overrides;

pub struct Format {
    /// The names of its files of settings; `*.cdf` stands for any name with that extension.
    /// A format without any is recognised by its layout alone.
    pub settings: &'static [&'static str],
    /// It is asked about every folder that is searched, so it should seldom read a file.
    pub recognises: fn(&Folder) -> bool,
    /// The overrides are applied afterwards. They only say what the settings need not give.
    pub read: fn(&Folder, &Overrides, &mut TemporaryFiles) -> Result<Vec<Package>>,
}
