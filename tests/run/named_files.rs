//! Problems whose programs read and write files.

use crate::common::{Desk, SUM, expect};

const ADD: &str = r#"long a = 0, b = 0; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b);"#;
const REOPEN: &str = r#"
    #ifndef ONLINE_JUDGE
    freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);
    #endif
"#;

fn with_files() -> Desk {
    let desk = Desk::with_sums(&["1", "2"]);
    desk.write("tests/problem.toml", "input_file = 'sum.in'\noutput_file = 'sum.out'");
    desk
}

#[test]
fn a_solution_that_switches_on_the_usual_macro_is_right_either_way() {
    for desk in [with_files(), Desk::with_sums(&["1"])] {
        expect(&desk.c("a.c", &[REOPEN, ADD].concat()).judge(&["tests", "a.c"]), "AC", "");
    }
}

#[test]
fn printing_to_stdout_fails_with_the_name_of_the_file() {
    let desk = with_files();
    desk.c("a.c", &[r#"freopen("sum.in", "r", stdin);"#, ADD].concat());
    expect(&desk.judge(&["tests", "a.c"]), "WA", "belongs in the file sum.out");
    expect(&desk.write("a.c", SUM).judge(&["tests", "a.c"]), "WA", "printed to standard output");
}

#[test]
fn using_files_where_the_problem_does_not_is_explained() {
    let desk = Desk::with_sums(&["1"]);
    let result =
        desk.c("a.c", &[&REOPEN.replace("ifndef", "ifdef"), ADD].concat()).judge(&["tests", "a.c"]);
    expect(&result, "WA", "sum.in, which is not there; the input is in standard input");
    expect(&result, "WA", "it wrote the file sum.out");
}

#[test]
fn a_command_gets_a_folder_of_its_own_for_the_files() {
    let desk = with_files();
    desk.write("a.sh", "read a b < sum.in; echo $((a + b)) > sum.out");
    expect(&desk.judge(&["tests", "--", "sh", "a.sh"]), "AC", "");
    assert!(!desk.path("sum.out").exists());
}

#[test]
fn the_output_limit_holds_for_the_file() {
    let desk = with_files();
    desk.c("a.c", &[REOPEN, r#"for (;;) puts("again");"#].concat());
    expect(&desk.judge(&["tests", "a.c", "--output-limit", "1M", "-t", "20"]), "OLE", "");
}
