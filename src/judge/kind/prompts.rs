//! Which of the lines that a program printed before its waits are taken for prompts.
//!
//! If any of them could be left out at will, a program could offer one answer before each wait.
//! So they are ranked without a look at the answer, and a reading leaves out the first so many.
//! Each reading is then a part of the one before, and no two hold rival answers.

use std::collections::HashSet;
use std::ops::Range;

use super::typing::{Session, Wait};

const ASKING_ENDS: [char; 6] = [':', '?', '>', '=', '：', '？'];
const ASKING_WORDS: [&str; 3] = ["enter", "press", "please"];
/// How far from the border between two ranks a reading is tried.
const REACH: usize = 2;

/// From what is most likely a prompt to what is most likely output.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// Whole lines on standard error.
    Aside,
    /// Such as "Press Enter to exit". An answer may hold all other prompts, and not this one.
    Farewell,
    Asking,
    /// Empty lines just before such a prompt.
    Margin,
    UnfinishedWords,
    Words,
    Other,
}

/// What may be a prompt: a piece of the output, and then text from standard error.
struct Suspect<'a> {
    printed: Range<usize>,
    stderr: &'a [u8],
    rank: Rank,
}

/// The ways to read a session's output. Each goes by how many suspects it leaves out.
pub struct Readings<'a> {
    printed: &'a [u8],
    /// In the order in which they were printed.
    suspects: Vec<Suspect<'a>>,
    /// Indices of `suspects`, by rank and then by time.
    ranking: Vec<usize>,
}

impl<'a> Readings<'a> {
    /// Of the first `len` bytes of the output, which hold every wait.
    pub fn new(session: &'a Session, len: usize) -> Self {
        let (printed, mut suspects, mut start) = (&session.printed[..len], Vec::new(), 0);
        for wait in &session.waits {
            add_suspects(&mut suspects, printed, start, wait);
            start = wait.printed;
        }
        let mut ranking: Vec<_> = (0..suspects.len()).collect();
        ranking.sort_by_key(|&at| suspects[at].rank);
        Self { printed, suspects, ranking }
    }

    /// Whether the program plainly asked for something after the whole input.
    pub fn has_farewell(&self) -> bool {
        self.suspects.iter().any(|suspect| suspect.rank == Rank::Farewell)
    }

    /// The few readings that may be right, the likeliest first. `answer` is its [`ink`].
    pub fn worth_trying(&self, answer: Option<usize>) -> Vec<usize> {
        let ranked = || self.ranking.iter().map(|&at| &self.suspects[at]);
        let mut sizes = vec![ink(self.printed) + ranked().map(|it| ink(it.stderr)).sum::<usize>()];
        for (at, suspect) in ranked().enumerate() {
            sizes.push(
                sizes[at] - ink(&self.printed[suspect.printed.clone()]) - ink(suspect.stderr),
            );
        }
        let border = |rank| self.ranking.partition_point(|&at| self.suspects[at].rank <= rank);
        let plain = border(Rank::Margin);
        let fitting = (0..sizes.len()).filter(|&count| Some(sizes[count]) == answer);
        let mut counts: Vec<_> = fitting.min_by_key(|it| it.abs_diff(plain)).into_iter().collect();
        let mut usual = [plain, border(Rank::Words)];
        usual.sort_by_key(|&count| answer.map(|it| it.abs_diff(sizes[count])));
        counts.extend(usual);

        let mut ranks: Vec<_> = ranked().map(|suspect| suspect.rank).collect();
        ranks.dedup();
        for border in ranks.into_iter().map(border).chain([0]) {
            counts.extend(border.saturating_sub(REACH)..sizes.len().min(border + REACH + 1));
        }
        let mut seen = HashSet::new();
        counts.retain(|&count| seen.insert(count));
        counts
    }

    /// The output without the `count` likeliest prompts.
    pub fn without(&self, count: usize) -> Vec<u8> {
        let mut is_kept = vec![true; self.suspects.len()];
        self.ranking[..count].iter().for_each(|&at| is_kept[at] = false);
        let (mut output, mut done) = (Vec::with_capacity(self.printed.len()), 0);
        for (Suspect { printed, stderr, .. }, is_kept) in self.suspects.iter().zip(is_kept) {
            output.extend(&self.printed[done..if is_kept { printed.end } else { printed.start }]);
            output.extend(if is_kept { *stderr } else { &[] });
            done = printed.end;
        }
        output.extend(&self.printed[done..]);
        output
    }
}

