//! How checkers and interactors of each style are called, and what their endings mean.

use super::verdict::Opinion;
use crate::model::text::{clipped, visible};
use crate::model::{CheckerStyle, Credit, Points, Scale, ScoreFiles, Test, TestlibScales, Verdict};

/// Names in the checker's scratch folder.
pub const INPUT: &str = "input";
pub const OUTPUT: &str = "output";
pub const ANSWER: &str = "answer";
pub const FEEDBACK: &str = "feedback/";
const LEMON_SCORE: &str = "feedback/score";
const LEMON_MESSAGE: &str = "feedback/message";
const MESSAGE_WIDTH: usize = 500;

/// All that a checker left behind.
pub struct Statement<'a> {
    pub status: i32,
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
    /// Reads a file of its scratch folder.
    pub file: &'a dyn Fn(&str) -> Option<Vec<u8>>,
}

/// `locate` turns a name in the scratch folder into a path.
pub fn arguments(style: CheckerStyle, test: &Test, locate: impl Fn(&str) -> String) -> Vec<String> {
    let paths = |names: &[&str]| names.iter().map(|name| locate(name)).collect::<Vec<_>>();
    let own = match style {
        CheckerStyle::Testlib(_) => paths(&[INPUT, OUTPUT, ANSWER]),
        CheckerStyle::Icpc(_) => paths(&[INPUT, ANSWER, FEEDBACK]),
        CheckerStyle::Cms => paths(&[INPUT, ANSWER, OUTPUT]),
        CheckerStyle::Lemon => {
            let full = vec![lemon_points(test).to_string()];
            [paths(&[INPUT, OUTPUT, ANSWER]), full, paths(&[LEMON_SCORE, LEMON_MESSAGE])].concat()
        }
    };
    [&own[..], &test.checker_args].concat()
}

/// The checker's verdict, or how it broke its convention.
pub fn read(style: CheckerStyle, said: &Statement, test: &Test) -> Result<Opinion, String> {
    match style {
        CheckerStyle::Testlib(scales) => testlib(scales, said, test),
        CheckerStyle::Icpc(score_files) => icpc(score_files, said, test),
        CheckerStyle::Cms => cms(said),
        CheckerStyle::Lemon => lemon(said, test),
    }
}

fn testlib(scales: TestlibScales, said: &Statement, test: &Test) -> Result<Opinion, String> {
    let text = String::from_utf8_lossy(said.stderr);
    let after = |start: &str| text.lines().find_map(|line| line.strip_prefix(start));
    let message = one_line(if said.stderr.is_empty() { said.stdout } else { said.stderr });
    let score = |scale: Scale, rest: &str| {
        let number = number(rest.split([' ', ')']).next().unwrap_or("").as_bytes(), "its message")?;
        Ok(scored(scale.credit(&number, test.points.as_ref())?, message.clone()))
    };
    if scales.points == Scale::FractionOrPercent && has_hydro_directive(&text) {
        return Err("uses Hydro's `score(N)` or `status(N)`, which juror does not support".into());
    }
    // A rejection may quote the submission, so only the very start can announce a score.
    if let Some(rest) = text.strip_prefix("partially correct (") {
        return score(scales.partially_correct, rest);
    }
    match said.status {
        0 => Ok(Opinion::new(Verdict::Accepted, message)),
        1 | 2 | 4 | 8 => Ok(Opinion::new(Verdict::WrongAnswer, message)),
        3 => Err("reports a failure of its own or of the answer (status 3)".into()),
        7 => score(
            scales.points,
            after("points ").ok_or("exited with status 7 but gave no `points`")?,
        ),
        status @ (42 | 43) => {
            Err(format!("exited with status {status}; should `checker_style` be \"icpc\"?"))
        }
        status => Err(format!("exited with status {status}, which testlib does not define")),
    }
}

/// Hydro lets these, at the start of a line of the message, overrule the checker's verdict.
fn has_hydro_directive(text: &str) -> bool {
    let starts = ["wrong answer ", "wrong output format "];
    let message = starts.iter().find_map(|start| text.strip_prefix(start)).or_else(|| {
        text.strip_prefix("partially correct (")?.split_once(')').map(|(_, rest)| rest)
    });
    message.unwrap_or(text).lines().filter_map(|line| line.trim_start().split_once('(')).any(
        |(word, rest)| {
            ["score", "status"].contains(&word)
                && rest.split_once(')').is_some_and(|(n, _)| n.parse::<u64>().is_ok())
        },
    )
}

