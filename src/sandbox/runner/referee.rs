//! Answers the calls that the filter asks about, and notes what was denied.
//!
//! A program can change its memory after it was read here, so nothing read from there decides
//! anything: opens always go ahead, to be stopped by the mounts or by Landlock.

use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::path::{Component, PathBuf};

use super::tree::Tree;
use super::{Post, procfs};
use crate::sandbox::Denial;
use crate::sandbox::confine::{Question, question};

const MAX_DENIALS: usize = 4;
const LONGEST_PATH: usize = 256;
/// Runtimes look for all sorts of optional files in these.
const PROBED_FOLDERS: &[&str] =
    &["/dev", "/etc", "/lib", "/proc", "/run", "/sys", "/usr", "/var/run"];
/// And for these in every folder above their own.
const PROBED_FILES: &[&str] = &["package.json", "pyvenv.cfg"];

pub struct Referee<'a> {
    post: &'a Post,
    pub denied: Vec<Denial>,
    pub refused_allocation: Option<u64>,
    pub has_sent_kill: bool,
}

impl<'a> Referee<'a> {
    pub fn new(post: &'a Post) -> Self {
        Self { post, denied: Vec::new(), refused_allocation: None, has_sent_kill: false }
    }

    /// Answers the question that is waiting, unless its caller has died.
    pub fn answer(&mut self, tree: &Tree) {
        let Some(listener) = self.post.listener.as_ref().map(AsRawFd::as_raw_fd) else { return };
        // SAFETY: the kernel wants the structure zeroed, and fills it in.
        let call = unsafe {
            let mut call: libc::seccomp_notif = std::mem::zeroed();
            if libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) != 0 {
                return;
            }
            call
        };
        let is_allowed = self.allows(question(call.data.nr.into(), call.data.args), call.pid, tree);
        let mut response = libc::seccomp_notif_resp {
            id: call.id,
            val: 0,
            error: if is_allowed { 0 } else { -libc::EPERM },
            flags: if is_allowed { libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32 } else { 0 },
        };
        // SAFETY: the call only reads the structure.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    fn allows(&mut self, question: Question, caller: u32, tree: &Tree) -> bool {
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
                if let Some(denial) =
                    read_path(caller, path).and_then(|path| self.fault(path, writes))
                {
                    self.deny(denial);
                }
            }
        }
        true
    }

    /// Why opening `path` is going to fail, if that is worth telling.
    fn fault(&self, path: PathBuf, writes: bool) -> Option<Denial> {
        let Post { setup, scratch_path, .. } = self.post;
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

    fn deny(&mut self, denial: Denial) -> bool {
        if self.denied.len() < MAX_DENIALS && !self.denied.contains(&denial) {
            self.denied.push(denial);
        }
        false
    }
}

fn read_path(caller: u32, address: u64) -> Option<PathBuf> {
    let mut bytes = [0; LONGEST_PATH];
    let size = procfs::open(&format!("/proc/{caller}/mem"))?.read_at(&mut bytes, address).ok()?;
    let path = bytes[..size].split(|&byte| byte == 0).next()?;
    Some(String::from_utf8_lossy(path).into_owned().into())
}
