//! Decisions that are made in the report, saved, and applied by the next grading.

use super::browser::Browser;
use super::large_class::cell;
use super::*;

const COUNT: &str = "main > .saving span";

/// Ada scores 100, and Bob and Cy 50.
fn class() -> Desk {
    let desk = sum_problem();
    desk.write("class/Ada/sum.c", SUM);
    desk.c("class/Bob/sum.c", EVEN_ONLY).c("class/Cy/sum.c", EVEN_ONLY);
    desk
}

fn grade_into(desk: &Desk, out: &str) {
    desk.juror(&["grade", "problems", "class", "--manual", "style=10", "--out", out])
        .expect(0, &[]);
}

fn graded(desk: &Desk) -> Browser {
    grade_into(desk, "out");
    Browser::open(&desk.path("out/report.html"))
}

fn regrade(desk: &Desk, page: &mut Browser) {
    grade_into(desk, "out");
    page.reload();
}

/// Saves the file where the page says, and returns its text.
fn save(desk: &Desk, page: &mut Browser) -> String {
    let (name, text) = page.download(|page| page.press("Ctrl+s"));
    assert!(page.text(COUNT).contains(&format!("out/{name}, and grade again")));
    desk.write(format!("out/{name}"), &text);
    text
}

fn totals(page: &mut Browser) -> Vec<String> {
    page.texts("#matrix td:last-child")
}

#[test]
#[ignore = "needs chromium"]
fn decisions_are_kept_saved_and_applied() {
    const EARLIER: &str =
        "\u{feff}# Zoë's notes\r\ncomment;Ada;sum;\"Neat; short\";\r\nadd;Ada;sum;1";
    const COMMENT: &str = "=SUM(1,2) is \"wrong\";@you <b>\n- see the notes";
    let desk = class();
    desk.write("class/Di/one.c", SUM).c("class/Di/=two,2.c", EVEN_ONLY);
    desk.c("class/Ed/sum.c", "\n#include <conio_of_no_system.h>\n");
    let mut page = graded(&desk);
    desk.write("out/overrides.csv", EARLIER);
    regrade(&desk, &mut page);
    assert_eq!(totals(&mut page), ["101", "50", "50", "no mark", "no mark"]);

    page.click(&cell("Bob", 1));
    page.press("m 8 0 Tab");
    page.paste("Appeal, granted");
    page.press("Enter - 2 , 5 Tab Tab");
    page.paste(COMMENT);
    page.press("Enter");
    let sources = page.texts("dialog .source");
    assert!(sources[0].contains(EVEN_ONLY) && sources[1].contains("a + b"), "{sources:?}");
    page.click("dialog .entries [data-line*='one.c']");
    page.click("dialog h3 .choice");
    assert_eq!(page.texts("dialog .entries [aria-pressed=true]"), ["Grade =two,2.c"]);
    page.click("#next");
    assert!(page.text("dialog figure").contains("conio_of_no_system.h"));
    page.click("dialog [data-line*='accept']");
    page.press("Escape");

    page.reload();
    assert_eq!(page.text(COUNT), "5 unsaved decisions.");
    let lines = [
        "use;Di;sum;\"'=two,2.c\"",
        "accept;Ed;sum",
        "mark;Bob;sum;80;\"Appeal, granted\"",
        "add;Cy;sum;-2.5",
        "comment;Cy;sum;\"'=SUM(1,2) is \"\"wrong\"\";'@you <b>\"",
        "comment;Cy;sum;'- see the notes",
    ];
    assert_eq!(save(&desk, &mut page), format!("{EARLIER}\r\n{}\r\n", lines.join("\r\n")));

    regrade(&desk, &mut page);
    assert_eq!(totals(&mut page), ["101", "80", "47.5", "50", "0"]);
    assert!(page.texts(COUNT).is_empty(), "applied decisions are no longer counted");
    page.go_to(&desk.path("out/feedback/Cy.html"));
    assert_eq!(page.texts(".account li"), ["The tests gave 50.", "Your teacher took 2.5 off."]);
    assert_eq!(page.texts("blockquote p")[1..].join("\n"), COMMENT);
    page.assert_quiet();
}

#[test]
#[ignore = "needs chromium"]
fn a_style_mark_takes_a_number_and_enter() {
    let desk = class();
    let mut page = graded(&desk);
    page.click(&cell("Ada", 2));
    assert!(page.text("dialog .source").contains("a + b"));
    page.press("9 Enter 7 7 Enter");
    assert_eq!(page.text("dialog h2"), "Bob · style", "a mark over the maximum is not passed by");
    assert!(page.text("#effect").contains("The most is 10"));
    page.press("7 Enter 4 Shift+Enter 6 Escape");
    assert_eq!(save(&desk, &mut page), "mark,Ada,style,9\nmark,Cy,style,4\nmark,Bob,style,6\n");

    // As a spreadsheet saves it.
    desk.write(
        "out/overrides.csv",
        "\"mark\";\"Ada\";\"style\";9;\r\nmark;Cy;style;4;\r\nmark;Bob;style;6;\r\n",
    );
    regrade(&desk, &mut page);
    assert_eq!(totals(&mut page), ["109", "56", "54"]);
    assert!(page.texts(COUNT).is_empty());

    // The same line as before is a new decision once it has been withdrawn.
    page.click(&cell("Ada", 2));
    page.press("9");
    page.click("dialog [data-line*='clear']");
    page.press("Escape");
    page.reload();
    assert_eq!(page.text(COUNT), "2 unsaved decisions.");
    assert!(save(&desk, &mut page).ends_with("\r\nclear;Ada;style\r\nmark;Ada;style;9\r\n"));
    page.go_to(&desk.path("out/feedback/Bob.html"));
    assert_eq!(page.texts("nav td:last-child"), ["50 / 100", "6 / 10"]);
    page.assert_quiet();
}

#[test]
#[ignore = "needs chromium"]
fn a_decision_never_passes_to_another_class_or_to_other_work() {
    let desk = class();
    let mut page = graded(&desk);
    page.click(&cell("Ada", 2));
    page.press("9 Enter 7 Enter 4 Escape");
    grade_into(&desk, "other");
    page.go_to(&desk.path("other/report.html"));
    assert!(page.texts(COUNT).is_empty());

    desk.write("class/Bob/sum.c", SUM);
    grade_into(&desk, "out");
    page.go_to(&desk.path("out/report.html"));
    assert_eq!(page.text(COUNT), "2 unsaved decisions. 1 set aside.");
    assert_eq!(save(&desk, &mut page), "mark,Ada,style,9\nmark,Cy,style,4\n");

    page.click("main .review");
    page.click(".decisions .actions button");
    assert_eq!(
        page.text(COUNT),
        "1 unsaved decision. 1 set aside.",
        "the saved file is out of date"
    );
    page.click(".decisions:last-child .actions button");
    assert_eq!(save(&desk, &mut page), "mark,Cy,style,4\nmark,Bob,style,7\n");

    // The saved line is applied before its replacement is saved.
    page.press("Escape");
    page.click(&cell("Cy", 2));
    page.press("+ 1 Escape");
    regrade(&desk, &mut page);
    assert_eq!(page.text(COUNT), "1 set aside.");
    page.assert_quiet();
}
