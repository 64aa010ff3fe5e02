//! The example submissions of an ICPC package.

use std::path::Path;

use crate::model::text::visible;
use crate::model::{Points, Result, Solution, Submission, Verdict};
use crate::package::export::draft::{Draft, extension, file_name, plain_name};

const LABELS: [&str; 3] = ["wrong_answer", "time_limit_exceeded", "run_time_error"];

/// With `accepts_part`, the judge calls a solution accepted as soon as it earns any points.
pub fn write(draft: &mut Draft, accepts_part: bool) -> Result<()> {
    let authoring = &draft.problem.authoring;
    let reference = authoring.reference.as_ref().and_then(Submission::source);
    let unlisted =
        reference.filter(|it| authoring.solutions.iter().all(|own| own.source.path != it.path));
    if let Some(source) = unlisted {
        copy(draft, "accepted", &source.path)?;
    }
    for solution in &authoring.solutions {
        match label(draft, solution, accepts_part)? {
            Some(label) => copy(draft, label, &solution.source.path)?,
            None => draft.note(format!(
                "the solution {} is left out, since no folder of the format fits it",
                visible(&solution.name)
            )),
        }
    }
    if !draft.folder.join("submissions/accepted").exists() {
        draft.note("the format wants a solution in submissions/accepted, and the problem has none");
    }
    Ok(())
}

/// Where its own label does not tell, the solution is run.
fn label(draft: &Draft, solution: &Solution, accepts_part: bool) -> Result<Option<&'static str>> {
    if solution.is_right() && solution.label != "partially_accepted" {
        return Ok(Some("accepted"));
    }
    let own = LABELS.into_iter().find(|it| *it == solution.label);
    if own.is_some() && !accepts_part {
        return Ok(own);
    }
    let Some(score) = draft.host.score(&draft.problem.task, &solution.source)? else {
        return Ok(own);
    };
    Ok(match score.verdict {
        Verdict::Accepted => own.or(Some("accepted")),
        _ if accepts_part && score.points > Some(Points::default()) => Some("partially_accepted"),
        _ if own.is_some() => own,
        Verdict::WrongAnswer | Verdict::OutputLimit => Some(LABELS[0]),
        Verdict::TimeLimit => Some(LABELS[1]),
        Verdict::RuntimeError | Verdict::MemoryLimit => Some(LABELS[2]),
        Verdict::PartlyCorrect | Verdict::CompileError | Verdict::Skipped | Verdict::JudgeError => {
            None
        }
    })
}

fn copy(draft: &mut Draft, label: &str, path: &Path) -> Result<()> {
    let stem = plain_name(&file_name(&path.with_extension("")));
    let name = if path.is_dir() { stem.clone() } else { format!("{stem}.{}", extension(path)) };
    // A namesake gets a folder, since the name of its file may matter.
    let places = (1..).map(|number| match number {
        1 => (name.clone(), name.clone()),
        _ if path.is_dir() => (format!("{stem}-{number}"), format!("{stem}-{number}")),
        _ => (format!("{stem}-{number}"), format!("{stem}-{number}/{name}")),
    });
    let folder = Path::new("submissions").join(label);
    let mut free = places.filter(|(top, _)| !draft.folder.join(&folder).join(top).exists());
    let (_, place) = free.next().expect("there is no end of numbers");
    draft.copy(folder.join(place), path)
}
