//! Starting runners and talking to them.

use std::collections::VecDeque;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use super::channel::Channel;
use super::protocol::{RUNNER_FLAG, Reply, Request, Setup};
use super::view::View;
use super::{Facts, Glance, Progress, Role, Run, Scratch, Stop, Terminal, Tier, wait_for_any};
use crate::model::{Error, Result};
use crate::os::Interrupt;
use crate::store::locked;

const UNEXPECTED_REPLY: &str = "it sent an unexpected reply";
const MOST_KEPT: usize = 32;

/// The confinement that this machine offers.
pub struct Sandbox {
    pub tier: Tier,
    /// Why each stronger tier does not work here.
    pub passed_over: Vec<(Tier, String)>,
    pub interrupt: Interrupt,
    secrets: Vec<PathBuf>,
    /// The runner that showed the tier to work. It serves the first program.
    spare: Mutex<Option<Runner>>,
    /// Connections on which a retired runner is being replaced, oldest first.
    renewed: Mutex<VecDeque<Connection>>,
    /// Runners that may serve again, oldest first.
    kept: Mutex<VecDeque<Runner>>,
}

/// What one program may see and do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub role: Role,
    /// Absolute paths that it needs, besides the system's programs and libraries.
    pub readable: Vec<PathBuf>,
    /// Whether it is the user's own command, which is not confined.
    pub is_trusted: bool,
    /// Whether it starts in juror's own folder.
    pub stays_in_place: bool,
    /// Whether it gets an empty `/tmp` in tier A. Nothing empties that, so its runner serves one test.
    pub has_own_tmp: bool,
    /// Whether it must not see other processes in tier B either, at the cost of all of `/proc`.
    pub hides_processes: bool,
    /// Whether its memory lies at the same addresses in every run, where the machine allows that.
    pub has_fixed_addresses: bool,
}

impl Sandbox {
    /// The first of `tiers` that works.
    pub fn new(tiers: &[Tier], interrupt: Interrupt) -> Result<Self> {
        let mut sandbox = Self {
            tier: Tier::Unconfined,
            passed_over: Vec::new(),
            interrupt,
            secrets: Vec::new(),
            spare: Mutex::default(),
            renewed: Mutex::default(),
            kept: Mutex::default(),
        };
        for &tier in tiers {
            sandbox.tier = tier;
            if tier == Tier::Unconfined {
                return Ok(sandbox);
            }
            match sandbox.start_runner(tier) {
                Ok(runner) => return Ok(Self { spare: Mutex::new(Some(runner)), ..sandbox }),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(reason) => sandbox.passed_over.push((tier, reason.to_string())),
            }
        }
        let reasons = sandbox.passed_over.iter().map(|(tier, why)| format!("\n  {tier}: {why}"));
        let message = format!("the sandbox does not work here:{}", reasons.collect::<String>());
        Err(Error::judge(message).help("For code that you trust, pass --no-sandbox."))
    }

    /// Keeps these from programs, even where they lie inside a folder that programs need.
    pub fn hide(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.secrets.extend(paths.into_iter().filter_map(|path| path.canonicalize().ok()));
        // Their views were made without these secrets.
        self.kept = Mutex::default();
    }

    pub fn runner(&self, access: &Access) -> Result<Runner> {
        self.take_kept(access).map_or_else(|| self.runner_with(access, None), Ok)
    }

    /// A runner with a terminal of its own, which is the only one that its programs can open.
    pub fn runner_with_terminal(&self, access: &Access) -> Result<Runner> {
        self.runner_with(access, Some(Terminal::open().map_err(no_terminal)?))
    }

