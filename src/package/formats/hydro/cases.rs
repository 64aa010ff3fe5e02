//! Hydro's tests and subtasks, which are listed or found from the names of the files.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::text::visible;
use crate::model::units::MIB;
use crate::model::{
    Combine, Diagnostic, Flaws, Group, Limits, Member, Package, Points, Result, Scoring, Test,
    Total, Variable,
};
use crate::package::files::{Folder, TemporaryFiles};
use crate::package::parts::{listed, pairing, subtasks};
use crate::package::settings::Table;

/// What the problem, a subtask or a test may set. The innermost limit wins.
#[derive(Clone, Default)]
struct Attributes {
    id: Option<u64>,
    time: Option<Duration>,
    memory: Option<u64>,
    score: Option<Points>,
}

struct Subtask {
    attributes: Attributes,
    combine: Combine,
    needs: Vec<String>,
    cases: Vec<(Attributes, Test)>,
}

pub fn read(
    folder: &Folder,
    yaml: &mut Table,
    problem: &mut Package,
    temporary: &mut TemporaryFiles,
) -> Result<()> {
    let time = yaml.time("time", "ms")?.unwrap_or(Duration::from_secs(1));
    let memory = yaml.size("memory", "M")?.unwrap_or(256 * MIB);
    let mut subtasks = listed_subtasks(folder, yaml, &mut problem.flaws, temporary)?;
    if subtasks.iter().all(|subtask| subtask.cases.is_empty()) {
        subtasks = discover(folder, subtasks, problem)?;
    }
    if subtasks.iter().all(|subtask| subtask.attributes.id.is_some()) {
        subtasks.sort_by_key(|subtask| subtask.attributes.id);
    }
    let ids =
        subtasks.iter().zip(1..).map(|(it, number)| it.attributes.id.unwrap_or(number).to_string());
    let ids: Vec<_> = ids.collect();
    let scores = share_out(&100.into(), subtasks.iter().map(|subtask| &subtask.attributes));
    let (mut tests, mut groups) = (Vec::new(), Vec::new());
    for ((subtask, score), id) in subtasks.into_iter().zip(scores).zip(&ids) {
        let Subtask { attributes, combine, needs, mut cases } = subtask;
        if cases.is_empty() {
            return Err(yaml.error("subtasks", format!("subtask {id} has no tests")));
        }
        if cases.iter().all(|(own, _)| own.id.is_some()) {
            cases.sort_by_key(|(own, _)| own.id);
        }
        let worths = match combine {
            Combine::Sum => share_out(&score, cases.iter().map(|(own, _)| own)),
            _ => cases.iter().map(|(own, _)| own.score.clone().unwrap_or(score.clone())).collect(),
        };
        let members =
            cases.into_iter().zip(worths).zip(1..).map(|(((own, test), worth), number)| {
                let checker_variables = variables(own.id.unwrap_or(number));
                let limits = Limits {
                    time: own.time.or(attributes.time).unwrap_or(time),
                    memory: own.memory.or(attributes.memory).unwrap_or(memory),
                    output: None,
                };
                let worth = if combine == Combine::Min { worth.min(score.clone()) } else { worth };
                tests.push(Test { limits, checker_variables, points: Some(worth.clone()), ..test });
                Member::test(tests.len() - 1, &worth)
            });
        let mut group = Group::new(combine, members.collect());
        group.name = (ids.len() > 1).then(|| format!("subtask {id}"));
        for needed in needs {
            match ids.iter().position(|id| *id == needed) {
                Some(at) => group.needs.push(at),
                None => {
                    let message = format!(
                        "subtask {id} needs {}, which is none, so that is ignored as on Hydro",
                        visible(needed)
                    );
                    problem.flaws.warnings.push(Diagnostic::at(yaml.file(), message));
                }
            }
        }
        groups.push(group);
    }
    problem.task.tests = tests;
    problem.task.scoring = Scoring { whole_points: true, ..subtasks::sum(yaml.file(), groups)? };
    problem.authoring.total = Some(Total::Usual(100.into()));
    Ok(())
}

/// A checker's environment. What only Hydro's site knows is the same for everybody.
fn variables(case: u64) -> Vec<(&'static str, Variable)> {
    const LANGUAGES: [(&str, &str); 6] = [
        ("cpp", "cc"),
        ("python", "py.py3"),
        ("rust", "rs"),
        ("javascript", "js"),
        ("pascal", "pas"),
        ("shell", "bash"),
    ];
    let text = |text: &str| Variable::Text(text.into());
    vec![
        ("HYDRO_TESTCASE", text(&case.to_string())),
        ("HYDRO_LANG", Variable::Language(&LANGUAGES)),
        ("HYDRO_TIME_USAGE", Variable::Milliseconds),
        ("HYDRO_MEMORY_USAGE", Variable::Mebibytes),
        ("HYDRO_DOMAIN", text("system")),
        ("HYDRO_RECORD", text("0")),
        ("HYDRO_USER", text("0")),
        ("HYDRO_CONTEST", text("")),
    ]
}

