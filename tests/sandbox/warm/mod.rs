//! Python's warm starts: a copy does what a plain start does, and cannot reach its original.

mod equality;
mod isolation;

use crate::common::Desk;

/// Sets `is_copy`. The kernel flags a process that has started no executable since it was forked.
const IS_COPY: &str = "is_copy = int(open('/proc/self/stat').read().split()[8]) & 0x40 != 0\n";

/// The names and the code in a file whose pieces each start with `## NAME`.
fn pieces(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("\n## ").skip(1).map(|piece| piece.split_once('\n').unwrap())
}

/// A program that starts with `opening`, and then runs its input as code.
fn desk_with(opening: &str) -> Desk {
    let desk = Desk::new();
    desk.write("program/main.py", format!("{opening}\nexec(__import__('sys').stdin.read())\n"));
    desk
}
