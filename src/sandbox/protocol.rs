//! What juror and a runner say to each other.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::view::View;
use super::{Facts, Glance, Progress, Tier};
use crate::model::Processes;

/// The only argument of a juror that is to be a runner. Its standard input is the socket.
pub const RUNNER_FLAG: &str = "--serve-as-runner";
/// The most threads and processes that a run may have at once.
pub const MAX_TASKS: u64 = 512;
/// The most files and folders that a run may have in its scratch folder.
pub const MAX_FILES: u64 = 10_000;
/// Standard input and output, and a manager's pipes, which become descriptors 3 and up.
pub const MAX_STREAMS: usize = 2 + 2 * Processes::MOST;

/// What holds for all of a runner's runs. It follows [`Reply::Scratch`], which answers a [`Tier`].
/// It comes with the programs' end of the runner's terminal, if there is one.
#[derive(Debug, Serialize, Deserialize)]
pub struct Setup {
    pub tier: Tier,
    pub role: Role,
    pub view: View,
    /// Whether programs start in juror's own folder instead of the scratch folder.
    pub stays_in_place: bool,
    pub has_own_tmp: bool,
    pub hides_processes: bool,
    pub has_fixed_addresses: bool,
}

/// What kind of program a runner is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// One process, which starts so quickly that its loader's opens must go unwatched.
    Native,
    /// One process, with any number of threads.
    #[default]
    Single,
    /// May start processes.
    Script,
    /// May start processes, and is told that it changed modes and times and took locks.
    Build,
}

impl Role {
    pub fn may_fork(self) -> bool {
        matches!(self, Self::Script | Self::Build)
    }
}

/// One start of a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    /// The first word is the path of the executable.
    pub command: Vec<OsString>,
    /// Each entry is `NAME=value`.
    pub environment: Vec<OsString>,
    pub limits: RunLimits,
    /// Whether the last stream is a file that gets standard error, up to the output limit.
    pub copies_stderr: bool,
    pub warm: Option<Warm>,
}

/// How the program's runtime can be started once, and copied for each run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Warm {
    /// How many words of the command are the same in every run.
    pub shared_words: usize,
    /// Further variables, which make the runtime load its start script.
    pub environment: Vec<OsString>,
    /// Where the program's code lies.
    pub own_folder: OsString,
}

/// When the sandbox ends a run. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RunLimits {
    pub cpu: Duration,
    pub wall: Duration,
    /// Whether time spent waiting for a CPU is left out of `wall`.
    pub is_patient: bool,
    pub memory: u64,
    /// The size of standard output, if that is a file.
    pub output: u64,
    /// The size of the scratch folder, with what was put there. It is at least `output`.
    pub disk: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Comes with the run's streams; answered by [`Reply::Ended`] or [`Reply::Failed`].
    Start(Run),
    /// Answered by [`Reply::Progress`], unless the run has ended.
    Probe,
    /// Answered by [`Reply::Glance`], unless the run has ended.
    Glance,
    /// Ends the run, unless it has ended.
    Stop,
    /// Ends an idle runner. A fresh one takes over the channel, and sends [`Reply::Scratch`].
    Replace,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The tier works. Holds the scratch folder's path as programs see it, with its descriptor.
    Scratch(OsString),
    /// The runner is confined.
    Ready,
    Progress(Progress),
    Glance(Glance),
    Ended(Facts),
    Failed(String),
}
