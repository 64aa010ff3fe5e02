//! The words of arguments and of shell commands.

use std::collections::BTreeMap;
use std::time::Duration;

const LONGEST_SLEEP: Duration = Duration::from_secs(600);
/// Linux takes no longer argument.
const LONGEST_COMMAND: usize = 100_000;

/// Splits arguments as a shell would.
pub fn read_arguments(text: &str) -> Result<Vec<String>, String> {
    shlex::split(&read_command(text)?).ok_or_else(|| "a quote is not closed".into())
}

/// The command with Unix's line ends.
pub fn read_command(text: &str) -> Result<String, String> {
    if text.contains('\0') {
        return Err("a command cannot hold a NUL character".into());
    }
    if text.len() > LONGEST_COMMAND {
        return Err(format!("a command may have {LONGEST_COMMAND} bytes"));
    }
    Ok(text.replace("\r\n", "\n").trim_end_matches(['\n', '\r']).into())
}

/// The words between blanks, quotes and operators. Quoted text is split too, since it may be a
/// command for another shell.
pub fn bare_words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || "|&;<>()`'\"=:".contains(c);
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// Whatever in the text could be a path, with or without blanks in it.
pub fn possible_paths(text: &str) -> Vec<String> {
    let quoted = text.lines().filter_map(shlex::split).flatten();
    bare_words(text).map(String::from).chain(quoted).collect()
}

/// The `NAME` of the `./NAME` that these texts start most often, or else name most often.
pub fn started_name<'a>(
    texts: impl Iterator<Item = &'a str>,
    may_be_program: impl Fn(&str) -> bool,
) -> Option<String> {
    let mut uses = BTreeMap::<_, (usize, usize)>::new();
    for command in texts.flat_map(|text| text.split(['|', '&', ';', '(', '`', '\n'])) {
        for (place, word) in bare_words(command).enumerate() {
            let name = word.strip_prefix("./").filter(|it| !it.is_empty() && !it.contains('/'));
            if let Some(name) = name.filter(|name| may_be_program(name)) {
                let (started, named) = uses.entry(name).or_default();
                (*started, *named) = (*started + usize::from(place == 0), *named + 1);
            }
        }
    }
    uses.into_iter().max_by_key(|&(_, uses)| uses).map(|(name, _)| name.into())
}

/// The sum of all that the text says as `sleep SECONDS`.
pub fn stated_sleep(text: &str) -> Duration {
    let pairs = bare_words(text).zip(bare_words(text).skip(1));
    let times = pairs.filter(|(word, _)| word.rsplit('/').next() == Some("sleep"));
    let seconds = times.filter_map(|(_, time)| time.trim_end_matches('s').parse().ok());
    let times = seconds.filter_map(|seconds| Duration::try_from_secs_f64(seconds).ok());
    times.fold(Duration::ZERO, Duration::saturating_add).min(LONGEST_SLEEP)
}
