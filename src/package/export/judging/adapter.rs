//! Wraps a program in `adapter.c`, `adapter.py` or `adapter.rs.in`, which translate between
//! conventions.

use super::program::{Code, Program};
use crate::model::{Checker, CheckerStyle, Points, Result, Scale, ScoreFiles, Validator};
use crate::package::export::draft::{Draft, quoted};
use crate::package::export::subtasks::Subtask;

const FRACTION_OR_PERCENT: f64 = -1.0;
const NO_CREDIT: f64 = -2.0;
const UNKNOWN_SCALE: f64 = 0.0;

/// How a target calls a checker or an interactor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    Icpc,
    Testlib,
    Cms,
}

/// What becomes of an output that is partly right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PartialCredit {
    /// The program's code shows no way to give any. If it does, that is a judge error.
    Absent,
    /// All points are for whole groups, so it is a wrong answer.
    Rejected,
    Counts,
}

/// The program that judges a problem's outputs, and what a target must know of it.
pub struct Fitting {
    pub program: Program,
    pub style: CheckerStyle,
    pub partial_credit: PartialCredit,
    pub arguments: Vec<String>,
    pub interacts: bool,
    /// The different full points of the tests that count.
    worths: Vec<Points>,
}

/// What the adapters are told.
struct Settings<'a> {
    from: &'static str,
    to: &'static str,
    partial: &'static str,
    scales: [f64; 2],
    interacts: bool,
    arguments: &'a [String],
}

impl Fitting {
    /// It is `None` where outputs are compared. Without `subtasks`, partial credit counts.
    pub fn of(draft: &mut Draft, subtasks: &[Subtask]) -> Result<Option<Self>> {
        let task = &draft.problem.task;
        let Checker { source, style } = match task.judges().collect::<Vec<_>>()[..] {
            [] => return Ok(None),
            [judge] => judge,
            _ if task.kind.interactor().is_some() => {
                return Err(draft.refusal("both an interactor and a checker"));
            }
            _ => return Err(draft.refusal("several checkers")),
        };
        let program = Program::read(source)?;
        let variables = task.tests[0].checker_variables.iter().map(|(name, _)| *name);
        let mut given = variables.chain(task.customs.code_name);
        if let Some(name) = given.find(|name| program.mentions(&[name])) {
            return Err(draft.refusal(format!("{}, which reads {name}", program.name)));
        }
        let gives_part = match style {
            CheckerStyle::Testlib(_) => {
                program.mentions(&["quitp", "_pc", "_points", "points ", "partially"])
            }
            CheckerStyle::Icpc(ScoreFiles::Ignored) => false,
            CheckerStyle::Icpc(_) => program.mentions(&["score"]),
            CheckerStyle::Cms | CheckerStyle::Lemon => true,
        };
        let scored: Vec<_> = subtasks.iter().filter(|it| !it.points.is_zero()).collect();
        let whole = scored.iter().filter(|it| it.is_all_or_nothing).count();
        let partial_credit = if !gives_part {
            PartialCredit::Absent
        } else if whole > 0 && whole == scored.len() {
            PartialCredit::Rejected
        } else if whole == 0 && scored.iter().all(|it| it.needs.is_empty()) {
            PartialCredit::Counts
        } else {
            let what = "which may give partial credit, and groups that must be passed whole";
            let refusal = draft.refusal(format!("{}, {what}", program.name));
            return Err(
                refusal.help("let all groups be scored by `all`, or none and without depends_on")
            );
        };
        if partial_credit == PartialCredit::Counts && task.scoring.whole_points {
            draft.note("only Hydro rounds partial credit down to whole points");
        }
        let arguments = draft.shared("checker's arguments", |it| it.checker_args.clone())?;
        let interacts = task.kind.interactor().is_some();
        let counted = task.tests.iter().enumerate().filter(|(at, test)| match subtasks {
            [] => test.visible,
            _ => scored.iter().any(|it| it.tests.contains(at)),
        });
        let mut worths: Vec<_> = counted.filter_map(|(_, test)| test.points.clone()).collect();
        worths.retain(|it| !it.is_zero());
        worths.dedup();
        Ok(Some(Self { program, style: *style, partial_credit, arguments, interacts, worths }))
    }

    /// For a checker in testlib's style that only accepts or rejects.
    pub fn plain(program: Program) -> Self {
        let (style, arguments) = (CheckerStyle::Testlib(Default::default()), Vec::new());
        Self {
            program,
            style,
            partial_credit: PartialCredit::Absent,
            arguments,
            interacts: false,
            worths: Vec::new(),
        }
    }

