//! The feedback folder: a page for each student, and a zip of them that Moodle imports.

mod names;
mod page;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::{panic, thread};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use self::page::SIGNATURE;
use crate::marks::{MarkedClass, MarkedStudent};
use crate::model::{Account, Error, Result, Team};
use crate::report::writer::ReportWriter;
use crate::store::file::remove_drafts;

const MOODLE_ZIP: &str = "moodle.zip";
/// Each page waits for the disk, so this many wait together.
const AT_ONCE: usize = 16;

/// Writes the pages into `folder`, and takes out those of students who have left the class.
pub fn write_folder(writer: &ReportWriter, class: &MarkedClass, folder: &Path) -> Result<()> {
    let failed = |cause| Error::cannot(format!("write feedback into {}", folder.display()), cause);
    fs::create_dir_all(folder).map_err(failed)?;
    remove_drafts(folder);
    let names = names::pages(&class.students);
    let mut zip = None;
    // In a team assignment, Moodle reads every number in the zip as a group's.
    let has_teams = class.students.iter().any(|student| student.team.is_some());
    let mut teams = HashSet::new();
    for (students, names) in class.students.chunks(AT_ONCE).zip(names.chunks(AT_ONCE)) {
        let pages = write_pages(writer, class, students, names, folder)?;
        for (student, page) in students.iter().zip(pages) {
            let (name, number, page) = match (&student.team, &student.account) {
                (Some(Team { name, number: Some(number) }), _) if teams.insert(number) => {
                    let members = class.students.iter().filter(|it| it.team == student.team);
                    (
                        name,
                        number,
                        page::render_for_team(class, name, members).map_err(cannot_render)?,
                    )
                }
                (None, Some(Account::Moodle(number))) if !has_teams => {
                    (&student.name, number, page)
                }
                _ => continue,
            };
            let zip = zip.get_or_insert_with(|| ZipWriter::new(Cursor::new(Vec::new())));
            add(zip, &names::in_moodle_zip(name, *number), &page).map_err(failed)?;
        }
    }
    let zip_path = folder.join(MOODLE_ZIP);
    match zip {
        Some(zip) => writer.write(&zip_path, |out| out.write_all(zip.finish()?.get_ref()))?,
        // Its numbers would be those of another assignment's participants.
        None if zip_path.exists() => writer.remove(&zip_path)?,
        None => {}
    }
    other_pages(folder, &names).map_err(failed)?.iter().try_for_each(|page| writer.remove(page))
}

/// Returns the pages. One that has not changed is left alone, so its date tells when it last did.
fn write_pages(
    writer: &ReportWriter,
    class: &MarkedClass,
    students: &[MarkedStudent],
    names: &[String],
    folder: &Path,
) -> Result<Vec<String>> {
    let pages = students.iter().map(|it| render(class, it)).collect::<Result<Vec<_>>>()?;
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for (page, name) in pages.iter().zip(names) {
            let path = folder.join(name);
            if fs::read(&path).is_ok_and(|old| old == page.as_bytes()) {
                writer.record(page.as_bytes())?;
            } else {
                let write = move || writer.write(&path, |out| out.write_all(page.as_bytes()));
                let thread = thread::Builder::new().spawn_scoped(scope, write);
                threads.push(thread.map_err(|cause| Error::cannot("start a thread", cause))?);
            }
        }
        threads.into_iter().try_for_each(|it| it.join().unwrap_or_else(|p| panic::resume_unwind(p)))
    })?;
    Ok(pages)
}

fn render(class: &MarkedClass, student: &MarkedStudent) -> Result<String> {
    page::render(class, student).map_err(cannot_render)
}

fn cannot_render(cause: askama::Error) -> Error {
    Error::cannot("make a page of feedback", cause)
}

fn add(zip: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str, page: &str) -> io::Result<()> {
    zip.start_file(name, SimpleFileOptions::default().compression_level(Some(2)))?;
    zip.write_all(page.as_bytes())
}

fn other_pages(folder: &Path, current: &[String]) -> io::Result<Vec<PathBuf>> {
    // Some file systems keep a replaced file's name in its old case.
    let current: HashSet<_> = current.iter().map(|name| names::folded(name)).collect();
    let mut others = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_current = current.contains(&names::folded(&entry.file_name().to_string_lossy()));
        if !is_current && entry.file_type()?.is_file() && is_page(&entry.path()) {
            others.push(entry.path());
        }
    }
    Ok(others)
}

fn is_page(path: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == SIGNATURE.as_bytes()
}
