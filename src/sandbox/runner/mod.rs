//! The process that starts and supervises programs. It has one thread.
//!
//! It shares its programs' system-call filter, and it is the one that answers when the filter
//! asks, so it must never make such a call itself: it opens files through [`procfs`] alone, and
//! clones and kills through its token.

mod calls;
mod disk;
mod parent;
mod procfs;
mod reading;
mod serve;
mod spawn;
mod state;
mod tree;
mod warm;
mod watch;

pub use parent::serve_if_asked;
