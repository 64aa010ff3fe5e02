//! The small problem that `juror init` starts from. Its files lie beside this one.

macro_rules! files {
    ($($name:literal,)*) => { &[$(($name, include_str!($name))),*] };
}

/// Each file's path and text.
pub const FILES: &[(&str, &str)] = files![
    "problem.toml",
    "statement.md",
    "generate.c",
    "validate.c",
    "solutions/accepted/sum.c",
    "solutions/wrong_answer/overflow.c",
    "tests/sample.in",
    "tests/sample.ans",
    "tests/random-1.in",
    "tests/random-1.ans",
    "tests/random-2.in",
    "tests/random-2.ans",
    "tests/random-3.in",
    "tests/random-3.ans",
];