    fn runner_with(&self, access: &Access, terminal: Option<Terminal>) -> Result<Runner> {
        let tier = if access.is_trusted { Tier::Unconfined } else { self.tier };
        let view = if tier.protects_files() {
            View::new(&access.readable, &self.secrets)
        } else {
            View::default()
        };
        let spare = if tier == self.tier { self.take_spare() } else { None };
        let mut runner = spare.map_or_else(|| self.start_runner(tier), Ok)?;
        let Access { role, stays_in_place, hides_processes, has_fixed_addresses, .. } = *access;
        let has_own_tmp = access.has_own_tmp && tier == Tier::A;
        let setup = Setup {
            tier,
            role,
            view,
            stays_in_place,
            has_own_tmp,
            hides_processes,
            has_fixed_addresses,
        };
        let end = terminal.as_ref().map(Terminal::fresh_end).transpose().map_err(no_terminal)?;
        let files = end.as_ref().map(AsFd::as_fd);
        runner.connection.channel.send(&setup, files.as_slice()).map_err(lost)?;
        runner.connection.receive()?;
        runner.terminal = terminal.map(Arc::new);
        runner.access = access.clone();
        Ok(runner)
    }

    /// Ends a runner without waiting. Its parent starts a fresh one meanwhile, which costs less
    /// than starting juror's executable again.
    pub fn retire(&self, runner: Runner) {
        if !runner.is_busy
            && runner.connection.tier == self.tier
            && runner.connection.channel.send(&Request::Replace, &[]).is_ok()
            && let Ok(mut renewed) = self.renewed.lock()
        {
            renewed.push_back(runner.connection);
        }
    }

    /// Empties a runner, and keeps it for whoever asks for the same [`Access`]. It must have run no
    /// code of a submission, since that gets a runner to itself.
    pub fn keep(&self, mut runner: Runner) {
        if runner.clear() {
            let mut kept = locked(&self.kept);
            kept.push_back(runner);
            if kept.len() > MOST_KEPT {
                kept.pop_front().into_iter().for_each(|oldest| self.retire(oldest));
            }
        }
    }

    fn take_kept(&self, access: &Access) -> Option<Runner> {
        let mut kept = locked(&self.kept);
        let at = kept.iter().position(|runner| runner.access == *access)?;
        kept.remove(at)
    }

    fn take_spare(&self) -> Option<Runner> {
        let first = self.spare.lock().ok()?.take();
        first.or_else(|| {
            let connection = self.renewed.lock().ok()?.pop_front()?;
            connection.into_runner().ok()
        })
    }

    fn start_runner(&self, tier: Tier) -> Result<Runner> {
        Connection::start(tier, self.interrupt.clone())?.into_runner()
    }
}

/// A process that runs one program after another, all with the same [`Access`].
pub struct Runner {
    pub scratch: Scratch,
    pub terminal: Option<Arc<Terminal>>,
    pub access: Access,
    connection: Connection,
    is_busy: bool,
}

impl Runner {
    /// Runs a program to its end. The streams are standard input and output.
    pub fn run(&mut self, run: Run, streams: &[BorrowedFd]) -> Result<Facts> {
        self.start(run, streams)?;
        self.finish()
    }

    /// Waits until the run has ended, unless `unwanted` turns readable first. That counts as an
    /// interruption, and the runner can then only be dropped.
    pub fn wait_unless(&self, unwanted: BorrowedFd) -> Result<()> {
        let watched = [self.as_fd(), self.connection.interrupt.as_fd(), unwanted];
        loop {
            match wait_for_any(watched.map(Some), &[], None).map_err(lost)? {
                [true, ..] => return Ok(()),
                [_, _, true] => return Err(Error::Interrupted),
                _ => self.connection.interrupt.check()?,
            }
        }
    }

    /// Further streams become descriptors 3 and up. What juror put into the scratch folder does
    /// not count against the run's limit.
    pub fn start(&mut self, mut run: Run, streams: &[BorrowedFd]) -> Result<()> {
        run.limits.disk = run.limits.disk.saturating_add(self.scratch.size_put);
        self.is_busy = true;
        self.connection.channel.send(&Request::Start(run), streams).map_err(lost)
    }

    /// Waits for the run to end.
    pub fn finish(&mut self) -> Result<Facts> {
        match self.connection.receive()?.0 {
            Reply::Ended(facts) => self.accept(facts),
            _ => Err(lost(UNEXPECTED_REPLY)),
        }
    }

