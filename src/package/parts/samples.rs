//! Which tests are samples by their names, so that feedback may show them.

const SAMPLE_WORDS: [&str; 4] = ["sample", "samples", "example", "examples"];
const SECRET_WORDS: [&str; 7] =
    ["secret", "hidden", "private", "invisible", "nonpublic", "confidential", "systest"];

/// Whether the test's name or one of its folders starts with the word `sample` or `example`, and
/// nothing in its path calls it secret.
pub fn is_sample(name: &str) -> bool {
    let name = name.to_lowercase();
    let (folders, own) = name.rsplit_once('/').unwrap_or(("", &name));
    let starts_as_sample =
        |part| words(part).next().is_some_and(|word| SAMPLE_WORDS.contains(&word));
    name.split('/').any(starts_as_sample)
        && !is_secret_folder(folders)
        && !words(own).any(|word| SECRET_WORDS.contains(&word))
}

/// Parts of words count here, as in `hiddenTests`, since hiding too much does no harm.
pub fn is_secret_folder(name: &str) -> bool {
    let name = name.to_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
}

/// The first word is empty unless the text starts with a letter.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic())
}
