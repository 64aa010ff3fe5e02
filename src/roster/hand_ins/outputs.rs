//! Which of a student's files are the outputs for an output-only problem.

use std::collections::BTreeSet;

use crate::model::text::listed;
use crate::submission::Context;
use crate::submission::files::File;
use crate::submission::outputs::{self, Outputs};

/// `None` if nothing looks like an output for it.
pub fn outputs_for(
    files: &[File],
    student: &str,
    problem: usize,
    context: &Context,
) -> Option<Outputs> {
    let task = &context.problems[problem];
    let is_alone = context.problems.iter().filter(|it| it.kind.is_output_only()).count() == 1;
    // The number of a test is easily taken for that of a problem, so a folder's name goes first.
    let claimed = |file: &File| {
        let folder =
            file.inner.parent().map(|folder| context.names.claim(folder, student).problems);
        let own = || (!is_alone).then(|| context.names.claim(&file.inner, student).problems);
        folder.filter(|problems| !problems.is_empty()).or_else(own).unwrap_or_default()
    };
    let claims: Vec<_> = files.iter().map(claimed).collect();
    let is_meant = |at: usize| claims[at].contains(&problem) || claims[at].is_empty() && is_alone;
    outputs::find(files.iter().enumerate().filter(|(at, _)| is_meant(*at)), task).or_else(|| {
        let may_be_meant = |at: &usize| is_meant(*at) || claims[*at].is_empty();
        let unclear = (0..files.len()).filter(may_be_meant);
        let used: BTreeSet<_> =
            unclear.filter(|at| outputs::is_called_output(&files[*at])).collect();
        let names: Vec<_> = used.iter().map(|at| files[*at].name()).collect();
        let (names, example) = (listed(&names), outputs::example_name(task));
        let reason = format!("no output is named like {}/{example}; found {names}", task.name);
        (!used.is_empty()).then_some(Outputs { bundle: Err(reason), used })
    })
}
