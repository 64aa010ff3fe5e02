//! A checker in testlib's convention: `check INPUT OUTPUT ANSWER`, with the verdict as its status.

use std::process::exit;

const ACCEPTED: i32 = 0;
const WRONG: i32 = 1;
const JURY_IS_WRONG: i32 = 3;

fn finish(status: i32, message: &str) -> ! {
    eprintln!("{message}");
    exit(status)
}

/// The tokens of the file that an argument names. An output can hold any bytes.
fn tokens(argument: usize) -> Vec<String> {
    let bytes = std::fs::read(std::env::args_os().nth(argument).unwrap()).unwrap();
    String::from_utf8_lossy(&bytes).split_whitespace().map(String::from).collect()
}

fn main() {
    let input: Vec<i64> = tokens(1).iter().map(|token| token.parse().unwrap()).collect();
    let (target, numbers) = (input[1], &input[2..]);
    let has_pair = tokens(3) != ["none"];
    let position = |token: &String| match token.parse::<usize>() {
        Ok(position) if (1..=numbers.len()).contains(&position) => position - 1,
        _ => finish(WRONG, &format!("a position lies between 1 and {}", numbers.len())),
    };
    let (first, second) = match &tokens(2)[..] {
        [word] if word == "none" && has_pair => finish(WRONG, "there is a pair"),
        [word] if word == "none" => finish(ACCEPTED, "there is no pair"),
        [first, second] => (position(first), position(second)),
        _ => finish(WRONG, "expected two positions, or `none`"),
    };
    let sum = numbers[first] + numbers[second];
    if first == second {
        finish(WRONG, "the two positions are the same");
    } else if sum != target {
        finish(WRONG, &format!("the numbers add up to {sum}, not to {target}"));
    } else if !has_pair {
        finish(JURY_IS_WRONG, "the output has a pair, but the answer says `none`");
    }
    finish(ACCEPTED, "the pair fits");
}
