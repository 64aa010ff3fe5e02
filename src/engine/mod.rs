//! Runs programs for every command, on one pool of workers and under one policy for retries.

mod batch;
mod contents;
mod near_misses;
mod pool;
mod scheduler;
mod sequence;
pub mod shard;
mod stored;
mod time_limit;
mod turns;
mod worker;

pub use batch::{BatchOptions, judge_all, judge_each};
pub use contents::Contents;
pub use near_misses::near_misses;
pub use pool::{WorkerPool, default_jobs};
pub use scheduler::{Entry, Event};
pub use sequence::Skipping;
pub use stored::ResultStore;
pub use time_limit::{Settled, settle};
pub use worker::{Engine, Worker};
