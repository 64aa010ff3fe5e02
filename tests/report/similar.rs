//! The section on similar programs, in the class report and as a page of its own.

use crate::browser::Browser;
use crate::common::{Desk, SUM};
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
    let mut page = Browser::open(&desk.path("out/report.html"));
    assert_eq!(page.text("nav [href='#similarity']"), "Similar programs 1");
    read_the_pair(&mut page);
}

#[test]
#[ignore = "needs chromium and pdftotext"]
fn the_page_of_its_own_does_so_too_and_prints_an_open_pair_whole() {
    let desk = class_with_copy();
    desk.juror(&["similar", "class", "--out", "out"]).expect(0, &[]);
    let mut browser = Browser::open(&desk.path("out/similarity.html"));
    read_the_pair(&mut browser);
    let printed = browser.print().join(" ");
    assert_eq!(printed.matches("int main(").count(), 2, "both programs end there: {printed}");
}

#[test]
#[ignore = "needs chromium and pdftotext"]
fn the_report_prints_only_the_pairs_that_are_open() {
    let desk = class_with_copy();
    grade(&desk);
    let mut page = Browser::open(&desk.path("out/report.html"));
    let closed = page.print().join(" ");
    assert!(closed.contains("<i>bob and ada") && !closed.contains("onerror"), "{closed}");
    page.click(".alike-pair summary");
    assert!(page.print().join(" ").contains("onerror"));
}

#[test]
#[ignore = "needs chromium"]
fn shared_rare_wrong_outputs_are_shown_to_the_teacher_alone() {
    let desk = sum_problem();
    let off_by = |slip: &str| format!(r#"long a, b; scanf("%ld %ld", &a, &b); {slip}"#);
    desk.c("class/Quentin/sum.c", &off_by(r#"printf("%ld\n", a + b + 70);"#));
    desk.c("class/Zelda/sum.c", &off_by(r#"b += 70; while (b--) a++; printf("%ld\n", a);"#));
    for (name, body) in [("cy", r#"puts("0");"#), ("di", r#"printf("0\n");"#), ("ed", "")] {
        desk.c(&format!("class/{name}/sum.c"), body);
    }
    desk.write("class/flo/sum.c", SUM).c("class/gus/sum.c", r#"fputs("0\n", stdout);"#);
    grade(&desk);
    let mut page = Browser::open(&desk.path("out/report.html"));
    assert_eq!(
        page.text(".alike-pair summary span"),
        "Quentin and Zelda the same 4 rare wrong outputs"
    );
    page.click(".alike-pair summary");
    let clue = page.text(".alike-clues li");
    assert!(
        clue.starts_with("The same wrong output on test") && clue.ends_with("in no other program")
    );
    assert!(desk.read("out/similarity.csv").lines().nth(1).unwrap().contains("Quentin,Zelda"));

    page.go_to(&desk.path("out/feedback/Zelda.html"));
    let all = page.eval("document.documentElement.outerHTML.toLowerCase()").to_string();
    assert!(
        all.contains("zelda")
            && ["quentin", "similar", "alike", "rare"].iter().all(|it| !all.contains(it))
    );
    page.assert_quiet();
}
