//! An interactor in testlib's convention: it talks on standard input and output, reads the test
//! from the file that its first argument names, and gives the verdict as its status.

use std::cmp::Ordering;
use std::io::{BufRead, Read, Write, stdin, stdout};
use std::process::exit;

const MOST_GUESSES: u32 = 30;
const LONGEST_LINE: u64 = 100;

fn reject(message: &str) -> ! {
    eprintln!("{message}");
    exit(1)
}

/// The submission may have gone already; `println!` would then panic, which is a judge error.
fn say(line: &str) {
    let _ = writeln!(stdout(), "{line}");
}

fn hear() -> Option<u64> {
    let mut line = String::new();
    stdin().lock().take(LONGEST_LINE).read_line(&mut line).ok()?;
    line.trim().parse().ok()
}

fn main() {
    let test = std::fs::read_to_string(std::env::args_os().nth(1).unwrap()).unwrap();
    let test: Vec<u64> = test.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let (most, secret) = (test[0], test[1]);
    say(&most.to_string());
    for used in 1..=MOST_GUESSES {
        let Some(guess) = hear().filter(|guess| (1..=most).contains(guess)) else {
            reject(&format!("expected a guess from 1 to {most}"));
        };
        match secret.cmp(&guess) {
            Ordering::Greater => say("higher"),
            Ordering::Less => say("lower"),
            Ordering::Equal => {
                say("correct");
                return eprintln!("found with guess {used}");
            }
        }
    }
    reject(&format!("not found in {MOST_GUESSES} guesses"));
}
