//! What the readers make of small trees. `tests/` judges such trees from end to end.

mod doubts;
mod fuzz;
mod icpc;
mod layouts;
mod limits;
mod native;
mod packages;
mod saving;
mod secrecy;
mod specimens;

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use super::*;
use crate::model::{Comparison, Credit, Package, Points, Result, TestResult, Verdict};
use crate::report::diagnostic::render;

/// A temporary folder of files.
struct Tree(TempDir);

impl Tree {
    /// Each of the blank-separated files holds its own name.
    fn of(names: &str) -> Self {
        let empty = Self(TempDir::new().unwrap());
        names.split_whitespace().fold(empty, |tree, name| tree.with(name, name))
    }

    /// Adds `STEM.in` and `STEM.ans` for each of the blank-separated stems.
    fn with_tests(self, stems: &str) -> Self {
        let add = |tree: Self, stem| {
            tree.with(&format!("{stem}.in"), "").with(&format!("{stem}.ans"), "")
        };
        stems.split_whitespace().fold(self, add)
    }

    fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn zipped(&self) -> Vec<u8> {
        let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let entries = walkdir::WalkDir::new(&self.0).into_iter().map(Result::unwrap);
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            let name = file.path().strip_prefix(&self.0).unwrap().to_str().unwrap();
            writer.start_file(name, SimpleFileOptions::default()).unwrap();
            writer.write_all(&fs::read(file.path()).unwrap()).unwrap();
        }
        writer.finish().unwrap().into_inner()
    }

    fn load(&self, below: &str, options: &Options) -> Result<Found> {
        load(&self.path(below), options)
    }

    fn problem(&self) -> Package {
        let mut found = self.load("", &Options::default()).unwrap();
        assert_eq!(found.problems.len(), 1);
        found.problems.remove(0)
    }

    /// Each problem as `name: test test`, where the top folder is called `.`.
    fn outline(&self, below: &str, options: &Options) -> Vec<String> {
        let top = self.0.path().file_name().unwrap().to_str().unwrap();
        let line = |it: &Package| format!("{}: {}", it.task.name.replace(top, "."), names(it));
        self.load(below, options).unwrap().problems.iter().map(line).collect()
    }

    #[track_caller]
    fn assert_refused(&self, parts: &[&str]) {
        match self.load("", &Options::default()) {
            Err(error) if error.is(crate::model::Fault::User) => {
                let message = render(&error);
                parts.iter().for_each(|part| assert!(message.contains(part), "{part}\n{message}"));
            }
            other => panic!("{other:?}"),
        }
    }
}

fn warnings_of(problem: &Package) -> String {
    problem.flaws.warnings.iter().map(ToString::to_string).collect()
}

fn names(problem: &Package) -> String {
    problem.task.tests.iter().map(|test| &*test.name).collect::<Vec<_>>().join(" ")
}

/// The score for one letter a test: `A` is accepted, `W` wrong and `h` half right.
fn score(problem: &Package, letters: &str) -> String {
    assert_eq!(letters.len(), problem.task.tests.len());
    let result = |letter| match letter {
        'A' => TestResult::new(Verdict::Accepted, ""),
        'W' => TestResult::new(Verdict::WrongAnswer, ""),
        _ => TestResult {
            credit: Some(Credit::Fraction(Points::from(1).shared_by(2))),
            ..TestResult::new(Verdict::PartlyCorrect, "")
        },
    };
    let results: Vec<_> = letters.chars().map(result).collect();
    let mark =
        crate::score::of_tests(&problem.task, &results, &mut |_, _| panic!("no grader")).unwrap();
    let most = mark.max_points.map_or("any".into(), |most| most.to_string());
    format!("{}/{most}", mark.points.unwrap())
}

/// Each test's limits, in milliseconds and mebibytes.
fn limits(problem: &Package) -> Vec<(u128, u64)> {
    problem
        .task
        .tests
        .iter()
        .map(|it| (it.limits.time.as_millis(), it.limits.memory >> 20))
        .collect()
}
