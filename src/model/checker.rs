//! A problem's own programs that judge an output, and the conventions that they follow.

use std::time::Duration;

use super::{Credit, Points, Source};

/// A checker or an interactor. Helper files such as `testlib.h` are in `source.additions`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checker {
    pub source: Source,
    pub style: CheckerStyle,
}

/// How a checker is called, and how it answers. Any other ending is a judge error.
///
/// A test's `checker_args` follow the arguments listed here. For a test without an answer,
/// `ANSWER` is an empty file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum CheckerStyle {
    /// `checker INPUT OUTPUT ANSWER`, with the message on stderr. Exit 0 is AC; 1 and 2 (also 4
    /// and 8, for surplus and missing output) are WA; 3 is the checker's own failure; 7 comes
    /// with `points X`. `partially correct (N)` comes with any status, so stderr is read first.
    ///
    /// An interactor is `interactor INPUT RESULT_FILE ANSWER`, talks on stdin and stdout, and
    /// ends alike. If it accepts and the problem has checkers, they get RESULT_FILE as OUTPUT.
    Testlib(TestlibScales),
    /// `validator INPUT ANSWER FEEDBACK_DIR/ < OUTPUT`, with the slash. Exit 42 is AC and 43 is
    /// WA. Messages are in `judgemessage.txt` and `teammessage.txt` in the feedback folder.
    ///
    /// An interactor has the same arguments and talks on stdin and stdout.
    Icpc(ScoreFiles),
    /// `checker INPUT ANSWER OUTPUT`; must exit 0. The first line of stdout is the fraction
    /// earned, from 0 to 1, and that of stderr is the message, where `translate:success`,
    /// `translate:wrong` and `translate:partial` stand for stock texts.
    ///
    /// An interactor is `manager FIFO_FROM_SUBMISSION FIFO_TO_SUBMISSION < INPUT`, with such a pair
    /// for each process, and ends alike.
    Cms,
    /// `checker INPUT OUTPUT ANSWER FULL_POINTS SCORE_FILE MESSAGE_FILE`; must exit 0.
    /// FULL_POINTS is the test's `points`, which is whole. SCORE_FILE must get a number from 0
    /// up, and the fraction earned is their ratio, or at most 1. There are no such interactors.
    Lemon,
}

/// What the numbers in a testlib checker's message mean; each judge has its own idea.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct TestlibScales {
    /// For `points X`.
    pub points: Scale,
    /// For `partially correct (N)`.
    pub partially_correct: Scale,
}

impl Default for TestlibScales {
    fn default() -> Self {
        Self { points: Scale::OutOf(1), partially_correct: Scale::OutOf(100) }
    }
}

/// What a checker's number is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Scale {
    /// This number is full marks.
    OutOf(u16),
    /// This number, or any above it, is full marks.
    UpTo(u16),
    /// A fraction up to 1, and above that a percentage.
    FractionOrPercent,
    /// The test's score itself.
    Absolute,
    /// The problem gives no partial credit: any number earns nothing.
    Nothing,
    /// What the problem's home judge makes of the number is not known: a judge error.
    Unknown,
}

impl Scale {
    /// What `number` earns on a test worth `full`, or why it is out of range: a judge error.
    ///
    /// Full marks are AC, nothing is WA, and the rest is PC.
    pub fn credit(self, number: &Points, full: Option<&Points>) -> Result<Credit, String> {
        let most = match self {
            Self::Nothing => return Ok(Credit::Fraction(Points::default())),
            Self::Unknown => {
                return Err(format!("gave the score {number}, on a scale that is not known"));
            }
            Self::OutOf(most) => Points::from(i64::from(most)),
            Self::UpTo(most) if *number > Points::from(i64::from(most)) => number.clone(),
            Self::UpTo(most) => Points::from(i64::from(most)),
            Self::FractionOrPercent if *number <= Points::from(1) => Points::from(1),
            Self::FractionOrPercent => Points::from(100),
            Self::Absolute => match full {
                Some(full) => full.clone(),
                None => return Ok(Credit::Absolute(number.clone())),
            },
        };
        if number.is_negative() || *number > most {
            return Err(format!(
                "gave the score {number}, which does not lie between 0 and {most}"
            ));
        }
        Ok(Credit::Fraction(number.over(&most).unwrap_or(Points::from(1))))
    }
}

/// What an ICPC validator's `score.txt` and `score_multiplier.txt` mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum ScoreFiles {
    /// They are not read.
    Ignored,
    /// With exit 42, `score.txt` must hold the test's score, which may be any number: the test
    /// is AC with a [`Credit::Absolute`]. With exit 43 it is not read.
    Required,
    /// As [`Self::Required`], but without `score.txt` the test earns its `points`.
    Allowed,
    /// With exit 42, either `score.txt` holds a score from 0 to the test's `points` (see
    /// [`Scale::Absolute`]), or `score_multiplier.txt` a fraction from 0 to 1, or neither is
    /// written and the test earns all. Less than all is PC, even 0. It is a judge error to write
    /// both; to write either with exit 43 or for a `pass_fail` test; or, for a test without
    /// `points`, to accept without `score.txt`.
    Optional,
}

/// A problem's limits for a compiler or a checker. `None` leaves the judge's default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct ToolLimits {
    pub time: Option<Duration>,
    /// In bytes.
    pub memory: Option<u64>,
    /// In bytes.
    pub output: Option<u64>,
}

/// A program that reads a test's input on stdin and says whether it is legal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Validator {
    pub source: Source,
    /// The exit status that means legal: 0, or 42 in ICPC packages.
    pub success: u8,
    /// Whether its first argument is the name of a file that holds the input.
    pub names_input: bool,
    /// Whether it reads and judges the test's answer instead.
    pub judges_answer: bool,
}

/// One run of a validator on a test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Validation {
    /// Its index among the problem's validators.
    pub validator: usize,
    pub arguments: Vec<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scale_reads_a_quarter_in_its_own_way() {
        let quarter = Ok(Credit::Fraction(Points::from(1).shared_by(4)));
        let credit =
            |scale: Scale, text| scale.credit(&Points::parse(text).unwrap(), Some(&8.into()));
        assert_eq!(credit(Scale::OutOf(1), "0.25"), quarter);
        assert_eq!(credit(Scale::OutOf(200), "50"), quarter);
        assert_eq!(credit(Scale::FractionOrPercent, "0.25"), quarter);
        assert_eq!(credit(Scale::FractionOrPercent, "25"), quarter);
        assert_eq!(credit(Scale::Absolute, "2"), quarter);
        assert!(credit(Scale::OutOf(1), "25").is_err());
        assert!(credit(Scale::Absolute, "9").is_err());
        assert!(credit(Scale::FractionOrPercent, "-1").is_err());
    }
}
