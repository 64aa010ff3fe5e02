//! Landlock: which files can be opened, and where.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, LandlockStatus, PathBeneath, Ruleset,
    RulesetAttr, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope, path_beneath_rules,
};

use super::NameStep;
use crate::sandbox::Tier;
use crate::sandbox::protocol::Setup;
use crate::sandbox::view::DEVICES;

/// The newest version with anything that juror needs. Older kernels enforce what they know.
const WANTED: ABI = ABI::V6;

const ABSENT: &str = "this kernel has no Landlock, or it is turned off";

pub fn check_available() -> io::Result<()> {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let made = strict.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create);
    made.map(drop).map_err(|_| io::Error::other(ABSENT))
}

/// Restricts this process, and tells whether it can now signal only its descendants.
pub fn restrict(setup: &Setup, scratch: &Path, terminal: Option<OwnedFd>) -> io::Result<bool> {
    let status = apply(setup, scratch, terminal).step("apply Landlock")?;
    if status.ruleset == RulesetStatus::NotEnforced && setup.tier == Tier::B {
        return Err(io::Error::other(ABSENT));
    }
    Ok(
        matches!(status.landlock, LandlockStatus::Available { effective_abi, .. } if effective_abi >= WANTED),
    )
}

fn apply(
    setup: &Setup,
    scratch: &Path,
    terminal: Option<OwnedFd>,
) -> Result<landlock::RestrictionStatus, RulesetError> {
    let read = AccessFs::ReadFile | AccessFs::ReadDir;
    let mut in_scratch = AccessFs::from_all(WANTED);
    if !setup.role.may_fork() {
        in_scratch.remove(AccessFs::Execute);
    }
    let on_devices = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    // Programs open their own terminal again as `/dev/stdin`, and may open no other.
    let terminal = terminal.map(|it| PathBeneath::new(it, on_devices | AccessFs::IoctlDev));
    Ruleset::default()
        .handle_access(AccessFs::from_all(WANTED))?
        .scope(Scope::from_all(WANTED))?
        .create()?
        .add_rules(path_beneath_rules(&setup.view.roots, read | AccessFs::Execute))?
        .add_rules(path_beneath_rules(["/proc"], read))?
        .add_rules(path_beneath_rules(DEVICES, on_devices))?
        .add_rules(terminal.map(Ok::<_, RulesetError>))?
        .add_rules(path_beneath_rules([scratch], in_scratch))?
        .add_rules(path_beneath_rules(setup.has_own_tmp.then_some("/tmp"), in_scratch))?
        .restrict_self()
}
