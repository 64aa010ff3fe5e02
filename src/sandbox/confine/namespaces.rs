//! Tier A: a world of its own, in which only the view, `/proc` and the scratch folder exist.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::{Gid, Mode, Uid};
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{self, Pid};
use rustix::thread;

use super::Step;
use crate::sandbox::view::{DEVICES, View};

pub const FLAGS: i32 = libc::CLONE_NEWUSER
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS;

pub const SCRATCH: &str = "/scratch.juror";
/// Where the new root is put together. It hides nothing that a program could need.
const STAGE: &str = "/sys";
const NOBODY: u32 = 65534;

/// Lets each id stand for itself in the runner's user namespace: all of them for root.
pub fn map_ids(runner: Pid) -> io::Result<()> {
    let write =
        |file: &str, text: &str| fs::write(format!("/proc/{}/{file}", runner.as_raw_pid()), text);
    let (user, group) = (process::geteuid(), process::getegid());
    for (file, own) in [("uid_map", user.as_raw()), ("gid_map", group.as_raw())] {
        if user.is_root() && write(file, &identity(file)?).is_ok() {
            continue;
        }
        write("setgroups", "deny")
            .and_then(|()| write(file, &format!("{own} {own} 1")))
            .step("map ids in a user namespace")?;
    }
    Ok(())
}

fn identity(file: &str) -> io::Result<String> {
    let ranges = fs::read_to_string(Path::new("/proc/self").join(file))?;
    let lines = ranges.lines().filter_map(|range| {
        let [first, _, count] = range.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(format!("{first} {first} {count}\n"))
    });
    Ok(lines.collect())
}

/// Replaces the root folder.
pub fn furnish(view: &View) -> io::Result<()> {
    process::umask(Mode::from_raw_mode(0o022));
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount::mount_change("/", private).step("mount in a user namespace")?;
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount::mount("tmpfs", STAGE, "tmpfs", plain, c"mode=755").step("mount a tmpfs")?;

    for root in view.roots.iter().map(Path::new) {
        bind(root)
            .and_then(|at| make_read_only(&at))
            .step(format_args!("mount {}", root.display()))?;
    }
    for device in DEVICES {
        bind(device.as_ref()).step(format_args!("mount {device}"))?;
    }
    let streams = [("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2"), ("fd", "")]
        .map(|(name, fd)| (format!("/dev/{name}").into(), format!("/proc/self/fd{fd}").into()));
    for (link, target) in view.links.iter().chain(&streams) {
        symlink(target, place(link.as_ref())?).step(format_args!("link {}", link.display()))?;
    }
    let (proc, scratch) = (place("/proc".as_ref())?, place(SCRATCH.as_ref())?);
    fs::create_dir(&proc).and_then(|()| fs::create_dir(&scratch))?;
    mount::mount("proc", &proc, "proc", plain | MountFlags::NOEXEC | MountFlags::RDONLY, None)
        .step("mount /proc")?;
    // These caps only stand behind each run's own limits.
    mount::mount("tmpfs", &scratch, "tmpfs", plain, c"mode=777,size=25%,nr_inodes=50000")
        .step("mount the scratch folder")?;

    process::chdir(STAGE)
        .and_then(|()| process::pivot_root(".", "."))
        .and_then(|()| mount::unmount(".", UnmountFlags::DETACH))
        .step("change the root folder")?;
    make_read_only("/".as_ref()).step("make the root folder read-only")?;
    rustix::system::sethostname(b"juror").step("set the host name")
}

/// Turns root into nobody, unless that id is not mapped or could not read the view.
pub fn leave_root(view: &View) -> io::Result<()> {
    let is_public = |root| fs::metadata(root).is_ok_and(|file| file.mode() & 0o004 != 0);
    let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
    if process::geteuid().is_root()
        && view.roots.iter().all(is_public)
        && thread::set_thread_res_gid(group, group, group).is_ok()
    {
        thread::set_thread_groups(&[])
            .and_then(|()| thread::set_thread_res_uid(user, user, user))
            .step("become the user nobody")?;
    }
    Ok(())
}

/// Where `path` lies in the new root, with the folders above it made.
fn place(path: &Path) -> io::Result<PathBuf> {
    let staged = Path::new(STAGE).join(path.strip_prefix("/").unwrap_or(path));
    fs::create_dir_all(staged.parent().unwrap_or(&staged))?;
    Ok(staged)
}

fn bind(path: &Path) -> io::Result<PathBuf> {
    let staged = place(path)?;
    if path.is_dir() {
        fs::create_dir(&staged)?;
    } else {
        File::create(&staged)?;
    }
    mount::mount_bind_recursive(path, &staged)?;
    Ok(staged)
}

fn make_read_only(mounted: &Path) -> io::Result<()> {
    // A user namespace may not drop these flags of a mount that it was handed.
    let locked = MountFlags::NOEXEC.bits() & rustix::fs::statvfs(mounted)?.f_flag.bits() as u32;
    let flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV;
    Ok(mount::mount_remount(mounted, flags | MountFlags::from_bits_retain(locked), "")?)
}