/// How many bytes are not whitespace.
pub fn ink(text: &[u8]) -> usize {
    text.iter().filter(|byte| !byte.is_ascii_whitespace()).count()
}

/// Adds those of the output from `start` to this wait.
fn add_suspects<'a>(all: &mut Vec<Suspect<'a>>, printed: &[u8], start: usize, wait: &'a Wait) {
    let (said, end) = (&printed[start..wait.printed], wait.printed);
    let line_after = |at: Option<usize>| at.map_or(0, |at| at + 1);
    let is_on_stderr = !wait.stderr.is_empty() && !wait.stderr.ends_with(b"\n");
    let (searched, stderr) =
        if is_on_stderr { (said, &wait.stderr[..]) } else { (said.trim_ascii_end(), &[][..]) };
    let line = line_after(memchr::memrchr(b'\n', searched));
    if line < said.len() || is_on_stderr {
        let rank = rank(&[&said[line..], stderr].concat(), is_on_stderr, wait.typed.is_empty());
        let text_end = said[..line].trim_ascii_end().len();
        let margin = match text_end {
            0 => 0,
            _ => text_end + line_after(memchr::memchr(b'\n', &said[text_end..line])),
        };
        if margin < line && rank <= Rank::Asking {
            let printed = start + margin..start + line;
            all.push(Suspect { printed, stderr: &[], rank: Rank::Margin });
        }
        all.push(Suspect { printed: start + line..end, stderr, rank });
    }
    if !is_on_stderr && !wait.stderr.is_empty() {
        all.push(Suspect { printed: end..end, stderr: &wait.stderr, rank: Rank::Aside });
    }
}

fn rank(line: &[u8], is_on_stderr: bool, is_after_input: bool) -> Rank {
    let line = String::from_utf8_lossy(line).to_lowercase();
    let has_letters = line.contains(char::is_alphabetic);
    let asks = is_on_stderr
        || line.trim_end().ends_with(ASKING_ENDS)
        || line.split(|c: char| !c.is_alphabetic()).any(|word| ASKING_WORDS.contains(&word));
    match (asks, has_letters, is_after_input) {
        (true, true, true) => Rank::Farewell,
        (true, ..) => Rank::Asking,
        (false, true, false) if !line.ends_with('\n') => Rank::UnfinishedWords,
        (false, true, _) => Rank::Words,
        (false, false, _) => Rank::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `|` is a wait for a line, and `$` the wait after the input.
    fn session(script: &str) -> Session {
        let mut session = Session::new(Vec::new(), 0);
        for byte in script.bytes() {
            let (printed, typed) = (session.printed.len(), 0..usize::from(byte == b'|'));
            match byte {
                b'|' | b'$' => session.waits.push(Wait { printed, typed, ..Wait::default() }),
                _ => session.printed.push(byte),
            }
        }
        session
    }

    fn passes(script: &str, answer: &str) -> bool {
        let session = session(script);
        let readings = Readings::new(&session, session.printed.len());
        let mut counts = readings.worth_trying(Some(ink(answer.as_bytes()))).into_iter();
        counts.any(|count| readings.without(count).trim_ascii_end() == answer.as_bytes())
    }

    #[test]
    fn prompts_in_any_words_are_left_out_and_output_before_a_wait_is_kept() {
        for (script, answer) in [
            ("a = |b = |3\n", "3"),
            ("Zahl eins\n|Zahl zwei\n|3\n$", "3"),
            ("\nFirst: |\nSecond: |3\n\nPress Enter\n$", "3"),
            ("1\n|2\n|3\n", "3"),
            ("|yes\n|no\n|yes\n$", "yes\nno\nyes"),
            ("Wie viele\n|yes\n|no\n|yes\n$", "yes\nno\nyes"),
            ("|yes\n|no\nPress a key\n$", "yes\nno"),
            ("|4\n|Noch eine\n|9\n", "4\n9"),
            ("a: |b: |The sum is 3$", "The sum is 3"),
            ("a: |b: |3\nAgain?$", "a: b: 3"),
        ] {
            assert!(passes(script, answer), "{script:?}");
        }
    }

    #[test]
    fn other_text_is_held_against_the_program() {
        for script in ["Hello\na: |3\n", "a: |Sum: 3\n", "a: |3\n$Bye\n", "3\n|4\n", "|2\n3\n4\n$"]
        {
            assert!(!passes(script, "3"), "{script:?}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_output_passes_for_two_rival_answers(script in r"((yes|no|a:|Enter)?\n?\|?){0,6}\$?") {
            assert!(!(passes(&script, "yes") && passes(&script, "no")));
        }
    }
}
