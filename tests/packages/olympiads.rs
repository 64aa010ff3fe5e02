//! Tasks of CMS, task-maker and TPS.

use super::*;

const LIMITS: &str = "name: p\ntitle: Double\ntime_limit: 2\nmemory_limit: 128\n";
const ON_STREAMS: &str = "infile: ''\noutfile: ''\n";
const ECHO: &str = "#include <stdio.h>\nint main(int argc, char **argv) { puts(argv[1]); }";
/// One too many earns half.
const CMS_CHECKER: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int answer, got = -1;
    fscanf(fopen(argv[2], "r"), "%d", &answer), fscanf(fopen(argv[3], "r"), "%d", &got);
    if (got == 0) fputs("Judge Failure; Contact staff!\n", stderr);
    puts(got == answer ? "1" : got == answer + 1 ? "0.5" : "0");
}"#;
const TWICE: &str = "int twice(int n) { return 2 * n; }";
const GRADER: &str = r#"#include <stdio.h>
#include "twice.h"
int main(void) { int n; scanf("%d", &n); printf("%d\n", twice(n)); }"#;

/// A task with the inputs 1 to 4 and their answers.
fn cms(settings: &str) -> Package {
    (0..4).fold(Package::new().with("task.yaml", &format!("{LIMITS}{settings}")), |task, at| {
        task.with(&format!("input/input{at}.txt"), &format!("{}\n", at + 1))
            .with(&format!("output/output{at}.txt"), &format!("{}\n", 2 * at + 2))
    })
}

fn tps(settings: &str) -> Package {
    let subtasks = r#"{"subtasks": {"samples": {"index": 0, "score": 0},
        "small": {"index": 1, "score": 30}, "full": {"index": 2, "score": 70}}}"#;
    let data = "@subtask samples\nmanual a.in\n@testset odd\necho 3\n\
        @subtask small\necho 2\n@subtask full\n# all\n@include small odd\n";
    Package::new()
        .with("problem.json", &format!("{{\t\"time_limit\": 2, \"memory_limit\": 64, {settings}}}"))
        .with("subtasks.json", subtasks)
        .with("gen/data", data)
        .with("gen/manual/a.in", "1\n")
        .with("gen/echo.c", ECHO)
}

impl Package {
    fn generated(self) -> Self {
        self.0.juror(&["generate", "p"]).expect(0, &[]);
        self
    }

    fn refusal(&self, text: &str) {
        self.0.write("a.c", right_below(9)).juror(&["run", "p", "a.c"]).expect(2, &[text]);
    }
}

#[test]
fn cms_uses_named_files_unless_told_otherwise_and_keeps_tokens_on_their_lines() {
    let on_files = r#"
        #ifdef EVAL
        fscanf(fopen("input.txt", "r"), "%d", &n);
        #endif
        fprintf(fopen("output.txt", "w"), n < 4 ? " %d \r\n\n" : "\n%d", 2 * n);"#;
    assert_eq!(cms("").judge(&doing(on_files)), "WA 75/100: AC AC AC WA");
    assert_eq!(cms("").judge(&right_below(9)), "WA 0/100: WA WA WA WA");
}

#[test]
fn cms_scores_by_its_score_types() {
    let groups = |kind: &str, list: &str| {
        format!("n_input: 4\nscore_type: {kind}\nscore_type_parameters: {list}\n")
    };
    for (settings, list, expected) in [
        ("total_value: 20".into(), "", "17.5/20"),
        (String::new(), "# ST: 40\n1\n2 # two\n\n#ST: 60\n3\n4\n", "70/100"),
        ("score_type: sum".into(), "#ST: 40\n1\n2\n#ST: 60\n3\n4\n", "85/100"),
        (String::new(), "#ST: 40\n#STDEP: b\n1\n2\n#ST: 60\n#STNAME: b\n3\n4\n", "50/100"),
        (groups("Sum", "2"), "", "7/8"),
        (groups("GroupMin", "[[10, 3], [90, 1]]"), "", "55/100"),
        (groups("GroupMin", "[[30, '00[01]'], [70, '.*']]"), "", "65/100"),
    ] {
        let task = cms(&format!("{ON_STREAMS}{settings}")).with("cor/correttore.c", CMS_CHECKER);
        let task = task.with("gen/GEN", list);
        assert_eq!(
            task.judge(&right_below(4)),
            format!("PC {expected}: AC AC AC PC"),
            "{settings}"
        );
    }
}

