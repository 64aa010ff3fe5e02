//! Reading files of settings, and saying what is wrong in them.

mod spelling;
pub mod toml;
mod values;
pub mod yaml;

pub use spelling::{nearest, suggest};
pub use values::*;
