//! What the name of a file or folder says: which problem, which attempt, whose.

use std::ops::Range;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::archive;
use crate::model::Task;
use crate::model::text::visible;

/// Words that stand before a problem's letter or number.
const FILLERS: &str =
    "p q t ex prob problem task question exercise part sol solution aufgabe exercice ejercicio 题";
/// Words that mark a tool or a discarded version.
const ASIDES: &str = "test tests testing tester gen generate generator brute bruteforce naive \
    stress checker bench benches example examples template starter old backup bak build setup \
    conftest";
/// Words that stand before the number of an attempt.
pub const ATTEMPTS: &str = "v ver version attempt try submission subm";
const UUID_LENGTH: usize = 36;

/// Whether `word` is among the space-separated `words`.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}

/// Text in the one form in which names and paths are shown and compared.
pub fn tidied(text: &str) -> String {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{200B}' || c == '\u{FEFF}');
    let is_wide_space = |c: char| c.is_whitespace() && !c.is_control();
    visible(text.nfc().map(|c| if is_wide_space(c) { ' ' } else { c }).collect::<String>())
}

/// Without case or accents.
pub fn plain(text: &str) -> String {
    let letters = text.nfkd().filter(|c| !('\u{300}'..='\u{36F}').contains(c));
    letters.flat_map(char::to_lowercase).collect()
}

/// Letters and digits only, without case, accents or a number's leading zeros.
pub fn folded(text: &str) -> String {
    let mut text = plain(text);
    text.retain(|c| c.is_alphanumeric() || is_combining_mark(c));
    match is_number(&text) {
        true => text[text.find(|c| c != '0').unwrap_or(text.len() - 1)..].to_owned(),
        false => text,
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A folded piece of a name, and where it stands.
struct Word {
    text: String,
    span: Range<usize>,
}

/// Splits `myWordChain_02` into `my word chain 2`. Scripts without case split at each letter.
fn tokens(name: &str) -> Vec<Word> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (at, c) in name.char_indices() {
        let goes_on = (previous.is_numeric() && c.is_numeric())
            || (previous.is_uppercase() && c.is_uppercase())
            || ((previous.is_uppercase() || previous.is_lowercase()) && c.is_lowercase());
        match spans.last_mut() {
            Some(span) if goes_on || is_combining_mark(c) => span.end = at + c.len_utf8(),
            _ if c.is_alphanumeric() => spans.push(at..at + c.len_utf8()),
            _ => {}
        }
        previous = if is_combining_mark(c) { previous } else { c };
    }
    spans.into_iter().map(|span| Word { text: folded(&name[span.clone()]), span }).collect()
}

/// The words and numbers in a name, each [`folded`].
pub fn words(name: &str) -> Vec<String> {
    tokens(name).into_iter().map(|token| token.text).collect()
}

fn key(name: &str) -> String {
    words(name).concat()
}

/// A name without the number that a browser, Canvas or the student put at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NameVersion<'a> {
    pub base: &'a str,
    /// 0 where there is none.
    pub number: u32,
    /// `(2)` and `v2` can only count attempts, while `-2` may as well count tasks.
    pub is_sure: bool,
}

impl<'a> NameVersion<'a> {
    pub fn of(stem: &'a str) -> Self {
        let unnumbered = Self { base: stem, number: 0, is_sure: true };
        let bracketed = stem.strip_suffix([')', '）']);
        let text = bracketed.unwrap_or(stem);
        let head = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = text[head.len()..].parse().ok().filter(|number| *number < 1000);
        match (without_uuid(stem), number, bracketed) {
            (Some(base), ..) => Self { base, ..unnumbered },
            (_, None, _) => unnumbered,
            (_, Some(number), Some(_)) => match head.strip_suffix(['(', '（']) {
                Some(base) => Self { base: base.trim_end(), number, is_sure: true },
                None => unnumbered,
            },
            (_, Some(number), None) => {
                let base = head.trim_end_matches(is_separator);
                let before_word = base.trim_end_matches(char::is_alphabetic);
                let word = &base[before_word.len()..];
                // `sub_002` is a submission, while `sub2` is more likely a subtask.
                let is_serial = text.len() - head.len() > 2 || text[head.len()..].starts_with('0');
                if is_among(word, ATTEMPTS) || (is_serial && is_among(word, "sub")) {
                    Self { base: before_word.trim_end_matches(is_separator), number, is_sure: true }
                } else if base.len() < head.len() && !base.is_empty() {
                    Self { base, number, is_sure: false }
                } else {
                    unnumbered
                }
            }
        }
    }
}

