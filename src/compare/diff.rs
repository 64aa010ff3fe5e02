//! A few lines around a difference. Only what matters to the rule is marked as changed.

use std::ops::Range;

use similar::{Algorithm, capture_diff_slices};

use super::snippet::Snippet;
use super::tokens::{Spacing, Tokens, is_space};
use crate::model::text::visible;
use crate::model::{Comparison, DiffLine, Side, Span};

const LINES_BEFORE: usize = 2;
/// These count from the difference on. More are compared than shown, to tell an extra line from a wrong one.
const LINES_SHOWN: usize = 3;
const LINES_COMPARED: usize = 10;
/// The most bytes that are shown of a line.
const WIDTH: usize = 72;

pub fn diff(
    rule: Comparison,
    tokens: &Tokens,
    answer: &Snippet,
    output: &Snippet,
) -> Vec<DiffLine> {
    let strict = Strictness::of(rule, tokens);
    let ((expected, is_all_expected), (got, is_all_got)) =
        (lines_from(answer, strict), lines_from(output, strict));
    let mut steps = align(&expected, &got, |old, new| {
        let (old, new) = (old.significant(), new.significant());
        old.len() == new.len() && old.iter().zip(new).all(|(a, b)| tokens.accepts(a, b))
    });
    // The first lines may look alike only because the difference is in what separates lines.
    if let Some(first) = steps.first_mut() {
        first.same = false;
    }

    let mut rows = lines_before(output, strict);
    let mut got_rows = Vec::new();
    for step in steps.iter().take(LINES_SHOWN) {
        let (old, new) = (step.old.map(|at| &expected[at]), step.new.map(|at| &got[at]));
        if let (true, Some(line)) = (step.same, new) {
            rows.append(&mut got_rows);
            rows.push(line.row(Side::Both, &[]));
        } else {
            let (old_changes, new_changes) = changes(tokens, old, new);
            rows.extend(old.map(|line| line.row(Side::Expected, &old_changes)));
            got_rows.extend(new.map(|line| line.row(Side::Got, &new_changes)));
        }
        // Past the end of a snippet, the other file's lines would only seem to be surplus.
        let is_last =
            |at: Option<usize>, lines: &[ShownLine]| at.is_some_and(|at| at + 1 == lines.len());
        if is_last(step.old, &expected) && !is_all_expected
            || is_last(step.new, &got) && !is_all_got
        {
            break;
        }
    }
    rows.append(&mut got_rows);
    rows
}

/// Which whitespace can make a line wrong.
#[derive(Clone, Copy)]
struct Strictness {
    inner_blanks: bool,
    final_blanks: bool,
    line_ends: bool,
    empty_lines: bool,
}

impl Strictness {
    fn of(rule: Comparison, tokens: &Tokens) -> Self {
        let inner_blanks = tokens.spacing == Spacing::Identical;
        Self {
            inner_blanks,
            final_blanks: inner_blanks && !matches!(rule, Comparison::Lines | Comparison::Hydro),
            line_ends: inner_blanks && matches!(rule, Comparison::Exact | Comparison::Icpc(_)),
            empty_lines: inner_blanks
                || matches!(tokens.spacing, Spacing::SameLines | Spacing::AlwaysSameLines),
        }
    }
}

/// As much of a line as is shown.
struct ShownLine<'a> {
    number: u64,
    pieces: Vec<LinePart<'a>>,
    is_cut_before: bool,
    is_cut_after: bool,
}

/// A word, a run of blanks or the line's end.
struct LinePart<'a> {
    bytes: &'a [u8],
    /// Whether it could be what is wrong: it matters to the rule, and it is not before the difference.
    significant: bool,
    is_line_end: bool,
}

fn lines_before(file: &Snippet, strict: Strictness) -> Vec<DiffLine> {
    let mut rows = Vec::new();
    let mut end = file.line_start();
    while end > 0 && rows.len() < LINES_BEFORE {
        let start = memchr::memrchr(b'\n', &file.bytes[..end - 1]).map_or(0, |at| at + 1);
        if start == 0 && !file.starts_file {
            break;
        }
        let number = file.line - 1 - rows.len() as u64;
        rows.insert(0, ShownLine::new(file, number, start..end, strict).row(Side::Both, &[]));
        end = start;
    }
    rows
}

/// The lines from the difference on, and whether the file has no more.
fn lines_from(file: &Snippet, strict: Strictness) -> (Vec<ShownLine<'_>>, bool) {
    let mut lines = Vec::new();
    let mut start = file.line_start();
    for (bytes, number) in file.bytes[start..].split_inclusive(|&b| b == b'\n').zip(file.line..) {
        let is_forgiven = bytes.iter().all(|&byte| is_space(byte))
            && (!strict.empty_lines
                || !strict.final_blanks && file.bytes[start..].iter().all(|&byte| is_space(byte)));
        if lines.len() == LINES_COMPARED {
            return (lines, false);
        } else if number == file.line || !is_forgiven {
            lines.push(ShownLine::new(file, number, start..start + bytes.len(), strict));
        }
        start += bytes.len();
    }
    (lines, file.ends_file)
}

