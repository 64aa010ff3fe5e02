//! Wrong: it keeps each guess in the range, and so never reaches n.

fn main() {
    let mut replies = std::io::stdin().lines().map(Result::unwrap);
    let (mut low, mut high): (u64, u64) = (1, replies.next().unwrap().parse().unwrap());
    loop {
        let guess = (low + high) / 2;
        println!("{guess}");
        match replies.next().as_deref() {
            Some("higher") => low = guess,
            Some("lower") => high = guess,
            _ => return,
        }
    }
}
