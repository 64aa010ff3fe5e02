//! From a path to packages. Each module uses only those that are described after it.
//!
//! - `export` writes a package for another judge.
//! - `load` is the way in.
//! - `find` decides which folders are problems.
//! - `formats` has a reader for each format.
//! - `checks` refuses or doubts what was read.
//! - `options` holds what the command line says.
//! - `parts` finds the tests, subtasks and programs of a problem in any format.
//! - `settings` reads TOML and YAML.
//! - `files` lists folders and unpacks archives.

mod checks;
mod export;
mod files;
mod find;
mod formats;
mod load;
mod options;
mod parts;
mod settings;
#[cfg(test)]
mod tests;

pub use checks::doubts::unlisted_inputs;
pub use export::{Host, TARGETS, Target, check_place, export};
pub use load::{Found, Unusable, load, load_unfinished, load_usable};
pub use options::{Options, Overrides};
pub use settings::{read_settings, suggest};
