//! The files of problems, on the disk or in archives.

mod folder;
mod names;
mod temporary;

pub use folder::Folder;
pub use names::{as_text, by_name, files_at, has_extension, is_same_file};
pub use temporary::TemporaryFiles;
