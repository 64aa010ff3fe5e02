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

/// Asks "did you mean", if a slip or two in typing would make one of the choices into `word`.
pub fn suggest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let letters = |text: &str| -> String {
        text.to_lowercase().chars().filter(|c| !matches!(c, '_' | '-' | ' ')).take(100).collect()
    };
    let word = letters(word);
    let most_slips = if word.len() > 8 { 2 } else { 1 };
    let rated = choices.into_iter().map(|it| (strsim::osa_distance(&word, &letters(it)), it));
    let (_, choice) = rated.min().filter(|(slips, _)| *slips <= most_slips)?;
    Some(format!("did you mean `{choice}`?"))
}
