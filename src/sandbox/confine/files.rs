//! Landlock: which files can be opened, and where.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, LandlockStatus, PathBeneath, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, RulesetStatus, Scope,
    make_bitflags, path_beneath_rules,
};

use super::NameStep;
use crate::sandbox::Tier;
use crate::sandbox::protocol::Setup;
use crate::sandbox::view::DEVICES;

/// The newest version with anything that juror needs. Older kernels enforce what they know.
const WANTED: ABI = ABI::V6;
const READ: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | ReadDir});

const ABSENT: &str = "this kernel has no Landlock, or it is turned off";

pub fn check_available() -> io::Result<()> {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let made = strict.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create);
    made.map(drop).map_err(|_| io::Error::other(ABSENT))
}

/// Restricts this process, and tells whether it can now signal only its descendants.
pub fn restrict(setup: &Setup, scratch: &Path, terminal: Option<OwnedFd>) -> io::Result<bool> {
    let with_proc = |it: RulesetCreated| it.add_rules(path_beneath_rules(["/proc"], READ));
    let all = rules(setup, scratch, terminal).and_then(with_proc);
    let status = all.and_then(RulesetCreated::restrict_self).step("apply Landlock")?;
    if status.ruleset == RulesetStatus::NotEnforced && setup.tier == Tier::B {
        return Err(io::Error::other(ABSENT));
    }
    Ok(
        matches!(status.landlock, LandlockStatus::Available { effective_abi, .. } if effective_abi >= WANTED),
    )
}

/// The rules that a program adds to its runner's, which itself needs `/proc` to watch it.
///
/// Only tier B has other processes there. Their names and command lines are theirs to change, and
/// could carry messages.
pub fn without_proc(setup: &Setup, scratch: &Path) -> io::Result<Option<OwnedFd>> {
    if !setup.hides_processes || setup.tier != Tier::B {
        return Ok(None);
    }
    let ruleset: Option<OwnedFd> = rules(setup, scratch, None).step("prepare Landlock")?.into();
    ruleset.map(Some).ok_or_else(|| io::Error::other(ABSENT))
}

fn rules(
    setup: &Setup,
    scratch: &Path,
    terminal: Option<OwnedFd>,
) -> Result<RulesetCreated, RulesetError> {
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
        .add_rules(path_beneath_rules(&setup.view.roots, READ | AccessFs::Execute))?
        .add_rules(path_beneath_rules(DEVICES, on_devices))?
        .add_rules(terminal.map(Ok::<_, RulesetError>))?
        .add_rules(path_beneath_rules([scratch], in_scratch))?
        .add_rules(path_beneath_rules(setup.has_own_tmp.then_some("/tmp"), in_scratch))
}
