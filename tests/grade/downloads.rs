//! From a platform's download to its gradebook.

use super::*;

#[test]
fn blackboard_from_the_download_to_the_grade_center() {
    let desk = Desk::with_sums(&["1", "2"]);
    let attempt = |login: &str, day: u8| {
        format!("class/Lab 1_{login}_attempt_2026-03-{day:02}-12-00-00_sum.c")
    };
    desk.c(&attempt("ada", 1), SLIP).write(attempt("ada", 5), SUM).write(attempt("ben", 1), SUM);
    let book = |ada: &str, ben: &str| {
        format!(
            "\"Last Name\"\t\"Username\"\t\"Lab 1 [Total Pts: 10 Score] |7\"\r\n\
             \"Byron\"\t\"ada\"\t{ada}\r\n\"Ng\"\t\"ben\"\t{ben}\r\n"
        )
    };
    let saved = format!("\u{FEFF}{}", book("\"Needs Grading\"", "\"Needs Grading\""));
    desk.write("gc.xls", saved.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let filled = || desk.read("out/gradebook.csv").trim_start_matches('\u{FEFF}').to_owned();

    desk.grade(&[]).expect(0, &[]);
    desk.juror(&["report", "out", "--gradebook", "gc.xls"]).expect(0, &[]);
    assert_eq!(filled(), book("10", "10"));
    let late = ["--gradebook", "gc.xls", "--deadline", "2026-03-03", "--late-penalty", "80%"];
    for (rule, ada) in [("latest", "2"), ("on-time", "5"), ("best", "5")] {
        desk.grade(&[&late[..], &["--attempt", rule]].concat()).expect(0, &[]);
        assert_eq!(filled(), book(ada, "10"), "{rule}");
    }
}
