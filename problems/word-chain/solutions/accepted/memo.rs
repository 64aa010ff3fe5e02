//! Remembers the best ending for each last word and set of use counts.

use std::collections::HashMap;

type Known = HashMap<(usize, u64), usize>;

/// The most letters that can follow word `last`. `uses` has two bits for each word.
fn extend(words: &[&str], last: usize, uses: u64, known: &mut Known) -> usize {
    let uses = uses + (1 << (2 * last));
    if let Some(&best) = known.get(&(last, uses)) {
        return best;
    }
    let (left, mut best) = (words[last], 0);
    for (next, right) in words.iter().enumerate().filter(|(next, _)| (uses >> (2 * next)) & 3 < 2) {
        if let Some(k) = (1..left.len().min(right.len())).find(|&k| left.ends_with(&right[..k])) {
            best = best.max(right.len() - k + extend(words, next, uses, known));
        }
    }
    known.insert((last, uses), best);
    best
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let tokens: Vec<_> = text.split_whitespace().collect();
    let (head, words) = tokens[1..].split_last().unwrap();
    let mut known = Known::new();
    let firsts = (0..words.len()).filter(|&first| words[first].starts_with(head));
    let lengths = firsts.map(|first| words[first].len() + extend(words, first, 0, &mut known));
    println!("{}", lengths.max().unwrap());
}
