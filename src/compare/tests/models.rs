//! Each rule against a naive model of it, which splits whole files in memory.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Trickle, all_rules, mismatch_in_steps};
use crate::compare::test_file::as_seen;
use crate::compare::window::CAPACITY;
use crate::model::{Comparison, ErrorMode, LineEnds, Side};

const SPACES: [char; 6] = [' ', '\t', '\n', '\x0B', '\x0C', '\r'];

fn words(text: &str) -> Vec<&str> {
    text.split(SPACES).filter(|word| !word.is_empty()).collect()
}

/// The runs of whitespace before, between and after the words.
fn gaps(text: &str) -> Vec<String> {
    let padded = format!("\n{text}\n");
    padded.split(|c| !SPACES.contains(&c)).filter(|gap| !gap.is_empty()).map(Into::into).collect()
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn without_final<T>(mut items: Vec<T>, is_dropped: impl Fn(&T) -> bool) -> Vec<T> {
    while items.pop_if(|item| is_dropped(item)).is_some() {}
    items
}

fn all_match<T>(expected: Vec<T>, got: Vec<T>, matches: impl Fn(T, T) -> bool) -> bool {
    expected.len() == got.len() && expected.into_iter().zip(got).all(|(a, b)| matches(a, b))
}

/// Words match as numbers where the answer's is one, and otherwise as text.
fn numbers_match(answer: &str, output: &str, close: impl Fn(f64, f64) -> bool) -> bool {
    all_match(words(answer), words(output), |a, b| match a.parse() {
        Ok(a) => b.parse().is_ok_and(|b| close(a, b)),
        Err(_) => a == b,
    })
}

fn model(rule: Comparison, answer: &str, output: &str) -> bool {
    let same = |form: &dyn Fn(&str) -> String| form(answer) == form(output);
    let trim = |line: &str| line.trim_end_matches([' ', '\t', '\r']).to_owned();
    let line_words = |text: &str| -> Vec<String> {
        with_lf(text).split('\n').map(|line| words(line).join(" ")).collect()
    };
    match rule {
        Comparison::Numbers(_) | Comparison::Rounded => unreachable!("these are tested by example"),
        Comparison::Exact => answer == output,
        Comparison::Lines => same(&|text| {
            without_final(text.split('\n').map(trim).collect(), String::is_empty).join("\n")
        }),
        Comparison::Tokens => words(answer) == words(output),
        Comparison::Float(tolerance) => all_match(words(answer), words(output), |a, b| {
            match (a.parse::<i128>(), b.parse::<i128>()) {
                (Ok(a), Ok(b)) => a == b,
                _ => numbers_match(a, b, |a, b| {
                    (a - b).abs() <= tolerance * a.abs().max(1.0) * (1.0 + 1e-14)
                }),
            }
        }),
        Comparison::Icpc(flags) => {
            let fold = |text: &str| match flags.case_sensitive {
                true => text.to_owned(),
                false => text.to_ascii_lowercase(),
            };
            let (answer, output) = (&fold(answer), &fold(output));
            (!flags.space_change_sensitive || gaps(answer) == gaps(output))
                && match (flags.absolute_tolerance, flags.relative_tolerance) {
                    (None, None) => words(answer) == words(output),
                    (absolute, relative) => numbers_match(answer, output, |a, b| {
                        (a - b).abs()
                            <= absolute.unwrap_or(0.0).max(relative.unwrap_or(0.0) * a.abs())
                    }),
                }
        }
        Comparison::Hydro => same(&|text| {
            let lines = text.split('\n').collect();
            let lines = without_final(lines, |line| line.trim_end_matches('\r').is_empty());
            lines.into_iter().map(|line| trim(line) + "\n").collect()
        }),
        Comparison::HydroStrict => same(&|text| {
            text.split_terminator('\n')
                .flat_map(|line| [line.trim_end_matches('\r'), "\n"])
                .collect()
        }),
        Comparison::LemonLines => {
            let [answer, output] = [answer, output].map(with_lf);
            let [answer, output] = [&answer, &output].map(|t| t.strip_prefix('\n').unwrap_or(t));
            output.strip_prefix(answer).is_some_and(|rest| rest.chars().all(|c| c == '\n'))
        }
        Comparison::LemonTokens => {
            let both_end_bare = !answer.ends_with(SPACES) && !output.ends_with(SPACES);
            words(answer) == words(output)
                && same(&|text| {
                    let text = text.trim_end_matches(|c| both_end_bare && !SPACES.contains(&c));
                    without_final(line_words(text), String::is_empty).join("\n")
                })
        }
        Comparison::LemonReals { precision } => numbers_match(answer, output, |a, b| {
            (a - b).abs() <= 10f64.powi(-precision) * a.abs().max(1.0)
        }),
        Comparison::WhiteDiff => {
            same(&|text| without_final(line_words(text), String::is_empty).join("\n"))
        }
        Comparison::DmojStandard => same(&|text| {
            line_words(text).into_iter().filter(|l| !l.is_empty()).map(|l| l + "\n").collect()
        }),
        Comparison::DmojFloats { precision, error_mode } => {
            let limit = 10f64.powi(-precision);
            let [expected, got] = [answer, output]
                .map(|text| text.split(['\r', '\n']).filter(|line| !line.is_empty()).collect());
            all_match(expected, got, |expected, got| {
                numbers_match(expected, got, |a, b| {
                    let (low, high) = (a.abs() * (1.0 - limit), a.abs() * (1.0 + limit));
                    match error_mode {
                        ErrorMode::Absolute => (a - b).abs() <= limit,
                        ErrorMode::Relative => (low..=high).contains(&(b * a.signum())),
                        ErrorMode::Either => {
                            (a - b).abs() <= limit
                                || a.abs() >= limit && (1.0 - b / a).abs() <= limit
                        }
                    }
                })
            })
        }
    }
}

fn piece() -> impl Strategy<Value = &'static str> {
    prop_oneof![
        3 => select(&[" ", " ", "\n", "\n", "\n", "\r\n", "\r", "\t", "\x0B", ""][..]),
        2 => select(&["1", "0", "7", "12", "-", ".", "1.0", "0.04", "a", "A", "é", "è", "\0", "\x1b"][..]),
    ]
}

