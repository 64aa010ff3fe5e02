//! Reading files of settings, and saying what is wrong in them.

mod spelling;
mod toml;
mod values;
pub mod yaml;

pub use spelling::{nearest, suggest};
pub use toml::{Parsed, SpannedText, TomlFile};
pub use values::{
    LARGEST_SETTINGS, MOST_PASSES, parse_factor, parse_file_name, parse_limits, parse_named_files,
    parse_pattern, parse_points, read_settings,
};
pub use yaml::Table;
