//! The class in `docs/example-class` is read as its README says.

use super::*;

#[test]
fn the_example_class_is_matched_as_described() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/example-class");
    let gradebook = Gradebook::read(&folder.join("worksheet.csv"), None).unwrap();
    let overrides = folder.join("overrides.csv");
    let rows_with = |overrides| {
        let options = ClassOptions {
            roster: None,
            gradebook: Some(&gradebook),
            overrides,
            deadline: None,
            late_rule: &Default::default(),
            manual: &[],
            holds_lookalikes: true,
            languages: &LANGUAGES,
        };
        rows(&read(&folder.join("submissions"), &problems("word-chain"), &options).unwrap())
    };
    let mut expected = [
        "101: word-chain.c",
        "102: WordChain (1).c",
        "103: main.rs",
        "104: main.c!",
        "105: ?",
        "106: -",
        "107: ?",
        "108: chain.c",
        "109: solution.rs",
        "110: hw3.c.txt",
        "111: 接龙.c",
    ];
    assert_eq!(rows_with(None), expected);
    (expected[4], expected[6]) = ("105: search.c", "107: -");
    assert_eq!(rows_with(Some(&overrides)), expected);
}
