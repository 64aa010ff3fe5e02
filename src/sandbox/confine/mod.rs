//! The confinement that a runner sets up for itself, once, and that its programs inherit.

mod bpf;
mod files;
pub mod namespaces;
mod policy;
mod step;
mod token;

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::process::{self, DumpableBehavior};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::Tier;
use super::protocol::Setup;
pub use files::without_proc;
pub use policy::{INPUT_CALLS, Question, UNWATCHED, question};
pub use step::NameStep;
pub use token::RunnerToken;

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
pub fn enter(
    setup: &Setup,
    scratch: &Path,
    terminal: Option<OwnedFd>,
    token: RunnerToken,
) -> io::Result<Option<OwnedFd>> {
    if setup.tier == Tier::Unconfined {
        return Ok(None);
    }
    if setup.has_own_tmp {
        namespaces::mount_tmp()?;
    }
    if setup.tier == Tier::A {
        namespaces::mount_view(&setup.view)?;
    }
    let scopes_signals = setup.tier.protects_files() && files::restrict(setup, scratch, terminal)?;
    if setup.tier == Tier::A {
        namespaces::leave_root(&setup.view)?;
    }
    // The kernel randomises the addresses of a program that root would give capabilities, even where
    // it then withholds them. Only root needs this call, and only root may make it.
    let _ = thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);
    let none = CapabilitySet::empty();
    thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )
    .step("give up capabilities")?;
    // This keeps programs out of the runner's memory and descriptors.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable).step("turn off tracing")?;
    let rules = policy::rules(setup.role, token, setup.tier == Tier::A || scopes_signals);
    bpf::install(&rules).step("install a seccomp filter")
}
