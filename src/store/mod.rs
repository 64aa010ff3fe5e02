//! What juror keeps on disk between runs.

mod cache;
mod key;

pub use cache::Cache;
pub use key::Key;
