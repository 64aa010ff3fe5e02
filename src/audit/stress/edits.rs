//! The ways to make an input smaller without knowing its format. A validator sorts them out.

use std::collections::HashMap;
use std::iter::{once, successors};
use std::ops::Range;
use std::slice::from_ref;

/// How many earlier numbers are tried as the count that announces what is dropped.
const COUNTS_TRIED: usize = 3;
/// In a list this short, every stretch is tried, since a block may have any length.
const SHORT_LIST: usize = 12;
/// So few numbers are lowered one by one.
const FEW_NUMBERS: usize = 3;

/// An input, cut into lines and tokens.
pub struct InputText<'a> {
    bytes: &'a [u8],
    lines: Vec<Line>,
    tokens: Vec<Token>,
}

struct Line {
    /// With its line end.
    bytes: Range<usize>,
    tokens: Range<usize>,
}

struct Token {
    bytes: Range<usize>,
    value: Option<i128>,
}

/// Ranges of bytes in rising order, and what takes their place. The result is always shorter, or
/// has a smaller number, so shrinking ends.
pub type Edit = Vec<(Range<usize>, String)>;

#[derive(Clone, Copy)]
pub enum EditKind {
    DropLines,
    DropTokens,
    Flatten,
    ShortenTokens,
    LowerAlike,
}

impl EditKind {
    pub const ALL: [Self; 5] =
        [Self::DropLines, Self::DropTokens, Self::Flatten, Self::ShortenTokens, Self::LowerAlike];

    /// How far before an edit that worked the pass goes on, so as to try its fellows on what follows.
    pub fn steps_back(self) -> usize {
        match self {
            Self::DropLines | Self::DropTokens => 2 * COUNTS_TRIED + 1,
            Self::Flatten | Self::ShortenTokens | Self::LowerAlike => 0,
        }
    }
}

