//! The pages in Chromium.

use super::browser::Browser;
use super::*;

/// Ada scores 50, bob 0 by a compile error, Cy 100, José 50, and Di hands in nothing.
fn small_class() -> (Desk, Browser) {
    let desk = sum_problem();
    desk.c("class/Ada/sum.c", EVEN_ONLY).c("class/José/sum.c", EVEN_ONLY);
    desk.c("class/bob/sum.c", "slip;").write("class/Cy/sum.c", SUM);
    desk.write("class/Di/.DS_Store", "");
    grade(&desk);
    let browser = Browser::open(&desk.path("out/report.html"));
    (desk, browser)
}

#[test]
#[ignore = "needs chromium"]
fn the_matrix_sorts_and_searches() {
    let (_desk, mut page) = small_class();
    assert_eq!(page.texts(NAMES), ["Ada", "bob", "Cy", "Di", "José"]);
    page.click("#matrix thead th:last-child button");
    assert_eq!(page.texts(NAMES), ["Cy", "Ada", "José", "bob", "Di"]);
    page.press("Enter");
    assert_eq!(page.texts(NAMES), ["Di", "bob", "Ada", "José", "Cy"]);
    page.press("Home Enter Enter");
    assert_eq!(page.texts(NAMES), ["José", "Di", "Cy", "bob", "Ada"]);

    page.press("/ S e");
    assert_eq!(page.texts(NAMES), ["José"]);
    assert_eq!(page.text("#shown"), "1 of 5");
    page.press("x");
    assert_eq!(page.text("#nobody"), "No student matches.");
    page.press("Escape Tab C");
    assert_eq!(page.texts(NAMES), ["bob"], "the choice `Compile error`");
    page.assert_quiet();
}

#[test]
#[ignore = "needs chromium"]
fn a_cell_opens_by_keyboard_alone() {
    let (_desk, mut page) = small_class();
    page.press("/ Tab Tab ArrowRight ArrowDown Enter");
    assert_eq!(page.text("dialog h2"), "Ada · sum");
    assert_eq!(page.texts("dialog .diff code"), ["3", "2"]);
    assert_eq!(page.texts("dialog figure pre"), ["1 2", "3"]);
    assert!(page.text("dialog .source").contains(EVEN_ONLY));

    page.press("ArrowRight");
    assert_eq!(page.text("dialog h2"), "bob · sum");
    assert!(page.text("dialog figure").contains("undeclared"));
    page.press("Escape");
    assert!(page.texts("dialog").is_empty());
    assert_eq!(page.text("tr:has(:focus) th"), "bob");
    page.press("ArrowDown ArrowDown Enter");
    assert!(page.text("dialog").contains("Not handed in"));
    page.assert_quiet();
}

#[test]
#[ignore = "needs chromium"]
fn plots_lead_to_the_students_who_share_a_mistake() {
    let (_desk, mut page) = small_class();
    assert_eq!(page.texts("#totals dd"), ["40", "50", "1"]);
    let rates = page.texts(".rates td");
    assert_eq!(
        rates.iter().map(|rate| rate.trim()).collect::<Vec<_>>(),
        ["33", "100", "33", "100"]
    );
    assert_eq!(page.texts(".groups td"), ["WA", "", "WA", ""]);
    page.click(".groups button");
    assert_eq!(page.texts(NAMES), ["Ada", "José"]);
    page.click("#narrowed button");
    assert_eq!(page.texts(NAMES).len(), 5);

    page.click(".plots [data-test='uneven']");
    assert_eq!(page.text("dialog .figure"), "1 of 3 pass");
    assert_eq!(page.texts("dialog .diff code"), ["987654323", "987654322"]);
    page.click("dialog h3 button");
    assert_eq!(page.texts(NAMES), ["Ada", "José"]);
    assert_eq!(page.text("tr:has(:focus) th"), "Ada");
    page.assert_quiet();
}

#[test]
#[ignore = "needs chromium"]
fn students_text_stays_text() {
    const NAME: &str = "<img src=x> \"&amp;' <!--<script>";
    const PRINTED: &str = "</script></pre><img src=x>";
    let desk = sum_problem();
    let program = format!(r#"puts("{PRINTED}"); fputs("{PRINTED}", stderr);"#);
    desk.c(&format!("class/{NAME}/sum.c"), &program)
        .c("class/bob/sum.c", &format!("#error {PRINTED}"));
    desk.write("class/bob/<img src=x>.py", "");
    grade(&desk);

    let mut page = Browser::open(&desk.path("out/report.html"));
    assert_eq!(page.texts(NAMES), [NAME, "bob"]);
    assert!(page.text("#attention").contains("<img src=x>.py"));
    page.click("#matrix td button");
    assert_eq!(page.text("dialog h2 bdi"), NAME);
    for part in [".got code", ".why > figure pre", ".source"] {
        assert!(page.text(&format!("dialog {part}")).contains(PRINTED), "{part}");
    }
    page.press("ArrowRight");
    assert!(page.text("dialog figure").contains(PRINTED));
    assert_eq!(page.eval("document.images.length"), 0);
    page.assert_quiet();

    let mut page = Browser::open(&desk.path("out/feedback/img src x amp script.html"));
    assert_eq!(page.text("h1"), NAME);
    page.click("summary");
    for part in [".got code", ".why figure:only-of-type pre", ".source"] {
        assert!(page.text(part).contains(PRINTED), "{part}");
    }
    assert_eq!(page.eval("document.images.length + document.scripts.length"), 0);
    page.assert_quiet();
}

#[test]
#[ignore = "needs chromium"]
fn a_class_of_500_fits_in_a_small_page_that_works() {
    let desk = Desk::new();
    for problem in ["a", "b", "c", "d", "e"] {
        for test in 0..40 {
            desk.write(format!("problems/{problem}/{test}.in"), format!("{test} 2\n"));
            desk.write(format!("problems/{problem}/{test}.ans"), format!("{}\n", test + 2));
        }
        for student in 1..=500 {
            let file = format!("class/s{student}/{problem}.c");
            if student % 100 == 0 {
                desk.write(file, SUM)
            } else {
                desk.c(&file, EVEN_ONLY)
            };
        }
    }
    grade(&desk);
    assert!(desk.read("out/report.html").len() < 5 << 20);

    let mut page = Browser::open(&desk.path("out/report.html"));
    assert_eq!(page.texts("#matrix td button").len(), 2500);
    assert_eq!(page.texts(".groups button"), ["495 students"; 5]);
    page.click("#matrix thead th:last-child button");
    assert_eq!(page.texts(NAMES)[..5], ["s100", "s200", "s300", "s400", "s500"]);
    page.press("/ 4 9 9 Tab Tab Tab End ArrowDown Enter");
    assert_eq!(page.text("dialog h2"), "s499 · e");
    assert_eq!(page.texts("dialog .run .WA").len(), 20);
    page.assert_quiet();
}
