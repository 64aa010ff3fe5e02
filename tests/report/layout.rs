//! The pages on paper and on small screens, and the view that the report keeps.

use super::large_class::*;
use super::*;

#[test]
#[ignore = "needs chromium and pdftotext"]
fn print_has_headings_on_every_sheet_and_every_test() {
    let sheets = report().print();
    let with_students: Vec<_> = sheets.iter().filter(|it| it.contains("100 AC")).collect();
    assert!(with_students.len() > 1, "{sheets:#?}");
    assert!(with_students.iter().all(|sheet| sheet.contains("Total / 500")), "{with_students:#?}");
    for test in (1..=48).map(|number| format!("case-{number:02} ")) {
        let sheet = sheets.iter().find(|sheet| sheet.contains(&test));
        assert!(
            sheet.is_some_and(|it| it.contains(&format!("Test of {MANY}"))),
            "{test}: {sheet:?}"
        );
    }
}

#[test]
#[ignore = "needs chromium and pdftotext"]
fn print_names_the_filter_and_has_an_open_cell_whole() {
    let mut page = report();
    page.press("/ a d Tab W");
    let first = page.print().remove(0);
    assert!(first.contains("Only “Wrong answer”, and only names and ids with “ad”."), "{first}");

    page.click(&cell("Ada", 3));
    let printed = page.print().join(" ");
    for once in ["Ada ·", "case-47", "case-48", "remark 75", "remark 150"] {
        assert_eq!(printed.matches(once).count(), 1, "{once} in {printed}");
    }
    assert!(!printed.contains("Class report"));
    assert!(feedback("Ada").print().join(" ").contains("remark 150"));
}

#[test]
#[ignore = "needs chromium"]
fn the_view_survives_a_reload_and_back_closes_the_panel() {
    let mut page = report();
    page.click("#problem-4 .groups button");
    page.click("#matrix thead th:last-child button");
    page.press("/ d");
    assert_eq!(page.texts(NAMES), ["Di", "Ada"]);
    page.click(&cell("Di", 5));
    page.press("ArrowRight");

    page.reload();
    assert_eq!(page.text("dialog h2"), format!("Ada · {CRASHING}"));
    page.go_back();
    assert!(page.texts("dialog").is_empty());
    assert_eq!(page.texts(NAMES), ["Di", "Ada"]);
    assert_eq!(page.eval("document.querySelector('#search').value"), "d");
    assert!(page.text("#narrowed").contains("fail the same 1 test"));
    page.assert_quiet();
}

#[test]
#[ignore = "needs chromium"]
fn search_finds_letters_that_have_no_accent_to_drop() {
    let mut page = report();
    for (typed, name) in [
        ("soren", "Søren"),
        ("lukasz", "Łukasz"),
        ("dang", "Đặng"),
        ("gross", "Groß"),
        ("SØ", "Søren"),
    ] {
        page.press("/");
        page.paste(typed);
        assert_eq!(page.texts(NAMES), [name]);
        page.press("Tab");
    }
}

#[test]
#[ignore = "needs chromium"]
fn totals_are_whole_at_any_width() {
    let mut page = report();
    let is_whole = "{
        const [box, total] = ['#students .scroller', '#matrix td:last-child']
            .map(it => document.querySelector(it).getBoundingClientRect());
        return total.right <= box.right && document.documentElement.scrollWidth <= innerWidth;
    }";
    for width in [1280, 390] {
        page.resize(width, 800);
        assert_eq!(page.eval(is_whole), true, "at {width}");
    }
}

#[test]
#[ignore = "needs chromium"]
fn feedback_on_a_phone_breaks_no_word() {
    let broken_words = r"[...document.querySelectorAll('th, td, td .tag')].flatMap(it => [...it.childNodes])
        .filter(node => node instanceof Text)
        .flatMap(node => [...node.data.matchAll(/\w+/g)].filter(word => {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            return range.getClientRects().length > 1;
        })).join()";
    for student in ["Ada", "Cy"] {
        let mut page = feedback(student);
        page.resize(390, 800);
        assert_eq!(page.eval(broken_words), "");
        assert_eq!(page.eval("document.documentElement.scrollWidth <= innerWidth"), true);
    }
}
