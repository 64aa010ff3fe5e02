//! The tools of ICPC accept what `juror export` writes, and agree with juror on its solutions.

use crate::READ;
use crate::common::{Desk, Outcome};
use crate::export::GROUPS;

/// With a strict validator, and a solution that fails one of the two small tests.
fn problem(settings: &str) -> Desk {
    let desk = Desk::with_groups(&format!("validator = 'legal.c'\n{settings}"));
    let legal = r#"char text[99] = "", clean[99]; long a = 0, b = 0;
        size_t size = fread(text, 1, 98, stdin); sscanf(text, "%ld %ld", &a, &b);
        return size != sprintf(clean, "%ld %ld\n", a, b) || strcmp(text, clean) || a < 1 || b < 1;"#;
    desk.c("p/legal.c", legal).write("p/statement.md", "# Sum\n\nAdd $a$ and $b$.\n");
    desk.prints("p/solutions/wrong_answer/one.c", "a == 77702 ? 0 : a + b");
    desk
}

fn with_checker() -> Desk {
    let desk = problem(&format!("checker = 'check.c'\n{GROUPS}"));
    let check = r#"long got = 0, wanted; char rest;
        fscanf(fopen(argv[3], "r"), "%ld", &wanted);
        if (fscanf(fopen(argv[2], "r"), "%ld %c", &got, &rest) != 1) return 1;
        if (got == wanted + 1) { fputs("points 0.2 near", stderr); exit(7); }
        if (got != wanted) return 1;"#;
    desk.c("p/check.c", check).prints("p/solutions/partially_accepted/near.c", "a + b + 1");
    desk
}

fn with_interactor() -> Desk {
    let desk = problem(&format!("interactor = 'talk.c'\n{GROUPS}"));
    let talk = r#"long a, b, got = 0; char rest; fscanf(fopen(argv[1], "r"), "%ld %ld", &a, &b);
        printf("%ld %ld\n", a, b); fflush(stdout);
        return scanf("%ld %c", &got, &rest) != 1 || got != a + b;"#;
    desk.c("p/talk.c", talk);
    desk
}

/// Checking the statement would need TeX.
fn verifyproblem(desk: &Desk) -> Outcome {
    desk.juror(&["export", "p", "--to", "icpc-legacy", "--out", "sum"]).expect(0, &[]);
    let parts = ["config", "data", "graders", "submissions", "validators"];
    desk.program("verifyproblem").args(["sum", "-p"]).args(parts).output().unwrap().into()
}

fn bt(desk: &Desk, arguments: &[&str]) -> Outcome {
    let mut bt = desk.program("bt");
    bt.current_dir(desk.path("sum")).env("TMPDIR", desk.path(""));
    bt.args(arguments).arg("--no-bar").output().unwrap().into()
}

#[test]
#[ignore = "needs problemtools and a C++ compiler"]
fn verifyproblem_accepts_a_legacy_package_and_gives_the_same_scores() {
    let one = "one.c (C) OK: AC (85)";
    verifyproblem(&with_checker()).expect(0, &[one, "near.c (C) OK: AC (20)", " 0 errors"]);
    verifyproblem(&with_interactor()).expect(0, &[one, "sum.c (C) OK: AC (100)"]);

    let groups = "[[groups]]\nname = 'small'\npoints = 30\n\
                  [[groups]]\nname = 'large'\npoints = 70\ndepends_on = ['small']\n";
    let desk = problem(groups);
    let blank = format!(r#"{READ} printf(a > 99999 ? " %ld\n" : "%ld \n", a + b);"#);
    desk.c("p/solutions/wrong_answer/blank.c", &blank);
    verifyproblem(&desk).expect(0, &["one.c (C) OK: WA", "blank.c (C) OK: AC (30)"]);
}

#[test]
#[ignore = "needs BAPCtools and a C++ compiler"]
fn bt_accepts_a_package_and_gives_the_same_verdicts() {
    // Its other checks warn of style: a missing answer validator, or answers beside an interactor.
    let fewer = &["validate", "--input"][..];
    let (all, tokens) = (&fewer[..1], problem("compare = 'tokens'"));
    for (desk, checks) in
        [(problem(""), all), (tokens, fewer), (with_checker(), all), (with_interactor(), fewer)]
    {
        desk.juror(&["export", "p", "--to", "icpc", "--pass-fail", "--out", "sum"]).expect(0, &[]);
        bt(&desk, checks).expect(0, &["Input validation: Done"]);
        // It fails if a solution does not get the verdict of its folder.
        bt(&desk, &["run"]).expect(0, &["accepted/sum.c", "wrong_answer/one.c"]);
    }
}
