//! Generators with arguments, the bounds of subtasks, and expected scores.

use crate::common::Desk;
use crate::expect_findings;

const SETTINGS: &str = r#"
validator = "validate.c"
generated = [
    { name = "small-1", generator = "repeat.c", args = "3 '-7'" },
    { name = "large-1", generator = "count.c", args = ["50"] },
]

[expect]
"partially_accepted/three.c" = 30

[[groups]]
name = "small"
points = 30
validator_args = "3"

[[groups]]
name = "large"
tests = ["*"]
points = 70
validator_args = "50"
"#;

fn sum_of(most: u32) -> String {
    format!(
        r#"long s = 0, x; for (int i = 0; i < {most} && scanf("%ld", &x) == 1; i++) s += x;
        printf("%ld\n", s);"#
    )
}

fn problem() -> Desk {
    let desk = Desk::new();
    let validate = r#"int n = 0; long x; while (scanf("%ld", &x) == 1) n++;
        return !feof(stdin) || n < 1 || n > atoi(argv[1]);"#;
    desk.write("p/problem.toml", SETTINGS)
        .write("p/statement.md", "Add the numbers.\n")
        .c("p/repeat.c", "for (int i = atoi(argv[1]); i--;) puts(argv[2]);")
        .c("p/count.c", r#"for (int i = atoi(argv[1]); i--;) printf("%d\n", i);"#)
        .c("p/validate.c", validate)
        .c("p/solutions/accepted/sum.c", &sum_of(99))
        .c("p/solutions/partially_accepted/three.c", &sum_of(3));
    desk
}

fn finished_problem() -> Desk {
    let desk = problem();
    desk.juror(&["generate", "p"]).expect(0, &["2 written"]);
    desk.juror(&["answers", "p"]).expect(0, &[]);
    desk
}

#[test]
fn a_test_must_keep_the_bounds_of_each_of_its_groups() {
    let desk = finished_problem();
    assert_eq!(desk.read("p/small-1.in"), "-7\n-7\n-7\n");
    desk.juror(&["verify", "p"]).expect(0, &["2 generators reproduce 2 of 2", "statement.md"]);
    desk.replace("p/problem.toml", r#"validator_args = "50""#, r#"validator_args = "2""#);
    let rejected =
        ["large", "small"].map(|it| format!("error p/{it}-1.in: `validate.c 2` rejects it"));
    expect_findings(&desk.verified(&["p"]), "inputs", &[&rejected[0], &rejected[1]]);
    desk.juror(&["generate", "p"]).expect(1, &["2 failed"]);
}

#[test]
fn a_solution_must_score_what_is_expected() {
    let desk = finished_problem();
    let start = "error p/solutions/partially_accepted/three.c: is labelled partially_accepted, but";
    for (expected, finding) in [
        ("[20, 30.5]", None),
        ("['small']", None),
        ("70", Some("scores 30, and not 70")),
        ("['small', 'large']", Some("does not pass the group large")),
        ("[]", Some("passes the group small")),
    ] {
        desk.write("p/problem.toml", SETTINGS.replace(r#"" = 30"#, &format!(r#"" = {expected}"#)));
        let finding = finding.map(|what| format!("{start} {what}"));
        expect_findings(&desk.verified(&["p"]), "solutions", finding.as_deref().as_slice());
    }
    desk.c("p/solutions/partially_accepted/three.c", &sum_of(0));
    desk.write("p/problem.toml", SETTINGS.replace(r#"" = 30"#, r#"" = 0"#));
    expect_findings(&desk.verified(&["p"]), "solutions", &[]);
    desk.replace("p/problem.toml", r#""partially_accepted/three.c" = 0"#, "");
    expect_findings(&desk.verified(&["p"]), "solutions", &[&format!("{start} it gets no points")]);
}

#[test]
fn mistakes_in_these_settings_are_named() {
    let desk = problem();
    for (right, wrong, message) in [
        ("three.c", "thre.c", "did you mean `partially_accepted/three.c`"),
        (r#"" = 30"#, r#"" = ["smal"]"#, "did you mean `small`"),
        (r#"" = 30"#, r#"" = [60, 30]"#, "the lower first"),
        (r#"generator = "count.c","#, "", "nothing can generate this input"),
        (r#"args = ["50"]"#, "seed = 1", "a seed and a size go together"),
        ("'-7'", "'-7", "a quote is not closed"),
        (r#"validator = "validate.c""#, "", "no validator"),
    ] {
        desk.write("p/problem.toml", SETTINGS.replace(right, wrong));
        desk.juror(&["generate", "p"]).expect(2, &[message]);
    }
}

#[test]
fn a_testlib_validator_gets_its_group_and_the_users_copy_of_testlib() {
    let desk = problem();
    let source = r#"#include <string.h>
        #include "testlib.h"
        int main(int argc, char **argv) {
            registerValidation(argc, argv);
            return argc != 4 || strcmp(argv[2], "--group") || (*argv[1] == '3') != (*argv[3] == 's');
        }"#;
    desk.write("p/validate.c", source);
    desk.juror(&["generate", "p"]).expect(3, &["needs testlib.h", ".config/juror/testlib.h"]);
    desk.write(".config/juror/testlib.h", "#define registerValidation(a, b)\n");
    desk.juror(&["generate", "p"]).expect(0, &["2 written"]);
}

#[test]
#[ignore = "needs Python"]
fn a_generator_may_import_modules_beside_it_and_start_programs() {
    let desk = Desk::new();
    desk.write("p/problem.toml", "generated = [{ name = '1', generator = 'gen/tree.py' }]")
        .write("p/gen/tree.py", "import os, shapes\nos.system(f'echo {shapes.SIZE}')\n")
        .write("p/gen/shapes.py", "from bounds import MOST as SIZE\n")
        .write("p/gen/bounds.py", "MOST = 7\n");
    desk.juror(&["generate", "p"]).expect(0, &[]);
    assert_eq!(desk.read("p/1.in"), "7\n");
}
