//! Polygon, Hydro, Luogu, Lemon and DMOJ, and a zip.

use std::io::Write;

use serde_json::json;

use super::*;

const FILES: &str = r#"#include <stdio.h>
int main(void) {
    int n;
    fscanf(fopen("twice.in", "r"), "%d", &n);
    fprintf(fopen("twice.out", "w"), "%d\n", n < 3 ? 2 * n : 2 * n + 1);
}"#;

fn polygon(tests: &str, assets: &str) -> Package {
    let xml = format!(
        r#"<problem><judging input-file="" output-file=""><testset name="tests">
  <time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
  <input-path-pattern>tests/%02d</input-path-pattern>
  <answer-path-pattern>tests/%02d.a</answer-path-pattern>{tests}
</testset></judging>
<assets><checker><source path="check.c"/></checker>{assets}</assets></problem>"#
    );
    Package::new()
        .with_tests("tests/01 tests/02 tests/03", ["", ".a"])
        .with("problem.xml", &xml)
        .with("check.c", TESTLIB_CHECKER)
        .with("files/testlib.h", r#"#define PART "points 2.5 close""#)
}

#[test]
fn polygon_points_are_absolute() {
    let tests = r#"<tests><test points="10"/><test points="20"/><test points="30"/></tests>"#;
    assert_eq!(polygon(tests, "").judge(&right_below(3)), "PC 32.5/60: AC AC PC");
}

#[test]
fn a_polygon_checker_may_not_score_a_problem_without_points() {
    let package = polygon("", "");
    assert_eq!(package.judge(&doing(r#"puts("2");"#)), "WA 0/100: AC WA SKIP");
    package.0.write("a.c", right_below(2));
    package.0.juror(&["run", "p", "a.c"]).expect(3, &["gave the score 2.5"]);
}

#[test]
fn a_polygon_checker_gives_any_score_where_tests_have_0_points() {
    let tests = format!("<tests>{}</tests>", r#"<test points="0.0"/>"#.repeat(3));
    assert_eq!(polygon(&tests, "").judge(&right_below(0)), "AC 7.5/null: AC AC AC");
}

#[test]
fn a_standard_polygon_package_is_completed_by_its_own_programs() {
    let tests = r#"<tests><test/><test cmd="gen 2"/><test cmd="gen.exe 3"/></tests>"#;
    let package = polygon(
        tests,
        r#"<solutions><solution tag="main"><source path="a.c"/></solution></solutions>"#,
    );
    let files = r#"<files><executables><executable><source path="files/gen.c"/></executable></executables></files>"#;
    let xml = package.0.read("p/problem.xml").replace("<assets>", &format!("{files}<assets>"));
    let package = package.with("problem.xml", &xml).with("a.c", &right_below(9));
    package.0.c("p/files/gen.c", "puts(argv[1]);");
    for file in ["01.a", "02", "02.a", "03", "03.a"] {
        std::fs::remove_file(package.0.path(format!("p/tests/{file}"))).unwrap();
    }
    for step in ["generate", "answers"] {
        package.0.juror(&["run", "p"]).expect(2, &[&format!("run `juror {step}`")]);
        package.0.juror(&[step, "p"]).expect(0, &[]);
    }
    assert_eq!(package.0.read("p/tests/03.a"), "6\n");
    assert_eq!(package.judge(&right_below(9)), "AC 100/100: AC AC AC");
}

#[test]
fn a_polygon_checker_reads_what_the_interactor_wrote() {
    let interactor = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int n;
    fscanf(fopen(argv[1], "r"), "%d", &n);
    printf("%d\n", n);
    fflush(stdout);
    scanf("%d", &n);
    fprintf(fopen(argv[2], "w"), "%d\n", n);
}"#;
    let package = polygon("", r#"<interactor><source path="files/talk.c"/></interactor>"#)
        .with("files/talk.c", interactor);
    assert_eq!(
        package.judge(&doing(r#"printf("%d\n", n < 3 ? 2 * n : 0);"#)),
        "WA 0/100: AC AC WA"
    );
}

#[test]
fn hydro_rounds_partial_scores_down_and_uses_named_files() {
    let yaml = "filename: twice\nchecker_type: testlib\nchecker: { file: chk.c, lang: auto }";
    let package = Package::new()
        .with_tests("a1 a2 a3", [".in", ".out"])
        .with("config.yaml", yaml)
        .with("chk.c", TESTLIB_CHECKER)
        .with("testlib.h", r#"#define PART "points 40 close""#);
    assert_eq!(package.judge(FILES), "PC 79/100: AC AC PC");
    assert_eq!(package.judge(&right_below(9)), "WA 0/100: WA WA WA");
}

#[test]
fn luogu_subtasks_score_their_worst_test() {
    let yaml = "1.in: { score: 30, subtaskId: 1 }\n2.in: { score: 70, subtaskId: 2 }\n\
                3.in: { score: 70, subtaskId: 2 }";
    let package = Package::new().with_tests("1 2 3", [".in", ".out"]).with("config.yml", yaml);
    assert_eq!(package.judge(&right_below(3)), "WA 30/100: AC AC WA");
}

#[test]
fn a_lemon_checker_scores_out_of_the_subtask() {
    let checker = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int got = -1, answer;
    fscanf(fopen(argv[2], "r"), "%d", &got);
    fscanf(fopen(argv[3], "r"), "%d", &answer);
    fprintf(fopen(argv[5], "w"), "%d", got == answer ? atoi(argv[4]) : 5);
}"#;
    let subtask = |score, inputs: &[&str], outputs: &[&str]| {
        json!({ "fullScore": score, "timeLimit": 2000, "memoryLimit": 256,
                "inputFiles": inputs, "outputFiles": outputs })
    };
    let contest = json!({ "tasks": [{
        "problemTitle": "twice", "comparisonMode": 4, "specialJudge": "t/spj.exe",
        "standardInputCheck": false, "inputFileName": "twice.in",
        "standardOutputCheck": false, "outputFileName": "twice.out",
        "testCases": [
            subtask(20, &["t/3.in"], &["t/3.ans"]),
            subtask(80, &["t/1.in", "t/2.in", "1_lemon_SUbtaskDEPENDENCE_fLAg"], &["t/1.ans", "t/2.ans"]),
        ],
    }]});
    let package = Package::new()
        .with_tests("data/t/1 data/t/2 data/t/3", [".in", ".ans"])
        .with("day.cdf", &contest.to_string())
        .with("data/t/spj.c", checker);
    assert_eq!(package.judge(FILES), "PC 25/100: PC AC AC");
}

#[test]
fn dmoj_batches_end_at_their_first_failure() {
    let yaml = "test_cases:
- { in: 1.in, out: 1.out, points: 2 }
- { points: 8, batched: [{ in: 2.in, out: 2.out }, { in: 3.in, out: 3.out }] }";
    let package = Package::new().with_tests("1 2 3", [".in", ".out"]).with("init.yml", yaml);
    assert_eq!(package.judge(&right_below(2)), "WA 2/10: AC WA SKIP");
    let bridge = "checker: { name: bridged, args: { files: [c.c, testlib.h], type: testlib } }";
    let package = package
        .with("init.yml", &format!("{bridge}\n{yaml}"))
        .with("c.c", TESTLIB_CHECKER)
        .with("testlib.h", r#"#define PART "points 3""#);
    assert_eq!(package.judge(&right_below(3)), "PC 5/10: AC AC PC");
}

#[test]
fn a_zipped_problem_is_judged_with_its_checker_and_without_litter() {
    let files = [
        ("p/problem.toml", "checker = 'check.c'"),
        ("p/check.c", TESTLIB_CHECKER),
        ("p/testlib.h", r#"#define PART "points 0.5""#),
        ("p/café 1.in", "4\r\n"),
        ("p/.DS_Store", ""),
        ("__MACOSX/p/._café 1.in", ""),
    ];
    let desk = Desk::new();
    desk.write("week 1/Ω sum.c", right_below(0));
    let mut zip = zip::ZipWriter::new(std::fs::File::create(desk.path("p.zip")).unwrap());
    for (name, text) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    assert_eq!(outcome(&desk, &["p.zip", "week 1/Ω sum.c"]), "PC 50/100: PC");
}