fn icpc(score_files: ScoreFiles, said: &Statement, test: &Test) -> Result<Opinion, String> {
    let file = |name: &str| (said.file)(&format!("{FEEDBACK}{name}"));
    let messages =
        ["teammessage.txt", "judgemessage.txt"].map(|name| file(name).unwrap_or_default());
    let message = one_line(&messages.join(&b'\n'));
    let accepts = match said.status {
        42 => true,
        43 => false,
        status => return Err(format!("exited with status {status} instead of 42 or 43")),
    };
    let plain = Opinion::new(
        if accepts { Verdict::Accepted } else { Verdict::WrongAnswer },
        message.clone(),
    );
    // Only the last pass is scored.
    if file("nextpass.in").is_some() || test.unscored {
        return Ok(plain);
    }
    match (score_files, file("score.txt"), file("score_multiplier.txt")) {
        (ScoreFiles::Ignored, ..) | (ScoreFiles::Allowed, None, None) => Ok(plain),
        (ScoreFiles::Required | ScoreFiles::Allowed, ..) if !accepts => Ok(plain),
        (ScoreFiles::Required | ScoreFiles::Allowed, Some(score), _) => {
            Ok(Opinion { credit: Some(Credit::Absolute(number(&score, "score.txt")?)), ..plain })
        }
        (ScoreFiles::Optional, None, None)
            if !accepts || test.pass_fail || test.points.is_some() =>
        {
            Ok(plain)
        }
        (ScoreFiles::Optional, ..) if !accepts => {
            Err("gave a score to an output that it rejects".into())
        }
        (ScoreFiles::Optional, ..) if test.pass_fail => {
            Err("gave a score to a pass-fail test".into())
        }
        (ScoreFiles::Optional, Some(_), Some(_)) => {
            Err("wrote both score.txt and score_multiplier.txt".into())
        }
        (ScoreFiles::Optional, Some(score), None) => {
            let credit =
                Scale::Absolute.credit(&number(&score, "score.txt")?, test.points.as_ref())?;
            Ok(accepted_with(credit, message))
        }
        (ScoreFiles::Optional, None, Some(share)) if test.points.is_some() => {
            let credit = Scale::OutOf(1).credit(&number(&share, "score_multiplier.txt")?, None)?;
            Ok(accepted_with(credit, message))
        }
        (_, None, _) => Err("accepted the output but wrote no score.txt".into()),
    }
}

fn cms(said: &Statement) -> Result<Opinion, String> {
    if said.status != 0 {
        return Err(format!("exited with status {} instead of 0", said.status));
    }
    // The testlib of TPS gives its own failures the score 0.
    if said.stderr.starts_with(b"Judge Failure") {
        return Err("reports a failure of its own or of the answer".into());
    }
    let first_line =
        |text: &'_ [u8]| text.split(|&byte| byte == b'\n').next().unwrap_or(text).to_vec();
    let message = match &one_line(&first_line(said.stderr))[..] {
        "translate:success" => "the output is correct".into(),
        "translate:wrong" => "the output is not correct".into(),
        "translate:partial" => "the output is partly correct".into(),
        other => other.into(),
    };
    let outcome = number(&first_line(said.stdout), "its first line of output")?;
    Ok(scored(Scale::OutOf(1).credit(&outcome, None)?, message))
}

fn lemon(said: &Statement, test: &Test) -> Result<Opinion, String> {
    if said.status != 0 {
        return Err(format!("exited with status {} instead of 0", said.status));
    }
    let score = number(&(said.file)(LEMON_SCORE).ok_or("wrote no score file")?, "its score file")?;
    let message = one_line(&(said.file)(LEMON_MESSAGE).unwrap_or_default());
    let full = lemon_points(test);
    Ok(scored(Scale::Absolute.credit(&score.min(full.clone()), Some(&full))?, message))
}

/// Such a checker takes a whole number, and could not reject a test that is worth 0.
fn lemon_points(test: &Test) -> Points {
    test.points
        .clone()
        .filter(|points| !points.is_zero() && *points == points.floor())
        .unwrap_or(100.into())
}

fn scored(credit: Credit, message: String) -> Opinion {
    match &credit {
        Credit::Fraction(share) if share.is_zero() => Opinion::new(Verdict::WrongAnswer, message),
        _ => accepted_with(credit, message),
    }
}

