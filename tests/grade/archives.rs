//! Students' archives of every kind.

#[path = "../../src/archive/tests/pack.rs"]
mod pack;

use pack::{ENDINGS, packed};

use crate::common::{Desk, SUM};

#[test]
fn a_download_and_the_archives_in_it_may_be_of_any_format() {
    let desk = Desk::with_sums(&["1", "2"]);
    let names = ENDINGS.map(|ending| format!("{}.{ending}", ending.replace('.', "-")));
    let hand_ins = ENDINGS.map(|ending| packed(ending, &[("./hw/sum.c", SUM), ("./._hw", "x")]));
    let entries: Vec<_> = names.iter().map(String::as_str).zip(hand_ins).collect();
    desk.write("class.tgz", packed("tar.gz", &entries));
    desk.juror(&["grade", "tests", "class.tgz", "--out", "out"]).expect(0, &[]);
    let results = desk.results("out");
    let students = results["students"].as_array().unwrap().iter();
    let rows: Vec<_> =
        students.map(|it| format!("{} {}", it["student"].as_str().unwrap(), it["total"])).collect();
    assert_eq!(rows, ["7z 100", "tar 100", "tar-bz2 100", "tar-gz 100", "tar-xz 100", "zip 100"]);
}