impl<'a> InputText<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let (mut lines, mut tokens, mut at) = (Vec::new(), Vec::new(), 0);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            let (start, first) = (at, tokens.len());
            for run in line.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace()) {
                if !run[0].is_ascii_whitespace() {
                    let value = str::from_utf8(run).ok().and_then(|text| text.parse::<i128>().ok());
                    let value = value.filter(|value| value.to_string().as_bytes() == run);
                    tokens.push(Token { bytes: at..at + run.len(), value });
                }
                at += run.len();
            }
            lines.push(Line { bytes: start..at, tokens: first..tokens.len() });
        }
        Self { bytes, lines, tokens }
    }

    pub fn with(&self, edit: &Edit) -> Vec<u8> {
        let (mut edited, mut at) = (Vec::with_capacity(self.bytes.len()), 0);
        for (range, text) in edit {
            edited.extend(&self.bytes[at..range.start]);
            edited.extend(text.as_bytes());
            at = range.end;
        }
        edited.extend(&self.bytes[at..]);
        edited
    }

    /// The boldest come first.
    pub fn edits(&self, kind: EditKind) -> Box<dyn Iterator<Item = Edit> + Send + '_> {
        match kind {
            EditKind::DropLines => {
                Box::new(stretches(self.lines.len()).flat_map(|it| self.drop_lines(it)))
            }
            EditKind::DropTokens => Box::new((0..self.lines.len()).flat_map(move |line| {
                let length = self.lines[line].tokens.len();
                let stretches = stretches(length).filter(move |stretch| stretch.len() < length);
                stretches.flat_map(move |stretch| self.drop_tokens(line, stretch))
            })),
            EditKind::Flatten => Box::new(stretches(self.tokens.len()).flat_map(move |stretch| {
                [0, 1].into_iter().filter_map(move |value| self.flatten(stretch.clone(), value))
            })),
            EditKind::ShortenTokens => {
                Box::new((0..self.tokens.len()).flat_map(|at| self.shorten(at)))
            }
            EditKind::LowerAlike => {
                Box::new(self.equal_tokens().into_iter().flat_map(|it| self.lower_alike(it)))
            }
        }
    }

    /// A count may stand for lines, for pairs of lines, or for blocks of which this is one.
    fn drop_lines(&self, lines: Range<usize>) -> Vec<Edit> {
        let (first, last) = (&self.lines[lines.start], &self.lines[lines.end - 1]);
        let cut = [(first.bytes.start..last.bytes.end, String::new())];
        let mut amounts = vec![lines.len(), lines.len().div_ceil(2), 1];
        amounts.dedup();
        // A line that announces others comes first, or has fewer tokens than a line near it.
        let is_heading = |at: &usize| {
            let width = |at: usize| self.lines.get(at).map(|line| line.tokens.len());
            *at == 0 || width(*at) != width(at + 1) || width(*at) != width(at - 1)
        };
        let near = (0..lines.start).rev().filter(is_heading).take(COUNTS_TRIED);
        let mut headings: Vec<_> = once(0).take(lines.start).chain(near).collect();
        headings.sort_unstable();
        headings.dedup();
        let tokens =
            headings.iter().flat_map(|&at| self.lines[at].tokens.clone().take(COUNTS_TRIED));
        let counts: Vec<_> =
            tokens.filter(|&at| self.is_between(at, 1, self.lines.len())).collect();
        let counted = amounts
            .into_iter()
            .flat_map(|amount| counts.iter().filter_map(move |&count| self.lowered(count, amount)));
        counted.map(|count| [&[count][..], &cut].concat()).chain([cut.to_vec()]).collect()
    }

    /// From one line, and from the lines of its length that follow, which may be its fellow columns.
    fn drop_tokens(&self, line: usize, stretch: Range<usize>) -> Vec<Edit> {
        let tokens = &self.lines[line].tokens;
        let cut = |line: &Line| {
            let tokens = &self.tokens[line.tokens.clone()];
            let range = match tokens.get(stretch.end) {
                Some(next) => tokens[stretch.start].bytes.start..next.bytes.start,
                None => tokens[stretch.start - 1].bytes.end..tokens[stretch.end - 1].bytes.end,
            };
            (range, String::new())
        };
        let is_alike = |other: &&Line| other.tokens.len() == tokens.len();
        let is_first = line == 0 || !is_alike(&&self.lines[line - 1]);
        let rows = self.lines[line..].iter().take_while(is_alike);
        let mut cuts: Vec<Edit> = vec![vec![cut(&self.lines[line])]];
        if is_first {
            cuts.push(rows.map(cut).collect());
            cuts.dedup();
        }
        let own = (tokens.start..tokens.start + stretch.start).take(1);
        let least = tokens.len().saturating_sub(2);
        let counts = own
            .chain((0..tokens.start).rev())
            .filter(|&at| self.is_between(at, least, tokens.len()));
        let counts = counts.take(COUNTS_TRIED).filter_map(|at| self.lowered(at, stretch.len()));
        let counted =
            counts.flat_map(|count| cuts.iter().map(move |cut| [from_ref(&count), cut].concat()));
        counted.chain([cuts[0].clone()]).collect()
    }

    /// Lowers many numbers at once, where the failure needs their places but not their values.
    fn flatten(&self, tokens: Range<usize>, least: u128) -> Option<Edit> {
        let is_above = |token: &&Token| token.value.is_some_and(|it| it.unsigned_abs() > least);
        let numbers = self.tokens[tokens].iter().filter(is_above);
        let edit: Edit = numbers.map(|token| (token.bytes.clone(), least.to_string())).collect();
        (edit.len() > FEW_NUMBERS).then_some(edit)
    }

    fn shorten(&self, at: usize) -> impl Iterator<Item = Edit> + Send {
        let Token { bytes, value } = &self.tokens[at];
        let lower = value.iter().flat_map(|&value| lower_values(value));
        let lower = lower.map(|value| vec![(bytes.clone(), value.to_string())]);
        let length = bytes.len();
        let count =
            (0..at).rev().take(2 * COUNTS_TRIED).find(|&at| self.is_between(at, length, length));
        // Digits may be a string, but one that is a small number is dealt with above.
        let is_text = value.is_none() || count.is_some() && length > 1;
        let parts =
            stretches(if is_text { length } else { 0 }).filter(move |part| part.len() < length);
        lower.chain(parts.flat_map(move |part| {
            let cut = (bytes.start + part.start..bytes.start + part.end, String::new());
            let count = count.and_then(|count| self.lowered(count, part.len()));
            count.map(|count| vec![count, cut.clone()]).into_iter().chain([vec![cut]])
        }))
    }

    /// For each token that is repeated, where it stands.
    fn equal_tokens(&self) -> Vec<Vec<usize>> {
        let mut places = HashMap::<_, Vec<_>>::new();
        for (at, token) in self.tokens.iter().enumerate() {
            places.entry(&self.bytes[token.bytes.clone()]).or_default().push(at);
        }
        let mut repeated: Vec<_> = places.into_values().filter(|it| it.len() > 1).collect();
        repeated.sort_unstable();
        repeated
    }

    /// Changes equal tokens together, since a failure may hang on their being equal.
    fn lower_alike(&self, alike: Vec<usize>) -> impl Iterator<Item = Edit> + Send {
        let first = self.tokens[alike[0]].bytes.start;
        self.shorten(alike[0]).filter(|edit| edit.len() == 1).map(move |edit| {
            let (range, new) = &edit[0];
            let shifts = alike.iter().map(|&at| self.tokens[at].bytes.start - first);
            shifts.map(|shift| (range.start + shift..range.end + shift, new.clone())).collect()
        })
    }

    fn is_between(&self, token: usize, least: usize, most: usize) -> bool {
        self.tokens[token]
            .value
            .is_some_and(|value| (least as i128..=most as i128).contains(&value))
    }

    fn lowered(&self, count: usize, amount: usize) -> Option<(Range<usize>, String)> {
        let Token { bytes, value } = &self.tokens[count];
        let left = value.filter(|&value| value >= amount as i128)? - amount as i128;
        Some((bytes.clone(), left.to_string()))
    }
}

