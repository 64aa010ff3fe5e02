//! Exits 0 if standard input is one line with an integer from 1 to 10^12.

fn main() -> Result<(), &'static str> {
    let text = std::io::read_to_string(std::io::stdin()).map_err(|_| "not text")?;
    match text.trim().parse::<u64>() {
        Ok(number @ 1..=1_000_000_000_000) if text == format!("{number}\n") => Ok(()),
        _ => Err("expected one line with an integer from 1 to 10^12"),
    }
}
