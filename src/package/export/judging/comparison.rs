//! A checker that stands in for a comparison that the target does not have.

use super::program::{Code, Program};
use crate::model::{Comparison, IcpcFlags, Result, Rule};
use crate::package::export::draft::Draft;

/// It has testlib's style.
pub fn checker_for(rule: Rule, draft: &mut Draft) -> Result<Program> {
    let Rule { comparison, mut ignore_case } = rule;
    let mut tolerances = [None; 2];
    let spacing = match comparison {
        Comparison::Exact => "BYTES",
        Comparison::Lines => "LINES",
        Comparison::Hydro => {
            draft.note("unlike on Hydro, a last line of only blanks is forgiven");
            "LINES"
        }
        Comparison::Tokens => "TOKENS",
        Comparison::Float(tolerance) => {
            tolerances = [Some(tolerance); 2];
            "TOKENS"
        }
        Comparison::Icpc(IcpcFlags {
            case_sensitive,
            space_change_sensitive,
            absolute_tolerance,
            relative_tolerance,
        }) => {
            ignore_case |= !case_sensitive;
            tolerances = [absolute_tolerance, relative_tolerance];
            if space_change_sensitive { "TOKENS_AND_SPACES" } else { "TOKENS" }
        }
        Comparison::WhiteDiff | Comparison::LemonTokens => "TOKENS_IN_LINES",
        Comparison::DmojStandard => "TOKENS_IN_FILLED_LINES",
        Comparison::Numbers(_)
        | Comparison::Rounded
        | Comparison::HydroStrict
        | Comparison::LemonLines
        | Comparison::LemonReals { .. }
        | Comparison::DmojFloats { .. } => {
            let refusal = draft.refusal(format!("the comparison `{comparison}`"));
            return Err(refusal.help("choose another with --compare"));
        }
    };
    if rule.ignore_case {
        draft.note("case is ignored for the letters A to Z only");
    }
    let [absolute, relative] = tolerances.map(|it| it.unwrap_or(-1.0));
    let text = format!(
        "#define SPACING {spacing}\n#define IGNORES_CASE {ignore_case}\n\
         #define ABSOLUTE_TOLERANCE {absolute:e}\n#define RELATIVE_TOLERANCE {relative:e}\n\
         #define INTEGERS_ARE_EXACT {}\n\n{}",
        matches!(comparison, Comparison::Float(_)),
        include_str!("compare.cpp"),
    );
    let main = Some(Code { language: "cpp".into(), extension: "cpp".into(), text });
    Ok(Program { name: "compare.cpp".into(), main, others: Vec::new() })
}
