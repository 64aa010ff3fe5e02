//! The user's own folder of settings.

use std::env;
use std::path::PathBuf;

/// Where the user's file of this name is, or would be.
pub fn config_file(name: &str) -> Option<PathBuf> {
    let config = env::var_os("XDG_CONFIG_HOME").filter(|value| !value.is_empty());
    let config = config.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".config")))?;
    Some(config.join("juror").join(name))
}
