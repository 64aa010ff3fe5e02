//! Exits with 0 if standard input is a legal word-chain input, and otherwise says why not.

use std::process::ExitCode;

const MAX_WORDS: usize = 20;
const MAX_LETTERS: usize = 20;

fn main() -> ExitCode {
    let text = std::io::read_to_string(std::io::stdin()).map_err(|cause| cause.to_string());
    match text.and_then(|text| check(&text)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            eprintln!("{fault}");
            ExitCode::FAILURE
        }
    }
}

fn check(text: &str) -> Result<(), String> {
    let tokens: Vec<_> = text.split_ascii_whitespace().collect();
    let [count, words @ .., head] = &tokens[..] else {
        return Err("expected n, then n words, then the head letter".into());
    };
    if *count != words.len().to_string() {
        return Err(format!("n is {count:?}, but {} words come before the head", words.len()));
    }
    if !(1..=MAX_WORDS).contains(&words.len()) {
        return Err(format!("n is {count}; it must be from 1 to {MAX_WORDS}"));
    }
    for word in words {
        if word.len() > MAX_LETTERS || !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return Err(format!("{word:?} is not a word of 1 to {MAX_LETTERS} letters"));
        }
    }
    if !words.iter().any(|word| word[..1] == **head) {
        return Err(format!("the head, {head:?}, is not the first letter of any word"));
    }
    Ok(())
}
