//! What `javac` says of a student's classes and the tests together, without the tests' source.

use std::path::{Path, PathBuf};

pub struct CompilerErrors {
    /// Those in the student's files, whole.
    own: Vec<String>,
    /// Those in the teacher's files, each in one line that has no place and quotes nothing.
    in_tests: Vec<String>,
}

impl CompilerErrors {
    pub fn read(said: &str, teachers: &[PathBuf]) -> Self {
        let mut blocks: Vec<(Option<&str>, Vec<&str>)> = Vec::new();
        for line in said.lines() {
            let file = line.split_once(".java:").map(|(stem, _)| &line[..stem.len() + 5]);
            match (file.filter(|_| !line.starts_with(' ')), blocks.last_mut()) {
                (None, Some((_, lines))) => lines.push(line),
                (file, _) => blocks.push((file, vec![line])),
            }
        }
        let (mut own, mut in_tests) = (Vec::new(), Vec::new());
        for (file, lines) in blocks {
            if !file.is_some_and(|file| teachers.iter().any(|it| it == Path::new(file))) {
                own.extend(lines.into_iter().filter(|it| !is_tally(it)).map(String::from));
            } else if let Some(error) =
                summary(&lines, teachers).filter(|it| !in_tests.contains(it))
            {
                in_tests.push(error);
            }
        }
        Self { own, in_tests }
    }

    pub fn are_all_in_tests(&self) -> bool {
        self.own.is_empty() && !self.in_tests.is_empty()
    }

    /// The first library that the tests import and that is not there.
    pub fn missing_library(&self) -> Option<&str> {
        let packages = self.in_tests.iter().filter_map(|it| it.strip_prefix("package "));
        let mut packages = packages.filter_map(|it| it.strip_suffix(" does not exist"));
        packages.find(|it| {
            ["org.junit", "org.mockito", "org.hamcrest", "org.apache", "com.google"]
                .iter()
                .any(|start| it.starts_with(start))
        })
    }

    /// The student's own errors come first, since the others may follow from them.
    pub fn for_student(&self) -> String {
        match self.own.is_empty() {
            true => format!(
                "the tests do not compile with this code:\n  {}",
                self.in_tests.join("\n  ")
            ),
            false => self.own.join("\n"),
        }
    }
}

fn is_tally(line: &str) -> bool {
    line.starts_with("Note: ")
        || line.split_once(' ').is_some_and(|(number, rest)| {
            number.parse::<u32>().is_ok() && rest.starts_with("error")
        })
}

/// The second and third lines of an error are the source and a pointer into it.
fn summary(lines: &[&str], teachers: &[PathBuf]) -> Option<String> {
    let message = lines[0].split_once(": error: ")?.1.trim_end_matches(';');
    let field =
        |name| lines.iter().skip(3).find_map(|it| Some(it.trim().strip_prefix(name)?.trim()));
    let is_teachers = |class: &&str| {
        teachers
            .iter()
            .any(|it| it.file_stem().is_some_and(|stem| class.ends_with(&*stem.to_string_lossy())))
    };
    let place =
        field("location:").and_then(|it| it.rsplit(' ').next()).filter(|it| !is_teachers(it));
    Some(match (field("symbol:"), place, field("required:").zip(field("found:"))) {
        (Some(symbol), Some(place), _) => format!("{place} has no {symbol}"),
        (Some(symbol), None, _) => format!("there is no {symbol}"),
        (None, _, Some((required, found))) => {
            format!("{message}: it takes {required}, and the tests pass {found}")
        }
        _ => message.into(),
    })
}
