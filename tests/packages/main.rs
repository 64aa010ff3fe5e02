//! Small packages of each format, judged from end to end. Nearly all their programs are in C.

mod additions;
mod bapctools;
#[path = "../common/mod.rs"]
mod common;
mod customs;
mod examples;
mod icpc;
mod kinds;
mod olympiads;
mod others;

use common::{Desk, verdicts};

/// Every package asks for twice its input. This gets it right below `LIMIT`.
const DOUBLE: &str = r#"#include <stdio.h>
int main(void) { int n; scanf("%d", &n); printf("%d\n", n < LIMIT ? 2 * n : 2 * n + 1); }"#;

/// In testlib's convention. One too many earns `PART`, which is a string.
const TESTLIB_CHECKER: &str = r#"#include <stdio.h>
#include "testlib.h"
int main(int argc, char **argv) {
    int n, got = -1;
    fscanf(fopen(argv[1], "r"), "%d", &n);
    fscanf(fopen(argv[2], "r"), "%d", &got);
    fputs(got == 2 * n ? "ok fine" : got == 2 * n + 1 ? PART : "wrong answer no", stderr);
    return got == 2 * n ? 0 : got == 2 * n + 1 ? 7 : 1;
}"#;

/// A package in the folder `p`, with room for submissions beside it.
struct Package(Desk);

impl Package {
    fn new() -> Self {
        Self(Desk::new())
    }

    fn with(self, name: &str, text: &str) -> Self {
        self.0.write(format!("p/{name}"), text);
        self
    }

    /// Tests whose inputs are 1, 2, 3 and so on, in the order given.
    fn with_tests(self, stems: &str, [input, answer]: [&str; 2]) -> Self {
        stems.split(' ').zip(1..).fold(self, |package, (stem, number): (_, u32)| {
            package
                .with(&format!("{stem}{input}"), &format!("{number}\n"))
                .with(&format!("{stem}{answer}"), &format!("{}\n", 2 * number))
        })
    }

    /// The outcome for a submission with this source.
    fn judge(&self, source: &str) -> String {
        outcome(self.0.write("submission.c", source), &["p", "submission.c"])
    }
}

/// A submission that is right for the inputs below `limit`, and one too high for the rest.
fn right_below(limit: u32) -> String {
    DOUBLE.replace("LIMIT", &limit.to_string())
}

/// A submission that reads `n`, and then does this.
fn doing(statements: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(int argc, char **argv) {{ int n; scanf(\"%d\", &n); {statements} }}"
    )
}

/// Such as `WA 40/100: AC WA SKIP`. The exit status must fit the verdict.
fn outcome(desk: &Desk, arguments: &[&str]) -> String {
    let run = desk.juror(&[&["run", "--json", "-"], arguments].concat());
    let result = run.result();
    eprintln!("{result}");
    let verdict = result["verdict"].as_str().unwrap();
    run.expect(i32::from(verdict != "AC"), &[]);
    format!("{verdict} {}/{}: {}", result["score"], result["max_score"], verdicts(&result))
}
