//! What the sandbox saw of a run. Verdicts are drawn elsewhere.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// All that is known of a run that has ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub ending: Ending,
    /// Why the sandbox ended the run, if it did.
    pub stopped: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// An estimate of the time in which the program could have run, but waited for a CPU or for
    /// the runner.
    pub waited: Duration,
    /// Peak resident size in bytes.
    pub memory: u64,
    /// The size of standard output, if that is a file.
    pub output: u64,
    pub stderr: Excerpt,
    /// The size of an allocation that the machine could never grant.
    pub refused_allocation: Option<u64>,
    pub denied: Vec<Denial>,
    pub left_files: bool,
}

/// How a program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    /// A SIGKILL came from neither the program nor the sandbox.
    KilledFromOutside,
}

/// Why the sandbox ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    /// Too many bytes in the scratch folder.
    Disk,
    /// Too many files in the scratch folder.
    Files,
    /// Too many threads and processes.
    Tasks,
    /// The machine is so busy that a patient run did not get its CPU time.
    Overloaded,
    /// juror asked for it.
    Asked,
}

/// Something that a program tried and the sandbox did not allow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Denial {
    Process,
    Network,
    Signal,
    Trace,
    SharedMemory,
    /// Changing a file's mode, owner or times, or making a link.
    FileChange,
    /// Opening a file outside the scratch folder.
    Outside(PathBuf),
    /// Reading a file that the scratch folder does not hold.
    Absent(PathBuf),
}

/// How a running program is getting on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub cpu: Duration,
    /// Whether none of its threads wants a CPU. That also holds in a pause, and as it ends.
    pub is_asleep: bool,
    /// Whether it is asleep, and one of its threads waits for input.
    pub is_listening: bool,
}

/// What a program on a terminal does. Of its threads' activities, the latest here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Activity {
    /// It sleeps, and not for input.
    Pausing,
    /// It sleeps, and the kernel does not tell why.
    Unknown,
    Reading,
    /// It reads in an event loop, whose next timer is due within this time.
    ReadingEvents(Duration),
    Working,
}

/// One look at a program on a terminal.
#[derive(Debug, Serialize, Deserialize)]
pub struct Glance {
    pub activity: Activity,
    pub cpu: Duration,
    /// The end of standard error, if the program is reading.
    pub stderr: Vec<u8>,
    pub stderr_size: u64,
}

impl Activity {
    pub fn is_reading(self) -> bool {
        matches!(self, Self::Reading | Self::ReadingEvents(_))
    }
}

/// Both ends of a stream of any length.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    /// Compilers and checkers say what matters first.
    pub head: Vec<u8>,
    /// A crashing program says it last. This may overlap `head`.
    pub tail: Vec<u8>,
    pub size: u64,
}

impl Excerpt {
    const HEAD: usize = 16 << 10;
    const TAIL: usize = 4 << 10;

    pub fn push(&mut self, bytes: &[u8]) {
        self.size += bytes.len() as u64;
        self.head.extend(&bytes[..bytes.len().min(Self::HEAD - self.head.len())]);
        self.tail.extend(&bytes[bytes.len().saturating_sub(Self::TAIL)..]);
        self.tail.drain(..self.tail.len().saturating_sub(Self::TAIL));
    }

    pub fn contains(&self, text: &str) -> bool {
        [&self.head, &self.tail]
            .iter()
            .any(|end| memchr::memmem::find(end, text.as_bytes()).is_some())
    }
}

impl Facts {
    /// Whether the program ended by itself with status 0.
    pub fn succeeded(&self) -> bool {
        self.stopped.is_none() && self.ending == Ending::Exited(0)
    }
}

impl Ending {
    /// The crash for which a shell gives this status.
    pub fn crash_behind(status: i32) -> Option<Self> {
        use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
        let crashes = [SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGSYS];
        crashes.into_iter().find(|signal| signal + 128 == status).map(Self::Signalled)
    }

    pub const INVALID_ACCESS: Self = Self::Signalled(libc::SIGSEGV);
}

impl Default for Ending {
    fn default() -> Self {
        Self::Exited(0)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signal = match *self {
            Self::Exited(status) => return write!(f, "exited with status {status}"),
            Self::KilledFromOutside => {
                return f.write_str("was killed from outside; the machine may be out of memory");
            }
            Self::Signalled(signal) => signal,
        };
        match signal_hook::low_level::signal_name(signal) {
            Some(name) => write!(f, "was ended by {name}")?,
            None => write!(f, "was ended by signal {signal}")?,
        }
        f.write_str(match signal {
            libc::SIGSEGV | libc::SIGBUS => " (invalid memory access)",
            libc::SIGFPE => " (integer division by zero, or overflow in one)",
            libc::SIGABRT => " (failed assertion or uncaught exception)",
            libc::SIGILL | libc::SIGTRAP => " (invalid instruction; is a return missing?)",
            libc::SIGSYS => " (a 32-bit system call, which the sandbox does not allow)",
            _ => "",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_keeps_both_ends_of_a_long_stream() {
        let mut excerpt = Excerpt::default();
        excerpt.push(b"first");
        excerpt.push(&[b'.'; 100_000]);
        excerpt.push(b"last");
        assert!(excerpt.head.starts_with(b"first") && excerpt.tail.ends_with(b".last"));
        assert_eq!((excerpt.head.len(), excerpt.tail.len()), (Excerpt::HEAD, Excerpt::TAIL));
        assert_eq!(excerpt.size, 100_009);
    }
}
