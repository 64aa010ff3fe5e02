//! A pseudo-terminal that carries any bytes unchanged, in both directions.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::fs::{Gid, Mode};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{
    self, InputModes, LocalModes, OptionalActions, OutputModes, QueueSelector, SpecialCodeIndex,
    Termios,
};

use super::confine::namespaces::NOBODY;
use super::wait_for_any;

/// Ctrl-D hands over what was typed. With nothing typed, that is the end of the input.
const HAND_OVER: u8 = 4;
/// After Ctrl-V, a key is only a byte.
const QUOTE: u8 = 22;
const FLAGS: OpenptFlags = OpenptFlags::RDWR.union(OpenptFlags::NOCTTY).union(OpenptFlags::CLOEXEC);

/// It is nobody's controlling terminal, so it sends no signals.
pub struct Terminal {
    ours: File,
    theirs: File,
    mode: Termios,
}

impl Terminal {
    /// The kernel drops what a line has beyond 4,095 bytes.
    pub const MOST_AT_ONCE: usize = 2000;

    pub(super) fn open() -> io::Result<Self> {
        let ours = File::from(pty::openpt(FLAGS)?);
        pty::unlockpt(&ours)?;
        rustix::io::ioctl_fionbio(&ours, true)?;
        let theirs = File::from(pty::ioctl_tiocgptpeer(&ours, FLAGS)?);
        // Root's programs run as nobody, and may still open `/dev/stdin`. Other users may not.
        let is_shared = rustix::process::geteuid().is_root()
            && rustix::fs::fchown(&theirs, None, Some(Gid::from_raw(NOBODY))).is_ok();
        rustix::fs::fchmod(&theirs, Mode::from_raw_mode(if is_shared { 0o660 } else { 0o600 }))?;

        let mut mode = termios::tcgetattr(&theirs)?;
        (mode.input_modes, mode.output_modes) = (InputModes::empty(), OutputModes::empty());
        mode.local_modes = LocalModes::ICANON | LocalModes::IEXTEN;
        use SpecialCodeIndex as Key;
        for key in [Key::VERASE, Key::VKILL, Key::VWERASE, Key::VREPRINT, Key::VEOL, Key::VEOL2] {
            mode.special_codes[key] = libc::_POSIX_VDISABLE;
        }
        (mode.special_codes[Key::VEOF], mode.special_codes[Key::VLNEXT]) = (HAND_OVER, QUOTE);
        Ok(Self { ours, theirs, mode })
    }

    /// A program's input and output, with nothing left of an earlier run.
    pub fn fresh_end(&self) -> io::Result<File> {
        termios::tcsetattr(&self.theirs, OptionalActions::Now, &self.mode)?;
        termios::tcflush(&self.theirs, QueueSelector::IFlush)?;
        termios::tcflush(&self.ours, QueueSelector::IFlush)?;
        Ok(pty::ioctl_tiocgptpeer(&self.ours, FLAGS)?.into())
    }

    /// Whether the program has yet to read something. Asking makes the kernel deliver it first.
    pub fn has_unread(&self) -> io::Result<bool> {
        Ok(wait_for_any([Some(self.theirs.as_fd())], &[], Some(Duration::ZERO))?[0])
    }

    /// Types a line or a part of one, of at most [`Self::MOST_AT_ONCE`] bytes.
    pub fn type_in(&self, text: &[u8]) -> io::Result<()> {
        let mut keys = Vec::with_capacity(text.len() + 1);
        for &byte in text {
            keys.extend(matches!(byte, HAND_OVER | QUOTE).then_some(QUOTE));
            keys.push(byte);
        }
        keys.extend((!text.ends_with(b"\n")).then_some(HAND_OVER));
        self.press(&keys)
    }

    /// A terminal ends one read for each Ctrl-D, so this ends many.
    pub fn end_input(&self) -> io::Result<()> {
        self.press(&[HAND_OVER; Self::MOST_AT_ONCE])
    }

    fn press(&self, keys: &[u8]) -> io::Result<()> {
        // A program that is not confined may have changed the mode.
        termios::tcsetattr(&self.theirs, OptionalActions::Now, &self.mode)?;
        (&self.ours).write_all(keys)
    }

    /// Adds what has been printed until `printed` is longer than `most`, and tells if there was any.
    pub fn take_printed(&self, printed: &mut Vec<u8>, most: u64) -> io::Result<bool> {
        let before = printed.len();
        let room = most.saturating_add(1).saturating_sub(before as u64);
        match (&self.ours).take(room).read_to_end(printed) {
            Err(cause) if cause.kind() != ErrorKind::WouldBlock => Err(cause),
            _ => Ok(printed.len() > before),
        }
    }
}

/// The descriptor turns readable when the program prints.
impl AsFd for Terminal {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.ours.as_fd()
    }
}
