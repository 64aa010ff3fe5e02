//! A contest of which one problem cannot be used.

use crate::common::Desk;

fn contest() -> Desk {
    let desk = Desk::new();
    for name in ["bad", "good"] {
        desk.write(format!("c/{name}/1.in"), "1 2\n")
            .write(format!("c/{name}/1.ans"), "3\n")
            .write(format!("c/{name}/problem.toml"), "");
        desk.prints(&format!("c/{name}/solutions/accepted/sum.c"), "a + b");
    }
    desk.write("c/bad/problem.toml", "\ntime_limit = 'soon'");
    desk
}

#[test]
fn the_others_are_verified_and_the_report_has_both() {
    let desk = contest();
    for paths in [&["c"][..], &["c/bad", "c/good"]] {
        let run = desk.juror(&[&["verify", "--json", "v.json"], paths].concat());
        run.expect(2, &["1 of 2 problems passed", "time_limit = 'soon'"]);
        let json: serde_json::Value = serde_json::from_str(&desk.read("v.json")).unwrap();
        let [good, bad] = [0, 1].map(|at| &json["problems"][at]);
        assert_eq!([&json["passed"], &good["passed"], &bad["passed"]], [false, true, false]);
        assert_eq!(bad["checks"][0]["findings"][0]["line"], 2);
    }
}

#[test]
fn the_others_are_run_and_get_their_answers() {
    let desk = contest();
    desk.write("c/good/2.in", "2 2\n").juror(&["answers", "c"]).expect(2, &["soon"]);
    assert_eq!(desk.read("c/good/2.ans"), "4\n");
    desk.juror(&["run", "c"]).expect(2, &["AC", "soon"]);
}

#[test]
fn no_marks_are_given_without_it() {
    let desk = contest();
    desk.prints("class/ada/good.c", "a + b");
    desk.juror(&["grade", "c", "class", "--out", "out"]).expect(2, &["soon"]);
    desk.juror(&["run", "c", "class/ada/good.c", "--gradescope", "r.json"]).expect(2, &["soon"]);
    assert!(!desk.path("out/results.json").exists() && !desk.path("r.json").exists());
}