/// Parts of a list: all of it, then halves, quarters and so on.
fn stretches(length: usize) -> impl Iterator<Item = Range<usize>> {
    let is_short = length <= SHORT_LIST;
    let next =
        move |&size: &usize| (size > 1).then(|| if is_short { size - 1 } else { size.div_ceil(2) });
    successors(Some(length).filter(|&length| length > 0), next).flat_map(move |size| {
        let ends = (size..=length).rev().step_by(if is_short { 1 } else { size });
        ends.map(move |end| end - size..end)
    })
}

/// Nearer to zero, from zero itself to one step less: a binary search, when repeated.
fn lower_values(value: i128) -> impl Iterator<Item = i128> {
    let steps = successors(Some(value / 2), |step| Some(step / 2)).take_while(|&step| step != 0);
    let simple = [0, value.signum()].into_iter().filter(move |&simple| simple != value);
    simple.chain(steps.map(move |step| value - step))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(input: &str) -> Vec<Vec<u8>> {
        let text = InputText::new(input.as_bytes());
        let edits = EditKind::ALL.into_iter().flat_map(|kind| text.edits(kind));
        edits.map(|edit| text.with(&edit)).collect()
    }

    #[test]
    fn what_is_dropped_takes_its_count_with_it() {
        for (input, smaller) in [
            ("3\nab\ncd\nef\na\n", "2\nab\nef\na\n"),
            ("4 3\n1 2\n2 3\n3 4\n", "4 1\n3 4\n"),
            ("3\n7 8 9\n", "2\n7 9\n"),
            ("3 7 8 9", "1 7"),
            ("3\n7 8 9\n4 5 6\n", "2\n8 9\n5 6\n"),
            ("2\n2\nab\ncd\n1\nef\n", "1\n1\nef\n"),
            ("2\n1\nab\n2\nc d\ne f\n", "2\n1\nab\n1\ne f\n"),
            ("5\nhello\n", "2\nho\n"),
            ("4\n1011\n", "3\n011\n"),
            ("-900 77 77\n", "-900 1 1\n"),
            ("4\n9 -8 70 6\n", "4\n1 1 1 1\n"),
            ("-900\n", "-450\n"),
        ] {
            assert!(edited(input).contains(&smaller.into()), "{input:?} to {smaller:?}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_edit_makes_progress(input in "([0-3]|12|-7|ab|é|9{19}| |  |\t|\n|\n|\r\n){0,24}") {
            for smaller in edited(&input) {
                assert!((smaller.len(), &smaller[..]) < (input.len(), input.as_bytes()), "{smaller:?}");
            }
        }
    }
}
