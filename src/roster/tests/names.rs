//! File names: known cases, and properties of random ones.

use proptest::prelude::*;

use super::problems;
use crate::model::Account;
use crate::roster::downloads::platforms::{canvas, moodle};
use crate::submission::names::{NameVersion, ProblemNames};

fn claimed(problem_names: &str, path: &str) -> String {
    let names = ProblemNames::new(&problems(problem_names));
    let claim = names.claim(path.as_ref(), "Max Roe");
    claim.problems.iter().map(|&at| &names.all()[at][..]).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_name_claims_the_problem_that_it_spells() {
    let chains = "word-chain word-chain-dense";
    let cases = [
        (chains, "WordChain.java", "word-chain"),
        (chains, "my_wordchain_v2.c", "word-chain"),
        (chains, "word_chain_dense.c", "word-chain-dense"),
        (chains, "word-chain/a/word-chain-dense.c", "word-chain-dense"),
        ("sum max", "summary.c", ""),
        ("sum max", "Max_Roe.zip/a.c", ""),
        ("sum max", "MaxRoe_sum.c", "sum"),
        ("p1 p10", "P01.c", "p1"),
        ("p1 p10", "p10.c", "p10"),
        ("sum sum2", "sum2.c", "sum2"),
        ("sum sum2", "sum (2).c", "sum"),
        ("sum sum2", "sum-2.c", "sum sum2"),
        ("p-1 p-2", "P_2.c", "p-2"),
        ("A B", "problemB.c", "B"),
        ("A B", "a_star.c", ""),
        ("1 2", "task-2.c", "2"),
        ("1 2", "hw1/main-2.c", ""),
        ("1 2", "1-2.c", "1"),
        ("接龙 求和", "张伟求和.py", "求和"),
        ("größe b", "Gro\u{308}ße.c", "größe"),
    ];
    for (problem_names, path, expected) in cases {
        assert_eq!(claimed(problem_names, path), expected, "{path}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        failure_persistence: None,
        rng_seed: prop::test_runner::RngSeed::Fixed(5),
        ..ProptestConfig::default()
    })]

    #[test]
    fn moodle_names_come_apart_again(
        name in "[^_/]{1,20}",
        id: u32,
        file in "[^/]{0,20}",
    ) {
        let label = moodle::label(&format!("{name}_{id}_assignsubmission_file_{file}")).unwrap();
        prop_assert_eq!((label.name, label.account, label.file), (name, Some(Account::Moodle(id.into())), file));
    }

    #[test]
    fn canvas_names_come_apart_again(
        name in "[b-zé张]{1,9}[0-9]?(_[b-k]{1,5})?",
        late: bool,
        id: u32,
        upload: u32,
        file in "([0-9]{1,3}_){0,2}(LATE_)?[^/]{1,12}",
    ) {
        let mark = if late { "_LATE" } else { "" };
        let label = canvas::label(&format!("{name}{mark}_{id}_{upload}_{file}")).unwrap();
        prop_assert_eq!((label.name, label.late, label.file), (name, late, file));
        prop_assert_eq!((label.account, label.upload), (Some(Account::Canvas(id.into())), Some(upload.into())));
    }

    #[test]
    fn case_separators_and_attempt_marks_do_not_change_the_problem(
        stem in "(two|Two|TWO)[-_ ]?(sum|Sum|SUM)",
        student in "((ada|李|2026001)[-_ ])?",
        mark in r"( ?\([0-9]{1,2}\)|[-_][0-9]|_v[0-9]|-[0-9a-f]{8}(-[0-9]{4}){3}-[0-9a-f]{12})?",
        folder in "(hw/|sum/|a.zip/)?",
    ) {
        let path = format!("{folder}{student}{stem}{mark}.c");
        prop_assert_eq!(claimed("sum two-sum two", &path), "two-sum");
    }

    #[test]
    fn an_attempt_mark_comes_off_again(base in "[a-u张é]{4,9}[0-9]?", number in 1..1000u32, form in 0..4usize) {
        let marks = [format!(" ({number})"), format!("（{number}）"), format!("-{number}"), format!("_v{number}")];
        let stem = format!("{base}{}", marks[form]);
        let attempt = NameVersion::of(&stem);
        prop_assert_eq!((attempt.base, attempt.number), (&base[..], number));
    }

    #[test]
    fn any_text_is_read_without_a_panic(text in r#"([-_ ().0-9/*"'{};#\\\n]|sum|main|\u{301}|\PC){0,50}"#) {
        let names = ProblemNames::new(&problems("sum 1 a -"));
        prop_assert!(text.starts_with(NameVersion::of(&text).base));
        prop_assert!(names.student_in(&text).len() <= text.len());
        prop_assert!(names.claim(text.as_ref(), &text).problems.is_sorted());
        prop_assert!(canvas::label(&text).is_none_or(|label| text.ends_with(&label.file)));
    }
}
