//! What a problem asks of a judge, beyond one input and one answer for each test.
//!
//! Every field is named here, so that a new one does not compile until it is accounted for. Those
//! that every writer deals with itself are bound to `_`.

use std::collections::BTreeSet;

use crate::model::{Building, Checking, Customs, Kind, Task, Test};
use crate::package::parts::olympiad;
use crate::package::settings::read_settings;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Feature {
    NamedFiles,
    Interactor,
    Manager,
    OutputOnly,
    TwoSteps,
    UnitTests,
    Passes,
    Grader,
    Prompts,
    Factors,
    Languages,
    Processes,
    Flags,
    Make,
    Forbidden,
    MemoryChecks,
    Commands,
    Arguments,
    CodeLimit,
    OutputLimit,
    BuildLimits,
    Hints,
    EvalMacro,
    EvalGrader,
    JudgeFiles,
    JudgeSeesSubmission,
}

impl Feature {
    /// It follows "the problem has".
    pub fn name(self) -> &'static str {
        match self {
            Self::NamedFiles => "named files for input or output (input_file, output_file)",
            Self::Interactor => "an interactor",
            Self::Manager => "a manager (a communication task)",
            Self::OutputOnly => "outputs to hand in (an output-only task)",
            Self::TwoSteps => "two steps (a two-step task)",
            Self::UnitTests => "unit tests",
            Self::Passes => "several passes",
            Self::Grader => "a grader of its own for groups",
            Self::Prompts => "prompts that are ignored",
            Self::Factors => "time or memory multipliers for some languages",
            Self::Languages => "a list of allowed languages",
            Self::Processes => "programs that may start processes (allow_processes)",
            Self::Flags => "compiler flags",
            Self::Make => "a build by make",
            Self::Forbidden => "forbidden names (forbid)",
            Self::MemoryChecks => "a check of memory (check_memory)",
            Self::Commands => "tests that are commands",
            Self::Arguments => "tests with arguments or files for the program",
            Self::CodeLimit => "a limit on the size of code",
            Self::OutputLimit => "an output limit",
            Self::BuildLimits => "limits for the compiler",
            Self::Hints => "hints",
            Self::EvalGrader => "a grader that depends on the macro EVAL",
            Self::EvalMacro => "the macro EVAL for submissions",
            Self::JudgeFiles => "files in its checker's working folder",
            Self::JudgeSeesSubmission => "the submission in its checker's working folder",
        }
    }

    /// Whether a target that lacks it is still worth having: judges set these for a whole site,
    /// or they decide no mark.
    pub fn is_dispensable(self) -> bool {
        use Feature::*;
        matches!(
            self,
            CodeLimit
                | OutputLimit
                | BuildLimits
                | Hints
                | EvalMacro
                | JudgeFiles
                | JudgeSeesSubmission
        )
    }
}

pub fn of(task: &Task) -> BTreeSet<Feature> {
    let Task {
        name: _,
        title: _,
        folders: _,
        kind,
        tests,
        scoring: _,
        line_ends: _,
        ignores_prompts,
        building,
        checking: Checking { checkers: _, grader, max_passes, limits: _ },
        customs,
        time_factors,
        memory_factors,
    } = task;
    let Building {
        additions,
        limits,
        code_limit,
        languages,
        right_solutions: _,
        // Only commands and Makefiles use the program's name.
        program: _,
        allows_processes,
        flags,
        uses_make,
        forbidden,
    } = building;
    let of_kind = match kind {
        Kind::Batch(files) => files.all().next().map(|_| Feature::NamedFiles),
        Kind::Interactive(_) => Some(Feature::Interactor),
        Kind::Suite(_) => Some(Feature::UnitTests),
        Kind::Communication(..) => Some(Feature::Manager),
        Kind::OutputOnly(..) => Some(Feature::OutputOnly),
        Kind::TwoStep => Some(Feature::TwoSteps),
    };
    // A program in a language without a driver fails on any judge.
    let has_driver = |id: &String| additions.iter().any(|it| it.language.as_ref() == Some(id));
    // A judge's program that names the submission's code is refused where it is adapted.
    let Customs { limits_stderr: _, gives_own_data, gives_submission, code_name: _, test_names } =
        customs;
    let has_judge = task.judges().next().is_some();
    let has_eval = *flags == olympiad::eval_flags();
    let mut added_code = additions.iter().flat_map(|it| read_settings(&it.file.path));
    let needs_eval = has_eval && added_code.any(|text| text.contains("EVAL"));
    let mut all = vec![
        (Feature::Passes, max_passes.is_some()),
        (Feature::Grader, grader.is_some()),
        (Feature::Prompts, *ignores_prompts),
        (
            Feature::Factors,
            time_factors.values().chain(memory_factors.values()).any(|it| *it != 1.0),
        ),
        (Feature::Languages, !languages.iter().flatten().all(has_driver)),
        (Feature::Processes, *allows_processes),
        (Feature::Flags, !flags.is_empty() && !has_eval),
        (Feature::EvalMacro, has_eval),
        (Feature::EvalGrader, needs_eval),
        (Feature::Make, *uses_make),
        (Feature::Forbidden, !forbidden.is_empty()),
        (Feature::CodeLimit, code_limit.is_some()),
        (Feature::BuildLimits, limits.time.is_some() || limits.memory.is_some()),
        (Feature::JudgeFiles, has_judge && (*gives_own_data || test_names.is_some())),
        (Feature::JudgeSeesSubmission, has_judge && *gives_submission),
    ];
    for test in tests {
        let Test {
            name: _,
            input: _,
            answer: _,
            limits,
            comparison: _,
            ignore_case: _,
            points: _,
            weight: _,
            pass_fail: _,
            unscored: _,
            validations: _,
            checker_args: _,
            checker_variables: _,
            args,
            files,
            checks_memory,
            visible: _,
            command,
            hint,
        } = test;
        let is_command = command.as_ref().is_some_and(|it| {
            it.shell.is_some()
                || it.checks_more()
                || test.expected_status() != 0
                || test.answer.is_none()
        });
        all.extend([
            (Feature::OutputLimit, limits.output.is_some()),
            (
                Feature::Arguments,
                !(args.is_empty() && (files.is_empty() || kind.suite().is_some())),
            ),
            (Feature::MemoryChecks, *checks_memory),
            (Feature::Commands, is_command),
            (Feature::Hints, hint.is_some()),
        ]);
    }
    all.into_iter().filter(|(_, is_used)| *is_used).map(|(it, _)| it).chain(of_kind).collect()
}