#[test]
fn task_maker_generates_validates_and_checks_labels() {
    let validator = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            int n;
            return fscanf(fopen(argv[1], "r"), "%d", &n) != 1 || n > 2 * (*argv[2] - '0' + SHIFT);
        }"#;
    let by_cases = ": GEN g gen/generator.c N\n: VAL v gen/valida.c\n: SUBTASK 40 small\n\
        : COPY testo/a.txt\nLAST\n: SUBTASK 60 all\n: STDEP small\n: RUN g '3'\n";
    let by_lines = "#ST: 40\n#STNAME: small\n#COPY: testo/a.txt\nLAST\n#ST: 60\n#STNAME: all\n3\n";
    for (file, list, shift) in [("gen/cases.gen", by_cases, "1"), ("gen/GEN", by_lines, "0")] {
        let small = "// @check-accepted: small\n// @check-wrong-answer: a*\n\
            int twice(int n) { return n < 3 ? 2 * n : 0; }";
        let task = Package::new()
            .with("task.yaml.orig", LIMITS)
            .with("testo/a.txt", "1\n")
            .with("gen/generator.c", ECHO)
            .with("gen/valida.c", &validator.replace("SHIFT", shift))
            .with("sol/grader.c", GRADER)
            .with("sol/twice.h", "int twice(int);")
            .with("sol/solution.c", TWICE)
            .with("sol/small.c", small)
            .with(file, &list.replace("LAST", "2"));
        task.refusal("run `juror generate`");
        let task = task.generated();
        assert_eq!(task.0.read("p/output/output2.txt"), "6\n");
        assert_eq!(task.judge(small), "WA 40/100: AC AC WA");
        task.0.juror(&["verify", "p"]).expect(0, &["2 of 2 earn their labels"]);
        let task = task.with(file, &list.replace("LAST", "3"));
        task.0.juror(&["generate", "p"]).expect(1, &["input1.txt", "valida.c"]);
    }
}

#[test]
fn a_cms_stub_talks_to_the_manager_through_named_pipes() {
    let manager = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            int n; scanf("%d", &n);
            for (int at = 1, right = n; at < argc; at += 2) {
                FILE *to = fopen(argv[at + 1], "w");
                fprintf(to, "%d\n", n), fflush(to);
                if (fscanf(fopen(argv[at], "r"), "%d", &n) != 1 || n != (right *= 2)) return !puts("0");
            }
            puts(argc == 5 ? "1" : "0");
        }"#;
    let stub = r#"#include <stdio.h>
        int twice(int);
        int main(int argc, char **argv) {
            int n; fscanf(fopen(argv[1], "r"), "%d", &n); fprintf(fopen(argv[2], "w"), "%d\n", twice(n));
        }"#;
    let task = cms("num_processes: 2").with("check/manager.c", manager).with("sol/stub.c", stub);
    assert_eq!(
        task.judge("int twice(int n) { return n < 5 ? 2 * n : 0; }"),
        "WA 50/100: AC AC WA WA"
    );
}

#[test]
fn a_cms_output_only_task_takes_outputs() {
    let task = cms("output_only: true");
    task.0.write("mine/output_000.txt", "2").write("mine/output3.txt", "8");
    assert_eq!(outcome(&task.0, &["p", "mine"]), "WA 50/100: AC WA WA AC");
}

#[test]
fn what_cms_has_and_juror_lacks_is_refused_by_name() {
    cms("n_input: 5").refusal("input4.txt");
    cms("n_input: 4").with("gen/GEN", "1\n2\n3\n").refusal("listed is 3");
    cms("score_type: GroupThreshold").refusal("GroupThreshold");
    cms("output_only_testcases: 1, 2").refusal("both a program and outputs");
    cms("").with("check/controller.c", "").refusal("controllers");
    cms("").with("check/checker.c", "").with("check/checker.py", "").refusal("cannot tell which");
    cms("max_score: 9").with("managers/checker.py", "").refusal("Terry");
    Package::new().with("task.toml", "").with("gen/gen.toml", "").refusal("task.toml");
}

fn with_python_2_generator() -> Package {
    Package::new()
        .with("task.yaml", &format!("{LIMITS}{ON_STREAMS}"))
        .with("gen/GEN", "7\n")
        .with("gen/limiti.py", "PARTS = 2")
        .with(
            "gen/generatore.py",
            "#!/usr/bin/env python2\nimport sys, limiti\nprint int(sys.argv[1]) / limiti.PARTS",
        )
        .with("sol/soluzione.c", &right_below(9))
}

#[test]
fn a_generator_in_an_unknown_language_is_named_with_what_to_do() {
    let outcome = with_python_2_generator().0.juror(&["generate", "p"]);
    outcome.expect(2, &["generatore.py", "`python2`", "--languages"]);
}

