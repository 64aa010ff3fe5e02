//! Locks. One between processes ends with its process, so a kill leaves none behind.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Lock(File);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    Shared,
    Alone,
}

impl Lock {
    /// Opens the lock without taking it.
    pub fn at(path: &Path) -> io::Result<Self> {
        // NFS wants a file open for reading to share it, and for writing to hold it alone.
        File::options().read(true).write(true).create(true).truncate(false).open(path).map(Self)
    }

    /// Gives up any earlier hold. An error other than `WouldBlock` means that the file system has
    /// no locks, as on some clusters.
    pub fn try_take(&self, hold: Hold) -> Result<(), TryLockError> {
        let _ = self.0.unlock();
        if hold == Hold::Alone { self.0.try_lock() } else { self.0.try_lock_shared() }
    }

    /// Waits for a shared hold, where there are locks.
    pub fn share(&self) {
        let _ = self.0.lock_shared();
    }
}

/// Locks a mutex, even if a thread has panicked with it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
