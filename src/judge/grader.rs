//! Runs a problem's grader, which scores groups of tests.

use super::checker::note;
use super::conventions::one_line;
use super::limits::tool_limits;
use super::runners::{Runners, capture};
use super::verdict::tool_ending;
use crate::build::Program;
use crate::model::text::visible;
use crate::model::{Error, Points, Result, Task, Verdict};
use crate::sandbox;

/// The verdict and score that `grader` gives a group whose members have these.
pub fn grade(
    runners: &mut Runners,
    (task, grader): (&Task, &Program),
    args: &[String],
    members: &[(Verdict, Points)],
) -> Result<(Verdict, Points)> {
    let lines: String = (members.iter())
        .map(|(verdict, score)| format!("{} {}\n", code(*verdict), score.nearest_float()))
        .collect();
    let stdin = sandbox::sealed_copy(lines.as_bytes())
        .map_err(|cause| Error::cannot("hand the results to the grader", cause))?;
    let limits = tool_limits(task.checking.limits);
    let (facts, stdout) =
        runners.with(grader, |_, runner| capture(runner, grader, args, &stdin, limits))?;
    let failed = |how: String| {
        let name = task.checking.grader.as_ref().and_then(|source| source.path.file_name());
        let name = visible(name.unwrap_or_default().as_encoded_bytes());
        let said = one_line(grader.shown(&facts.stderr.tail).as_bytes());
        let colon = if said.is_empty() { "" } else { ": " };
        Error::judge(format!("the grader {name} {how}{colon}{said}"))
    };
    if !facts.succeeded() {
        return Err(failed(tool_ending(&facts, &limits)));
    }
    let printed = note(&stdout).map_err(|cause| Error::cannot("read the grader's word", cause))?;
    outcome(&String::from_utf8_lossy(&printed)).ok_or_else(|| {
        failed(format!("printed `{}` instead of a line like `AC 10`", one_line(&printed)))
    })
}

fn code(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "AC",
        Verdict::TimeLimit => "TLE",
        Verdict::RuntimeError | Verdict::MemoryLimit => "RTE",
        _ => "WA",
    }
}

fn outcome(printed: &str) -> Option<(Verdict, Points)> {
    let (code, score) = printed.trim().split_once(char::is_whitespace)?;
    let verdict = match code {
        "AC" => Verdict::Accepted,
        "WA" => Verdict::WrongAnswer,
        "TLE" => Verdict::TimeLimit,
        "RTE" => Verdict::RuntimeError,
        "MLE" => Verdict::MemoryLimit,
        "OLE" => Verdict::OutputLimit,
        _ => return None,
    };
    Some((verdict, Points::parse(score)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_verdict_with_one_score_is_read() {
        assert_eq!(outcome("AC 12.000000\n"), Some((Verdict::Accepted, 12.into())));
        assert_eq!(outcome("RTE\t-1\r\n"), Some((Verdict::RuntimeError, (-1).into())));
        for printed in ["", "AC", "JE 0", "AC nan", "AC 1\nAC 2", "10 AC"] {
            assert_eq!(outcome(printed), None, "{printed}");
        }
    }
}
