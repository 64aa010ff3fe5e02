//! Exits 0 if standard input is a legal test, written in exactly the stated form.

fn main() -> Result<(), &'static str> {
    let text = std::io::read_to_string(std::io::stdin()).map_err(|_| "not text")?;
    let all: Result<Vec<i64>, _> = text.split_whitespace().map(str::parse).collect();
    let all = all.map_err(|_| "expected only integers")?;
    let [count, target, numbers @ ..] = &all[..] else { return Err("expected n and t") };
    if !(2..=1000).contains(count) || numbers.len() != *count as usize {
        return Err("expected n numbers, with n from 2 to 1000");
    }
    if all.iter().any(|number| number.unsigned_abs() > 1_000_000_000) {
        return Err("a number is out of range");
    }
    let numbers: Vec<_> = numbers.iter().map(i64::to_string).collect();
    if text != format!("{count} {target}\n{}\n", numbers.join(" ")) {
        return Err("expected two lines, with single spaces");
    }
    Ok(())
}
