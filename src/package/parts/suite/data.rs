//! Which of the teacher's other files lie in the working folder of each unit test.

use std::path::Path;

use super::code::files_below;
use crate::archive;
use crate::model::{Attachment, Extract, Task};
use crate::package::files::{Folder, as_text, has_extension};
use crate::package::parts::{languages, samples};

/// A test gets such a file only if it names it.
const NO_DATA: [&str; 13] = [
    "pdf", "doc", "docx", "md", "html", "xlsx", "ipynb", "tex", "jar", "class", "pyc", "toml",
    "lock",
];
/// The code under test may read from these, though no test names them.
const DATA_FOLDERS: [&str; 2] = ["resources", "data"];

/// A test gets the files that it names, those beside its own file, and those in a folder that it
/// names. A visible one gets no unnamed file that another test names or that is called secret.
pub fn give_data(task: &mut Task, folders: &[&Folder]) {
    let Some(suite) = task.kind.suite() else { return };
    let mut data: Vec<_> = folders.iter().flat_map(|folder| files_below(folder)).collect();
    // An editor's backup of a solution is code too.
    let is_code = |name: &str| [".py", ".java"].iter().any(|extension| name.contains(extension));
    data.retain(|file| {
        languages::of_program(&file.path).is_none() && !is_code(&as_text(&file.name))
    });
    let is_quoted = |name: &str| suite.files.iter().any(|code| quotes(&code.text, name));
    for test in task.tests.iter_mut().filter(|_| !data.is_empty()) {
        let text: String = suite.extracts([&*test.name]).iter().map(Extract::text).collect();
        let home = suite.files[suite.tests[&test.name].file].name.parent().unwrap_or(Path::new(""));
        let is_given = |file: &&Attachment| {
            let name = as_text(file.name.file_name().unwrap_or_default());
            let is_folder_named = file.name.parent().into_iter().flatten().any(|folder| {
                let is_new = !home.iter().any(|own| own == folder);
                let folder = as_text(folder);
                let is_open =
                    DATA_FOLDERS.contains(&&*folder) && !(test.visible && is_quoted(&folder));
                is_open || is_new && quotes(&text, &folder)
            });
            let is_near = file.name.parent().is_some_and(|folder| home.starts_with(folder));
            let is_withheld = test.visible
                && (samples::is_secret_folder(&as_text(&file.name)) || is_quoted(&name));
            let is_data = !has_extension(&file.name, &NO_DATA) && !archive::is_supported(&name);
            quotes(&text, &name) || is_data && (is_near || is_folder_named) && !is_withheld
        };
        test.files = data.iter().filter(is_given).cloned().collect();
    }
}

/// Whether `name` stands in the code as a whole part of a quoted path.
fn quotes(code: &str, name: &str) -> bool {
    let ends = ['"', '\'', '/', '\\', ' '];
    let mut places =
        code.match_indices(name).map(|(at, _)| (&code[..at], &code[at + name.len()..]));
    places.any(|(before, after)| {
        before.ends_with(ends)
            && after.starts_with(ends)
            && !(before.ends_with(' ') && after.starts_with(' '))
    })
}
