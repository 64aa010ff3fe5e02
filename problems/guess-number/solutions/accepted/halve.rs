//! Halves the range with each guess. Rust flushes standard output at the end of each line.

fn main() {
    let mut replies = std::io::stdin().lines().map(Result::unwrap);
    let (mut low, mut high): (u64, u64) = (1, replies.next().unwrap().parse().unwrap());
    loop {
        let guess = (low + high) / 2;
        println!("{guess}");
        match replies.next().as_deref() {
            Some("higher") => low = guess + 1,
            Some("lower") => high = guess - 1,
            _ => return,
        }
    }
}