impl<'a> ShownLine<'a> {
    fn new(file: &'a Snippet, number: u64, whole: Range<usize>, strict: Strictness) -> Self {
        let mut shown = whole.clone();
        if number == file.line && file.at - whole.start > WIDTH * 2 / 3 {
            shown.start = file.whole_characters(file.at - WIDTH / 2..file.at).start;
        }
        if shown.len() > WIDTH {
            shown.end = file.whole_characters(shown.start..shown.start + WIDTH).end;
        }
        let is_cut_after =
            shown.end < whole.end || !file.ends_file && file.bytes[whole.end - 1] != b'\n';
        let bytes = &file.bytes[shown.clone()];
        let ending = bytes.iter().rev().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        let (text, ending) = bytes.split_at(bytes.len() - ending);

        let mut end = shown.start;
        let mut pieces = Vec::new();
        for bytes in text.chunk_by(|&a, &b| is_space(a) == is_space(b)) {
            end += bytes.len();
            let is_final = end == shown.start + text.len() && !is_cut_after;
            let do_blanks_count = if is_final { strict.final_blanks } else { strict.inner_blanks };
            let significant = end >= file.at && (!is_space(bytes[0]) || do_blanks_count);
            pieces.push(LinePart { bytes, significant, is_line_end: false });
        }
        if strict.line_ends && !ending.is_empty() {
            pieces.push(LinePart { bytes: ending, significant: true, is_line_end: true });
        }
        Self { number, pieces, is_cut_before: shown.start > whole.start, is_cut_after }
    }

    fn significant(&self) -> Vec<&'a [u8]> {
        self.pieces.iter().filter(|piece| piece.significant).map(|piece| piece.bytes).collect()
    }

    /// `changes` has an entry for each significant piece, or none at all.
    fn row(&self, side: Side, changes: &[bool]) -> DiffLine {
        let mut changes = changes.iter();
        let changed: Vec<bool> = self
            .pieces
            .iter()
            .map(|piece| piece.significant && changes.next() == Some(&true))
            .collect();
        let mut spans: Vec<Span> = Vec::new();
        let mut push = |text: &str, changed| match spans.last_mut() {
            Some(last) if last.changed == changed => last.text.push_str(text),
            _ => spans.push(Span { text: text.into(), changed }),
        };
        if self.is_cut_before {
            push("…", false);
        }
        for (at, piece) in self.pieces.iter().enumerate() {
            let text = visible(piece.bytes);
            let joins_changes = at > 0 && changed[at - 1] && changed.get(at + 1) == Some(&true);
            if piece.bytes == b" " && joins_changes && !self.pieces[at + 1].is_line_end {
                push(&text, true);
            } else if changed[at] {
                push(&text.replace(' ', "·"), true);
            } else if !piece.is_line_end {
                push(&text, false);
            }
        }
        if self.is_cut_after {
            push("…", false);
        }
        DiffLine { side, number: self.number, spans }
    }
}

/// For each significant piece of two lines, whether the other line lacks it.
fn changes(
    tokens: &Tokens,
    old: Option<&ShownLine>,
    new: Option<&ShownLine>,
) -> (Vec<bool>, Vec<bool>) {
    let [old_pieces, new_pieces] =
        [old, new].map(|line| line.map_or(Vec::new(), ShownLine::significant));
    let mut steps = align(&old_pieces, &new_pieces, |a, b| tokens.accepts(a, b));
    // What differs at a cut may only be cut off in the other line.
    if old.zip(new).is_some_and(|(old, new)| old.is_cut_after || new.is_cut_after) {
        let first = steps.iter().position(|step| !step.same).unwrap_or(0);
        let last = steps.iter().rposition(|step| step.old.and(step.new).is_some()).unwrap_or(0);
        steps.iter_mut().skip(last.max(first + 1)).for_each(|step| step.same = true);
    }
    let side = |index: fn(&Pairing) -> Option<usize>| {
        steps.iter().filter_map(|step| index(step).map(|_| !step.same)).collect()
    };
    (side(|step| step.old), side(|step| step.new))
}

/// An item of one list, or one of each.
struct Pairing {
    old: Option<usize>,
    new: Option<usize>,
    same: bool,
}

/// Pairs up two short lists: by position, unless shifting items explains more.
fn align<T>(old: &[T], new: &[T], same: impl Fn(&T, &T) -> bool) -> Vec<Pairing> {
    let side_by_side = |olds: Range<usize>, news: Range<usize>| {
        let same = &same;
        (0..olds.len().max(news.len())).map(move |at| {
            let (a, b) = (olds.clone().nth(at), news.clone().nth(at));
            Pairing { old: a, new: b, same: a.zip(b).is_some_and(|(a, b)| same(&old[a], &new[b])) }
        })
    };
    let cost = |steps: &[Pairing]| steps.iter().filter(|step| !step.same).count();
    let by_position: Vec<_> = side_by_side(0..old.len(), 0..new.len()).collect();
    if cost(&by_position) <= 1 {
        return by_position;
    }
    // A diff needs plain equality, so each item is named after the first old one that it matches.
    let name = |item| old.iter().position(|first| same(first, item));
    let names = |items| <[T]>::iter(items).map(name).collect::<Vec<_>>();
    let edits = capture_diff_slices(Algorithm::Myers, &names(old), &names(new));
    let shifted: Vec<_> =
        edits.iter().flat_map(|edit| side_by_side(edit.old_range(), edit.new_range())).collect();
    if cost(&shifted) < cost(&by_position) { shifted } else { by_position }
}
