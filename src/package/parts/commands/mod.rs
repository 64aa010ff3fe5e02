//! Tests that are commands: the files beside a test, and the files that a command names.

mod attach;
mod companions;
mod named_files;
mod secrecy;
mod words;

pub use attach::attach_named_files;
pub use companions::{add_tests, holds_commands, is_test_part};
pub use secrecy::withhold_hidden_files;
pub use words::{read_arguments, read_command};
