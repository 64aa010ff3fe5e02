//! What `grade` gives each student.

use std::fs::File;
use std::io;

use zip::ZipArchive;

use super::*;

#[test]
fn a_program_cannot_print_a_hidden_test_into_its_feedback() {
    let desk = sum_problem();
    let echo = r#"char line[99]; fgets(line, 99, stdin); printf("out %s", line); fprintf(stderr, "err %s", line);"#;
    desk.c("class/echo/sum.c", echo);
    desk.c("class/exit/sum.c", r#"long a; scanf("%ld", &a); return a % 256;"#);
    desk.c("class/open/sum.c", r#"char a[99]; scanf("%s", a); return !fopen(a, "r");"#);
    grade(&desk);

    let report = desk.read("out/report.html");
    let pages = ["echo", "exit", "open"].map(|name| desk.read(format!("out/feedback/{name}.html")));
    for secret in ["987654321", "987654323", "status 177", "uneven"] {
        assert!(report.contains(secret), "the teacher is not shown {secret}");
        assert!(pages.iter().all(|page| !page.contains(secret)), "a student is shown {secret}");
    }
    for text in ["out 1 2", "err 1 2", "Test 2 (hidden)"] {
        assert!(pages[0].contains(text), "no {text} in {}", pages[0]);
    }
}

#[test]
fn students_with_the_same_program_learn_nothing_of_each_other() {
    let desk = sum_problem();
    desk.c("class/Quentin.c", "slip;").c("class/Zelda.c", "slip;");
    desk.c("class/Ursula.c", "fputs(__FILE__, stderr);")
        .c("class/Xavier.c", "fputs(__FILE__, stderr);");
    grade(&desk);
    let names = ["Quentin", "Zelda", "Ursula", "Xavier"];
    for name in names {
        let page = desk.read(format!("out/feedback/{name}.html"));
        assert_eq!(names.iter().filter(|it| page.contains(*it)).collect::<Vec<_>>(), [&name]);
    }
    assert!(desk.read("out/feedback/Zelda.html").contains("undeclared"));
}

#[test]
fn a_long_visible_test_is_shown_by_its_beginning() {
    let desk = sum_problem();
    desk.write("problems/sum/sample.in", format!("\u{feff}1 2\r\n{}", "7\r\n".repeat(99)));
    desk.write("problems/sum/sample.ans", "8".repeat(9999)).write("class/ada.c", SUM);
    grade(&desk);
    let page = desk.read("out/feedback/ada.html");
    assert!(page.contains(&format!(">\n1 2{} …<", "\n7".repeat(19))), "{page}");
    assert!(page.contains(&format!(">\n{} …<", "8".repeat(600))), "{page}");
}

#[test]
fn moodles_download_gives_a_zip_for_its_import() {
    let desk = sum_problem();
    desk.write("class/Ada Byron_12_assignsubmission_file/sum.c", SUM);
    desk.c("class/Ada Byron_345_assignsubmission_file/sum.c", EVEN_ONLY);
    grade(&desk);
    let zip = File::open(desk.path("out/feedback/moodle.zip")).unwrap();
    let mut zip = ZipArchive::new(zip).unwrap();
    assert_eq!(zip.len(), 2);
    for (participant, score) in [(12, ">100 / 100<"), (345, ">50 / 100<")] {
        let name = format!("Ada Byron_{participant}_assignsubmission_file_/feedback.html");
        assert!(io::read_to_string(zip.by_name(&name).unwrap()).unwrap().contains(score));
    }
}
