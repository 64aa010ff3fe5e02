//! Files the words under 26 first letters, so a capital is out of bounds.

fn extend(by_letter: &mut [Vec<(&str, u8)>; 26], left: &str) -> usize {
    let mut best = 0;
    let mut seen = Vec::new();
    for start in (1..left.len()).rev() {
        let (shared, letter) = (&left[start..], slot(&left[start..]));
        for index in 0..by_letter[letter].len() {
            let (right, uses) = by_letter[letter][index];
            let joins = right.len() > shared.len() && right.starts_with(shared);
            if joins && uses < 2 && !seen.contains(&(letter, index)) {
                seen.push((letter, index));
                by_letter[letter][index].1 += 1;
                best = best.max(right.len() - shared.len() + extend(by_letter, right));
                by_letter[letter][index].1 -= 1;
            }
        }
    }
    best
}

fn slot(word: &str) -> usize {
    usize::from(word.as_bytes()[0].wrapping_sub(b'a'))
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words: Vec<_> = text.split_whitespace().skip(1).collect();
    let head = words.pop().unwrap();
    let mut by_letter: [Vec<_>; 26] = Default::default();
    for word in words {
        by_letter[slot(word)].push((word, 0));
    }
    // The first word overlaps the end of a made-up one.
    println!("{}", 1 + extend(&mut by_letter, &format!("?{head}")));
}
