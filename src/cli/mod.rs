//! One file per subcommand: arguments in, exit status out.

mod exit;

use std::process::ExitCode;

pub fn main() -> ExitCode {
    exit::Status::Passed.into()
}