#[test]
#[ignore = "needs Python 2, whose executable PYTHON_2 names"]
fn the_manuals_table_for_python_2_runs_a_generator() {
    let page = include_str!("../../docs/reference/formats.md");
    let table = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let tools = format!("[{:?}]", std::env::var("PYTHON_2").unwrap());
    let Package(desk) = with_python_2_generator();
    desk.write("own.toml", table.replace(r#"["python2"]"#, &tools));
    desk.juror(&["generate", "p", "--languages", "own.toml"]).expect(0, &[]);
    assert_eq!(desk.read("p/output/output0.txt"), "6\n");
}

#[test]
fn tps_generates_its_tests_and_checks_its_labels() {
    let small = "int twice(int n) { return 2 * n + (n > 2); }";
    let labels = r#"{"model.c": {"verdict": "model_solution"},
        "small.c": {"verdict": "correct", "except": {"full": "partially_correct"}}}"#;
    let task = tps(r#""type": "Batch""#)
        .with("checker/checker.c", CMS_CHECKER)
        .with("gen/input.footer", "end\n")
        .with("grader/cpp/grader.c", GRADER)
        .with("grader/cpp/twice.h", "int twice(int);")
        .with("solution/model.c", TWICE)
        .with("solution/small.c", small)
        .with("solutions.json", labels)
        .generated();
    assert_eq!(task.0.read("p/tests/odd-01.in"), "3\nend\n");
    assert_eq!(
        task.0.read("p/tests/mapping"),
        "full 1-01\nfull odd-01\nsamples 0-01\nsmall 1-01\n"
    );
    assert_eq!(task.judge(small), "PC 65/100: AC PC AC");
    task.0.juror(&["verify", "p"]).expect(0, &["2 of 2 earn their labels"]);
    // The checker's own failure comes with a score of 0.
    let failing = task.0.write("zero.c", "int twice(int n) { return 0; }").judge(&["p", "zero.c"]);
    assert_eq!(failing["verdict"], "JE");
    std::fs::remove_dir_all(task.0.path("p/gen")).unwrap();
    assert_eq!(task.judge(small), "PC 65/100: AC PC AC");
}

#[test]
fn tps_has_two_steps_and_outputs() {
    let steps = r#"FILE *file = fopen(argv[2], *argv[1] == '0' ? "w" : "r");
        if (*argv[1] == '0') fprintf(file, "%d", n); else fscanf(file, "%d", &n), printf("%d\n", 2 * n);"#;
    let task = |kind: &str, model: &str| {
        tps(&format!(r#""type": "{kind}", "has_grader": false, "has_checker": false"#))
            .with("solutions.json", r#"{"model.c": {"verdict": "model_solution"}}"#)
            .with("solution/model.c", model)
            .generated()
    };
    assert_eq!(task("TwoSteps", &doing(steps)).0.read("p/tests/1-01.out"), "4\n");
    let task = task("OutputOnly", &right_below(9));
    task.0.write("mine/output_03.txt", "4");
    assert_eq!(outcome(&task.0, &["p", "mine", "--all"]), "WA 30/100: WA WA AC");
    tps(r#""type": "Notice""#).refusal("Notice");
}

#[test]
fn a_cms_generator_may_read_the_statement_and_need_not_repeat_itself() {
    let generator = r#"#include <stdio.h>
        #include <sys/random.h>
        int main(void) {
            unsigned long noise;
            getrandom(&noise, sizeof noise, 0);
            printf("%c %lu\n", getc(fopen("testo/testo.tex", "r")), noise);
        }"#;
    let task = Package::new()
        .with("task.yaml.orig", LIMITS)
        .with("testo/testo.tex", "7")
        .with("gen/generator.c", generator)
        .with("gen/GEN", "1\n")
        .with("sol/solution.c", &right_below(9))
        .generated();
    let first = task.0.read("p/input/input0.txt");
    assert!(first.starts_with("7 "), "{first}");
    assert_eq!(task.generated().0.read("p/input/input0.txt"), first);
}

#[test]
fn a_cms_generator_finds_the_files_that_its_arguments_name() {
    let generator = r#"#include <stdio.h>
        int main(int argc, char **argv) { printf("%c\n", getc(fopen(argv[1], "r"))); }"#;
    let task = Package::new()
        .with("task.yaml", &format!("{LIMITS}{ON_STREAMS}"))
        .with("testo/p.input0.txt", "3")
        .with("gen/kept", "4")
        .with("gen/generator.c", generator)
        .with("gen/GEN", "testo/p.input0.txt\n./gen/kept # by hand\n")
        .with("sol/solution.c", &right_below(9))
        .generated();
    let answers = ["p/output/output0.txt", "p/output/output1.txt"].map(|it| task.0.read(it));
    assert_eq!(answers, ["6\n", "8\n"]);
}
