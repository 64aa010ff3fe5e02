//! Guesses at what a misspelt word was meant to be.

/// The choice that `word` is most like, and how alike they are, from 0 to 1.
pub fn nearest<'a>(
    word: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<(&'a str, f64)> {
    let word: String = word.to_lowercase().chars().take(100).collect();
    let rated = choices.into_iter().map(|it| (it, strsim::jaro_winkler(&word, &it.to_lowercase())));
    rated.max_by(|a, b| a.1.total_cmp(&b.1))
}

/// Asks "did you mean", if any of the choices is at all like `word`.
pub fn suggest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let (choice, _) = nearest(word, choices).filter(|(_, likeness)| *likeness > 0.6)?;
    Some(format!("did you mean `{choice}`?"))
}