fn listed_subtasks(
    folder: &Folder,
    yaml: &mut Table,
    flaws: &mut Flaws,
    temporary: &mut TemporaryFiles,
) -> Result<Vec<Subtask>> {
    let mut cases = |owner: &mut Table, flaws: &mut Flaws| -> Result<Vec<_>> {
        let cases = owner.tables("cases")?.into_iter().zip(1..).map(|(mut case, number)| {
            let names = [case.text("input")?, case.text("output")?];
            let is_file = |name: &&str| !name.is_empty() && *name != "/dev/null";
            let names = names.each_ref().map(|name| name.as_deref().filter(is_file));
            let test = listed::test(&[folder], case.file(), names, number, temporary)?;
            let attributes = Attributes::take(&mut case)?;
            case.finish(&[], flaws)?;
            Ok((attributes, test))
        });
        cases.collect()
    };
    let listed = yaml.tables("subtasks")?;
    let loose = cases(yaml, flaws)?;
    if !loose.is_empty() {
        return Ok(vec![Subtask { cases: loose, ..Subtask::new(None, Combine::Sum) }]);
    }
    let subtasks = listed.into_iter().map(|mut table| {
        let rules = [("min", Combine::Min), ("max", Combine::Max), ("sum", Combine::Sum)];
        let combine = table.choice("type", &rules)?;
        let subtask = Subtask {
            attributes: Attributes::take(&mut table)?,
            combine: combine.unwrap_or(Combine::Min),
            needs: table.texts("if")?.unwrap_or_default(),
            cases: cases(&mut table, flaws)?,
        };
        table.finish(&[], flaws)?;
        Ok(subtask)
    });
    subtasks.collect()
}

/// `2-3.in` is case 3 of subtask 2; other numbered tests form subtask 1 and are added up.
fn discover(folder: &Folder, listed: Vec<Subtask>, problem: &mut Package) -> Result<Vec<Subtask>> {
    let paired =
        pairing::pair(folder, |inner| inner.name() == "input" || inner.name() == "output")?;
    problem.flaws.stray_answers = paired.stray_answers;
    let mut subtasks: BTreeMap<_, _> =
        listed.into_iter().filter_map(|it| Some((it.attributes.id?, it))).collect();
    for test in paired.tests {
        let (runs, rest) = listed::numbers(&test.name);
        let (id, case, combine) = match (&runs[..], rest) {
            ([.., (_, id), ("-" | "_", case)], "") => (*id, *case, Combine::Min),
            ([.., (_, case)], "") => (1, *case, Combine::Sum),
            ([("", case), ..], _)
                if runs.get(1).map_or(rest, |next| next.0).starts_with(['-', '_']) =>
            {
                (1, *case, Combine::Sum)
            }
            _ => {
                let message = "is not judged: Hydro finds only numbered tests";
                problem.doubt(Diagnostic::saying(&test.input, message));
                continue;
            }
        };
        let subtask = subtasks.entry(id).or_insert_with(|| Subtask::new(Some(id), combine));
        subtask.cases.push((Attributes { id: Some(case), ..Attributes::default() }, test));
    }
    Ok(subtasks.into_values().collect())
}

/// Tests or subtasks without a score share the rest in whole points. The last ones get one more.
fn share_out<'a>(total: &Points, all: impl Iterator<Item = &'a Attributes> + Clone) -> Vec<Points> {
    let stated: Points = all.clone().flat_map(|attributes| &attributes.score).sum();
    let mut rest = (total - &stated).max(Points::default());
    let mut waiting = all.clone().filter(|attributes| attributes.score.is_none()).count();
    let shares = all.map(|attributes| {
        attributes.score.clone().unwrap_or_else(|| {
            let share = rest.shared_by(waiting).floor();
            (rest, waiting) = (&rest - &share, waiting - 1);
            share
        })
    });
    shares.collect()
}

impl Attributes {
    fn take(table: &mut Table) -> Result<Self> {
        Ok(Self {
            id: table.integer("id")?,
            time: table.time("time", "ms")?,
            memory: table.size("memory", "M")?,
            // To Hydro, 0 is no score at all.
            score: table.points("score")?.filter(|score| !score.is_zero()),
        })
    }
}

impl Subtask {
    fn new(id: Option<u64>, combine: Combine) -> Self {
        let attributes = Attributes { id, ..Attributes::default() };
        Self { attributes, combine, needs: Vec::new(), cases: Vec::new() }
    }
}
