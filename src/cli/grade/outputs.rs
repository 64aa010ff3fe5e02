//! How `grade`, `merge` and `report` end: the reports of a class are written and shown.

use std::fs;
use std::path::{Path, PathBuf};

use super::omitted_flags::MarkFlags;
use crate::class::similarity;
use crate::cli::ci::{self, CiFlags};
use crate::cli::exit::Status;
use crate::cli::files::{Files, OutputKind, resolved};
use crate::marks::{Mark, MarkedClass, remember_versions};
use crate::model::similarity::Similarity;
use crate::model::units::count;
use crate::model::{Attention, Error, GradedClass, Points, Result, visible_path};
use crate::os::Interrupt;
use crate::report::ci::{github, junit, suites};
use crate::report::class::{changes, hosts, json, sheets, terminal};
use crate::report::list::{self, ClassWriter, REPORTS, RESULTS_FILE, WORKBOOK_FILE};
use crate::report::progress::Screen;
use crate::report::similar::{self, tables};
use crate::report::terminal::warning;
use crate::report::writer::{Kept, ReportWriter};
use crate::roster::Gradebook;
use crate::store::Store;

const GRADEBOOK_FILE: &str = "gradebook.csv";
/// How many entries that hold no mark the terminal shows after grading.
const MOST_NOTES: usize = 12;
/// After an upgrade, every student's page may be kept.
const MOST_KEPT: usize = 12;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct OutputFlags {
    /// A gradebook from Moodle, Canvas, Blackboard or Brightspace, to fill in as gradebook.csv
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
    /// Exit with status 1 while a mark waits for your attention, or test data is in doubt
    #[arg(long)]
    strict: bool,
}

impl OutputFlags {
    /// Adds what these flags read and write, and all that the output folder gets.
    pub fn declare(&self, out: &Path, files: &mut Files) {
        let is_a_copy = |path: &&PathBuf| resolved(path) != resolved(&out.join(RESULTS_FILE));
        files
            .reads(&self.gradebook)
            .writes("--out", OutputKind::Folder, [Store::folder_in(out)])
            .writes("--out", OutputKind::Folder, list::names(true).map(|name| out.join(name)))
            .writes("--out", OutputKind::File, file_names().map(|name| out.join(name)))
            .writes("--json", OutputKind::Report, self.json.iter().filter(is_a_copy))
            .writes("--junit", OutputKind::Report, &self.ci.junit);
    }
}

pub struct Outputs<'a> {
    flags: &'a OutputFlags,
    pub gradebook: Option<Gradebook>,
    pub mark_flags: MarkFlags,
    pub screen: Screen,
}

impl<'a> Outputs<'a> {
    pub fn new(flags: &'a OutputFlags) -> Result<Self> {
        let column = flags.gradebook_column.as_deref();
        let gradebook = flags.gradebook.as_ref().map(|path| Gradebook::read(path, column));
        let gradebook = gradebook.transpose()?;
        let screen = Screen::new(flags.ci.takes_stdout(&[&flags.json])?);
        Ok(Self { flags, gradebook, mark_flags: MarkFlags::default(), screen })
    }

    /// What to do while another juror holds `folder`.
    pub fn waiting(
        &mut self,
        folder: &Path,
        interrupt: Option<&Interrupt>,
    ) -> impl FnMut() -> Result<()> {
        let mut notice =
            Some(format!("Waiting for another juror to finish in {}\n", visible_path(folder)));
        move || {
            notice.take().inspect(|notice| self.screen.print(notice));
            interrupt.map_or(Ok(()), Interrupt::check)
        }
    }

    /// The gradebook, if one is to be filled, and what its marks are scaled from.
    pub fn gradebook_for(&self, class: &MarkedClass) -> Result<Option<(&Gradebook, Points)>> {
        let Some(gradebook) = &self.gradebook else { return Ok(None) };
        let maximum =
            class.max_total.clone().filter(|most| !most.is_zero()).ok_or(Error::unusable(
                "marks cannot be scaled for --gradebook, since the problems have no highest score",
            ))?;
        Ok(Some((gradebook, maximum)))
    }

