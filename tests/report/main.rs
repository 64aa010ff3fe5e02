//! The class report and students' feedback, from real grading and in a real browser.

mod browser;
mod chromium;
#[path = "../common/mod.rs"]
mod common;
mod deciding;
mod explaining;
mod feedback;
#[path = "../similar/invent.rs"]
mod invent;
mod large_class;
mod layout;
mod page;
mod similar;

use common::{Desk, SUM};

/// The names in the table of students.
const NAMES: &str = "#matrix tbody th bdi";
/// Wrong wherever the first number is odd.
const EVEN_ONLY: &str = r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a / 2 * 2 + b);"#;

/// A problem `sum` with a sample and three hidden tests, of which the second has an odd number.
fn sum_problem() -> Desk {
    let desk = Desk::new();
    let tests = [("sample", 1), ("tiny", 2), ("uneven", 987_654_321), ("vast", 2_000_000_000_i64)];
    for (name, number) in tests {
        desk.write(format!("problems/sum/{name}.in"), format!("{number} 2\n"));
        desk.write(format!("problems/sum/{name}.ans"), format!("{}\n", number + 2));
    }
    desk
}

#[track_caller]
fn grade(desk: &Desk) {
    desk.juror(&["grade", "problems", "class", "--out", "out"]).expect(0, &[]);
}
