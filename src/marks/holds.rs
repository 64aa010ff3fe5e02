//! Which scores wait for the teacher, since the points may have been lost through juror's doing.

use crate::model::text::visible;
use crate::model::{Attempt, Cause, Doubt, GradedClass, Host, Verdict, override_line};

const LONGEST_QUOTE: usize = 200;
/// Another version of a compiler or an interpreter may be all that causes these.
const TOOLCHAIN_VERDICTS: [Verdict; 4] =
    [Verdict::CompileError, Verdict::RuntimeError, Verdict::TimeLimit, Verdict::MemoryLimit];

/// Why the attempt's score is held, if it is.
pub fn doubt(class: &GradedClass, problem: usize, attempt: &Attempt) -> Option<Doubt> {
    if attempt.is_accepted {
        return None;
    }
    let mut own = attempt.result.doubt.clone();
    own.take_if(|it| it.cause == Cause::Driver && driver_works_for_others(class, problem, attempt));
    own.or_else(|| unequal_hosts(&class.hosts, attempt).map(Doubt::of_environment))
}

/// Whether other programs get past the place in the problem's own code where this one fails.
fn driver_works_for_others(class: &GradedClass, problem: usize, failed: &Attempt) -> bool {
    let all = class.students.iter().filter_map(|student| student.cells[problem].attempt());
    let peers = all.filter(|it| it.language == failed.language).map(|it| &it.result.tests);
    let built: Vec<_> = peers.filter(|tests| !tests.is_empty()).collect();
    let tests = failed.result.tests.iter().enumerate();
    let mut crashes = tests.filter(|(_, test)| test.verdict == Verdict::RuntimeError);
    !built.is_empty()
        && crashes.all(|(at, _)| built.iter().any(|tests| tests[at].verdict == Verdict::Accepted))
}

/// A run is stopped just past its limit, so nothing tells a near miss from an endless loop.
fn unequal_hosts(hosts: &[Host], attempt: &Attempt) -> Option<String> {
    let (score, tests) = (&attempt.result.score, &attempt.result.tests);
    let lost_to = |verdict: &Verdict| {
        score.points != score.max_points
            && (score.verdict == *verdict || tests.iter().any(|test| test.verdict == *verdict))
    };
    if differ(hosts.iter().map(|host| &host.processor)) && lost_to(&Verdict::TimeLimit) {
        return Some("it got TLE, and the class was judged on different processors".into());
    }
    let id = attempt.language_id.as_ref()?;
    let verdict = TOOLCHAIN_VERDICTS.into_iter().find(lost_to)?;
    differ(hosts.iter().filter_map(|host| host.toolchains.get(id))).then(|| {
        format!("it got {verdict}, and the class was judged with different toolchains for {id}")
    })
}

fn differ<'a>(values: impl Iterator<Item = &'a String> + Clone) -> bool {
    values.clone().min() != values.max()
}

/// The lines for the overrides file that would settle the doubt.
pub fn choices(student: &str, problem: &str, attempt: &Attempt, doubt: &Doubt) -> Vec<String> {
    let using = |files: Vec<&str>| override_line(&[vec!["use", student, problem], files].concat());
    let mut choices = match &doubt.cause {
        Cause::LeftOut(files) => {
            vec![using([&attempt.name].into_iter().chain(files).map(String::as_str).collect())]
        }
        Cause::Rivals(files) => files.iter().map(|file| using(vec![file])).collect(),
        Cause::Environment | Cause::Driver => Vec::new(),
    };
    choices.push(override_line(&["accept", student, problem]));
    choices
}

/// The reason, followed by the first error that the compiler or the program printed.
pub fn with_first_error(reason: &str, Attempt { result, .. }: &Attempt) -> String {
    let of_tests = result.tests.iter().flat_map(|test| {
        let stderr = test.detail.as_ref().map(|detail| &detail.stderr);
        stderr.into_iter().chain([&test.message])
    });
    let mut lines = [&result.message].into_iter().chain(of_tests).flat_map(|text| text.lines());
    let is_error = |line: &&str| {
        ["error:", "error[", "Error:", "undefined"].iter().any(|it| line.contains(it))
    };
    let line = lines.clone().find(is_error).or(lines.next()).unwrap_or_default();
    format!("{reason} ({})", visible(&line[..line.floor_char_boundary(LONGEST_QUOTE)]))
}
