//! `juror report`: the reports of a graded class, written again without judging.

use std::path::PathBuf;

use super::exit::Status;
use super::files::Files;
use super::grade::marking::unapplied_decisions;
use super::grade::outputs::{OutputFlags, Outputs};
use crate::model::{Error, Result};
use crate::store::Store;

/// Write the reports of a graded class again, without judging
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror report graded --gradebook worksheet.csv")]
pub struct Args {
    /// The output folder of `juror grade` or `juror merge`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    outputs: OutputFlags,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut store = Store::open(&args.folder)?;
    let mut outputs = Outputs::new(&args.outputs)?;
    let mut files = Files::default();
    args.outputs.declare(&args.folder, &mut files);
    files.check()?;
    store.hold_alone(&mut outputs.waiting(&args.folder, None))?;
    let class = store.class()?.ok_or_else(|| {
        let folder = args.folder.display();
        Error::unusable(match store.started_shards().first() {
            Some(_) => format!("{folder} holds shards, which `juror merge` must join first"),
            None => format!("grading into {folder} did not finish; run `juror grade` again"),
        })
    })?;
    unapplied_decisions(&args.folder, &class.marking.overrides)
        .inspect(|it| outputs.screen.print(it));
    outputs.rewrite(&store, class)
}
