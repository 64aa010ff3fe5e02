//! Keeps hidden tests' files out of visible tests, whose output students see.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::model::text::visible;
use crate::model::{Diagnostic, Package, Test};
use crate::package::files::as_text;

/// It comes last, since groups and folders decide which tests are visible.
pub fn withhold_hidden_files(problem: &mut Package) {
    let tests = &mut problem.task.tests;
    if tests.iter().all(|test| test.command.is_none()) {
        return;
    }
    let mut is_visible = HashMap::new();
    for test in tests.iter() {
        let stem = test.command.as_ref().and_then(|command| command.stem.clone());
        is_visible.insert(stem.unwrap_or_else(|| test.input.with_extension("")), test.visible);
    }
    let mut doubts = Vec::new();
    for Test { name, files, command, visible: is_shown, .. } in tests {
        let Some(command) = command else { continue };
        let is_hidden = |file: &Path| {
            *is_shown && owners(file).find_map(|stem| is_visible.get(&stem)) == Some(&false)
        };
        let hidden = files.extract_if(.., |file| is_hidden(&file.path));
        let mut withheld: Vec<_> = hidden.map(|file| as_text(&file.name).into_owned()).collect();
        if let Some(shell) = &mut command.shell {
            shell.withheld.append(&mut withheld);
            withheld.clone_from(&shell.withheld);
        }
        doubts.extend(withheld.first().map(|file| {
            let (name, file) = (visible(&*name), visible(file));
            Diagnostic::new(format!("the test {name} names {file}, which programs must not see"))
                .help("no test gets an answer, and no visible test gets a hidden test's file")
        }));
    }
    doubts.into_iter().for_each(|doubt| problem.doubt(doubt));
}

/// The stems of the tests that a file may belong to, the likeliest first: `7.in`, `7a.in`,
/// `7-big.txt` and all in `7.files/` belong to the test `7`, but `70.in` does not.
fn owners(file: &Path) -> impl Iterator<Item = PathBuf> {
    let own = as_text(file.file_name().unwrap_or_default()).into_owned();
    let pairs = own.char_indices().skip(1).zip(own.chars());
    let ends = pairs.filter(|&((_, next), last)| {
        !next.is_alphanumeric() || last.is_ascii_digit() && !next.is_ascii_digit()
    });
    let mut stems: Vec<_> = ends.map(|((end, _), _)| file.with_file_name(&own[..end])).collect();
    stems.push(file.into());
    let folders = file.ancestors().filter(|it| it.extension().is_some_and(|it| it == "files"));
    folders.map(|folder| folder.with_extension("")).chain(stems.into_iter().rev())
}
