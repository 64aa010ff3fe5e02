//! `juror similar`: the programs of a class that are alike. Nothing is run.

use std::path::{Path, PathBuf};

use super::exit::Status;
use super::files::{Files, OutputKind};
use crate::class::background::{self, BackgroundReader};
use crate::class::similarity::comparison;
use crate::language::Languages;
use crate::model::similarity::{Background, Similarity};
use crate::model::text::{listed, visible};
use crate::model::units::count;
use crate::model::{Error, Package, Result, Task, visible_path};
use crate::package;
use crate::report::file::{self, STDOUT};
use crate::report::progress::Screen;
use crate::report::similar::page::{self, PAGE_FILE};
use crate::report::similar::tables::{self, CSV_FILE};
use crate::report::similar::terminal;
use crate::report::terminal::warning;
use crate::roster::{self, Class, Work};
use crate::similar::{self, Comparison, Entrant};
use crate::store::Store;

/// Find the programs of a class that are alike
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  juror similar class.zip --out alike        # pairs side by side
  juror similar class.zip --starter handout  # leave out starter code
  juror similar class.zip --past 2025.zip    # add an earlier year")]
pub struct Args {
    /// A folder or a file for each student, or a platform's download
    submissions: PathBuf,
    /// The problems, whose own code counts for nothing [default: told from the files' names]
    #[arg(long, value_name = "PATH")]
    problems: Option<PathBuf>,
    /// Where similarity.html and similarity.csv go
    #[arg(short, long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Write the pairs as JSON; - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    json: Option<PathBuf>,
    /// List every pair in the CSV and JSON files, however low its score
    #[arg(long, help_heading = "Output")]
    all_pairs: bool,
    #[command(flatten)]
    background: BackgroundFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Similarity")]
pub struct BackgroundFlags {
    /// Code that students were given, which counts for nothing; may be repeated
    #[arg(long, value_name = "PATH")]
    starter: Vec<PathBuf>,
    /// An earlier year's submissions, to compare with too; may be repeated
    #[arg(long, value_name = "PATH")]
    pub past: Vec<PathBuf>,
}

impl BackgroundFlags {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.starter.iter().chain(&self.past)
    }

    pub fn read(
        &self,
        reader: &BackgroundReader,
        packages: &[Package],
        apart: &[&Path],
    ) -> Result<Background> {
        reader.read(packages, &self.starter, &self.past, apart)
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let mut screen = Screen::new(args.json.as_ref().is_some_and(|path| path == STDOUT));
    let languages = Languages::built_in();
    let packages =
        args.problems.as_ref().map(|path| package::load(path, &package::Options::default()));
    let packages = packages.transpose()?.map(|found| found.problems).unwrap_or_default();
    args.check_outputs(&packages)?;

    screen.start_spinner("reading the submissions");
    let tasks = args.tasks(&packages, languages)?;
    let reader = BackgroundReader { tasks: &tasks, languages };
    let class = reader.class(&args.submissions)?;
    let background = args.background.read(&reader, &packages, &[&args.submissions])?;
    screen.start_spinner("comparing the programs");
    let found = tasks.iter().enumerate().map(|(at, task)| {
        let (name, programs) = (visible(&task.name), background::programs(&class.students, at));
        let entrants = programs.iter().map(|(author, code)| Entrant::new(author.clone(), code));
        let comparison = comparison(at, &name, entrants, &background);
        similar::compare(Comparison { lists_all: args.all_pairs, ..comparison })
    });
    let found: Vec<_> = found.collect();
    let written = args.write(&found)?;
    screen.end_bar();
    screen.print(&format!(
        "{}: {}, {}\n{}\n{}{written}",
        visible_path(&args.submissions),
        class.layout,
        count(class.students.len(), "student"),
        left_out(&class, &tasks),
        terminal::all(&found)
    ));
    Ok(Status::Passed)
}

impl Args {
    fn check_outputs(&self, packages: &[Package]) -> Result<()> {
        if let Some(out) = self.out.as_ref().filter(|out| Store::is_in(out)) {
            let message =
                format!("--out: {} holds the reports of `juror grade`", visible_path(out));
            return Err(Error::unusable(message)
                .help("they show similar programs already; choose another folder"));
        }
        let in_out = self.out.iter().flat_map(|out| [PAGE_FILE, CSV_FILE].map(|it| out.join(it)));
        Files::default()
            .reads_problems(packages)
            .reads_class(&self.submissions)
            .reads(self.background.paths())
            .writes("--out", OutputKind::File, in_out)
            .writes("--json", OutputKind::Report, &self.json)
            .check()
    }

    fn tasks(&self, packages: &[Package], languages: &Languages) -> Result<Vec<Task>> {
        if !packages.is_empty() {
            return Ok(packages.iter().map(|package| package.task.clone()).collect());
        }
        let mut names = roster::problem_names(&self.submissions, languages)?;
        names.extend(names.is_empty().then(|| background::name_of(&self.submissions)));
        Ok(names.into_iter().map(|name| Task { name, ..Task::default() }).collect())
    }

    /// Returns the line that tells where to read on.
    fn write(&self, found: &[Similarity]) -> Result<String> {
        if let Some(path) = &self.json {
            file::write(path, |out| tables::write_json(found, out))?;
        }
        let Some(folder) = &self.out else {
            let has_pairs = found.iter().any(|it| !it.groups.is_empty());
            return Ok(
                if has_pairs { "--out DIR shows the pairs side by side.\n" } else { "" }.into()
            );
        };
        file::write(&folder.join(CSV_FILE), |out| tables::write_csv(found, out))?;
        file::write(&folder.join(PAGE_FILE), |out| page::write(found, out))?;
        Ok(format!("In {}: {PAGE_FILE}, {CSV_FILE}\n", visible_path(folder)))
    }
}

/// A warning for each problem where some students' work is not compared.
fn left_out(class: &Class, tasks: &[Task]) -> String {
    let warnings = tasks.iter().enumerate().filter_map(|(at, task)| {
        let unclear = class.students.iter().filter_map(|student| match &student.cells[at] {
            Work::Unsettled(why) => Some(format!("{} ({why})", student.label())),
            _ => None,
        });
        let unclear: Vec<_> = unclear.collect();
        (!unclear.is_empty()).then(|| {
            warning(&format!("{}: not compared: {}", visible(&task.name), listed(&unclear)))
        })
    });
    warnings.collect()
}
