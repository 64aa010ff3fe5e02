//! Looks for each number's partner among the numbers before it.

use std::collections::HashMap;

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let input: Vec<i64> = text.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let mut seen = HashMap::new();
    for (number, position) in input[2..].iter().zip(1..) {
        if let Some(partner) = seen.get(&(input[1] - number)) {
            return println!("{partner} {position}");
        }
        seen.insert(*number, position);
    }
    println!("none");
}
