//! Ctrl-C and the other signals that ask juror to stop, in a form that a thread can wait for.

#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::model::{Error, Result};

/// Whether the user wants juror to stop. Its descriptor turns readable then, and stays so.
#[derive(Clone)]
pub struct Interrupt {
    has_come: Arc<AtomicBool>,
    readable: Arc<UnixStream>,
}

impl Interrupt {
    /// Catches the first signal. A second ends juror at once, and the runners clean up alone.
    pub fn catch() -> io::Result<Self> {
        static CAUGHT: OnceLock<Interrupt> = OnceLock::new();
        if let Some(caught) = CAUGHT.get() {
            return Ok(caught.clone());
        }
        let has_come = Arc::new(AtomicBool::new(false));
        let (readable, writable) = UnixStream::pair()?;
        // Under `nohup`, a hang-up is to be ignored.
        let signals = [SIGINT, SIGTERM].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP));
        for signal in signals {
            flag::register_conditional_shutdown(signal, 130, Arc::clone(&has_come))?;
            flag::register(signal, Arc::clone(&has_come))?;
            low_level::pipe::register(signal, writable.try_clone()?)?;
        }
        Ok(CAUGHT.get_or_init(|| Self { has_come, readable: Arc::new(readable) }).clone())
    }

    pub fn check(&self) -> Result<()> {
        if self.has_come.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }
}

impl AsFd for Interrupt {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.readable.as_fd()
    }
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
