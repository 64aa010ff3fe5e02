//! Output-only and communication tasks of ICPC, Hydro and Lemon.

use serde_json::json;

use super::*;

impl Package {
    /// The outcome for a folder with these files, each given as `NAME=TEXT`.
    fn judge_outputs(&self, files: &str) -> String {
        for (name, text) in files.split(' ').flat_map(|file| file.split_once('=')) {
            self.0.write(format!("mine/{name}"), format!("{text}\r\n"));
        }
        outcome(&self.0, &["p", "mine", "--all"])
    }
}

#[test]
fn an_icpc_output_is_for_the_secret_test_unless_it_names_the_sample() {
    let yaml = "problem_format_version: 2025-09\ntype: submit-answer\nlimits: { time_limit: 2 }";
    let package = Package::new()
        .with_tests("data/sample/1 data/secret/1 data/secret/2", [".in", ".ans"])
        .with("problem.yaml", yaml);
    assert_eq!(package.judge_outputs("1.ans=4 secret-2.out=6"), "WA 0/100: WA AC AC");
    assert_eq!(package.judge_outputs("sample/1.ans=2"), "AC 100/100: AC AC AC");
}

#[test]
fn hydro_names_outputs_by_a_pattern_or_in_the_inputs() {
    let package = |yaml: &str| {
        let yaml = format!("type: submit_answer\n{yaml}");
        Package::new().with_tests("a1 a2", [".in", ".out"]).with("config.yaml", &yaml)
    };
    let by_pattern = package("subType: multi\nfilename: maze#.txt");
    assert_eq!(by_pattern.judge_outputs("maze2.txt=4"), "WA 50/100: WA AC");
    let by_input = package("subType: multi").with("a1.in", "red.txt\n").with("a2.in", "blue.txt\n");
    assert_eq!(by_input.judge_outputs("red.txt=2 blue.txt=4"), "AC 100/100: AC AC");
    assert_eq!(package("").judge_outputs("any.txt=2"), "WA 50/100: AC WA");
}

#[test]
fn hydro_tells_even_a_lone_process_its_number() {
    let manager = r#"int n, got = -1; scanf("%d", &n);
        FILE *to = fopen(argv[2], "w"); fprintf(to, "%d\n", n), fflush(to);
        fscanf(fopen(argv[1], "r"), "%d", &got); puts(got == 2 * n ? "1" : "0.5");"#;
    let package = Package::new()
        .with_tests("a1 a2", [".in", ".out"])
        .with("config.yaml", "type: communication\nmanager: manager.c\nnum_processes: 1");
    package.0.c("p/manager.c", manager);
    let source = doing(r#"printf("%d\n", 2 + *argv[1] - '0');"#);
    assert_eq!(package.judge(&source), "PC 75/100: AC PC");
}

#[test]
fn a_lemon_output_is_called_as_its_input_is() {
    let case = |number| {
        json!({ "fullScore": 50, "timeLimit": 1000, "memoryLimit": 256,
                "inputFiles": [format!("t/t{number}.in")], "outputFiles": [format!("t/t{number}.ans")] })
    };
    let contest = json!({ "tasks": [{
        "problemTitle": "t", "taskType": 1, "comparisonMode": 1, "answerFileExtension": "out",
        "standardInputCheck": false, "standardOutputCheck": false, "testCases": [case(1), case(2)],
    }]});
    let package = Package::new()
        .with_tests("data/t/t1 data/t/t2", [".in", ".ans"])
        .with("day.cdf", &contest.to_string());
    assert_eq!(package.judge_outputs("t1.out=2 t2.out=5"), "WA 50/100: AC WA");
}
