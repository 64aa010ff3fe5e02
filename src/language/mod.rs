//! Languages as data. Each is one table in `languages.toml`.

mod checks;
mod definition;
mod messages;
mod shortcut;
mod structure;
mod table;
mod template;
mod warm;

pub use checks::MemoryCheck;
pub use definition::{Language, Locate, Tight};
pub use shortcut::Shortcut;
pub use structure::Linking;
pub use table::{Languages, interpreter};
pub use template::{Template, Values};
pub use warm::StartScript;
