//! Languages as data. Each is one table in `languages.toml`.

mod definition;
mod messages;
mod structure;
mod table;
mod template;

pub use definition::{Language, Locate, Tight};
pub use structure::Linking;
pub use table::{Languages, interpreter};
pub use template::{Template, Values};