fn is_separator(c: char) -> bool {
    matches!(c, '-' | '_' | ' ' | '.')
}

/// Canvas ends a name in a UUID once it tires of counting.
fn without_uuid(stem: &str) -> Option<&str> {
    let (base, uuid) = stem.split_at_checked(stem.len().checked_sub(UUID_LENGTH)?)?;
    let fits = uuid.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && uuid.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
    base.strip_suffix('-').filter(|_| fits)
}

/// The names of a path's folders and archives, and last its file's, without extensions.
pub fn stems(path: &Path) -> Vec<String> {
    let last = path.iter().count().saturating_sub(1);
    let parts = path.iter().map(Path::new).enumerate().map(|(index, part)| {
        let name = part.to_string_lossy();
        if index == last || is_archive(part) { file_stem(&name) } else { name.into_owned() }
    });
    parts.collect()
}

/// `sum` for `sum.c` and for `sum.tar.gz`.
pub fn file_stem(name: &str) -> String {
    let plain = || Path::new(name).file_stem().map_or(name.into(), |it| it.display().to_string());
    archive::stem(name).unwrap_or_else(plain)
}

pub fn is_archive(path: &Path) -> bool {
    archive::stem(&path.file_name().unwrap_or_default().to_string_lossy()).is_some()
}

/// In lower case; empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The problems that a path is named after.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Claim {
    /// More than one means that the name is ambiguous.
    pub problems: Vec<usize>,
    /// Whether the file's own name says so, rather than a folder's.
    pub by_file: bool,
}

/// The problems' names and titles, ready to be looked for.
pub struct ProblemNames {
    names: Vec<String>,
    keys: Vec<(String, usize)>,
}

/// A problem, and the tokens that spell it.
type Mention = (usize, Range<usize>);

impl ProblemNames {
    pub fn new(problems: &[Task]) -> Self {
        let mut keys = Vec::new();
        for (index, problem) in problems.iter().enumerate() {
            let last_part = problem.name.rsplit('/').next();
            for name in [Some(&problem.name[..]), last_part].into_iter().flatten() {
                keys.push((key(name), index));
            }
        }
        for (index, problem) in problems.iter().enumerate() {
            let title = problem.title.as_deref().map(key);
            let is_free = |title: &String| keys.iter().all(|(taken, _)| taken != title);
            keys.extend(title.filter(is_free).map(|title| (title, index)));
        }
        keys.dedup();
        Self { names: problems.iter().map(|problem| problem.name.clone()).collect(), keys }
    }

    pub fn all(&self) -> &[String] {
        &self.names
    }

    /// The problem whose name this is, with nothing added.
    pub fn exactly(&self, name: &str) -> Option<usize> {
        let key = key(name);
        let spelled = self.names.iter().position(|known| known == name);
        spelled.or_else(|| self.keys.iter().find(|(known, _)| *known == key).map(|found| found.1))
    }

    /// Asks the file's name, then each folder's from the inside out.
    pub fn claim(&self, path: &Path, student: &str) -> Claim {
        let found = stems(path).into_iter().rev().enumerate().find_map(|(depth, stem)| {
            let problems = self.named_in(&stem, student);
            (!problems.is_empty()).then_some(Claim { problems, by_file: depth == 0 })
        });
        found.unwrap_or_default()
    }

    /// The problem `2` for `ex_1_2.c`, which may be that as well as a second attempt at `1`.
    pub fn numbered_at_end(&self, path: &Path) -> Option<usize> {
        let stem = stems(path).pop()?;
        let NameVersion { base, number, is_sure } = NameVersion::of(&stem);
        let follows_a_number = base.ends_with(|c: char| c.is_ascii_digit());
        self.exactly(&number.to_string()).filter(|_| !is_sure && follows_a_number)
    }