    /// How the run is getting on, or else how it ended.
    pub fn probe(&mut self) -> Result<Result<Progress, Facts>> {
        self.connection.channel.send(&Request::Probe, &[]).map_err(lost)?;
        match self.connection.receive()?.0 {
            Reply::Progress(progress) => Ok(Ok(progress)),
            Reply::Ended(facts) => self.accept(facts).map(Err),
            _ => Err(lost(UNEXPECTED_REPLY)),
        }
    }

    /// Whether the run waits for its terminal, or else how it ended.
    pub fn glance(&mut self) -> Result<Result<Glance, Facts>> {
        self.connection.channel.send(&Request::Glance, &[]).map_err(lost)?;
        match self.connection.receive()?.0 {
            Reply::Glance(glance) => Ok(Ok(glance)),
            Reply::Ended(facts) => self.accept(facts).map(Err),
            _ => Err(lost(UNEXPECTED_REPLY)),
        }
    }

    /// Ends the run, and gives this reason unless it had ended already.
    pub fn stop_for(&mut self, reason: Stop) -> Result<Facts> {
        let facts = self.stop()?;
        let stopped = facts.stopped.map(|stop| if stop == Stop::Asked { reason } else { stop });
        Ok(Facts { stopped, ..facts })
    }

    /// Ends the run.
    pub fn stop(&mut self) -> Result<Facts> {
        self.connection.channel.send(&Request::Stop, &[]).map_err(lost)?;
        self.finish()
    }

    /// Empties the scratch folder, and returns whether another run can start. None can if the last
    /// was not seen to its end.
    pub fn clear(&mut self) -> bool {
        !self.is_busy && self.scratch.clear().is_ok()
    }

    fn accept(&mut self, facts: Facts) -> Result<Facts> {
        self.is_busy = false;
        self.scratch.is_dirty |= facts.left_files;
        if facts.left_files && facts.stopped.is_none() && self.scratch.is_disk_full() {
            let folder = self.scratch.path_inside().display();
            return Err(Error::judge(format!("no room is left for {folder}"))
                .help("free some, or set TMPDIR"));
        }
        Ok(facts)
    }
}

/// The descriptor turns readable once the run has ended.
impl AsFd for Runner {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.connection.channel.as_fd()
    }
}

struct Connection {
    channel: Channel,
    process: Child,
    tier: Tier,
    interrupt: Interrupt,
}

impl Connection {
    fn start(tier: Tier, interrupt: Interrupt) -> Result<Self> {
        let failed = |cause| Error::cannot("start a runner", cause);
        let (channel, theirs) = Channel::pair().map_err(failed)?;
        let mut command = Command::new("/proc/self/exe");
        command
            .arg0("juror")
            .arg(RUNNER_FLAG)
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let connection =
            Self { channel, process: command.spawn().map_err(failed)?, tier, interrupt };
        connection.channel.send(&tier, &[]).map_err(lost)?;
        Ok(connection)
    }

    fn into_runner(mut self) -> Result<Runner> {
        let (Reply::Scratch(inside), mut files) = self.receive()? else {
            return Err(lost(UNEXPECTED_REPLY));
        };
        let folder = files.pop().ok_or_else(|| lost("too many files are open"))?;
        Ok(Runner {
            connection: self,
            scratch: Scratch::new(folder, inside.into()),
            terminal: None,
            access: Access::default(),
            is_busy: false,
        })
    }

    fn receive(&mut self) -> Result<(Reply, Vec<OwnedFd>)> {
        let watched = [Some(self.channel.as_fd()), Some(self.interrupt.as_fd())];
        while !wait_for_any(watched, &[], None).map_err(lost)?[0] {
            self.interrupt.check()?;
        }
        self.interrupt.check()?;
        match self.channel.receive().map_err(lost)? {
            Some((Reply::Failed(reason), _)) => Err(Error::judge(reason)),
            Some(reply) => Ok(reply),
            None => Err(lost("it was killed; the machine may be out of memory")),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.channel.close();
        let _ = self.process.wait();
    }
}

fn no_terminal(cause: std::io::Error) -> Error {
    Error::cannot("open a pseudo-terminal", cause).help("check that /dev/pts is mounted")
}

fn lost(cause: impl std::fmt::Display) -> Error {
    Error::cannot("reach the process that supervises the run", cause)
}
