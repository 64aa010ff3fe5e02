//! Nothing of the teacher's is lost: no edit, no input and no decision.

mod decisions;
mod edits;
mod inputs;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::common::Desk;

const RIGHT: &str = "read a b; echo $((a + b))";
const WORKSHEET: &str = "Identifier,Full name,Grade,Maximum grade\n\
                         Participant 1,Ada,,20.00\nParticipant 2,Ben,,20.00\n";

/// Two tests, which Ada passes and of which Ben fails the second.
fn quick_class() -> Desk {
    let desk = Desk::with_sums(&["1", "2"]);
    desk.write("class/Ada/sum.sh", RIGHT).write("class/Ben/sum.sh", "echo 2");
    desk.write("worksheet.csv", WORKSHEET);
    desk
}

/// The content of each file below `folder`, apart from the cache.
fn files_in(desk: &Desk, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let all = walkdir::WalkDir::new(desk.path(folder)).into_iter();
    let all = all.filter_entry(|entry| entry.file_name() != ".cache").flatten();
    all.filter_map(|file| Some((file.path().into(), fs::read(file.path()).ok()?))).collect()
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}
