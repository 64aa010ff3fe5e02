//! The benchmark's problems and students.

use std::path::Path;
use std::{fs, io};

use super::Size;

/// The body of a program that is too slow.
pub const SPIN: &str = "for (volatile int on = 1; on;);";

/// Every problem asks for a sum. One program in four is wrong on every third test.
pub fn class(folder: &Path, size: &Size) -> io::Result<()> {
    for made in ["problems", "one-test", "class", "warm-up", "out"].map(|name| folder.join(name)) {
        if made.exists() {
            fs::remove_dir_all(made)?;
        }
    }
    let write = |name: String, text: String| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(path, text))
    };
    for problem in 1..=size.problems {
        let places = (1..=size.tests).map(|test| ("problems", test)).chain([("one-test", 1)]);
        for (top, test) in places {
            write(format!("{top}/p{problem}/{test}.in"), format!("{test} {problem}\n"))?;
            write(format!("{top}/p{problem}/{test}.ans"), format!("{}\n", test + problem))?;
        }
        for student in 0..size.students {
            let number = student / size.copies * size.problems + problem;
            let is_slow = size.shards.is_some() && number.is_multiple_of(49);
            write(format!("class/Student {student}/p{problem}.c"), program(number, is_slow))?;
        }
    }
    Ok(())
}

fn program(number: usize, is_slow: bool) -> String {
    let slip = if number.is_multiple_of(4) { " + (a % 3 == 0)" } else { "" };
    let spin = if is_slow { format!("if (a > 1) {SPIN}") } else { String::new() };
    format!(
        "#include <stdio.h>\nint serial = {number};\nint main(void) {{\n    long a, b;\n    \
         if (scanf(\"%ld %ld\", &a, &b) != 2) return 1;\n    {spin}\n    \
         printf(\"%ld\\n\", a + b{slip});\n}}\n"
    )
}
