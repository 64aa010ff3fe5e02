//! `juror doctor`: what works on this machine.

use super::exit::Status;
use super::flags::MachineFlags;
use crate::build::Builder;
use crate::engine::Engine;
use crate::model::units::show_size;
use crate::model::{Error, Result};
use crate::os;
use crate::report::detail::quoted;
use crate::report::progress::Screen;
use crate::report::style::{BAD, BOLD, DIM, GOOD, paint};
use crate::report::terminal::warning;
use crate::sandbox::Tier;

/// Show the sandbox tier and try each language's toolchain
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror doctor
  juror doctor --sandbox-tier b  # the tier that CI is likely to have")]
pub struct Args {
    #[command(flatten)]
    machine: MachineFlags,
}

/// A language that is not installed is no failure; one that is installed and broken is.
pub fn run(args: &Args) -> Result<Status> {
    let Engine { builder, jobs, .. } = args.machine.engine_in_any_tier(&[])?;
    let mut screen = Screen::new(false);
    screen.print(&sandbox_report(&builder));
    let cache = &builder.cache;
    let place =
        if cache.is_temporary() { "temporary".into() } else { cache.path().display().to_string() };
    screen.print(&format!("{} {place}\n", paint(BOLD, "Cache:")));
    screen.print(&format!("{} {}\n", paint(BOLD, "Jobs:"), jobs));

    screen.print(&format!("{}\n", paint(BOLD, "Languages:")));
    let mut status = Status::Passed;
    for language in builder.languages.all() {
        let name = format!("{:<11}", language.name);
        let toolchain = match builder.toolchain(language) {
            Ok(toolchain) => toolchain,
            Err(error) => {
                screen.print(&format!("  {} {name} {error}\n", paint(DIM, "absent")));
                continue;
            }
        };
        let found =
            format!("{name} {} {}", toolchain.version, paint(DIM, toolchain.tool.display()));
        match builder.check_compiler(language).and_then(|()| builder.check_runtime(language)) {
            Ok(()) => screen.print(&format!("  {} {found}\n", paint(GOOD, "works "))),
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => {
                status = Status::JudgeFailed;
                screen.print(&format!("  {} {found}\n", paint(BAD, "broken")));
                quoted(&error.to_string()).for_each(|line| screen.print(&format!("  {line}\n")));
            }
        }
    }
    Ok(status)
}

fn sandbox_report(builder: &Builder) -> String {
    let sandbox = &builder.sandbox;
    let meaning = match sandbox.tier {
        Tier::A => "user namespaces work, so programs run in a world of their own, under seccomp",
        Tier::B => "Landlock and seccomp confine programs",
        Tier::C => "seccomp alone",
        Tier::Unconfined => "only limits and clean-up",
    };
    let mut text = format!("{} {}: {meaning}\n", paint(BOLD, "Sandbox:"), sandbox.tier);
    text.extend(sandbox.passed_over.iter().map(|(tier, why)| format!("  not {tier}: {why}\n")));
    if !sandbox.tier.protects_files() {
        text += &warning(
            "programs can read the answers and change your files; `grade` needs --no-sandbox",
        );
    }
    if let Some(most) = os::stack_ceiling() {
        text +=
            &warning(&format!("no stack can grow past {}; see `ulimit -H -s`", show_size(most)));
    }
    text
}
