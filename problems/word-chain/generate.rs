//! `generate SEED SIZE` prints an input of SIZE words (1 to 20) that backtracking solves quickly.

use std::process::ExitCode;

const LETTERS: &[u8] = b"abAcdBefghCijklmDnopqrstuvwxyzEFGHIJKLMNOPQRSTUVWXYZ";
/// An input with more chains than this is drawn again, from more letters.
const MAX_CHAINS: u32 = 20_000;

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|it| it.parse()).collect();
    let Ok(&[seed, size]) = numbers.as_deref() else {
        eprintln!("usage: generate SEED SIZE");
        return ExitCode::FAILURE;
    };
    let mut random = Random(seed);
    let n = size.clamp(1, 20) as usize;
    let mut alphabet = 2 + random.below(2);
    loop {
        let words = draw_words(&mut random, n, &LETTERS[..alphabet]);
        let head = &words[random.below(n)][..1];
        if is_easy(&words) {
            println!("{n}\n{}\n{head}", words.join("\n"));
            return ExitCode::SUCCESS;
        }
        alphabet = LETTERS.len().min(alphabet + 1);
    }
}

/// Some words repeat an earlier one, or start with its start or its end.
fn draw_words(random: &mut Random, n: usize, letters: &[u8]) -> Vec<String> {
    let longest = [4, 8, 20][random.below(3)];
    let mut words = Vec::<String>::new();
    for index in 0..n {
        let earlier = if index == 0 { "" } else { &words[random.below(index)] };
        let mut word = match random.below(8) {
            0 | 1 => earlier,
            2..=4 => &earlier[earlier.len().saturating_sub(1 + random.below(3))..],
            _ => "",
        }
        .to_owned();
        let length = 1 + random.below(longest);
        while word.len() < length {
            word.push(letters[random.below(letters.len())].into());
        }
        words.push(word);
    }
    words
}

/// Counts chains from any first word, and ignoring case, so that wrong solutions end in time too.
fn is_easy(words: &[String]) -> bool {
    let words: Vec<_> = words.iter().map(|word| word.to_ascii_lowercase()).collect();
    let joins = |a: &str, b: &str| (1..a.len().min(b.len())).any(|k| a.ends_with(&b[..k]));
    let all: Vec<_> = (0..words.len()).collect();
    let after = |left| all.iter().copied().filter(|&next| joins(left, &words[next])).collect();
    let followers: Vec<_> = words.iter().map(|word| after(word)).collect();
    let mut chains = 0;
    count_chains(&all, &followers, &mut vec![0; words.len()], &mut chains);
    chains < MAX_CHAINS
}

fn count_chains(choices: &[usize], followers: &[Vec<usize>], uses: &mut [u8], chains: &mut u32) {
    for &word in choices {
        if uses[word] < 2 && *chains < MAX_CHAINS {
            *chains += 1;
            uses[word] += 1;
            count_chains(&followers[word], followers, uses, chains);
            uses[word] -= 1;
        }
    }
}

/// SplitMix64, so that a seed gives the same input everywhere.
struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % end as u64) as usize
    }
}
