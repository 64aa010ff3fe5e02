//! Exits 0 if standard input is one line with n and a secret from 1 to n.

fn main() -> Result<(), &'static str> {
    let text = std::io::read_to_string(std::io::stdin()).map_err(|_| "not text")?;
    let numbers: Vec<u64> = text.split_whitespace().flat_map(str::parse).collect();
    match numbers[..] {
        [most, secret] if text == format!("{most} {secret}\n") => {
            let is_legal = most <= 1_000_000_000 && (1..=most).contains(&secret);
            is_legal.then_some(()).ok_or("a number is out of range")
        }
        _ => Err("expected one line with two integers"),
    }
}
