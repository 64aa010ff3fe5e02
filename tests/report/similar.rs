//! The section on similar programs, in the class report and as a page of its own.

use serde_json::json;

use crate::browser::Browser;
use crate::common::Desk;
use crate::invent::{Disguise, Invented};
use crate::{grade, sum_problem};

const MARKUP: &str = "// </pre><img src=x onerror=alert(1)> & more\n";

fn class_with_copy() -> Desk {
    let desk = sum_problem();
    let disguises = [Disguise::Renamed, Disguise::FunctionsReordered];
    for (name, seed, disguises) in [("ada", 1, &[][..]), ("<i>bob", 1, &disguises), ("cy", 2, &[])]
    {
        Invented::new(seed, 12).save(&desk.path("draft"), "c", disguises);
        let comment = if seed == 1 { MARKUP } else { "" };
        desk.write(format!("class/{name}/sum.c"), comment.to_owned() + &desk.read("draft/Main.c"));
    }
    desk
}

fn read_the_pair(browser: &mut Browser) {
    assert_eq!(browser.texts(".alike-groups li"), ["<i>bob · ada"]);
    assert_eq!(browser.texts(".alike-over b"), ["2"]);
    assert!(browser.texts(".alike-code").is_empty());
    browser.click(".alike-pair summary");
    assert!(browser.text(".alike-clues").contains(MARKUP.trim()));
    assert_eq!(browser.texts(".alike-code pre > i:first-child"), [MARKUP.trim(); 2]);

    // The functions are in the opposite order, so the other side has to move.
    let place = |side, key| {
        format!("document.getElementById('alike-1-1-4-{side}').getBoundingClientRect().{key}")
    };
    let gap = format!("Math.abs({} - {})", place(0, "top"), place(1, "top"));
    assert!(browser.eval(&gap).as_f64().unwrap() > 300.0);
    browser.click("#alike-1-1-4-0");
    assert!(browser.eval(&gap).as_f64().unwrap() < 2.0);
    assert_eq!(browser.eval("document.activeElement.id"), "alike-1-1-4-1");
    assert_eq!(browser.eval(&format!("{} < {}", place(0, "right"), place(1, "left"))), true);
    browser.press("Enter");
    assert_eq!(browser.eval("document.activeElement.id"), "alike-1-1-4-0");
    browser.assert_quiet();
}

#[test]
#[ignore = "needs chromium"]
fn the_report_shows_a_pair_side_by_side_with_its_parts_linked() {
    let desk = class_with_copy();
    grade(&desk);
    read_the_pair(&mut Browser::open(&desk.path("out/report.html")));
}

#[test]
#[ignore = "needs chromium"]
fn the_page_of_its_own_does_so_too_and_prints_an_open_pair_whole() {
    let desk = class_with_copy();
    desk.juror(&["similar", "class", "--out", "out"]).expect(0, &[]);
    let mut browser = Browser::open(&desk.path("out/similarity.html"));
    read_the_pair(&mut browser);
    let is_cut = "[...document.querySelectorAll('.alike-code')].some(it => it.scrollHeight > it.clientHeight)";
    assert_eq!(browser.eval(is_cut), true);
    browser.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    assert_eq!(browser.eval(is_cut), false);
    let second_page = browser.call("Page.printToPDF", json!({"pageRanges": "2"}));
    assert!(second_page["data"].as_str().unwrap().starts_with("JVBER"));
}
