//! What a runner keeps from run to run.

use std::os::fd::OwnedFd;
use std::path::PathBuf;

use crate::sandbox::confine::RunnerToken;
use crate::sandbox::protocol::Setup;

pub struct RunnerState {
    pub setup: Setup,
    pub scratch: OwnedFd,
    pub scratch_path: PathBuf,
    pub token: RunnerToken,
    /// The filter's questions arrive here.
    pub listener: Option<OwnedFd>,
    /// Landlock's rules that each program is put under as it starts.
    pub further_rules: Option<OwnedFd>,
    /// This turns readable when a child has ended.
    pub child_signals: OwnedFd,
}
