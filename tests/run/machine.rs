//! The machine's state is never a verdict.

use std::collections::HashSet;

use crate::common::Desk;

const PRINT_ADDRESSES: &str =
    r#"int local; printf("%p %p %p %p\n", &local, malloc(1), &main, stdout);"#;

/// How many different messages two calls of juror give for the tests of `desk`.
fn distinct_messages(desk: &Desk, tier: &str) -> usize {
    let messages = |_| {
        let result = desk.judge(&["tests", "a.c", "--sandbox-tier", tier]);
        let tests = result["tests"].as_array().unwrap().iter();
        tests.map(|test| test["message"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    (0..2).flat_map(messages).collect::<HashSet<_>>().len()
}

#[test]
#[ignore = "needs a machine that lets a process turn off address randomisation"]
fn a_submission_has_the_same_addresses_in_every_run_and_a_checker_has_not() {
    let desk = Desk::with_sums(&["1", "2"]);
    desk.write("tests/problem.toml", "checker = 'check.c'\nchecker_style = 'testlib'");
    desk.c("a.c", PRINT_ADDRESSES);
    let quote_output =
        r#"char line[99]; fputs(fgets(line, 99, fopen(argv[2], "r")), stderr); return 1;"#;
    let quote_own_address = r#"fprintf(stderr, "%p", &argc); return 1;"#;
    for (checker, distinct) in [(quote_output, 1), (quote_own_address, 4)] {
        desk.c("tests/check.c", checker);
        for tier in ["a", "b"] {
            assert_eq!(distinct_messages(&desk, tier), distinct, "tier {tier}: {checker}");
        }
    }
}
