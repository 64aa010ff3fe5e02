//! `juror cache`: where the cache is, how large it is, and emptying it.

use super::exit::Status;
use crate::model::text::visible;
use crate::model::units::{count, show_size};
use crate::model::{Error, Result};
use crate::report::progress::Screen;
use crate::store::Cache;

/// Show or clear the cache of compiled programs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror cache        # show its place and size
  juror cache clear  # empty it

JUROR_CACHE_DIR moves the cache, and JUROR_CACHE_SIZE bounds it [default: 2G].
The results of `juror grade` are not in it, but in their output folder.")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Remove everything in it
    Clear,
}

pub fn run(args: &Args) -> Result<Status> {
    let cache = Cache::open()?;
    if cache.is_temporary() {
        let advice = "set JUROR_CACHE_DIR to a folder that you can write to";
        return Err(Error::judge(format!("there is nowhere to keep a cache; {advice}")));
    }
    let (entries, size) = cache.measure();
    let (held, size) = (count(entries, "item"), show_size(size));
    let path = visible(cache.path().as_os_str().as_encoded_bytes());
    let text = match args.action {
        None => format!("{path} holds {held}: {size} of at most {}\n", show_size(cache.bound)),
        Some(Action::Clear) => {
            cache.clear().map(|()| format!("Removed {held}, {size}, from {path}\n"))?
        }
    };
    Screen::new(false).print(&text);
    Ok(Status::Passed)
}