    pub fn adapted(self, to: Convention, draft: &Draft) -> Result<Program> {
        let name = self.program.name.clone();
        if self.program.mentions(&["juror-stderr"]) {
            let refusal = draft.refusal(format!("{name}, which an earlier export has adapted"));
            return Err(refusal.help("export the original problem"));
        }
        if self.interacts && self.style == CheckerStyle::Cms {
            return Err(draft.refusal(format!("{name}, which talks through named pipes")));
        }
        // An absolute score is a share only where all tests are worth the same.
        let absolute = |is_used: bool| match &self.worths[..] {
            [points] => Ok(points.nearest_float()),
            _ if !is_used || self.partial_credit == PartialCredit::Absent => Ok(UNKNOWN_SCALE),
            _ => {
                Err(draft.refusal(format!("{name}, which gives points to tests of unequal worth")))
            }
        };
        let scale = |scale| match scale {
            Scale::OutOf(most) | Scale::UpTo(most) => Ok(f64::from(most)),
            Scale::FractionOrPercent => Ok(FRACTION_OR_PERCENT),
            Scale::Absolute => absolute(true),
            Scale::Nothing => Ok(NO_CREDIT),
            Scale::Unknown => Ok(UNKNOWN_SCALE),
        };
        let (from, scales) = match self.style {
            CheckerStyle::Testlib(it) => {
                ("testlib", [scale(it.points)?, scale(it.partially_correct)?])
            }
            CheckerStyle::Icpc(ScoreFiles::Ignored) => ("icpc", [NO_CREDIT; 2]),
            CheckerStyle::Icpc(_) => {
                ("icpc", [absolute(self.program.mentions(&["score.txt"]))?; 2])
            }
            CheckerStyle::Cms => ("cms", [1.0; 2]),
            CheckerStyle::Lemon => ("lemon", [absolute(true)?; 2]),
        };
        let to = match to {
            Convention::Icpc => "icpc",
            Convention::Testlib => "testlib",
            Convention::Cms => "cms",
        };
        let partial = match self.partial_credit {
            PartialCredit::Absent => "absent",
            PartialCredit::Rejected => "rejected",
            PartialCredit::Counts => "counts",
        };
        let Self { program, arguments, interacts, .. } = self;
        wrap(program, &Settings { from, to, partial, scales, interacts, arguments: &arguments })
            .ok_or_else(|| {
                draft.refusal(format!("{name}, which follows another judge's convention")).help(
                    "juror adapts one file of C, C++ or Python 3, or one of Rust that accepts or \
                     rejects in testlib's style",
                )
            })
    }
}

/// The validator as one that exits with 42, if it can be made so. Where it is given no
/// arguments, it gets `usual`.
pub fn as_icpc_validator(validator: &Validator, usual: &[String]) -> Result<Option<Program>> {
    let program = Program::read(&validator.source)?;
    let is_grammar = |it: &Code| it.language == "checktestdata";
    if validator.success == 42 || program.main.as_ref().is_some_and(is_grammar) {
        return Ok(Some(program));
    }
    let settings = Settings {
        from: if validator.names_input { "named" } else { "plain" },
        to: "validator",
        partial: "absent",
        scales: [UNKNOWN_SCALE; 2],
        interacts: false,
        arguments: usual,
    };
    Ok(wrap(program, &settings))
}

fn wrap(mut program: Program, settings: &Settings) -> Option<Program> {
    let Settings { from, to, partial, scales, interacts, arguments } = settings;
    let values = [
        ("FROM", quoted(from)),
        ("TO", quoted(to)),
        ("PARTIAL", quoted(partial)),
        ("SCALE", format!("{:?}", scales[0])),
        ("PARTIAL_SCALE", format!("{:?}", scales[1])),
        ("INTERACTS", u8::from(*interacts).to_string()),
    ];
    let Code { language, text, .. } = program.main.as_mut()?;
    *text = match &language[..] {
        "c" | "cpp" => {
            let values =
                values.map(|(name, value)| format!("#define JUROR_{name} {value}\n")).concat();
            let arguments: String =
                arguments.iter().map(|it| format!(" {},", quoted(it))).collect();
            // It comes last, so that the program's own globals are ready when it calls `main`.
            let start = match &language[..] {
                "c" => {
                    "__attribute__((constructor)) static void juror_run(void) { juror_start((void *)main); }"
                }
                _ => "static bool juror_run = juror_start((void *)main);",
            };
            let adapter = include_str!("adapter.c");
            format!("{values}#define JUROR_ARGUMENTS{arguments}\n\n{adapter}\n{text}\n\n{start}\n")
        }
        "python" | "pypy" => {
            let values = values.map(|(name, value)| format!("{name} = {value}\n")).concat();
            let lines: String = text.lines().map(|it| format!("    {},\n", quoted(it))).collect();
            let arguments = quoted(arguments);
            let settings =
                format!("{values}ARGUMENTS = {arguments}\nSOURCE = \"\\n\".join([\n{lines}])");
            include_str!("adapter.py").replacen("# The settings go here.", &settings, 1)
        }
        // This adapter can neither add arguments nor give partial credit.
        "rust"
            if *from == "plain"
                || (*from, *partial, arguments.len()) == ("testlib", "absent", 0) =>
        {
            let (to, interacts) = (quoted(to), u8::from(*interacts));
            let settings =
                format!("const TO: &str = {to};\n    const INTERACTS: u8 = {interacts};");
            let adapter =
                include_str!("adapter.rs.in").replacen("// The settings go here.", &settings, 1);
            format!("{text}\n{adapter}")
        }
        _ => return None,
    };
    Some(program)
}
