//! `juror export`: what is written gives the same verdicts and scores, or is refused.

use std::fs;

use crate::READ;
use crate::common::{Desk, verdicts};

const JUDGES: [&str; 4] = ["icpc", "icpc-legacy", "hydro", "cms"];
pub const GROUPS: &str = "[[groups]]\nname = 'small'\npoints = 30\nscoring = 'sum'\n\
                      [[groups]]\nname = 'large'\npoints = 70\nscoring = 'min'\n";

impl Desk {
    /// With a problem of sums in `p`, whose hidden numbers start with 777.
    pub fn with_groups(settings: &str) -> Self {
        let desk = Self::new();
        for (name, a) in
            [("sample", 1), ("small-1", 77701), ("small-2", 77702), ("large-1", 7770003)]
        {
            desk.write(format!("p/tests/{name}.in"), format!("{a} 2\n"));
            desk.write(format!("p/tests/{name}.ans"), format!("{}\n", a + 2));
        }
        desk.write("p/problem.toml", settings).prints("p/solutions/accepted/sum.c", "a + b");
        desk
    }

    pub fn export(&self, problem: &str, target: &str) -> crate::common::Outcome {
        self.juror(&["export", problem, "--to", target, "--out", target])
    }

    /// Asserts each program's score on the problem, and on its export to each target.
    #[track_caller]
    fn expect_scores(&self, targets: &[&str], scores: &[(&str, f64)]) {
        for target in targets {
            self.export("p", target).expect(0, &["wrote 1 problem"]);
        }
        for problem in ["p"].iter().chain(targets) {
            for (program, score) in scores {
                let result = self.judge(&[problem, program]);
                assert_eq!(
                    result["score"].as_f64(),
                    Some(*score),
                    "{problem} {program} {result:#}"
                );
            }
        }
    }

    fn all_text(&self, folder: &str) -> String {
        let files = walkdir::WalkDir::new(self.path(folder)).into_iter().flatten();
        let files = files.filter(|it| it.file_type().is_file());
        let text = |it: walkdir::DirEntry| {
            format!("{}\n{}", it.file_name().display(), fs::read_to_string(it.path()).unwrap())
        };
        files.map(text).collect()
    }
}

#[test]
fn a_checker_with_partial_credit_gives_the_same_scores_on_every_judge() {
    let desk = Desk::with_groups(&format!("checker = 'check.c'\n{GROUPS}"));
    let check = r#"long got = 0, wanted;
        fscanf(fopen(argv[2], "r"), "%ld", &got); fscanf(fopen(argv[3], "r"), "%ld", &wanted);
        if (got == wanted + 1) { fputs("points 0.2 near", stderr); exit(7); }
        if (got != wanted) return 1;"#;
    desk.c("p/check.c", check).prints("mixed.c", "a == 77701 ? a + b : a == 77702 ? 0 : a + b + 1");
    desk.expect_scores(&JUDGES, &[("mixed.c", 29.0)]);
}

