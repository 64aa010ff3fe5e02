//! For each kind of settings file, a package that uses most of its keys.

use super::Tree;

pub struct Specimen {
    pub file: &'static str,
    pub text: &'static str,
    /// The package's other settings.
    others: &'static [(&'static str, &'static str)],
}

const LEGACY: (&str, &str) = ("problem.yaml", "type: scoring\nvalidation: custom\n");
const CURRENT: (&str, &str) = ("problem.yaml", "problem_format_version: 2025-09\ntype: scoring\n");
const FIRST_GROUP: (&str, &str) = ("data/secret/a/test_group.yaml", "max_score: 40\n");
const SECOND_GROUP: (&str, &str) = ("data/secret/b/test_group.yaml", "max_score: 60\n");

pub const SPECIMENS: [Specimen; 12] = [
    Specimen {
        file: "problem.toml",
        others: &[],
        text: r#"title = "Somme à deux"
time_limit = "1.5s"
memory_limit = 64
compare = "float:1e-9"
generator = "a.c"
generated = [{ name = "1", seed = 1, size = 20 }]
time_multipliers = { c = 2 }
[[groups]]
name = "small"
tests = ["{1,2}*"]
points = 40
scoring = "min"
[[groups]]
name = "large"
tests = ["data"]
points = 60
depends_on = ["small"]
"#,
    },
    Specimen {
        file: "problem.yaml",
        others: &[],
        text: "problem_format_version: 2025-09
name: { en: Somme à deux }
type: [pass-fail, multi-pass]
languages: [c, python3]
constants: { most: 10, eps: { value: 0.1 } }
limits:
  time_multipliers: { ac_to_time_limit: 2 }
  time_resolution: 0.5
  memory: 64
  validation_passes: 3
",
    },
    Specimen {
        file: "domjudge-problem.ini",
        others: &[],
        text: "timelimit = '2.5'\nname = Somme à deux\nspecial_compare_args = float_tolerance 1e-6\n",
    },
    Specimen { file: ".timelimit", others: &[LEGACY], text: "2.5\n" },
    Specimen {
        file: "data/testdata.yaml",
        others: &[LEGACY],
        text: "on_reject: continue
grading: default
grader_flags: avg ignore_sample accept_if_any_accepted
accept_score: 12.5
reject_score: 0
range: 0 100
output_validator_flags: strict 1
",
    },
    Specimen {
        file: SECOND_GROUP.0,
        others: &[CURRENT, FIRST_GROUP],
        text: "max_score: 60\nscore_aggregation: sum\nrequire_pass: [sample, secret/a]\nargs: [x]\n",
    },
    Specimen {
        file: "submissions/submissions.yaml",
        others: &[CURRENT, FIRST_GROUP, SECOND_GROUP],
        text: "accepted/*.{c,cc}:\n  score: [40, 100]\n  secret/a: { permitted: [AC], required: [AC] }\n",
    },
    Specimen {
        file: "problem.xml",
        others: &[],
        text: r#"<?xml version="1.0" encoding="utf-8"?>
<problem><names><name language="french" value="Somme à deux"/></names>
<judging input-file="a.in" run-count="1"><testset name="tests">
  <time-limit>1500</time-limit>
  <memory-limit>
    67108864
  </memory-limit>
  <test-count>2</test-count>
  <input-path-pattern>%01d.in</input-path-pattern>
  <answer-path-pattern>%d.ans</answer-path-pattern>
  <tests><test group="a" points="40" cmd="a 1"/><test group="b" points="60"/></tests>
  <groups><group name="a" points-policy="each-test"/>
  <group name="b" points-policy="complete-group">
  <dependencies><dependency group="a"/></dependencies></group></groups>
</testset></judging>
<files><executables><executable><source path="a.c"/></executable></executables></files>
<assets><checker><source path="a.c"/></checker></assets></problem>
"#,
    },
    Specimen {
        file: "config.yaml",
        others: &[],
        text: "time: 500ms
memory: 1g
checker_type: lemon
checker: a.c
time_limit_rate: { py.py3: 2 }
subtasks:
- { id: 1, score: 40, type: sum, cases: [{ input: 1.in, output: 1.ans, score: 10 }] }
- id: 2
  type: max
  if: [1]
  cases: [{ input: 2.in, output: 2.ans, time: 2s }, { input: 1.in, output: 1.ans }]
",
    },
    Specimen {
        file: "config.yml",
        others: &[],
        text: "1.in: { timeLimit: 500, memoryLimit: 65536, score: 40, subtaskId: 1 }
2.ans:
  score: 60
  subtaskId: 2
",
    },
    Specimen {
        file: "init.yml",
        others: &[],
        text: "checker: { name: floats, args: { precision: 2 } }
pretest_test_cases: [{ in: 1.in, out: 1.ans }]
test_cases:
- { points: 40, batched: [{ in: 1.in, out: 1.ans }, { in: 2.in, out: 2.ans }] }
- points: 60
  dependencies: [1]
  batched: [{ in: 2.in, out: 2.ans, output_limit_length: 100 }]
",
    },
    Specimen {
        file: "day.cdf",
        others: &[],
        text: r#"{ "tasks": [{
  "problemTitle": "求和", "sourceFileName": "sum", "comparisonMode": 3, "realPrecision": 2,
  "taskType": 0, "standardInputCheck": true, "standardOutputCheck": true,
  "testCases": [
    { "fullScore": 40, "timeLimit": 700, "memoryLimit": 64,
      "inputFiles": ["secret/a/1.in"], "outputFiles": ["secret/a/1.ans"] },
    { "fullScore": 60, "timeLimit": 700, "memoryLimit": 64,
      "inputFiles": ["secret/b/1.in", "1_lemon_SUbtaskDEPENDENCE_fLAg"],
      "outputFiles": ["secret/b/1.ans"] }]
}] }
"#,
    },
];

impl Specimen {
    pub fn package(&self) -> Tree {
        let mut tree = Tree::of("a.c submissions/accepted/a.c")
            .with_tests("1 2 data/sample/1 data/secret/a/1 data/secret/a/2 data/secret/b/1");
        if self.file != "domjudge-problem.ini" {
            tree = tree.with("output_validator/a.c", "");
        }
        let files = self.others.iter().copied().chain([(self.file, self.text)]);
        files.fold(tree, |tree, (file, text)| tree.with(file, text))
    }
}
