//! What juror keeps on disk between runs.

mod cache;
mod checksums;
mod config;
pub mod file;
mod folder;
mod journal;
mod key;
mod lock;
mod shards;
pub mod temporary;
#[cfg(test)]
mod tests;

pub use cache::Cache;
pub use checksums::Checksums;
pub use config::config_file;
pub use folder::{Flags, Store, Waiting};
pub use journal::{Journal, Machine};
pub use key::Key;
pub use lock::locked;
pub use shards::{Inputs, Placed, ShardRecord};
pub use temporary::TemporaryFolder;
