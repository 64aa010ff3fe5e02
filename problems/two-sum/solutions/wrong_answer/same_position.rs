//! Wrong: it may pair a number with itself.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let input: Vec<i64> = text.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let numbers = &input[2..];
    for (first, number) in numbers.iter().enumerate() {
        if let Some(second) = numbers.iter().position(|other| number + other == input[1]) {
            return println!("{} {}", first + 1, second + 1);
        }
    }
    println!("none");
}
