//! What a teacher gets.

use std::fs::{self, File};
use std::io::Read;

use serde_json::{Value, json};

use crate::common::{Desk, SUM};
use crate::{SLIP, small_class};

/// Two problems, and a student for each way of having a mark or none.
fn varied_class() -> Desk {
    let desk = Desk::new();
    for problem in ["add", "plus"] {
        for (name, input, answer) in [("1", "0 2", "2"), ("2", "1 2", "3"), ("3", "2 2", "4")] {
            desk.test(&format!("{problem}/{name}"), input, answer);
        }
    }
    desk.write("class/équipe-1/add.c", SUM).write("class/équipe-1/plus.c", SUM);
    desk.c("class/学生2/add.c", SLIP).c("class/学生2/plus.c", SLIP);
    desk.write("class/=1+1/add.c", "not a program");
    desk.write("class/No Tool/add.gone", "").write("class/No Tool/plus.c", SUM);
    let language = "[gone]\nextensions = ['gone']\ntools = ['no-such-tool']\nrun = '{tool}'";
    desk.write(".config/juror/languages.toml", language);
    desk
}

fn zipped(desk: &Desk, zip: &str, name: &str) -> String {
    let mut zip = zip::ZipArchive::new(File::open(desk.path(zip)).unwrap()).unwrap();
    let mut text = String::new();
    zip.by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

#[test]
fn nothing_handed_in_and_zero_and_a_judge_error_are_three_things() {
    let desk = varied_class();
    let outcome = desk.grade(&[]);
    outcome.expect(3, &["3 of 4 students graded", "needs `no-such-tool`"]);
    let table = outcome.stdout.split("\n\n").find(|part| part.starts_with("student")).unwrap();
    insta::assert_snapshot!(table, @"
    student   add       plus       total
    =1+1          0 CE  MISSING        0
    équipe-1    100 AC    100 AC     200
    No Tool       - JE    100 AC       -
    学生2     66.67 WA  66.67 WA  133.33
    ");

    let csv = desk.read("out/grades.csv");
    let rows: Vec<_> = csv.split_terminator("\r\n").collect();
    assert_eq!(rows[0], "\u{FEFF}student,student_id,add,plus,total,late,notes");
    assert!(rows.contains(&"'=1+1,'=1+1,0,MISSING,0,,"), "{csv}");
    assert!(rows.contains(&"équipe-1,équipe-1,100,100,200,,"), "{csv}");
    // The exact scores are added, and then rounded.
    assert!(rows.contains(&"学生2,学生2,66.67,66.67,133.33,,"), "{csv}");
    assert!(csv.contains("\nNo Tool,No Tool,,100,,,\"add: judge error: "), "{csv}");

    let results = desk.results("out");
    let cells = results["results"].as_array().unwrap().iter();
    let cells: Vec<_> = cells.map(|r| json!([r["student_id"], r["verdict"], r["score"]])).collect();
    for cell in
        [json!(["=1+1", "CE", 0]), json!(["=1+1", "MISSING", 0]), json!(["No Tool", "JE", null])]
    {
        assert!(cells.contains(&cell), "{cells:?}");
    }

    let sheet = zipped(&desk, "out/grades.xlsx", "xl/worksheets/sheet1.xml");
    assert!(sheet.contains("<v>133.33</v>") && !sheet.contains("<f>"), "{sheet}");
    let texts = zipped(&desk, "out/grades.xlsx", "xl/sharedStrings.xml");
    assert!(["=1+1", "学生2", "MISSING"].iter().all(|t| texts.contains(&format!("<t>{t}</t>"))));
}

#[test]
fn report_writes_the_same_files_without_problems_or_submissions() {
    let desk = varied_class();
    desk.grade(&[]).expect(3, &[]);
    let names = ["out/results.json", "out/grades.csv", "out/report.html"];
    let before = names.map(|name| desk.read(name));
    ["tests", "class", ".cache"]
        .iter()
        .for_each(|name| fs::remove_dir_all(desk.path(name)).unwrap());
    names.iter().for_each(|name| fs::remove_file(desk.path(name)).unwrap());
    desk.juror(&["report", "out"]).expect(3, &["133.33"]);
    assert_eq!(names.map(|name| desk.read(name)), before);
    assert_eq!(desk.juror(&["report", "out", "--json", "-"]).stdout, before[0]);
    desk.juror(&["report", "elsewhere"]).expect(2, &["holds no stored results"]);
}

#[test]
fn a_dry_run_shows_the_matching_and_writes_nothing() {
    let desk = varied_class();
    desk.grade(&["--dry-run"]).expect(0, &["4 students, 7 programs", "学生2/plus.c", "MISSING"]);
    assert!(!desk.path("out").exists());
}

#[test]
fn what_cannot_be_told_holds_one_mark_and_stops_nobody_else() {
    let desk = small_class();
    desk.write("class/Cy/essay.pdf", "%PDF-1.7");
    desk.grade(&[]).expect(0, &["Needs attention", "UNSETTLED", "2 of 3 students graded"]);
    assert_eq!(desk.result_of("Cy")["score"], Value::Null);
    assert!(desk.read("out/grades.csv").contains("\nCy,Cy,,,,"));
    desk.grade(&["--strict"]).expect(1, &[]);
}

#[test]
fn a_variable_may_be_defined_in_a_file_that_nothing_names() {
    let desk = small_class();
    desk.write("class/Cy/io.c", "long offset;");
    let main = r#"extern long offset; long a, b; scanf("%ld %ld", &a, &b); printf("%ld", a + b + offset);"#;
    desk.c("class/Cy/sum.c", main).grade(&["--strict"]).expect(0, &[]);
    assert_eq!(desk.result_of("Cy")["score"], 100);
}

#[test]
#[ignore = "needs Python"]
fn a_module_may_lie_above_the_script_and_a_crash_beside_one_is_a_mark() {
    let desk = small_class();
    let main = "import sys\nsys.path.append(sys.path[0] + '/..')\nimport ops\nops.go()";
    let ops = "def go(): print(sum(map(int, input().split())))";
    desk.write("class/Cy/app/tests.py", main).write("class/Cy/ops.py", ops);
    desk.write("class/Di/tests.py", "1 / 0").write("class/Di/ops.py", ops);
    desk.grade(&["--strict"]).expect(0, &["4 of 4 students graded"]);
    assert_eq!(["Cy", "Di"].map(|name| desk.result_of(name)["score"].clone()), [100, 0]);
}

#[test]
fn a_test_that_nobody_passes_is_pointed_out() {
    let desk = small_class();
    desk.write("class/Cy/sum.c", SUM).write("tests/3.ans", "0\n");
    desk.grade(&[]).expect(0, &["tests: nobody passes test 3;"]);
}

#[test]
fn a_remark_that_fits_many_is_made_once() {
    let desk = small_class();
    desk.write("class/Ada/report.pdf", "").write("class/Ben/report.pdf", "");
    desk.grade(&[]).expect(0, &["Ada and Ben: not used: report.pdf"]);
    assert_eq!(desk.read("out/report.html").matches("not used: report.pdf").count(), 1);
}

#[test]
fn the_teachers_files_are_neither_overwritten_nor_mixed_with_the_students() {
    let desk = small_class();
    desk.write("out/grades.csv", "mine").grade(&[]).expect(2, &["grades.csv would be overwritten"]);
    assert_eq!(desk.read("out/grades.csv"), "mine");
    desk.juror(&["grade", "tests", "class", "-o", "class/out"]).expect(2, &["lies among"]);
    desk.write("class/Ada/1.in", "1 1").write("class/Ada/1.ans", "3");
    desk.juror(&["grade", ".", "class", "--dry-run"]).expect(2, &["1.in lies among"]);
}

#[test]
fn the_example_class_goes_from_its_download_to_its_gradebook() {
    let desk = Desk::new();
    let bundled = |path| format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    let [problem, class, worksheet, overrides] = [
        "problems/word-chain",
        "docs/example-class/submissions",
        "docs/example-class/worksheet.csv",
        "docs/example-class/overrides.csv",
    ]
    .map(bundled);
    let grade = ["grade", &problem, &class, "--out", "out", "--gradebook", &worksheet];
    desk.juror(&grade).expect(0, &["9 of 11 students graded", "use,105,word-chain,search.c"]);
    desk.juror(&[&grade[..], &["--overrides", &overrides]].concat())
        .expect(0, &["Emil Elm (105): word-chain UNSETTLED → 100", "11 marks filled in"]);
    let filled = desk.read("out/gradebook.csv");
    assert!(filled.contains("Ben Birch,s102@example.org,Submitted for grading,18.33,20.00"));
    assert!(desk.read("out/grades.csv").contains("Dev Dogwood,104,91.67,91.67,word-chain,"));

    desk.juror(&["report", "out"]).expect(0, &[]);
    assert_eq!(desk.read("out/gradebook.csv"), filled);
    desk.write("out/gradebook.csv", "").juror(&["report", "out", "--gradebook", &worksheet]);
    assert_eq!(desk.read("out/gradebook.csv"), filled);
}

#[test]
fn only_the_first_failures_of_a_submission_keep_their_details() {
    let desk = Desk::with_sums(&["1", "2", "3", "4", "5", "6", "sample"]);
    desk.c("class/Ada/a.c", r#"fputs("oh", stderr);"#).grade(&[]).expect(0, &[]);
    let result = desk.result_of("Ada");
    let plain = result["tests"].as_array().unwrap().iter().filter(|test| test["stderr"] != "oh");
    assert_eq!(plain.map(|test| &test["name"]).collect::<Vec<_>>(), ["6"]);
}
