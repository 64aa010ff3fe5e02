//! From a download or a folder of submissions to the owners of its files.

mod layout;
pub mod platform;
pub mod platforms;
mod wrappers;

pub use layout::{Owner, read, unclaimed};
pub use platform::TopEntry;
