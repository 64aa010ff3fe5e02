//! All that juror asks of the operating system beyond portable Rust, apart from `sandbox`.

mod files;
mod interrupt;
mod machine;
mod zone;

pub use std::os::fd::{AsFd, BorrowedFd};
pub use std::os::unix::ffi::OsStrExt;
pub use std::os::unix::fs::{FileExt, symlink};
pub use std::os::unix::process::CommandExt;

pub use files::{
    Stamp, create_file, create_private_folder, has_one_name, identity, mode, owner, permissions,
    set_mode, size_on_disk, stamp, stop_blocking,
};
pub use interrupt::Interrupt;
pub use machine::{
    available_memory, host_name, kernel_is_at_least, proc_field, processor, raise_open_file_limit,
    stack_ceiling, user,
};
pub use signal_hook::consts::SIGTERM;
pub use zone::{adopt_zone_of, local_zone};