fn accepted_with(credit: Credit, message: String) -> Opinion {
    match &credit {
        Credit::Fraction(share) if *share == Points::from(1) => {
            Opinion::new(Verdict::Accepted, message)
        }
        Credit::Fraction(_) => {
            Opinion { verdict: Verdict::PartlyCorrect, credit: Some(credit), message }
        }
        Credit::Absolute(_) => {
            Opinion { verdict: Verdict::Accepted, credit: Some(credit), message }
        }
    }
}

fn number(text: &[u8], place: &str) -> Result<Points, String> {
    let word = String::from_utf8_lossy(text).split_whitespace().next().map(Points::parse);
    word.flatten().ok_or_else(|| {
        format!("gave `{}` in {place}, where a score belongs", clipped(&one_line(text), 40))
    })
}

pub fn one_line(text: &[u8]) -> String {
    let words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    clipped(&words.take(MESSAGE_WIDTH).map(visible).collect::<Vec<_>>().join(" "), MESSAGE_WIDTH)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TESTLIB: CheckerStyle = CheckerStyle::Testlib(TestlibScales {
        points: Scale::OutOf(1),
        partially_correct: Scale::OutOf(100),
    });
    const ICPC: CheckerStyle = CheckerStyle::Icpc(ScoreFiles::Optional);

    /// The verdict and share for a test worth 8 points, or "JE".
    fn outcome(
        style: CheckerStyle,
        status: i32,
        [stdout, stderr]: [&str; 2],
        files: &[(&str, &str)],
    ) -> String {
        let file = |name: &str| {
            files
                .iter()
                .find(|(end, _)| name.ends_with(end))
                .map(|(_, text)| text.as_bytes().into())
        };
        let said =
            Statement { status, stdout: stdout.as_bytes(), stderr: stderr.as_bytes(), file: &file };
        match read(style, &said, &Test { points: Some(8.into()), ..Test::default() }) {
            Ok(Opinion { verdict, credit: Some(Credit::Fraction(share)), .. }) => {
                format!("{verdict} {share}")
            }
            Ok(opinion) => opinion.verdict.to_string(),
            Err(_) => "JE".into(),
        }
    }

    #[test]
    fn testlib_endings() {
        for (status, stderr, expected) in [
            (0, "ok 3 numbers", "AC"),
            (1, "wrong answer got\npartially correct (100)", "WA"),
            (2, "wrong output format", "WA"),
            (3, "FAIL", "JE"),
            (7, "points 0.25 close", "PC 0.25"),
            (7, "points 0", "WA"),
            (7, "points 1.5", "JE"),
            (3, "partially correct (3) few", "PC 0.03"),
            (99, "", "JE"),
        ] {
            assert_eq!(outcome(TESTLIB, status, ["", stderr], &[]), expected, "{stderr}");
        }
    }

    #[test]
    fn what_only_hydro_reads_in_a_message_is_refused_there() {
        let scale = Scale::FractionOrPercent;
        let hydro =
            CheckerStyle::Testlib(TestlibScales { points: scale, partially_correct: scale });
        assert_eq!(outcome(hydro, 1, ["", "wrong answer score(3) close"], &[]), "JE");
        assert_eq!(outcome(hydro, 1, ["", "wrong answer found score(3)"], &[]), "WA");
        assert_eq!(outcome(TESTLIB, 1, ["", "wrong answer score(3) close"], &[]), "WA");
    }

    #[test]
    fn icpc_endings() {
        let (score, share) = (("score.txt", "2\n"), ("score_multiplier.txt", "0"));
        for (status, files, expected) in [
            (42, &[][..], "AC"),
            (43, &[], "WA"),
            (0, &[], "JE"),
            (42, &[score], "PC 0.25"),
            (42, &[share], "PC 0"),
            (42, &[score, share], "JE"),
            (43, &[score], "JE"),
            (42, &[("score.txt", "9")], "JE"),
        ] {
            assert_eq!(outcome(ICPC, status, ["", ""], files), expected, "{status} {files:?}");
        }
    }

    #[test]
    fn cms_and_lemon_endings() {
        let cms =
            |status, stdout| outcome(CheckerStyle::Cms, status, [stdout, "translate:partial"], &[]);
        assert_eq!(
            [cms(0, "1.0\n"), cms(0, "0.5\n"), cms(0, "0"), cms(0, ""), cms(1, "1")],
            ["AC", "PC 0.5", "WA", "JE", "JE"]
        );
        let lemon = |score| outcome(CheckerStyle::Lemon, 0, ["", ""], &[("score", score)]);
        assert_eq!(["8", "2", "0", "-1", "x"].map(lemon), ["AC", "PC 0.25", "WA", "JE", "JE"]);
    }
}