    /// Writes the reports of a class that was just graded, stores it, and tells what changed.
    pub fn publish(&mut self, store: &Store, mut graded: GradedClass) -> Result<Status> {
        let stored = store.class();
        let earlier = stored.as_ref().ok().and_then(Option::as_ref);
        remember_versions(&mut graded, earlier);
        let mut class = MarkedClass::of(&graded);
        let before = earlier.map(MarkedClass::of);
        self.mark_flags.check(store, before.as_ref(), &class)?;
        let writer = self.writer(store, earlier)?;
        let are_totals_new =
            !before.as_ref().is_some_and(|it| changes::have_same_totals(it, &class));
        let changes = match stored {
            Ok(_) => before.map(|before| changes::between(&before, &class)),
            Err(_) => {
                Some(warning("the last run's marks are unreadable, so changes are not listed"))
            }
        };
        drop(stored);
        class.similarity = self.similarity(store, &graded);
        let written = self.replace_files(writer, store.out(), &mut class, are_totals_new)?;
        // This comes last, so that a run which is cut short still has its changes to tell.
        store.save_class(&graded, &self.mark_flags.given)?;
        Ok(self.show(&class, changes, &written))
    }

    pub fn rewrite(&mut self, store: &Store, graded: GradedClass) -> Result<Status> {
        let writer = self.writer(store, Some(&graded))?;
        let mut class = MarkedClass::of(&graded);
        class.similarity = self.similarity(store, &graded);
        let written = self.replace_files(writer, store.out(), &mut class, false)?;
        Ok(self.show(&class, None, &written))
    }

    fn similarity(&mut self, store: &Store, class: &GradedClass) -> Option<Vec<Similarity>> {
        if class.background.is_off {
            return None;
        }
        let found = similarity::of_graded(class, store);
        if found.is_none() {
            self.screen.print(&warning("the programs could not be compared; marks are unaffected"));
        }
        found
    }

    /// In a folder without checksums, a report is juror's own if the `stored` class gives it again.
    fn writer(&mut self, store: &Store, stored: Option<&GradedClass>) -> Result<ReportWriter> {
        self.screen.start_spinner("writing the reports");
        let mut writer = ReportWriter::new(store)?;
        if let Some(stored) = stored.filter(|_| !writer.had_checksums) {
            let mut class = MarkedClass::of(stored);
            class.similarity = self.similarity(store, stored);
            writer.is_dry = true;
            // After a failure, more files are kept than need be.
            let _ = self.write_files(&writer, store.out(), &mut class);
            writer.is_dry = false;
            let workbook = fs::read(store.out().join(WORKBOOK_FILE)).unwrap_or_default();
            if sheets::is_xlsx_of(&class, &workbook) {
                writer.record(&workbook)?;
            }
        }
        Ok(writer)
    }

    /// Returns the lines that tell what was written, removed and kept.
    fn replace_files(
        &mut self,
        writer: ReportWriter,
        folder: &Path,
        class: &mut MarkedClass,
        are_totals_new: bool,
    ) -> Result<String> {
        // Without checksums, nothing tells which run filled the gradebook.
        let is_gradebook_stale = are_totals_new || !writer.had_checksums;
        let mut text = String::new();
        let gradebook = folder.join(GRADEBOOK_FILE);
        if self.gradebook.is_none() && is_gradebook_stale && gradebook.is_file() {
            writer.remove(&gradebook)?;
            text += &format!(
                "Removed {}, which is from an earlier run; --gradebook fills it again.\n",
                visible_path(&gradebook)
            );
        }
        let names = self.write_files(&writer, folder, class);
        self.screen.end_bar();
        let kept = writer.into_kept();
        text.extend((!kept.is_empty()).then(|| kept_files(&kept)));
        let names = names.inspect_err(|_| self.screen.print(&text))?;
        if github::is_running() {
            let is_stdout_taken = self.flags.ci.takes_stdout(&[&self.flags.json])?;
            ci::annotate("grade", is_stdout_taken, &suites::of_class(class));
        }
        Ok(format!("{text}In {}: {}\n", visible_path(folder), names.join(", ")))
    }

