//! Which of several programs for one problem is the latest attempt, where that can be told.

use std::cmp::Ordering;

use jiff::{SignedDuration, Timestamp};

use super::files::File;
use super::names::{NameVersion, ProblemNames, folded, is_among, is_archive, stems};

/// Files whose times are closer than this may just have been copied one after the other.
pub const COPYING_TIME: SignedDuration = SignedDuration::from_secs(120);

/// A program's first file.
pub struct Contender<'a> {
    pub file: &'a File,
    pub language: &'a str,
    /// Whether the file's own name is the problem's.
    pub is_named: bool,
}

/// Whether `a` is a later attempt than `b`. Where the signs disagree, it is not.
pub fn supersedes(a: &Contender, b: &Contender, names: &ProblemNames) -> bool {
    let (stems_a, stems_b) = (stems(&a.file.inner), stems(&b.file.inner));
    let [marks_a, marks_b] = [&stems_a, &stems_b]
        .map(|stems| stems.iter().map(|it| NameVersion::of(it)).collect::<Vec<_>>());
    let is_uploaded = a.file.upload.is_some();
    let are_versions = |(a, b): (&NameVersion, &NameVersion)| {
        let counts_attempts = (a.is_sure && b.is_sure)
            || a.number == b.number
            || a.number.min(b.number) == 0
            || is_among(a.base, "main solution")
            || !names.claim(a.base.as_ref(), "").problems.is_empty();
        folded(a.base) == folded(b.base) && counts_attempts
    };
    let has_same_name = marks_a.last().zip(marks_b.last()).is_some_and(are_versions);
    let has_same_path =
        marks_a.len() == marks_b.len() && marks_a.iter().zip(&marks_b).all(are_versions);
    // `q1/main.c` and `q2/main.c` are not two attempts, whatever their times.
    if a.language != b.language
        || !(has_same_path || (a.is_named && b.is_named) || (has_same_name && in_archives(a, b)))
    {
        return false;
    }
    if is_uploaded && has_same_path && a.file.upload != b.file.upload {
        return a.file.upload > b.file.upload;
    }
    let numbers = |marks: &[NameVersion]| marks.iter().map(|mark| mark.number).collect::<Vec<_>>();
    let by_number =
        if has_same_path { numbers(&marks_a).cmp(&numbers(&marks_b)) } else { Ordering::Equal };
    let by_time = order(a.file.received, b.file.received).then(order(a.file.edited, b.file.edited));
    by_number.is_ge() && by_time.is_ge() && by_number.then(by_time).is_gt()
}

/// Whether the two lie at the same place in archives of different names.
fn in_archives(a: &Contender, b: &Contender) -> bool {
    let [mut a, mut b] = [a, b].map(|it| it.file.inner.iter());
    let tops = [a.next(), b.next()];
    tops.iter().flatten().all(|top| is_archive(top.as_ref())) && a.eq(b)
}

fn order(a: Option<Timestamp>, b: Option<Timestamp>) -> Ordering {
    match a.zip(b) {
        Some((a, b)) if a.duration_since(b).abs() > COPYING_TIME => a.cmp(&b),
        _ => Ordering::Equal,
    }
}
