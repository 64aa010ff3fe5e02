//! Tier A: namespaces in which only the view, `/proc` and the scratch folder exist.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;

use rustix::fs::{Gid, Mode, Uid};
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{self, Pid};
use rustix::thread;

use super::NameStep;
use crate::sandbox::view::{DEVICES, View};

pub const FLAGS: i32 = libc::CLONE_NEWUSER
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS;

pub const SCRATCH: &str = "/scratch.juror";
/// Where the new root is mounted before it becomes the root. Any folder would do.
const STAGE: &str = "/dev";
/// Where the machine's root lies until the view has been mounted from it.
const OLD_ROOT: &str = "/old-root.juror";
pub const NOBODY: u32 = 65534;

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

/// Moves into a new root folder. These are the steps that containers tend to forbid.
pub fn change_root() -> io::Result<()> {
    process::umask(Mode::from_raw_mode(0o022));
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount::mount_change("/", private).step("mount in a user namespace")?;
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount::mount("tmpfs", STAGE, "tmpfs", plain, c"mode=755").step("mount a tmpfs")?;
    [OLD_ROOT, "/proc", SCRATCH]
        .iter()
        .try_for_each(|at| fs::create_dir(format!("{STAGE}{at}")))?;
    process::pivot_root(STAGE, format!("{STAGE}{OLD_ROOT}"))
        .and_then(|()| process::chdir("/"))
        .step("change the root folder")?;

    mount::mount("proc", "/proc", "proc", plain | MountFlags::NOEXEC | MountFlags::RDONLY, None)
        .step("mount /proc")?;
    // These caps only stand behind each run's own limits.
    mount::mount("tmpfs", SCRATCH, "tmpfs", plain, c"mode=777,size=25%,nr_inodes=50000")
        .step("mount the scratch folder")?;
    for device in DEVICES {
        bind(device.as_ref()).step(format_args!("mount {device}"))?;
    }
    for (name, fd) in [("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2"), ("fd", "")] {
        symlink(format!("/proc/self/fd{fd}"), format!("/dev/{name}"))?;
    }
    rustix::system::sethostname(b"juror").step("set the host name")
}

/// Mounts a small, empty `/tmp`. Parts of the view may then be mounted in it.
pub fn mount_tmp() -> io::Result<()> {
    fs::create_dir("/tmp")?;
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount::mount("tmpfs", "/tmp", "tmpfs", plain, c"mode=777,size=64m,nr_inodes=10000")
        .step("mount /tmp")
}

/// Mounts the view, and lets go of the rest of the machine.
pub fn mount_view(view: &View) -> io::Result<()> {
    for root in view.roots.iter().map(Path::new) {
        bind(root)
            .and_then(|()| make_read_only(root))
            .step(format_args!("mount {}", root.display()))?;
    }
    for (link, target) in &view.links {
        make_parent(link.as_ref())
            .and_then(|()| symlink(target, link))
            .step(format_args!("link {}", link.display()))?;
    }
    mount::unmount(OLD_ROOT, UnmountFlags::DETACH).step("let go of the old root folder")?;
    fs::remove_dir(OLD_ROOT)
        .and_then(|()| make_read_only("/".as_ref()))
        .step("make the root folder read-only")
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

fn make_parent(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))
}

/// Mounts the machine's `path` at the same place in the new root.
fn bind(path: &Path) -> io::Result<()> {
    let source = Path::new(OLD_ROOT).join(path.strip_prefix("/").unwrap_or(path));
    make_parent(path)?;
    if source.is_dir() {
        fs::create_dir(path)?;
    } else {
        File::create(path)?;
    }
    Ok(mount::mount_bind_recursive(source, path)?)
}

fn make_read_only(mounted: &Path) -> io::Result<()> {
    // A user namespace may not drop these flags of a mount that it was handed.
    let locked = MountFlags::NOEXEC.bits() & rustix::fs::statvfs(mounted)?.f_flag.bits() as u32;
    let flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV;
    Ok(mount::mount_remount(mounted, flags | MountFlags::from_bits_retain(locked), "")?)
}
