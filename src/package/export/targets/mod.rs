//! The formats that a problem can be written in.

mod cms;
mod hydro;
mod icpc;
mod icpc_groups;
mod icpc_solutions;
mod student_tests;
mod students;
mod target;

pub use target::Target;

pub const TARGETS: [Target; 5] =
    [icpc::CURRENT, icpc::LEGACY, hydro::TARGET, cms::TARGET, students::TARGET];
