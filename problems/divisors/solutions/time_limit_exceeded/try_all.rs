//! Tries every candidate, which is fast enough for the 40 points of the small subtask.

fn main() {
    let number: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    println!("{}", (1..=number).filter(|it| number % it == 0).count());
}
