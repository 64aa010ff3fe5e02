//! `generate SEED SIZE` prints an input of SIZE words (1 to 20) that can be joined in many ways.

fn main() {
    let number = |place| std::env::args().nth(place).and_then(|text| text.parse::<u64>().ok());
    let (Some(seed), Some(size)) = (number(1), number(2)) else {
        eprintln!("usage: generate SEED SIZE");
        std::process::exit(1);
    };
    // Knuth's linear congruential generator, whose high bits are the good ones.
    let mut state = seed;
    let mut below = |end: u64| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) % end
    };
    let letter = |index: u64| char::from(b'a' + index as u8);
    let edge = |from, to, length: u64| {
        format!("{}{}{}", letter(from), "z".repeat(length as usize - 2), letter(to))
    };
    let n = size.clamp(1, 20);
    let mut word = |index| match seed % 4 {
        // Two or three letters in any order, which overlap by many lengths.
        kind @ (0 | 1) => (0..2 + below(19)).map(|_| letter(below(2 + kind))).collect(),
        // A long loop at each of five letters, and short bridges between them.
        2 if index < 5 => edge(index, index, 17 + below(4)),
        2 => edge(below(5), below(5), 2 + below(3)),
        // Words that never lead back to an earlier letter, after one that starts from the first.
        _ => {
            let from = below(3).min(index);
            edge(from, from + below(4) / 3, 2 + below(19))
        }
    };
    let words: Vec<String> = (0..n).map(&mut word).collect();
    println!("{n}\n{}\n{}", words.join("\n"), &words[0][..1]);
}
