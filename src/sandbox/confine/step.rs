//! Errors that name the step that failed, which is what `juror doctor` shows.

use std::fmt::Display;
use std::io;

pub trait NameStep<T> {
    fn step(self, action: impl Display) -> io::Result<T>;
}

impl<T, E: Display> NameStep<T> for Result<T, E> {
    fn step(self, action: impl Display) -> io::Result<T> {
        self.map_err(|cause| io::Error::other(format!("cannot {action}: {cause}")))
    }
}
