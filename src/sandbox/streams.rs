//! What a program can be given as standard input and output.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, Mode, SealFlags};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};

use crate::model::{Error, Result};

/// An empty file in memory.
pub fn memory_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create(c"juror", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

/// A path by which juror can open a file in memory again.
pub fn path_of(file: &File) -> std::path::PathBuf {
    format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file)).into()
}

/// A copy that nobody can change. A program could reopen a plain file for writing through `/proc`.
pub fn sealed_copy(mut content: impl Read) -> io::Result<File> {
    let mut file = memory_file()?;
    io::copy(&mut content, &mut file)?;
    let seal =
        |kind| rustix::fs::fcntl_add_seals(&file, kind | SealFlags::GROW | SealFlags::SHRINK);
    // Only the first lets every kernel map the file shared, as fast readers do. It needs Linux 5.1.
    seal(SealFlags::FUTURE_WRITE).or_else(|_| seal(SealFlags::WRITE))?;
    file.rewind()?;
    Ok(file)
}

/// A sealed file with these bytes.
pub fn file_of(bytes: &[u8]) -> Result<File> {
    sealed_copy(bytes).map_err(|cause| Error::cannot("hold a file in memory", cause))
}

/// A pipe between juror, whose end never blocks, and a program.
pub struct Pipe {
    pub ours: File,
    pub theirs: File,
}

impl Pipe {
    pub fn to_program() -> io::Result<Self> {
        let (read, write) = pipe_with(PipeFlags::CLOEXEC)?;
        Self::new(write.into(), read.into())
    }

    pub fn from_program() -> io::Result<Self> {
        let (read, write) = pipe_with(PipeFlags::CLOEXEC)?;
        Self::new(read.into(), write.into())
    }

    fn new(ours: File, theirs: File) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&ours, true)?;
        // A program that runs as another user may still open `/dev/stdin`.
        rustix::fs::fchmod(&theirs, Mode::from_raw_mode(0o666))?;
        Ok(Self { ours, theirs })
    }

    /// Whether all that was written into the pipe of which this is an end has been read.
    pub fn is_drained(end: &File) -> io::Result<bool> {
        Ok(rustix::io::ioctl_fionread(end.as_fd())? == 0)
    }
}

/// Waits until one can be read or written, a signal comes or the time is up, and tells for each of
/// `to_read` whether it can be read.
pub fn wait_for_any<const N: usize>(
    to_read: [Option<BorrowedFd>; N],
    to_write: &[BorrowedFd],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let reads = to_read.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN));
    let writes = to_write.iter().map(|fd| PollFd::new(fd, PollFlags::OUT));
    let mut watched: Vec<_> = reads.chain(writes).collect();
    let timeout = timeout.and_then(|time| Timespec::try_from(time).ok());
    match poll(&mut watched, timeout.as_ref()) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(cause) => return Err(cause.into()),
    }
    let mut ready = watched.iter().map(|fd| !fd.revents().is_empty());
    Ok(to_read.map(|fd| fd.is_some() && ready.next() == Some(true)))
}
