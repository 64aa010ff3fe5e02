//! Seeded families of word-chain inputs, each with a different shape of overlaps.

/// Makes the word with this index in an input of n words.
pub type Family = fn(&mut Random, usize, usize) -> String;

pub const FAMILIES: [(&str, Family); 17] = [
    ("unary", |random, _, _| random.word(1, 1, 20)),
    ("two letters", |random, _, _| random.word(2, 2, 20)),
    ("three letters", |random, _, _| random.word(3, 2, 20)),
    ("short words", |random, _, n| random.word(2 + n / 10, 1, 4)),
    ("sparse", |random, _, n| random.word(2 + n / 3, 2, 20)),
    ("runs", runs),
    ("substrings", substrings),
    ("equal lengths", |random, _, n| {
        let (from, to) = (random.below(n / 3 + 1), random.below(n / 3 + 1));
        edge(from, to, 20)
    }),
    ("loops and bridges", |random, index, n| loops_and_bridges(random, index, n / 4 + 1)),
    ("many loops", |random, index, n| loops_and_bridges(random, index, n * 2 / 5 + 1)),
    ("one way", |random, _, n| {
        let from = random.below(n / 3 + 1);
        edge(from, from + random.below(3), random.between(2, 20))
    }),
    ("islands", islands),
    ("two joints", two_joints),
    ("nested joints", nested_joints),
    ("sliding window", |random, index, n| window(index, n, random.between(18, 20))),
    ("periodic", periodic),
    ("staircase", |random, index, _| {
        let (left, right) = (random.between(1, 9), index % 9 + 1);
        "a".repeat(left) + &random.word(3, 1, 2) + &"a".repeat(right)
    }),
];

/// The text of an input. Its head is the first letter of its first word.
pub fn input(family: Family, n: usize, seed: u64) -> String {
    let mut random = Random(seed);
    let words: Vec<_> = (0..n).map(|index| family(&mut random, index, n)).collect();
    format!("{n}\n{}\n{}\n", words.join("\n"), &words[0][..1])
}

/// Inputs of 20 words that a search for slow ones found, each with the answer that CP-SAT proved.
pub fn slowest() -> impl Iterator<Item = (&'static str, usize)> {
    include_str!("slowest.txt").lines().map(|line| {
        let (input, answer) = line.split_once(" = ").expect("each line is INPUT = ANSWER");
        (input, answer.parse().expect("an answer is a number"))
    })
}

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % end as u64) as usize
    }

    fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    fn word(&mut self, alphabet: usize, shortest: usize, longest: usize) -> String {
        (0..self.between(shortest, longest)).map(|_| letter(self.below(alphabet))).collect()
    }
}

/// Any letter but the filler, `Z`.
fn letter(index: usize) -> char {
    ('a'..='z').chain('A'..='Y').cycle().nth(index).expect("a cycle has no end")
}

/// A word that overlaps others by its first and last letters only.
fn edge(from: usize, to: usize, length: usize) -> String {
    format!("{}{}{}", letter(from), "Z".repeat(length - 2), letter(to))
}

/// Long runs of one letter give overlaps of many lengths.
fn runs(random: &mut Random, _: usize, _: usize) -> String {
    let first = random.below(2);
    let runs = first..first + random.between(2, 4);
    runs.map(|run| letter(run % 2).to_string().repeat(random.between(1, 5))).collect()
}

/// Pieces of one cyclic text, like the reads of a genome.
fn substrings(random: &mut Random, _: usize, n: usize) -> String {
    window(random.below(2 * n), 2 * n, random.between(2, 20))
}

fn window(start: usize, period: usize, length: usize) -> String {
    let places = start..start + length;
    places.map(|place| letter(Random((place % period) as u64).below(26))).collect()
}

/// Pieces of the Fibonacci word, which overlap each other and themselves by many lengths.
fn periodic(random: &mut Random, _: usize, _: usize) -> String {
    let start = random.below(100);
    let step = |place: usize| (place as f64 * 0.618_033_988_75) as usize;
    (start..start + random.between(8, 20)).map(|at| letter(step(at + 1) - step(at))).collect()
}

/// A long loop at each of some letters, and short words between them: a prize-collecting tour.
fn loops_and_bridges(random: &mut Random, index: usize, letters: usize) -> String {
    if index < letters {
        return edge(index, index, random.between(17, 20));
    }
    edge(index % letters, random.below(letters), random.between(2, 4))
}

/// Long cycles of two words, with short words between the cycles.
fn islands(random: &mut Random, index: usize, n: usize) -> String {
    let letters = (n / 5 + 1) * 2;
    if index < letters {
        return edge(index, index ^ 1, random.between(15, 20));
    }
    edge(random.below(letters), random.below(letters), random.between(2, 6))
}

/// Each word can be entered and left by one letter or by two.
fn two_joints(random: &mut Random, _: usize, n: usize) -> String {
    let alphabet = n.isqrt() * 2;
    let filler = "Z".repeat(random.below(2) * 16);
    random.word(alphabet, 2, 2) + &filler + &random.word(alphabet, 2, 2)
}

/// Words start with a small letter and end with a capital, so every overlap is long and rare.
fn nested_joints(random: &mut Random, _: usize, n: usize) -> String {
    let depth = n.ilog2() as usize / 2 + 1;
    let mut joint = || {
        let (small, capital) = (random.between(1, depth), random.between(1, depth));
        letter(random.below(2)).to_string().repeat(small) + &"A".repeat(capital)
    };
    let (first, last) = (joint(), joint());
    first + &"Z".repeat(random.below(5)) + &last
}
