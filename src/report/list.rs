//! The reports that the output folder of a class gets.

use std::io::{self, Write};
use std::path::Path;

use super::class::{json, sheets};
use super::html::{self, feedback};
use super::writer::ReportWriter;
use crate::marks::MarkedClass;
use crate::model::Result;

pub const WORKBOOK_FILE: &str = "grades.xlsx";
pub const RESULTS_FILE: &str = "results.json";

pub const REPORTS: &[(&str, ClassWriter)] = &[
    (WORKBOOK_FILE, ClassWriter::File(sheets::write_xlsx)),
    ("grades.csv", ClassWriter::File(sheets::write_csv)),
    (RESULTS_FILE, ClassWriter::File(json::write)),
    ("report.html", ClassWriter::File(html::write)),
    ("feedback", ClassWriter::Folder(feedback::write_folder)),
];

pub enum ClassWriter {
    File(fn(&MarkedClass, &mut dyn Write) -> io::Result<()>),
    Folder(fn(&ReportWriter, &MarkedClass, &Path) -> Result<()>),
}

/// The names of the reports that are folders, or else of those that are files.
pub fn names(of_folders: bool) -> impl Iterator<Item = &'static str> {
    let wanted =
        REPORTS.iter().filter(move |it| matches!(it.1, ClassWriter::Folder(_)) == of_folders);
    wanted.map(|(name, _)| *name)
}
