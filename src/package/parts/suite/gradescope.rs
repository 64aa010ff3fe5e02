//! What Gradescope's decorators, and its `@GradedTest` for Java, say about a test.

use super::code::{CodeFile, ListedTest};
use crate::model::{Diagnostic, FileSpan, Points, Result};
use crate::syntax::Declared;

/// An error means that the weight is not a number that can be read without running the file.
pub fn weight(code: &[CodeFile], test: &ListedTest) -> Result<Option<Points>> {
    let (file, function) = test.function;
    let written = match function.mark(&["weight", "partial_credit", "GradedTest"]) {
        None => return Ok(function.mark(&["leaderboard"]).map(|_| Points::default())),
        Some(mark) if mark.name == "GradedTest" => mark.argument("max_score").unwrap_or("1"),
        Some(mark) => mark.arguments.first().map_or("", |(_, value)| value),
    };
    let own = &code[file];
    let members = own.types().into_iter().filter(|it| it.span.contains(&function.span.start));
    let constants = members.rev().flat_map(|it| &it.members).chain(&own.found.all);
    let number = |written: &str| {
        let written = written.trim();
        let value = constants.clone().find_map(|it| match &it.kind {
            Declared::Variable(value) if it.name == written => Some(&**value),
            _ => None,
        });
        Points::parse(value.unwrap_or(written).trim_end_matches(['d', 'f']))
    };
    let weight = match written.split_once('/') {
        Some((over, under)) => number(over).zip(number(under)).and_then(|(a, b)| a.over(&b)),
        None => number(written),
    };
    let Some(weight) = weight.filter(|it| !it.is_negative()) else {
        let span = Some(FileSpan {
            text: own.text.clone(),
            bytes: function.span.start..function.span.start + 1,
        });
        let error =
            Diagnostic::at(&own.file.path, format!("cannot read the weight of {}", function.name));
        return Err(Diagnostic { span, ..error }
            .help("write it as a number, 0 or more")
            .into_error());
    };
    Ok(Some(weight))
}

/// Whether feedback may show it, where that is said. What Gradescope shows later stays hidden.
pub fn visibility(test: &ListedTest) -> Option<bool> {
    let function = test.function.1;
    if function.mark(&["hide_errors"]).is_some() {
        return Some(false);
    }
    let written = match function.mark(&["visibility", "GradedTest"])? {
        mark if mark.name == "GradedTest" => mark.argument("visibility")?,
        mark => &mark.arguments.first()?.1,
    };
    Some(written.trim_matches(['"', '\'']) == "visible")
}
