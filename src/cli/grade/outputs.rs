//! How `grade`, `merge` and `report` end: the reports of a class are written and shown.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::cli::ci::CiFlags;
use crate::cli::exit::Status;
use crate::model::text::visible;
use crate::model::units::count;
use crate::model::{
    Cell, Error, GradedClass, GradedStudent, HandIn, Points, Result, Source, Student, Verdict, Work,
};
use crate::report::ci::suites;
use crate::report::class::changes::Marks;
use crate::report::class::{hosts, json, sheets, terminal};
use crate::report::progress::Screen;
use crate::report::terminal::warning;
use crate::report::{file, html};
use crate::roster::Gradebook;
use crate::sandbox::Interrupt;
use crate::store::Store;

type Writer = fn(&GradedClass, &mut dyn Write) -> io::Result<()>;

const GRADEBOOK_FILE: &str = "gradebook.csv";
const REPORTS: [(&str, Writer); 4] = [
    ("grades.xlsx", sheets::write_xlsx),
    ("grades.csv", sheets::write_csv),
    ("results.json", json::write),
    ("report.html", html::write),
];
/// How many entries that hold no mark the terminal shows after grading.
const MOST_NOTES: usize = 12;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct OutputFlags {
    /// Your Moodle worksheet or Canvas export; a filled copy is written as gradebook.csv
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The assignment's column in a Canvas export, by title or id
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    gradebook_column: Option<String>,
    /// Write a copy of results.json there; - is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    ci: CiFlags,
    /// Exit with status 1 while a mark waits for your attention
    #[arg(long)]
    strict: bool,
}

pub struct Outputs<'a> {
    flags: &'a OutputFlags,
    pub gradebook: Option<Gradebook>,
    pub screen: Screen,
}

impl<'a> Outputs<'a> {
    pub fn new(flags: &'a OutputFlags) -> Result<Self> {
        let column = flags.gradebook_column.as_deref();
        let gradebook = flags.gradebook.as_ref().map(|path| Gradebook::read(path, column));
        let screen = Screen::new(flags.ci.takes_stdout(&[&flags.json])?);
        Ok(Self { flags, gradebook: gradebook.transpose()?, screen })
    }

    /// What to do while another juror holds `folder`.
    pub fn waiting(
        &mut self,
        folder: &Path,
        interrupt: Option<&Interrupt>,
    ) -> impl FnMut() -> Result<()> {
        let mut notice =
            Some(format!("Waiting for another juror to finish in {}\n", shown(folder)));
        move || {
            notice.take().inspect(|notice| self.screen.print(notice));
            interrupt.map_or(Ok(()), Interrupt::check)
        }
    }

    /// The gradebook, if one is to be filled, and what its marks are scaled from.
    pub fn gradebook_for(&self, class: &GradedClass) -> Result<Option<(&Gradebook, Points)>> {
        let Some(gradebook) = &self.gradebook else { return Ok(None) };
        let maximum = class.max_total().filter(|most| !most.is_zero()).ok_or(Error::Unusable(
            "marks cannot be scaled for --gradebook, since the problems have no highest score"
                .into(),
        ))?;
        Ok(Some((gradebook, maximum)))
    }

    /// Writes the reports of a class that was just graded, stores it, and tells what changed.
    pub fn publish(&mut self, store: &Store, mut class: GradedClass) -> Result<Status> {
        let before = store.class().map(|earlier| earlier.as_ref().map(Marks::of));
        let own_attention = class.attention.len();
        let names = self.write_files(store.out(), &mut class)?;
        // The gradebook is not stored, so neither is what was wrong with it.
        let of_gradebook = class.attention.split_off(own_attention);
        // This comes last, so that a run which is cut short still has its changes to tell.
        store.save_class(&class)?;
        class.attention.extend(of_gradebook);
        let changes = match before {
            Ok(before) => before.map(|before| before.changes_to(&Marks::of(&class))),
            Err(_) => {
                Some(warning("the last run's marks are unreadable, so changes are not listed"))
            }
        };
        Ok(self.show(store.out(), &class, changes, &names))
    }

    pub fn rewrite(&mut self, store: &Store, mut class: GradedClass) -> Result<Status> {
        let names = self.write_files(store.out(), &mut class)?;
        Ok(self.show(store.out(), &class, None, &names))
    }

