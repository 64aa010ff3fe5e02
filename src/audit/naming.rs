//! Where a new input or answer belongs, going by the tests that are there.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::model::Package;
use crate::os::OsStrExt;

/// The folder that holds all the hidden tests.
pub fn test_folder(problem: &Package) -> PathBuf {
    let hidden = problem.task.tests.iter().filter(|test| !test.visible);
    let mut folders = hidden.filter_map(|test| test.input.parent());
    let shared = folders.next().map(|first| {
        folders.fold(first, |shared, next| {
            shared.ancestors().find(|above| next.starts_with(above)).unwrap_or(shared)
        })
    });
    let own = shared.filter(|it| problem.task.folders.iter().any(|folder| it.starts_with(folder)));
    own.or(problem.task.folders.last().map(|folder| &**folder)).unwrap_or(".".as_ref()).into()
}

/// Named as the settings say, or as the other tests' answers are.
pub fn answer_path(problem: &Package, input: &Path) -> PathBuf {
    if let Some(listed) = problem.flaws.missing_answers.get(input) {
        return listed.clone();
    }
    let tests = || problem.task.tests.iter().rev().filter(|it| !it.is_in_settings());
    let inputless = tests().find(|it| !it.has_input() && it.input == input);
    if let Some(stem) = inputless.and_then(|it| it.command.as_ref()?.stem.as_ref()) {
        let usual =
            tests().find_map(|it| it.answer.as_ref()?.extension().filter(|it| *it == "out"));
        return stem.with_added_extension(usual.unwrap_or("ans".as_ref()));
    }
    let mut pairs =
        tests().filter(|it| it.has_input()).filter_map(|it| Some((&it.input, it.answer.as_ref()?)));
    pairs
        .find_map(|(other, answer)| by_analogy(other, answer, input))
        .unwrap_or_else(|| by_rule(input))
}

/// Runs of letters, runs of digits, and other bytes one by one.
fn pieces(path: &Path) -> Vec<&[u8]> {
    let is_one_run = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
            || a.is_ascii_digit() && b.is_ascii_digit()
    };
    path.as_os_str().as_bytes().chunk_by(is_one_run).collect()
}

/// What is to `input` as `answer` is to `other`.
fn by_analogy(other: &Path, answer: &Path, input: &Path) -> Option<PathBuf> {
    let (other, answer, input) = (pieces(other), pieces(answer), pieces(input));
    let start = other.iter().zip(&input).take_while(|(a, b)| a == b).count();
    let ends = other[start..].iter().rev().zip(input[start..].iter().rev());
    let end = ends.take_while(|(a, b)| a == b).count();
    let differing = start..other.len() - end;
    (answer.get(differing.clone())? == &other[differing.clone()]).then(|| {
        let parts = [&answer[..start], &input[start..input.len() - end], &answer[differing.end..]];
        OsStr::from_bytes(&parts.concat().concat()).into()
    })
}

fn by_rule(input: &Path) -> PathBuf {
    let mut pieces = pieces(input);
    let is_named_so = input.extension().is_some_and(|it| it.eq_ignore_ascii_case("in"));
    // Only the file's name and its folder's can say that it is an input.
    let slashes = pieces.iter().enumerate().rev().filter(|(_, piece)| **piece == b"/");
    let near = slashes.map(|(at, _)| at).nth(1).unwrap_or(0);
    let changed = pieces[near..].iter_mut().rev().any(|piece| {
        *piece = match &piece.to_ascii_lowercase()[..] {
            b"in" if is_named_so => b"ans",
            b"in" => b"out",
            b"input" => b"output",
            b"inputs" => b"outputs",
            b"i" => b"O",
            _ => return false,
        };
        true
    });
    if changed { OsStr::from_bytes(&pieces.concat()).into() } else { input.with_extension("ans") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_named_as_its_neighbours_are() {
        for [other, answer, input, expected] in [
            ["t/a.in", "t/a.out", "t/big/n-1.in", "t/big/n-1.out"],
            ["input/input0.txt", "output/output0.txt", "input/input12.txt", "output/output12.txt"],
            ["in/x.txt", "expected/x.txt", "in/in.txt", "expected/in.txt"],
            ["tests/01", "tests/01.a", "tests/02", "tests/02.a"],
            ["I.1", "O.1", "I.10", "O.10"],
        ] {
            let found = by_analogy(other.as_ref(), answer.as_ref(), input.as_ref());
            assert_eq!(found, Some(expected.into()));
        }
        assert_eq!(
            by_analogy("input1.txt".as_ref(), "output1.txt".as_ref(), "2.in".as_ref()),
            None
        );
    }

    #[test]
    fn the_first_answer_is_named_by_its_inputs_layout() {
        for (input, answer) in [
            ("/in/p/t/in.in", "/in/p/t/in.ans"),
            ("/p/input1.txt", "/p/output1.txt"),
            ("/p/in/x.txt", "/p/out/x.txt"),
            ("/p/a.in2", "/p/a.out2"),
            ("/in/p/a1.txt", "/in/p/a1.ans"),
        ] {
            assert_eq!(by_rule(input.as_ref()), Path::new(answer));
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_answer_never_takes_its_inputs_name(
            [other, input] in proptest::array::uniform2("(in|input|I|a|1|22|[._/-]){0,6}[a1]"),
        ) {
            let [other, input] = [other, input].map(|name| PathBuf::from(format!("/p/{name}")));
            let answer = by_rule(&other);
            assert_ne!(answer, other);
            assert_ne!(by_analogy(&other, &answer, &input), Some(input));
        }
    }
}