#[test]
#[ignore = "needs Python"]
fn a_checker_in_python_is_adapted_from_each_style() {
    let compare =
        "import sys\na = sys.argv\nsame = lambda x, y: x.read().split() == y.read().split()\n";
    for (style, ending) in [
        ("icpc", "sys.exit(42 if same(sys.stdin, open(a[2])) else 43)"),
        ("cms", "print(int(same(open(a[2]), open(a[3]))))"),
        ("lemon", "f = open(a[5], 'w')\nf.write(a[4] if same(open(a[2]), open(a[3])) else '0')"),
    ] {
        let groups = "[[groups]]\nname = 'small'\nscoring = 'min'\n[[groups]]\nname = 'large'\nscoring = 'min'\n";
        let desk = Desk::with_groups(&format!(
            "checker = 'check.py'\nchecker_style = '{style}'\n{groups}"
        ));
        desk.write("p/check.py", format!("{compare}{ending}\n"))
            .prints("small.c", "(a + b) % 100000");
        desk.expect_scores(&["icpc", "hydro", "cms"], &[("small.c", 50.0)]);
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_comparison_that_the_target_lacks_is_kept_by_a_checker() {
    let desk = Desk::with_groups(GROUPS);
    // Blanks are forgiven at the end of a line, and not at its start.
    desk.c("blank.c", &format!(r#"{READ} printf(a == 77702 ? " %ld\n" : "%ld \n\n", a + b);"#));
    desk.expect_scores(&["icpc-legacy", "cms"], &[("blank.c", 85.0)]);

    let desk = Desk::with_groups(&format!("compare = 'float:1e-3'\n{GROUPS}"));
    desk.c("near.c", &format!(r#"{READ} printf(a == 77702 ? "%ld\n" : "%ld.5\n", a + b + 1);"#));
    desk.expect_scores(&["hydro"], &[("near.c", 85.0)]);
}

#[test]
fn an_interactor_and_a_validator_follow_the_targets_convention() {
    let groups = "[[groups]]\nname = 'small'\npoints = 30\nvalidator_args = '100000'\n\
                  [[groups]]\nname = 'large'\npoints = 70\ndepends_on = ['small']\n";
    let desk =
        Desk::with_groups(&format!("interactor = 'talk.c'\nvalidator = 'legal.c'\n{groups}"));
    let talk = r#"long a, b, got = 0; fscanf(fopen(argv[1], "r"), "%ld %ld", &a, &b);
        printf("%ld %ld\n", a, b); fflush(stdout); scanf("%ld", &got); return got != a + b;"#;
    desk.c("p/talk.c", talk)
        .c("p/legal.c", &format!("{READ} return argc > 1 && a > atol(argv[1]);"));
    desk.prints("small.c", "(a + b) % 100000").prints("large.c", "a == 77701 ? 0 : a + b");
    desk.expect_scores(&JUDGES[..3], &[("small.c", 30.0), ("large.c", 0.0)]);
    desk.export("p", "cms").expect(2, &["an interactor that is no manager"]);

    desk.write("icpc/data/secret/1-small/2-small-2.in", "100001 2\n");
    let outcome = desk.juror(&["verify", "icpc"]);
    outcome.expect(1, &["2-small-2.in", "legal 100000` rejects it"]);
    assert!(!outcome.stdout.contains("1-small-1.in"), "{}", outcome.stdout);
}

#[test]
fn what_a_target_cannot_express_is_refused_by_name_and_nothing_is_left() {
    for (settings, target, name) in [
        ("forbid = ['qsort']\ncheck_memory = true", "icpc", "(forbid), and a check of memory"),
        ("prompts = 'ignore'", "hydro", "prompts"),
        ("input_file = 'a.txt'", "icpc-legacy", "named files"),
        ("input_file = 'a.txt'", "hydro", "not NAME.in and NAME.out"),
        ("compare = 'numbers'", "cms", "the comparison `numbers"),
        ("[[groups]]\nname = 'large'\ntime_limit = 5", "cms", "differ in their time limit"),
        ("[[groups]]\nname = 'large'\npoints = 2.5", "icpc", "2.5 points in `large`"),
        ("[[tests]]\nname = 'usage'\nstatus = 1", "hydro", "tests that are commands"),
    ] {
        let desk = Desk::with_groups(settings);
        desk.export("p", target).expect(2, &[name]);
        let left = fs::read_dir(desk.path("")).unwrap().flatten().map(|it| it.file_name());
        assert_eq!(left.filter(|it| it != ".cache").collect::<Vec<_>>(), ["p"]);
    }
}

#[test]
fn an_export_replaces_nothing_and_may_be_a_zip() {
    let desk = Desk::with_groups(&format!("compare = 'tokens'\n{GROUPS}"));
    let to = |out| desk.juror(&["export", "p", "--to", "icpc", "--out", out]);
    desk.write("mine/notes.txt", "mine").write("mine.zip", "mine");
    to("mine").expect(2, &["exists already"]);
    to("mine.zip").expect(2, &["exists already"]);
    to("p/out").expect(2, &["lies in the problem"]);
    assert_eq!([desk.read("mine/notes.txt"), desk.read("mine.zip")], ["mine"; 2]);
    to("new/sum.zip").expect(0, &[]);
    desk.prints("small.c", "(a + b) % 100000");
    assert_eq!(desk.judge(&["new/sum.zip", "small.c"])["score"], 30);
}

#[test]
fn a_kit_has_the_visible_tests_and_nothing_hidden() {
    let settings = "checker = 'check.c'\nforbid = ['labs']\n\
                    [[tests]]\nname = 'tests/large-1'\nhint = 'think of 777'\n";
    let desk = Desk::with_groups(&format!("{settings}{GROUPS}"));
    desk.c("p/check.c", r#"return getc(fopen(argv[2], "r")) != getc(fopen(argv[3], "r"));"#);
    desk.write("p/solution.h", "777").prints("wrong.c", "a - b").prints("labs.c", "labs(a + b)");
    desk.export("p", "students").expect(0, &["students can read check.c"]);
    let kit = desk.all_text("students");
    for secret in ["777", "small", "large", "a + b"] {
        assert!(!kit.contains(secret), "{secret} in {kit}");
    }
    assert_eq!(verdicts(&desk.judge(&["students", "p/solutions/accepted/sum.c"])), "AC");
    assert_eq!(verdicts(&desk.judge(&["students", "wrong.c"])), "WA");
    assert_eq!(desk.judge(&["students", "labs.c"])["verdict"], "CE");

    let desk = Desk::with_groups("checker = 'check.py'\nreference = 'solve.py'");
    desk.write("p/check.py", "import solve\n").write("p/solve.py", "print(3)\n");
    desk.export("p", "students").expect(2, &["solve.py, which the kit needs"]);
}

#[test]
fn a_kit_keeps_tests_that_are_commands() {
    let desk = Desk::new();
    desk.juror(&["init", "p", "--kind", "commands"]).expect(0, &[]);
    desk.juror(&["export", "p", "--to", "students", "--out", "kit", "--show-tests"]).expect(0, &[]);
    let wrong = "p/solutions/wrong_answer/always_succeeds.c";
    let [own, kit] = ["p", "kit"].map(|it| verdicts(&desk.judge(&[it, wrong, "--all"])));
    assert!(own == kit && kit.contains("AC") && kit != "AC AC AC AC", "{own} and {kit}");
}

#[test]
#[ignore = "needs Python"]
fn a_kit_has_only_the_visible_unit_tests() {
    let desk = Desk::new();
    desk.juror(&["init", "p", "--kind", "unittest"]).expect(0, &[]);
    desk.export("p", "students").expect(0, &[]);
    assert!(!desk.all_text("students").contains("EdgeCases"));
    assert_eq!(desk.judge(&["students", "p/solutions/accepted/stats.py"])["verdict"], "AC");
}

#[test]
fn programs_in_rust_are_adapted() {
    let desk = Desk::new();
    let problem = |name| format!("{}/problems/{name}", env!("CARGO_MANIFEST_DIR"));
    for (name, wrong, targets) in [
        ("two-sum", "same_position.rs", &["icpc", "hydro", "cms"][..]),
        ("guess-number", "never_last.rs", &["icpc-legacy", "hydro"]),
    ] {
        let wrong = format!("{}/solutions/wrong_answer/{wrong}", problem(name));
        for target in targets {
            let out = format!("{target}/{name}");
            desk.juror(&["export", &problem(name), "--to", target, "--out", &out]).expect(0, &[]);
            let result = desk.judge(&[&out, &wrong]);
            assert_eq!(
                (&result["verdict"], &result["score"]),
                (&"WA".into(), &66.67.into()),
                "{out}"
            );
        }
    }
    desk.juror(&["verify", "icpc/two-sum"]).expect(0, &["pass validate"]);
    desk.write("icpc/two-sum/data/sample/1-sample.in", "junk\n");
    desk.juror(&["verify", "icpc/two-sum"]).expect(1, &["rejects it"]);
}

#[test]
fn cms_gets_the_executable_of_its_checker() {
    let desk = Desk::with_groups("checker = 'check.c'");
    desk.c("p/check.c", r#"return getc(fopen(argv[2], "r")) != 'y';"#);
    desk.export("p", "cms").expect(0, &[]);
    desk.write("yes", "y").write("no", "n");
    for (answer, output, outcome) in [("no", "yes", "1\n"), ("yes", "no", "0\n")] {
        let mut checker = desk.program(desk.path("cms/check/checker").to_str().unwrap());
        assert_eq!(
            checker.args(["no", answer, output]).output().unwrap().stdout,
            outcome.as_bytes()
        );
    }
    // Such a task defines a macro for submissions, which stops no further export.
    desk.juror(&["export", "cms", "--to", "cms", "--out", "again"]).expect(0, &[]);
    desk.export("cms", "hydro").expect(2, &["an earlier export has adapted"]);
    desk.c("cms/check/checker.c", r#"puts("1");"#);
    desk.export("cms", "hydro").expect(0, &["the macro EVAL"]);
    desk.write("cms/sol/grader.c", "#ifdef EVAL\n#endif\n");
    desk.export("cms", "icpc").expect(2, &["a grader that depends on the macro EVAL"]);
}

#[test]
fn a_checker_that_would_break_on_the_way_is_refused() {
    let desk = Desk::with_groups("checker = 'check.c'");
    desk.write("p/check.c", "int link[9];\nint main(void) { return link[0]; }\n");
    desk.export("p", "icpc")
        .expect(2, &["check.c, which would not work there", "does not compile"]);

    desk.write("h/config.yaml", "checker_type: testlib\nchecker: check.c\n");
    desk.write("h/1.in", "1 2\n").write("h/1.out", "3\n");
    desk.c("h/check.c", r#"fputs("ok ", stderr); return !fopen("user_out", "r");"#);
    desk.export("h", "cms").expect(2, &["opens files by their names"]);
}

#[test]
fn hydro_runs_a_needed_group_without_points() {
    let groups = "checker = 'check.c'\n[[groups]]\nname = 'small'\npoints = 0\n\
                  [[groups]]\nname = 'large'\npoints = 100\ndepends_on = ['small']\n";
    let desk = Desk::with_groups(groups);
    desk.c("p/check.c", "return 0;").export("p", "hydro").expect(0, &[]);
    assert!(
        desk.read("hydro/testdata/config.yaml").contains("id: 1\n    type: sum\n    score: 0\n")
    );
}
