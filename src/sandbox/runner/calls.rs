//! Answers the calls that the filter asks about, and notes what was denied.
//!
//! A program can change its memory after it was read here, so nothing read from there decides
//! anything: opens always go ahead, to be stopped by the mounts or by Landlock.

use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::FileExt;
use std::path::{Component, Path, PathBuf};

use super::procfs;
use super::state::RunnerState;
use super::tree::Tree;
use crate::sandbox::Denial;
use crate::sandbox::confine::{Question, question};

const MAX_DENIALS: usize = 4;
const LONGEST_PATH: usize = 256;
/// Runtimes look for all sorts of optional files in these.
const PROBED_FOLDERS: &[&str] =
    &["/dev", "/etc", "/lib", "/proc", "/run", "/sys", "/usr", "/var/run"];
/// Runtimes look for these in every folder above their own.
const PROBED_FILES: &[&str] = &["package.json", "pyvenv.cfg"];

/// A call that waits for its answer.
pub struct Call {
    id: u64,
    pub caller: i32,
    pub question: Question,
    /// The start of what it opens.
    path: Option<PathBuf>,
}

impl Call {
    /// The one that is waiting, unless its caller has died.
    pub fn receive(runner: &RunnerState) -> Option<Self> {
        // SAFETY: the kernel wants the structure zeroed, and fills it in.
        let call = unsafe {
            let mut call: libc::seccomp_notif = std::mem::zeroed();
            request(runner, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call).then_some(call)?
        };
        let question = question(call.data.nr.into(), call.data.args);
        let path = match question {
            Question::Open { path, .. } => read_path(call.pid, path),
            _ => None,
        };
        Some(Self { id: call.id, caller: call.pid as i32, question, path })
    }

    pub fn is_fork(&self) -> bool {
        matches!(self.question, Question::Forbidden(Denial::Process))
    }

    pub fn whole_path(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| path.as_os_str().len() < LONGEST_PATH)
    }

    /// Gives the caller `file` as its descriptor `number`. This needs Linux 5.9.
    pub fn hand_over(&self, runner: &RunnerState, file: RawFd, number: RawFd) -> bool {
        let mut addition = libc::seccomp_notif_addfd {
            id: self.id,
            flags: libc::SECCOMP_ADDFD_FLAG_SETFD as u32,
            srcfd: file as u32,
            newfd: number as u32,
            newfd_flags: 0,
        };
        // SAFETY: this is the request's structure.
        unsafe { request(runner, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut addition) }
    }

    /// Lets the call go ahead, or fail with this error. Tells whether it was still waiting.
    pub fn answer(&self, runner: &RunnerState, outcome: Result<(), i32>) -> bool {
        let mut response = libc::seccomp_notif_resp {
            id: self.id,
            val: 0,
            error: -outcome.err().unwrap_or(0),
            flags: if outcome.is_ok() { libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32 } else { 0 },
        };
        // SAFETY: this is the request's structure.
        unsafe { request(runner, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) }
    }
}

/// # Safety
/// `T` must be the structure that the request takes.
unsafe fn request<T>(runner: &RunnerState, request: libc::Ioctl, structure: &mut T) -> bool {
    let Some(listener) = &runner.listener else { return false };
    // SAFETY: as the caller promises.
    unsafe { libc::ioctl(listener.as_raw_fd(), request, std::ptr::from_mut(structure)) >= 0 }
}

#[derive(Default)]
pub struct CallMonitor {
    pub denied: Vec<Denial>,
    pub refused_allocation: Option<u64>,
    pub has_sent_kill: bool,
}

impl CallMonitor {
    pub fn answer(&mut self, call: Call, runner: &RunnerState, tree: &Tree) {
        call.answer(runner, self.decide(&call, runner, tree));
    }

    fn decide(&mut self, call: &Call, runner: &RunnerState, tree: &Tree) -> Result<(), i32> {
        match call.question {
            Question::Forbidden(ref denial) => return Err(self.deny(denial.clone())),
            Question::Traceable(_) | Question::ThreadAddress => return Err(libc::EINVAL),
            Question::Signal { target, .. } if !tree.contains(target) => {
                return Err(self.deny(Denial::Signal));
            }
            Question::Signal { signal, .. } => self.has_sent_kill |= signal == libc::SIGKILL,
            Question::Allocate(size) => {
                let machine = rustix::system::sysinfo();
                if size / u64::from(machine.mem_unit) > machine.totalram + machine.totalswap {
                    self.refused_allocation = Some(size);
                }
            }
            Question::Open { writes, .. } => {
                let path = call.path.clone();
                if let Some(denial) = path.and_then(|path| denial_of_open(runner, path, writes)) {
                    self.deny(denial);
                }
            }
        }
        Ok(())
    }

    /// Returns the error that the program gets.
    fn deny(&mut self, denial: Denial) -> i32 {
        if self.denied.len() < MAX_DENIALS && !self.denied.contains(&denial) {
            self.denied.push(denial);
        }
        libc::EPERM
    }
}

/// Why opening `path` is going to fail, if that is worth telling.
fn denial_of_open(runner: &RunnerState, path: PathBuf, writes: bool) -> Option<Denial> {
    let RunnerState { setup, scratch_path, .. } = runner;
    let climbs = path.components().any(|part| part == Component::ParentDir);
    if !climbs && (path.is_relative() || path.starts_with(scratch_path)) {
        // Runtimes look for their settings under such names.
        let mut parts = path.strip_prefix(scratch_path).unwrap_or(&path).iter();
        let is_hidden = parts.any(|it| it != "." && it.as_encoded_bytes().starts_with(b"."));
        return (!writes && !is_hidden && !path.exists()).then_some(Denial::Absent(path));
    }
    let is_probe = PROBED_FOLDERS.iter().any(|folder| path.starts_with(folder))
        || PROBED_FILES.iter().any(|name| path.ends_with(name))
        || setup.view.roots.iter().any(|root| path.starts_with(root));
    let is_expected =
        if writes { path.starts_with("/dev") || path.starts_with("/proc") } else { is_probe };
    (setup.tier.protects_files() && !is_expected).then_some(Denial::Outside(path))
}

fn read_path(caller: u32, address: u64) -> Option<PathBuf> {
    let mut bytes = [0; LONGEST_PATH];
    let size = procfs::open(&format!("/proc/{caller}/mem"))?.read_at(&mut bytes, address).ok()?;
    let path = bytes[..size].split(|&byte| byte == 0).next()?;
    Some(String::from_utf8_lossy(path).into_owned().into())
}
