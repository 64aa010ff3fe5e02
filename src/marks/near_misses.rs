//! Tells the teacher of students whom a more lenient setting would pass.

use std::collections::BTreeMap;

use crate::model::text::{listed, visible};
use crate::model::units::count;
use crate::model::{Attention, GradedClass, Leniency};

/// How a leniency is spoken of.
struct Wording {
    cause: &'static str,
    key: String,
    flag: String,
}

/// One note for each problem and setting, with the settings that pass the most students first.
pub fn notes(class: &GradedClass) -> Vec<Attention> {
    let mut notes = Vec::new();
    for (at, problem) in class.problems.iter().enumerate() {
        let mut by_setting = BTreeMap::<_, Vec<_>>::new();
        for student in &class.students {
            if let Some(attempt) = student.cells[at].attempt().filter(|it| !it.near_miss.is_empty())
            {
                by_setting.entry(&attempt.near_miss).or_default().push(student.name.clone());
            }
        }
        let mut groups: Vec<_> = by_setting.into_iter().collect();
        groups.sort_by_key(|(_, students)| std::cmp::Reverse(students.len()));
        notes.extend(
            groups.iter().map(|(setting, students)| note(&problem.name, setting, students)),
        );
    }
    notes
}

fn note(problem: &str, setting: &[Leniency], students: &[String]) -> Attention {
    let wordings: Vec<_> = setting.iter().map(Wording::of).collect();
    let each = |part: fn(&Wording) -> String| wordings.iter().map(part).collect::<Vec<_>>();
    let reason = format!(
        "{problem}: {} {} only on {} ({}), and would pass with {}, or {} in problem.toml",
        count(students.len(), "student"),
        if students.len() == 1 { "fails" } else { "fail" },
        listed(&each(|it| it.cause.into())),
        listed(students),
        each(|it| it.flag.clone()).join(" "),
        listed(&each(|it| it.key.clone())),
    );
    Attention::note(None, reason)
}

impl Wording {
    fn of(leniency: &Leniency) -> Self {
        let valued = |cause, name, value: &str| Self {
            cause,
            key: format!("{name} = \"{}\"", visible(value)),
            flag: format!("--{name} {}", visible(value)),
        };
        match leniency {
            Leniency::Prompts => valued("prompts", "prompts", "ignore"),
            Leniency::Case => Self {
                cause: "letter case",
                key: "ignore_case = true".into(),
                flag: "--ignore-case".into(),
            },
            Leniency::Spacing(rule) => valued("spacing", "compare", rule),
            Leniency::Rounding(rule) => valued("rounding", "compare", rule),
        }
    }
}
