//! How the runner gets its own calls past the filter that it shares with its programs.

use std::io;

use rustix::process::Resource;

/// A random number that the filter knows. It goes into an argument that the call does not use.
#[derive(Clone, Copy, Default)]
pub struct RunnerToken(pub u64);

impl RunnerToken {
    pub const ARGUMENT: usize = 4;

    pub fn new() -> io::Result<Self> {
        let mut bytes = [0; 8];
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
        Ok(Self(u64::from_ne_bytes(bytes)))
    }

    /// Kills a process, or with a negative number a group.
    pub fn kill(self, target: i32) {
        // SAFETY: `kill` takes plain numbers.
        unsafe { self.call(libc::SYS_kill, target, libc::SIGKILL) };
    }

    /// Sets both the soft and the hard limit of another process.
    pub fn limit(self, process: i32, resource: Resource, value: u64) -> bool {
        let (process, resource, both) = (i64::from(process), resource as i64, [value; 2]);
        // SAFETY: the call reads two numbers, and with a null pointer writes nothing.
        unsafe { libc::syscall(libc::SYS_prlimit64, process, resource, &both, 0usize, self.0) == 0 }
    }

    /// # Safety
    /// The call must take two plain numbers.
    pub unsafe fn call(self, number: libc::c_long, first: i32, second: i32) -> libc::c_long {
        // SAFETY: as the caller promises.
        unsafe {
            libc::syscall(number, i64::from(first), i64::from(second), 0usize, 0usize, self.0)
        }
    }
}
