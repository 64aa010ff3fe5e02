//! One program on one test.

mod case;
mod checker;
mod conventions;
mod doubt;
mod expectations;
mod grader;
mod hints;
mod kind;
mod limits;
mod memory;
mod outcome;
mod quick;
mod runners;
mod surroundings;
mod tool_call;
mod verdict;

pub use case::Case;
pub use checker::{Tools, check_output};
pub use conventions::one_line;
pub use doubt::doubt;
pub use grader::grade;
pub use limits::{NEAR_MISS, multipliers, tool_limits};
pub use memory::check_memory;
pub use outcome::Outcome;
pub use quick::run;
pub use runners::Runners;
pub use tool_call::{ToolCall, ToolRun};
pub use verdict::tool_ending;