    /// Adds what is wrong with the gradebook to the class. Returns what it wrote into `folder`.
    fn write_files(
        &self,
        writer: &ReportWriter,
        folder: &Path,
        class: &mut MarkedClass,
    ) -> Result<Vec<String>> {
        let mut names = Vec::new();
        if let Some((gradebook, maximum)) = self.gradebook_for(class)? {
            let filled = gradebook.fill(&class.students, &maximum);
            writer.write(&folder.join(GRADEBOOK_FILE), |out| out.write_all(&filled.bytes))?;
            names.push(format!("{GRADEBOOK_FILE} ({} filled in)", count(filled.marks, "mark")));
            class.attention.extend(filled.attention);
        }
        for (name, report) in REPORTS {
            let path = folder.join(name);
            names.push(match report {
                ClassWriter::File(write) => {
                    writer.write(&path, |out| write(class, out))?;
                    name.to_string()
                }
                ClassWriter::Folder(write) => {
                    write(writer, class, &path)?;
                    format!("{name}/")
                }
            });
        }
        let path = folder.join(tables::CSV_FILE);
        if let Some(found) = &class.similarity {
            writer.write(&path, |out| tables::write_csv(found, out))?;
            names.push(tables::CSV_FILE.into());
        } else if path.is_file() {
            writer.remove(&path)?;
        }
        if let Some(path) = &self.flags.json {
            writer.write(path, |out| json::write(class, out))?;
        }
        if let Some(path) = &self.flags.ci.junit {
            writer.write(path, |out| junit::write(&suites::of_class(class), out))?;
        }
        Ok(names)
    }

    fn show(&mut self, class: &MarkedClass, changes: Option<String>, written: &str) -> Status {
        let mut text = terminal::table(class);
        text += &terminal::attention(class, MOST_NOTES);
        text += &terminal::judge_errors(class);
        text.extend(class.similarity.as_deref().map(similar::terminal::flagged));
        text.extend(changes.map(|changes| format!("\n{changes}")));
        text += "\n";
        text.extend(hosts::differences(class.hosts).iter().map(warning));
        let open = class.students.iter().filter(|student| student.total().is_none()).count();
        text += &format!(
            "{} of {} graded{}.\n",
            class.students.len() - open,
            count(class.students.len(), "student"),
            if open > 0 { format!("; no total yet for {open}") } else { String::new() }
        );
        text += written;
        self.screen.end_bar();
        self.screen.print(&text);

        if class.students.iter().flat_map(|student| &student.cells).any(Mark::is_judge_error) {
            Status::JudgeFailed
        } else {
            self.status_of_matching(class)
        }
    }

    pub fn status_of_matching(&self, class: &MarkedClass) -> Status {
        let is_open = class.attention.iter().any(Attention::is_pressing);
        if self.flags.strict && is_open { Status::Failed } else { Status::Passed }
    }
}

/// The files that the output folder gets.
pub fn file_names() -> impl Iterator<Item = &'static str> {
    [GRADEBOOK_FILE, tables::CSV_FILE].into_iter().chain(list::names(false))
}

fn kept_files(kept: &[Kept]) -> String {
    let lines = kept
        .iter()
        .take(MOST_KEPT)
        .map(|it| format!("\n  {} → {}", visible_path(&it.path), visible_path(&it.copy)));
    let others = kept.len().saturating_sub(MOST_KEPT);
    let lines = lines.chain((others > 0).then(|| format!("\n  and {others} more beside these")));
    warning(&format!(
        "kept {} edited by hand, or not written by this juror; the reports lack such edits:{}",
        count(kept.len(), "file"),
        lines.collect::<String>()
    ))
}
