//! Locks between processes. They end with their process, so a kill leaves none behind.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

pub struct Lock(File);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    Shared,
    Alone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    Taken,
    Busy,
    /// The file system has no locks, as some clusters' are mounted.
    Unsupported,
}

impl Lock {
    /// Not yet taken.
    pub fn at(path: &Path) -> io::Result<Self> {
        // NFS wants a file open for reading to share it, and for writing to hold it alone.
        File::options().read(true).write(true).create(true).truncate(false).open(path).map(Self)
    }

    /// Gives up any earlier hold.
    pub fn try_take(&self, hold: Hold) -> Attempt {
        let _ = self.0.unlock();
        match if hold == Hold::Alone { self.0.try_lock() } else { self.0.try_lock_shared() } {
            Ok(()) => Attempt::Taken,
            Err(TryLockError::WouldBlock) => Attempt::Busy,
            Err(TryLockError::Error(_)) => Attempt::Unsupported,
        }
    }

    /// Waits for a shared hold, where there are locks.
    pub fn share(&self) {
        let _ = self.0.lock_shared();
    }
}
