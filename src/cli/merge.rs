//! `juror merge`: the shards of a class, joined.

use std::path::PathBuf;

use super::exit::Status;
use super::files::{Files, resolved};
use super::grade::marking::unapplied_decisions;
use super::grade::omitted_flags::{ForgetFlags, MarkFlags};
use super::grade::outputs::{OutputFlags, Outputs};
use super::grade::overlap;
use crate::class;
use crate::model::Result;
use crate::store::Store;

/// Join the shards of `juror grade --shard`, and write the reports
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror merge shard-* --out graded  # each shard had a folder of its own
  juror merge graded --out graded   # all shards shared one")]
pub struct Args {
    /// The shards' output folders
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Where the reports go; it may be one of those folders
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    forget: ForgetFlags,
    #[command(flatten)]
    outputs: OutputFlags,
}

pub fn run(args: &Args) -> Result<Status> {
    let mut outputs = Outputs::new(&args.outputs)?;
    let shards =
        args.folders.iter().map(|folder| Store::open(folder)).collect::<Result<Vec<_>>>()?;
    let mut files = Files::default();
    args.outputs.declare(&args.out, &mut files);
    let others = args.folders.iter().filter(|folder| resolved(folder) != resolved(&args.out));
    files.reads(others.map(|folder| Store::folder_in(folder))).check()?;
    let given = shards.iter().map(Store::shard_flags).collect::<Result<Vec<_>>>()?;
    outputs.mark_flags = MarkFlags::new(given.into_iter().flatten().collect(), &args.forget);
    let (class, _) = class::merge(&shards.iter().collect::<Vec<_>>())?;
    let mut store = overlap::store_in(&args.out)?;
    store.hold_alone(&mut outputs.waiting(&args.out, None))?;
    shards.iter().try_for_each(|shard| store.adopt_results(shard))?;
    unapplied_decisions(&args.out, &class.marking.overrides).inspect(|it| outputs.screen.print(it));
    outputs.publish(&store, class)
}