    fn named_in(&self, stem: &str, student: &str) -> Vec<usize> {
        if let Some(index) = self.names.iter().position(|name| name == stem) {
            return vec![index];
        }
        // `sum-2` may be problem `sum2`, or the second attempt at `sum`.
        let attempt = NameVersion::of(stem);
        let readings = [Some(attempt.base), (!attempt.is_sure).then_some(stem)];
        let mentions = readings.into_iter().flatten().flat_map(|it| self.mentions(it, student));
        let mut problems: Vec<_> = mentions.map(|(problem, _)| problem).collect();
        problems.extend(self.exactly(stem).filter(|_| problems.is_empty()));
        problems.sort_unstable();
        problems.dedup();
        problems
    }

    /// A mention inside a longer one, or inside the student's name, does not count.
    fn mentions(&self, stem: &str, student: &str) -> Vec<Mention> {
        let tokens = tokens(stem);
        let own_name = runs(&tokens, &key(student));
        let all = self.keys.iter().flat_map(|(key, problem)| {
            // A lone letter or number turns up in many names by chance.
            let is_slight = is_number(key) || (key.len() == 1);
            let stands_alone = |run: &Range<usize>| {
                let mut others = (0..tokens.len()).filter(|at| !run.contains(at));
                others.all(|at| {
                    is_among(&tokens[at].text, FILLERS)
                        || own_name.iter().any(|it| it.contains(&at))
                })
            };
            let runs = runs(&tokens, key).into_iter().filter(|run| !is_slight || stands_alone(run));
            runs.map(|run| (*problem, run)).collect::<Vec<_>>()
        });
        let all: Vec<_> = all.collect();
        let is_covered = |run: &Range<usize>| {
            let mut others = all.iter().map(|(_, other)| other).chain(&own_name);
            others.any(|other| other != run && other.start <= run.start && run.end <= other.end)
        };
        all.iter().filter(|(_, run)| !is_covered(run)).cloned().collect()
    }

    /// Whether the path calls the file a test, a generator, an old version or the like.
    pub fn is_aside(&self, path: &Path) -> bool {
        stems(path).iter().any(|stem| {
            let mentions = self.mentions(stem, "");
            tokens(stem).iter().enumerate().any(|(at, token)| {
                is_among(&token.text, ASIDES) && !mentions.iter().any(|(_, run)| run.contains(&at))
            })
        })
    }

    /// The student's part of a name such as `ada_sum (1)` or `sum-ada`.
    pub fn student_in(&self, stem: &str) -> String {
        let tokens = tokens(stem);
        let spelled = self.keys.iter().flat_map(|(key, _)| runs(&tokens, key));
        let is_set_off = |run: &Range<usize>| {
            let (before, after) = around(stem, &tokens, run);
            let is_open = |c: char| !c.is_ascii_alphanumeric();
            let is_word = run.len() > 1 || tokens[run.start].text.len() > 1;
            let is_whole = before.chars().last().is_none_or(is_open)
                && after.chars().next().is_none_or(is_open);
            // With one problem, `student-1` is a student and not a hand-in for problem 1.
            is_whole && (self.names.len() > 1 || is_word)
        };
        let Some(run) = spelled.filter(is_set_off).max_by_key(|run| (run.end, run.len())) else {
            return stem.to_owned();
        };
        let (before, after) = around(stem, &tokens, &run);
        let before = before.trim_end_matches(is_separator);
        let is_attempt = !before.is_empty() && NameVersion::of(&format!("x{after}")).base == "x";
        match after.trim_start_matches(is_separator) {
            after if after.is_empty() || is_attempt => before.to_owned(),
            after if before.is_empty() => after.to_owned(),
            after => format!("{before} {after}"),
        }
    }
}

fn around<'a>(stem: &'a str, tokens: &[Word], run: &Range<usize>) -> (&'a str, &'a str) {
    (&stem[..tokens[run.start].span.start], &stem[tokens[run.end - 1].span.end..])
}

/// Each run of tokens that spells `key`.
fn runs(tokens: &[Word], key: &str) -> Vec<Range<usize>> {
    let from = |start: usize| {
        let mut rest = key;
        for (at, token) in tokens.iter().enumerate().skip(start) {
            rest = rest.strip_prefix(&token.text)?;
            if rest.is_empty() {
                return Some(start..at + 1);
            }
        }
        None
    };
    (0..tokens.len()).filter_map(from).collect()
}
