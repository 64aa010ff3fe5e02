//! "Download All Files" of a Canvas quiz with file-upload questions.

use crate::model::Account;
use crate::roster::downloads::platform::{Label, Platform, number};

pub const PLATFORM: Platform = Platform::new("a Canvas quiz", label);

/// Reads `byron_ada123_question_45_6789_main.c`, in which 123 is the user id.
fn label(entry: &str) -> Option<Label> {
    let (who, rest) = entry.split_once("_question_")?;
    let name = who.trim_end_matches(|c: char| c.is_ascii_digit());
    let id = number(&who[name.len()..]).filter(|_| !name.contains(char::is_uppercase))?;
    let (question, rest) = rest.split_once('_')?;
    let (upload, file) = rest.split_once('_').filter(|(_, file)| file.contains(|c| c != '.'))?;
    let key = id.to_string();
    // Canvas leaves out every letter that is not ASCII, which may be all of them.
    let name = if name.contains(char::is_alphabetic) { name.to_owned() } else { key.clone() };
    Some(Label {
        key,
        name,
        account: Some(Account::Canvas(id)),
        upload: Some(number(upload)?),
        // Two questions' `main.c` are not two attempts.
        file: format!("question{}/{file}", number(question)?),
        ..Label::default()
    })
}
