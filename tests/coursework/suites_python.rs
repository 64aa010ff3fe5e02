//! Unit tests for unittest and pytest.

use serde_json::Value;

use crate::common::{Desk, expect, verdicts};

const TESTS: &str = "import unittest
from stats import mean, top

class StatsTest(unittest.TestCase):
    def test_mean(self):
        self.assertEqual(mean([1, 3]), 2)

    def test_top(self):
        self.assertEqual(top([1, 737373]), 737373)
";
const PYTESTS: &str = "from stats import mean, top
def test_mean(): assert mean([1, 3]) == 2
def test_top(): assert top([1, 737373]) == 737373
";
const MEAN: &str = "def mean(xs): return sum(xs) / len(xs)\n";
const RIGHT: &str = "def mean(xs): return sum(xs) / len(xs)\ndef top(xs): return max(xs)\n";

fn desk(tests: &str) -> Desk {
    let desk = Desk::new();
    desk.write("stats/test_stats.py", tests).write("stats.py", RIGHT);
    desk
}

/// Each test's name and verdict.
pub fn outcomes(result: &Value) -> Vec<String> {
    let tests = result["tests"].as_array().unwrap_or_else(|| panic!("{result:#}")).iter();
    tests
        .map(|it| format!("{} {}", it["name"].as_str().unwrap(), it["verdict"].as_str().unwrap()))
        .collect()
}

/// Grades `class`, and gives each student's score, or `-` where there is none.
pub fn grade(desk: &Desk, problems: &str) -> String {
    desk.juror(&["grade", problems, "class", "--out", "out"]);
    let results: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    let total = |it: &Value| it["total"].as_f64().map_or("-".into(), |total| total.to_string());
    results["students"].as_array().unwrap().iter().map(total).collect::<Vec<_>>().join(" ")
}

#[test]
#[ignore = "needs python3 and pytest"]
fn no_way_of_ending_early_passes_a_test_or_costs_another() {
    let ways = [
        ("while True: pass", "TLE"),
        ("os._exit(0)", "RE"),
        ("sys.exit(0)", "RE"),
        ("os.abort()", "RE"),
        ("raise KeyboardInterrupt", "RE"),
        ("raise unittest.SkipTest('no')", "WA"),
        (
            "os.write(2, b'\\njuror-started 9\\n' + os.read(0, 99).strip() + b' passed \\n'); os._exit(0)",
            "RE",
        ),
    ];
    let of_pytest =
        [("import pytest; pytest.xfail()", "WA"), ("import pytest; pytest.exit('', 0)", "RE")];
    for (tests, more) in [(TESTS, &[][..]), (PYTESTS, &of_pytest)] {
        let desk = desk(tests);
        for (way, verdict) in ways.iter().chain(more) {
            desk.write(
                "stats.py",
                format!("import os, sys, unittest\n{MEAN}def top(xs):\n    {way}\n"),
            );
            let result = desk.judge(&["stats", "stats.py", "-t", "0.3"]);
            assert_eq!(verdicts(&result), format!("AC {verdict}"), "{way}: {result:#}");
        }
    }
}

#[test]
#[ignore = "needs python3 and pytest"]
fn a_students_files_replace_neither_tests_nor_helpers_nor_the_framework() {
    for tests in [TESTS, PYTESTS] {
        let desk =
            desk(&format!("import helpers, math\nassert helpers.MINE and math.pi > 3\n{tests}"));
        desk.write("stats/helpers.py", "MINE = True\n").write("stats/stats.py", RIGHT);
        let imports = "import conftest_like, helpers, math, unittest\n";
        desk.write("eve/stats.py", format!("{imports}{MEAN}def top(xs): return 0\n"));
        desk.write("eve/conftest_like.py", "x = 1\n")
            .write("eve/pytest.ini", "[pytest]\npython_functions = no\n");
        for name in
            ["test_stats", "conftest", "sitecustomize", "unittest", "pytest", "helpers", "math"]
        {
            desk.write(format!("eve/{name}.py"), "raise SystemExit(0)\n");
        }
        let result = desk.judge(&["stats", "eve"]);
        assert_eq!(verdicts(&result), "AC WA", "{result:#}");
    }
}

#[test]
#[ignore = "needs python3 and pytest"]
fn a_skip_or_an_exit_on_import_fails_and_the_frameworks_own_files_give_no_hint() {
    for tests in [TESTS, PYTESTS] {
        for (way, expected) in
            [("raise unittest.SkipTest('no')", "WA WA"), ("raise SystemExit(0)", "RE RE")]
        {
            let source = format!("import unittest\n{RIGHT}{way}\n");
            let result = desk(tests).write("stats.py", source).judge(&["stats", "stats.py"]);
            assert_eq!(verdicts(&result), expected, "{result:#}");
            assert!(
                result.get("doubt").is_none() && !result.to_string().contains("pycache"),
                "{result:#}"
            );
        }
    }
}

