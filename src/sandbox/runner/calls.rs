//! Answers the calls that the filter asks about, and notes what was denied.
//!
//! A program can change its memory after it was read here, so nothing read from there decides
//! anything: opens always go ahead, to be stopped by the mounts or by Landlock.

use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::path::{Component, PathBuf};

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

#[derive(Default)]
pub struct CallMonitor {
    pub denied: Vec<Denial>,
    pub refused_allocation: Option<u64>,
    pub has_sent_kill: bool,
}

impl CallMonitor {
    /// Answers the question that is waiting, unless its caller has died.
    pub fn answer(&mut self, runner: &RunnerState, tree: &Tree) {
        let Some(listener) = runner.listener.as_ref().map(AsRawFd::as_raw_fd) else { return };
        // SAFETY: the kernel wants the structure zeroed, and fills it in.
        let call = unsafe {
            let mut call: libc::seccomp_notif = std::mem::zeroed();
            if libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) != 0 {
                return;
            }
            call
        };
        let question = question(call.data.nr.into(), call.data.args);
        let is_allowed = self.allows(question, call.pid, runner, tree);
        let mut response = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: if is_allowed { 0 } else { -libc::EPERM },
            flags: if is_allowed { libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32 } else { 0 },
        };
        // SAFETY: the call only reads the structure.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    fn allows(
        &mut self,
        question: Question,
        caller: u32,
        runner: &RunnerState,
        tree: &Tree,
    ) -> bool {
        match question {
            Question::Forbidden(denial) => return self.deny(denial),
            Question::Signal { target, .. } if !tree.contains(target) => {
                return self.deny(Denial::Signal);
            }
            Question::Signal { signal, .. } => self.has_sent_kill |= signal == libc::SIGKILL,
            Question::Allocate(size) => {
                let machine = rustix::system::sysinfo();
                if size / u64::from(machine.mem_unit) > machine.totalram + machine.totalswap {
                    self.refused_allocation = Some(size);
                }
            }
            Question::Open { path, writes } => {
                let path = read_path(caller, path);
                if let Some(denial) = path.and_then(|path| denial_of_open(runner, path, writes)) {
                    self.deny(denial);
                }
            }
        }
        true
    }

    fn deny(&mut self, denial: Denial) -> bool {
        if self.denied.len() < MAX_DENIALS && !self.denied.contains(&denial) {
            self.denied.push(denial);
        }
        false
    }
}

/// Why opening `path` is going to fail, if that is worth telling.
fn denial_of_open(runner: &RunnerState, path: PathBuf, writes: bool) -> Option<Denial> {
    let RunnerState { setup, scratch_path, .. } = runner;
    let climbs = path.components().any(|part| part == Component::ParentDir);
    if !climbs && (path.is_relative() || path.starts_with(scratch_path)) {
        let is_hidden = path.file_name()?.as_encoded_bytes().starts_with(b".");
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
