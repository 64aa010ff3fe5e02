//! `juror init`: a small problem to start from.

use std::fs;
use std::path::PathBuf;

use super::exit::Status;
use crate::audit::template::FILES;
use crate::model::text::visible;
use crate::model::{Error, Result};
use crate::report::progress::Screen;

/// Make a small problem to start from
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror init sum && juror verify sum")]
pub struct Args {
    /// The folder to make; an empty one will do
    #[arg(value_name = "NAME")]
    folder: PathBuf,
}

pub fn run(Args { folder }: &Args) -> Result<Status> {
    let shown = visible(folder.as_os_str().as_encoded_bytes());
    // A fresh repository has hidden files, and none of the new files is hidden.
    let is_hidden = |entry: fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_empty = fs::read_dir(folder).is_ok_and(|entries| entries.flatten().all(is_hidden));
    if folder.symlink_metadata().is_ok() && !is_empty {
        return Err(Error::unusable(format!(
            "{shown} exists and is not an empty folder; choose another name"
        )));
    }
    for (name, text) in FILES {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text))
            .map_err(|cause| Error::cannot(format!("write {}", path.display()), cause))?;
    }
    let name = shlex::try_quote(&shown).unwrap_or_default();
    Screen::new(false).print(&format!(
        "made {shown}: a statement, problem.toml, a generator, a validator, two solutions and tests\n\n\
         \x20 juror verify {name}\n      checks it all\n\
         \x20 juror stress {name} {name}/solutions/wrong_answer/overflow.c\n      finds an input that a solution fails\n\
         \x20 juror generate {name} && juror answers {name}\n      writes the tests that problem.toml lists\n"
    ));
    Ok(Status::Passed)
}