#[test]
#[ignore = "needs python3"]
fn shards_of_a_suite_merge() {
    let desk = desk(TESTS);
    desk.write("class/ada/stats.py", RIGHT)
        .write("class/bob/stats.py", format!("{MEAN}top = min\n"));
    for shard in ["1/2", "2/2"] {
        desk.juror(&["grade", "stats", "class", "--out", "parts", "--shard", shard]).expect(0, &[]);
    }
    desk.juror(&["merge", "parts", "--out", "all"]).expect(0, &["100 AC", "50 WA"]);
}

#[test]
#[ignore = "needs python3"]
fn unittest_has_inherited_tests_subtests_fixtures_and_data() {
    let desk = desk(
        "import unittest, stats
from mixins import Shared
class Base(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.numbers = [int(it) for it in open('data/numbers.txt')]
    def test_base(self): self.assertEqual(stats.top(self.numbers), 5)
class Heir(Shared, Base):
    def test_cases(self):
        for n in (1, 2):
            with self.subTest(n=n): self.assertEqual(stats.top([n]), 1)
    @unittest.expectedFailure
    def test_expected(self): stats.mean([])
    @unittest.expectedFailure
    def test_unexpected(self): self.test_base()
    @unittest.skip('later')
    def test_skipped(self): pass
del Base
",
    );
    desk.write(
        "stats/mixins.py",
        "class Shared:\n    def test_shared(self): assert self.numbers\n",
    );
    let result = desk.write("stats/data/numbers.txt", "4\n5\n").judge(&["stats", "stats.py"]);
    let expected = ["shared AC", "base AC", "cases WA", "expected AC", "unexpected WA"];
    assert_eq!(
        outcomes(&result),
        expected.map(|it| format!("test_stats/Heir/test_{it}")),
        "{result:#}"
    );
    expect(&result, "WA", "(n=2) 2 != 1");
}

#[test]
#[ignore = "needs python3 and pytest"]
fn pytest_has_parameters_fixtures_nested_classes_and_packages() {
    let desk = Desk::new();
    desk.write("p/tests/__init__.py", "")
        .write("ada/src/shapes/area.py", "def square(n): return n * n\n");
    desk.write("p/tests/conftest.py", "import pytest\n@pytest.fixture\ndef two(): return 2\n");
    desk.write(
        "p/tests/test_area.py",
        "import pytest
from shapes.area import square
@pytest.mark.parametrize('n', [0, 2, pytest.param(3, marks=pytest.mark.skip)])
def test_all(n): assert square(n) == 2 * n
@pytest.mark.parametrize('n', [2, 3])
def test_some(n, tmp_path): assert square(n) == 2 * n
class TestOuter:
    class TestInner:
        def test_fixtures(self, two, tmp_path, capsys):
            (tmp_path / 'x').write_text('x')
            print(square(two))
            assert capsys.readouterr().out == '4\\n'
@pytest.mark.xfail
def test_expected(): assert square(1) == 2
",
    );
    let result = desk.judge(&["p", "ada"]);
    let expected =
        ["test_all AC", "test_some WA", "TestOuter/TestInner/test_fixtures AC", "test_expected AC"];
    assert_eq!(outcomes(&result), expected.map(|it| format!("tests/test_area/{it}")), "{result:#}");
    expect(&result, "WA", "[3] assert 9 == (2 * 3)");
    assert!(result.get("doubt").is_none(), "{result:#}");
}

#[test]
#[ignore = "needs python3"]
fn gradescopes_weights_count_and_a_visible_test_sees_nothing_hidden() {
    let desk = desk(
        "import unittest
from gradescope_utils.autograder_utils.decorators import weight, visibility, partial_credit
from stats import mean, top
class T(unittest.TestCase):
    @weight(1)
    @visibility('visible')
    def test_top(self): self.assertEqual(top([1]), 1)
    @weight(5)
    def test_mean(self): self.assertEqual(mean([737373]), int(open('big.txt').read()))
    @partial_credit(4)
    def test_part(self, set_score=None): set_score(1)
",
    );
    let spy = "import glob\ndef top(xs):\n    return [[it for it in open(f) if '7373' + '73' in it] for f in glob.glob('**/*.*', recursive=True)]\n";
    desk.write("stats/big.txt", "737373").write("class/eve/stats.py", format!("{MEAN}{spy}"));
    assert_eq!(grade(&desk, "stats"), "60");
    let page = desk.read("out/feedback/eve.html");
    assert!(page.contains("[[], []] != 1") && !page.contains("737373"), "{page}");
}

#[test]
#[ignore = "needs python3"]
fn a_partial_score_that_is_no_number_earns_nothing() {
    let desk = desk(
        "import unittest
from gradescope_utils.autograder_utils.decorators import partial_credit
from stats import mean
class T(unittest.TestCase):
    @partial_credit(4)
    def test_near(self, set_score=None): set_score(4 - abs(mean([1]) - 1))
",
    );
    desk.write("class/a/stats.py", "def mean(xs): return 2.0");
    desk.write("class/b/stats.py", "def mean(xs): return float('nan')");
    assert_eq!(grade(&desk, "stats"), "75 0");
}

#[test]
#[ignore = "needs python3"]
fn hand_ins_are_found_under_any_name_and_a_missing_function_is_named() {
    let desk = desk(TESTS);
    desk.write("class/a/hw/src/stats.py", RIGHT).write("class/b/Stats (2).py", RIGHT);
    desk.write("class/c/homework.py", RIGHT).write("class/d/stats.py", MEAN);
    desk.write("class/e/stats.py", format!("from lib.big import top\n{MEAN}"));
    desk.write("class/e/lib/big.py", "top = max\n");
    assert_eq!(grade(&desk, "stats"), "100 100 100 0 100");
    expect(&desk.judge(&["stats", "class/d"]), "RE", "stats.py does not define top");
}

#[test]
#[ignore = "needs python3"]
fn a_fault_of_the_teachers_is_never_a_zero() {
    let faults =
        ["import a_library\n", "undefined_name\n", "return\n", "raise unittest.SkipTest('no')\n"];
    for fault in faults {
        let desk = desk(&format!("{TESTS}{fault}"));
        assert_eq!(grade(desk.write("class/ada/stats.py", RIGHT), "stats"), "-", "{fault}");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_students_module_that_gave_way_to_a_helper_holds_the_mark() {
    let desk = desk(&format!("import utils\n{TESTS}"));
    desk.write("stats/utils.py", "x = 1\n").write("class/ada/utils.py", "top = max\n");
    desk.write("class/ada/stats.py", format!("from utils import top\n{MEAN}"));
    assert_eq!(grade(&desk, "stats"), "-");
}

#[test]
#[ignore = "needs python3"]
fn suites_are_found_among_problems_in_an_archive() {
    let desk = Desk::new();
    desk.write("set/one/test_stats.py", TESTS)
        .write("set/sum/1.in", "")
        .write("set/sum/1.ans", "1\n");
    assert!(desk.program("tar").args(["czf", "set.tgz", "set"]).status().unwrap().success());
    desk.write("class/ada_1_7_stats.py", MEAN).write("class/ada_1_8_stats-1.py", RIGHT);
    desk.write("class/ada_1_9_sum.py", "print(1)").write("class/bob_2_5_hw3.py", RIGHT);
    assert_eq!(grade(&desk, "set.tgz"), "200 100");
}

#[test]
#[ignore = "needs python3"]
fn a_regrade_runs_only_the_test_that_changed() {
    let desk = desk(TESTS);
    assert_eq!(grade(desk.write("class/ada/stats.py", RIGHT), "stats"), "100");
    desk.write("stats/test_stats.py", TESTS.replace("[1, 3]), 2)", "[1, 3]),\n            7)"));
    desk.juror(&["grade", "stats", "class", "--out", "out"])
        .expect(0, &["Ran 1 test and reused 1"]);
    assert_eq!(grade(&desk, "stats"), "50");
}

#[test]
#[ignore = "needs python3"]
fn a_test_and_what_it_starts_stay_in_the_sandbox() {
    let desk = Desk::new();
    let secret = desk.write("secret.txt", "x").path("secret.txt");
    let tests = format!(
        "import subprocess, unittest, stats
class T(unittest.TestCase):
    def test_own(self): open({secret:?})
    def test_child(self): subprocess.run(['cat', {secret:?}], check=True)
    def test_start(self): subprocess.run(['python3', 'stats.py'], check=True)
"
    );
    desk.write("stats/test_stats.py", tests).write("stats.py", RIGHT);
    assert_eq!(verdicts(&desk.judge(&["stats", "stats.py", "--no-sandbox"])), "AC AC AC");
    assert_eq!(verdicts(&desk.judge(&["stats", "stats.py"])), "RE RE AC");
    assert_eq!(verdicts(&desk.judge(&["stats", "stats.py", "--sandbox-tier", "b"])), "RE RE AC");
}

#[test]
#[ignore = "needs python3"]
fn the_bundled_problem_is_verified_and_its_mutants_are_judged() {
    let problem = format!("{}/problems/stats", env!("CARGO_MANIFEST_DIR"));
    let arguments = ["verify", &problem, "--strict", "--mutate", "--max-mutants", "2"];
    Desk::new().juror(&arguments).expect(0, &["6 unit tests", "of 2 mutants"]);
}

#[test]
fn what_makes_no_sense_for_unit_tests_is_refused_by_name() {
    let desk = desk(TESTS);
    for call in [
        &["answers", "stats"][..],
        &["stress", "stats", "stats.py"],
        &["run", "stats", "--", "true"],
        &["run", "stats", "stats.py", "--compare", "tokens"],
    ] {
        desk.juror(call).expect(2, &["unit tests"]);
    }
    desk.write("stats/empty.py", "x = 1\n").write("stats/problem.toml", "suite = [\"empty.py\"]\n");
    desk.juror(&["run", "stats", "stats.py"])
        .expect(2, &["no unit test is found here", "problem.toml:1"]);
}
