//! What a file's name says: whether it is an input or an answer, and of which test.

const INPUT_WORDS: [&str; 3] = ["in", "input", "inputs"];
const ANSWER_WORDS: [&str; 7] =
    ["ans", "out", "output", "outputs", "answer", "answers", "expected"];
/// What an extension can be, before the number of `a.in1` or `a.out.1`.
const INPUT_EXTENSIONS: [&str; 3] = ["in", "inp", "input"];
const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "out", "ou", "output"];

/// The files beside a test that say how its command is run.
pub const COMPANION_EXTENSIONS: [&str; 8] =
    ["args", "rc", "run", "pre", "post", "other", "err", "desc"];
/// Names of subfolders that are parts of one problem, without a plural `s` or a number.
const PARTS: [&str; 18] = [
    "sample", "example", "secret", "hidden", "public", "private", "visible", "test", "testcase",
    "testdata", "testset", "pretest", "systest", "case", "data", "subtask", "group", "batch",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    Input,
    Answer,
}

/// How plainly a name gives its role. Of two files for one place, the plainer is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// A file such as `01`, `a1.txt` or `01.a` is part of a test only if its partner exists.
    Guess,
    /// A word gives the role, as in `input1.txt` or `out/a.txt`.
    Word,
    /// The extension gives the role, as in `1.in` or `1.ans.txt`.
    Extension,
}

/// A file that may be part of a test.
#[derive(Debug, PartialEq, Eq)]
pub struct Reading<'a> {
    pub role: FileRole,
    pub evidence: Evidence,
    /// The file's name without its extension; `a` for `a.in1`.
    pub stem: &'a str,
    /// What follows the role in the extension; `1` for `a.in1`.
    pub number: &'a str,
}

/// The role that a word in a file's name, or the name of a folder, stands for.
pub fn of_word(word: &str) -> Option<FileRole> {
    among(word, &INPUT_WORDS, &ANSWER_WORDS)
}

/// Whether a folder is named like a part of one problem.
pub fn is_part(name: &str) -> bool {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let mut words = words.map(|word| word.strip_suffix('s').unwrap_or(word)).peekable();
    words.peek().is_some_and(|first| matches!(*first, "subtask" | "group"))
        || (words.peek().is_some() && words.all(|word| PARTS.contains(&word)))
}

/// Reads the name of a file that lies in a folder of the role `around`.
pub fn read(name: &str, around: Option<FileRole>) -> Option<Reading<'_>> {
    let split = |name| str::rsplit_once(name, '.').unwrap_or((name, ""));
    let (stem, extension) = split(name);
    let is_text = extension.eq_ignore_ascii_case("txt");
    if let Some(reading) = by_extension(if is_text { stem } else { name }) {
        return Some(reading);
    }
    let reading = |role, evidence, stem| Some(Reading { role, evidence, stem, number: "" });
    if extension.eq_ignore_ascii_case("a") {
        return reading(FileRole::Answer, Evidence::Guess, stem);
    }
    if is_number(extension)
        && let Some(role) = among(stem, &["i"], &["o"]).or(of_word(stem))
    {
        return Some(Reading { role, evidence: Evidence::Word, stem: "", number: extension });
    }
    if !is_text && !extension.is_empty() && !extension.eq_ignore_ascii_case("dat") {
        return None;
    }
    let is_plain = words(stem).all(|word| of_word(word).is_some());
    match (around, words(stem).find_map(of_word)) {
        (_, Some(role)) if is_plain => reading(role, Evidence::Word, stem),
        (Some(role), _) => reading(role, Evidence::Word, stem),
        (None, role) => reading(role.unwrap_or(FileRole::Input), Evidence::Guess, stem),
    }
}

/// What an input's path has in common with its answer's: all but the words for their roles.
pub fn shared_part(folder: &str, reading: &Reading) -> String {
    let mut shared = String::new();
    for part in folder.split('/').filter(|part| !part.is_empty() && of_word(part).is_none()) {
        shared.extend([part, "/"]);
    }
    let mut rest = reading.stem;
    while let Some(first) = rest.chars().next() {
        let end = rest.find(|c: char| c.is_alphabetic() != first.is_alphabetic());
        let (run, after) = rest.split_at(end.unwrap_or(rest.len()));
        shared.push_str(if of_word(run).is_some() { "\0" } else { run });
        rest = after;
    }
    shared.extend(["/", reading.number]);
    shared.to_lowercase()
}

fn by_extension(name: &str) -> Option<Reading<'_>> {
    let (stem, last) = name.rsplit_once('.')?;
    let (stem, word, number) = if is_number(last) {
        stem.rsplit_once('.').map(|(stem, word)| (stem, word, last))?
    } else {
        let word = last.trim_end_matches(|c: char| c.is_ascii_digit());
        (stem, word, &last[word.len()..])
    };
    let role = among(word, &INPUT_EXTENSIONS, &ANSWER_EXTENSIONS)?;
    Some(Reading { role, evidence: Evidence::Extension, stem, number })
}

fn among(word: &str, inputs: &[&str], answers: &[&str]) -> Option<FileRole> {
    let is_in = |words: &[&str]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    is_in(inputs).then_some(FileRole::Input).or_else(|| is_in(answers).then_some(FileRole::Answer))
}

/// A number is `12`, and also `3b`, as some olympiads number their tests.
fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && text != "7z"
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}
