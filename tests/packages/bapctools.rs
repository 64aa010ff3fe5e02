//! ICPC packages whose tests are made by BAPCtools' `generators.yaml`.

use super::*;

const RULES: &str = r#"
solution: /submissions/accepted/twice.c
random_salt: pepper
data:
  sample:
    data:
      - ~: { in: "1" }
  secret:
    data:
      - small:
          test_group.yaml: { input_validator_args: ["9"] }
          data:
            - few: { generate: "echo.c {count}", count: 8..=9 }
            - kept: { copy: manual/a }
          include: [sample]
      - both: files.c {name} {{most}}
      - random: echo.c {seed:1}
"#;

fn c(body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {{ {body} }}")
}

fn package() -> Package {
    let yaml =
        "problem_format_version: 2025-09\nlimits: { time_limit: 2 }\nconstants: { most: 50 }";
    let files = r#"if (*argv[1] != 't') return 1;
        fprintf(fopen("testcase.in", "w"), "%s\n", argv[2]);
        fputs("  100\n", fopen("testcase.ans", "w"));"#;
    let read = r#"long n; if (scanf("%ld", &n) != 1) return 43;"#;
    Package::new()
        .with("problem.yaml", yaml)
        .with("generators/generators.yaml", RULES)
        .with("generators/echo.c", &c("puts(argv[1]);"))
        .with("generators/files.c", &c(files))
        .with("generators/manual/a.in", "3\n")
        .with(
            "input_validators/v.c",
            &c(&format!("{read} return 42 + (argc > 1 && n > atol(argv[1]));")),
        )
        .with(
            "answer_validators/even.c",
            &c(&format!(r#"{read} return 42 + (n % 2 || !fopen(argv[1], "r"));"#)),
        )
        .with("submissions/accepted/twice.c", &c(&format!(r#"{read} printf("%ld\n", 2 * n);"#)))
}

#[test]
fn generate_makes_the_tests_that_bapctools_makes() {
    let Package(desk) = package();
    desk.juror(&["run", "p"]).expect(2, &["not generated yet"]);
    desk.juror(&["generate", "p"]).expect(0, &["15 written"]);
    for (file, text) in [
        ("sample/1.ans", "2\n"),
        ("secret/1-small/1.in", "1\n"),
        ("secret/1-small/3-few-9.ans", "18\n"),
        ("secret/1-small/4-kept.in", "3\n"),
        ("secret/5-both.in", "50\n"),
        ("secret/5-both.ans", "  100\n"),
        ("secret/6-random.in", "422554277\n"),
    ] {
        assert_eq!(desk.read(format!("p/data/{file}")), text);
    }
    desk.juror(&["generate", "p"]).expect(0, &["  9 unchanged"]);
    desk.juror(&["verify", "p"]).expect(0, &["7 of 7 pass even.c"]);
    desk.write("p/data/sample/1.ans", "3\n").juror(&["verify", "p"]).expect(1, &["even.c rejects"]);
}

#[test]
fn old_tests_are_judged_until_generate_has_replaced_them_all() {
    let package = package().with_tests("data/secret/old", [".in", ".ans"]);
    assert_eq!(package.judge(&right_below(9)), "AC 100/100: AC");
    let package = package.with("generators/generators.yaml", &RULES.replace("8..=9", "9..=10"));
    package.0.juror(&["generate", "p"]).expect(1, &["3-few-10.in: `v.c 9` rejects it"]);
    assert!(package.0.path("p/data/secret/old.in").exists());
    let Package(desk) = package.with("generators/generators.yaml", RULES);
    desk.juror(&["generate", "p"]).expect(0, &["removed  p/data/secret/old.in", ".juror-backup"]);
    assert!(!desk.path("p/data/secret/old.ans").exists());
}

#[test]
fn a_mistake_in_the_rules_stops_only_generate() {
    for (right, wrong, message) in [
        ("echo.c {seed", "ecko.c {seed", "generators/ecko.c is missing"),
        ("8..=9", "1..=999", "1 to 100 tests"),
        ("[sample]", "[simple]", "the key `simple`"),
        ("- both", "- ../both", "no name for a file"),
    ] {
        let package = package()
            .with_tests("data/secret/1", [".in", ".ans"])
            .with("generators/generators.yaml", &RULES.replace(right, wrong));
        package.0.juror(&["generate", "p"]).expect(2, &[message]);
        package.0.juror(&["run", "p"]).expect(0, &[message]);
    }
}

#[test]
#[ignore = "needs Checktestdata"]
fn checktestdata_validates_inputs() {
    let package = Package::new()
        .with("problem.yaml", "")
        .with(".timelimit", "2")
        .with_tests("data/secret/1 data/secret/2", [".in", ".ans"])
        .with("input_validators/v.ctd", "INT(1, 1) NEWLINE");
    package.0.juror(&["verify", "p"]).expect(1, &["1 of 2 pass v.ctd", "2.in: v.ctd rejects it"]);
}
