//! The walls that a runner puts up around itself, once, and that its programs inherit.

mod bpf;
mod files;
pub mod namespaces;
mod policy;

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::process::{self, DumpableBehavior};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::Tier;
use super::protocol::Setup;
pub use policy::{INPUT_CALLS, Question, UNWATCHED, question};

/// Does what needs no knowledge of the program, and fails if the machine does not offer the tier.
pub fn prepare(tier: Tier) -> io::Result<()> {
    match tier {
        Tier::A => namespaces::change_root()?,
        Tier::B => files::check_available()?,
        Tier::C => {}
        Tier::Unconfined => return Ok(()),
    }
    thread::set_no_new_privs(true).step("give up new privileges")?;
    bpf::check_available().step("use seccomp")
}

/// Confines this process. Returns the descriptor on which the filter's questions arrive.
pub fn enter(setup: &Setup, scratch: &Path, pass: Pass) -> io::Result<Option<OwnedFd>> {
    if setup.tier == Tier::Unconfined {
        return Ok(None);
    }
    if setup.tier == Tier::A {
        namespaces::furnish(&setup.view)?;
    }
    let scopes_signals = setup.tier.protects_files() && files::restrict(setup, scratch)?;
    if setup.tier == Tier::A {
        namespaces::leave_root(&setup.view)?;
    }
    let none = CapabilitySet::empty();
    thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )
    .step("give up capabilities")?;
    // This keeps programs out of the runner's memory and descriptors.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable).step("turn off tracing")?;
    let rules = policy::rules(setup.role, pass, setup.tier == Tier::A || scopes_signals);
    bpf::install(&rules).step("install a seccomp filter")
}

/// A random number with which the runner gets its own calls past the filter. It goes into an
/// argument that the call does not use.
#[derive(Clone, Copy, Default)]
pub struct Pass(pub u64);

impl Pass {
    const ARGUMENT: usize = 4;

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

    /// # Safety
    /// The call must take two plain numbers.
    pub unsafe fn call(self, number: libc::c_long, first: i32, second: i32) -> libc::c_long {
        // SAFETY: as the caller promises.
        unsafe {
            libc::syscall(number, i64::from(first), i64::from(second), 0usize, 0usize, self.0)
        }
    }
}

/// Names the step that failed, which is what `juror doctor` shows.
pub trait Step<T> {
    fn step(self, action: impl std::fmt::Display) -> io::Result<T>;
}

impl<T, E: std::fmt::Display> Step<T> for Result<T, E> {
    fn step(self, action: impl std::fmt::Display) -> io::Result<T> {
        self.map_err(|cause| io::Error::other(format!("cannot {action}: {cause}")))
    }
}