/// An answer, and an output made from it by a few edits, which many rules forgive.
fn near_pair() -> impl Strategy<Value = (String, String)> {
    let edits = prop::collection::vec((any::<Index>(), 0..2usize, piece()), 0..4);
    (prop::collection::vec(piece(), 0..16), edits).prop_map(|(answer, edits)| {
        let mut output = answer.clone();
        for (place, removed, added) in edits {
            let at = place.index(output.len() + 1);
            output.splice(at..output.len().min(at + removed), [added]);
        }
        (answer.concat(), output.concat())
    })
}

fn step() -> impl Strategy<Value = usize> {
    prop_oneof![1..5usize, Just(usize::MAX)]
}

fn check(answer: (&str, usize), output: (&str, usize)) -> Result<(), TestCaseError> {
    for rule in all_rules() {
        let found = mismatch_in_steps(
            rule,
            (answer.0.as_bytes(), answer.1),
            (output.0.as_bytes(), output.1),
        );
        prop_assert_eq!(found.is_none(), model(rule, answer.0, output.0), "{}", rule);
        let Some(found) = found else { continue };
        prop_assert!(found.diff.iter().any(|line| line.side != Side::Both), "{rule}: {found:?}");
        let (_, sides) = found.summary.split_once(": expected ").unwrap();
        let (expected, got) = sides.split_once(", got ").unwrap();
        prop_assert_ne!(expected, got, "{}", rule);
        let spans = found.diff.iter().flat_map(|line| &line.spans);
        let text: String = spans.map(|span| &*span.text).chain([&*found.summary]).collect();
        prop_assert!(text.len() < 4096 && !text.contains(char::is_control), "{rule}: {text}");
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..crate::seeded() })]

    #[test]
    fn each_rule_agrees_with_its_model((answer, output) in near_pair(), steps in (step(), step())) {
        check((&answer, steps.0), (&output, steps.1))?;
    }

    #[test]
    fn line_ends_agree_with_their_model(text in "([a\r\nÍ]|\r\n){0,40}", steps in (step(), 1..70usize)) {
        let mut universal = with_lf(&text);
        if !universal.is_empty() && !universal.ends_with('\n') {
            universal.push('\n');
        }
        for (line_ends, expected) in [
            (LineEnds::Untouched, text.clone()),
            (LineEnds::Normalised, text.replace("\r\n", "\n")),
            (LineEnds::Universal, universal),
        ] {
            let mut file = as_seen(Trickle { bytes: text.as_bytes(), step: steps.0 }, line_ends)?;
            let (mut seen, mut buffer) = (Vec::<u8>::new(), vec![0; steps.1]);
            while let len @ 1.. = file.read(&mut buffer)? {
                seen.extend(&buffer[..len]);
            }
            prop_assert_eq!(seen, expected.as_bytes(), "{:?}", line_ends);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, ..crate::seeded() })]

    #[test]
    fn the_edge_of_a_window_changes_nothing((answer, output) in near_pair(), short_by in 0..16usize) {
        let mut start = format!("{} ", "x".repeat(99)).repeat(CAPACITY / 100 + 1);
        start.truncate(CAPACITY - short_by);
        check((&(start.clone() + &answer), usize::MAX), (&(start + &output), usize::MAX))?;
    }
}