    /// Adds what is wrong with the gradebook to the class. Returns what it wrote into `folder`.
    fn write_files(&mut self, folder: &Path, class: &mut GradedClass) -> Result<Vec<String>> {
        self.screen.start_spinner("writing the reports");
        let mut names = Vec::new();
        if let Some((gradebook, maximum)) = self.gradebook_for(class)? {
            let students: Vec<_> = class.students.iter().map(as_handed_in).collect();
            let totals = class.students.iter().map(GradedStudent::total);
            let filled = gradebook.fill(&students.iter().zip(totals).collect::<Vec<_>>(), &maximum);
            file::write(&folder.join(GRADEBOOK_FILE), |out| out.write_all(&filled.bytes))?;
            names.push(format!("{GRADEBOOK_FILE} ({} filled in)", count(filled.marks, "mark")));
            class.attention.extend(filled.attention);
        }
        for (name, write) in REPORTS {
            file::write(&folder.join(name), |out| write(class, out))?;
            names.push(name.into());
        }
        html::feedback::write(class, &folder.join("feedback"))?;
        names.push("feedback/".into());
        if let Some(path) = &self.flags.json {
            file::write(path, |out| json::write(class, out))?;
        }
        self.screen.end_bar();
        let is_stdout_taken = self.flags.ci.takes_stdout(&[&self.flags.json])?;
        self.flags.ci.report("grade", is_stdout_taken, || suites::of_class(class))?;
        Ok(names)
    }

    fn show(
        &mut self,
        folder: &Path,
        class: &GradedClass,
        changes: Option<String>,
        names: &[String],
    ) -> Status {
        let mut text = terminal::table(class);
        text += &terminal::attention(class, MOST_NOTES);
        text += &terminal::judge_errors(class);
        text.extend(changes.map(|changes| format!("\n{changes}")));
        text += "\n";
        text.extend(hosts::differences(&class.hosts).iter().map(|difference| warning(difference)));
        if self.gradebook.is_none() && folder.join(GRADEBOOK_FILE).exists() {
            text += &warning(&format!(
                "{GRADEBOOK_FILE} is from an earlier run; pass --gradebook to fill it again"
            ));
        }
        let open = class.students.iter().filter(|student| student.total().is_none()).count();
        text += &format!(
            "{} of {} graded{}.\n",
            class.students.len() - open,
            count(class.students.len(), "student"),
            if open > 0 { format!("; no total yet for {open}") } else { String::new() }
        );
        text += &format!("In {}: {}\n", shown(folder), names.join(", "));
        self.screen.end_bar();
        self.screen.print(&text);

        let mut cells = class.students.iter().flat_map(|student| &student.cells);
        if cells.any(|cell| cell.verdict() == Some(Verdict::JudgeError)) {
            Status::JudgeFailed
        } else {
            self.status_of_matching(class)
        }
    }

    pub fn status_of_matching(&self, class: &GradedClass) -> Status {
        let is_held = class.attention.iter().any(|item| item.holds_mark);
        if self.flags.strict && is_held { Status::Failed } else { Status::Passed }
    }
}

/// The files that the output folder gets.
pub fn file_names() -> impl Iterator<Item = &'static str> {
    [GRADEBOOK_FILE].into_iter().chain(REPORTS.map(|(name, _)| name))
}

pub fn shown(path: &Path) -> String {
    visible(path.as_os_str().as_encoded_bytes())
}

/// As the roster found the student, but for the files.
fn as_handed_in(student: &GradedStudent) -> Student {
    let work = student.cells.iter().map(|cell| match cell {
        Cell::Missing => Work::Missing,
        Cell::Unsettled(reason) => Work::Unsettled(reason.clone()),
        Cell::Judged(attempt) => Work::HandedIn(HandIn {
            source: Source::default(),
            shown: attempt.shown.clone(),
            late: attempt.late,
            if_broken: None,
        }),
    });
    Student {
        name: student.name.clone(),
        id: student.id.clone(),
        account: student.account.clone(),
        is_in_gradebook: student.is_in_gradebook,
        team: student.team.clone(),
        work: work.collect(),
    }
}
