//! Hydro's subtasks: listed, or found from the names of the tests.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::units::MIB;
use crate::model::{Combine, Group, Limits, Member, Package, Points, Result, Test, Total};
use crate::package::folder::Folder;
use crate::package::listed::{self, Listed, named_file};
use crate::package::yaml::Table;
use crate::package::{Scratch, pairing, samples, wording};

/// What the problem, a subtask or a test may set. The innermost limit wins.
#[derive(Clone, Default)]
struct Terms {
    id: Option<u64>,
    time: Option<Duration>,
    memory: Option<u64>,
    score: Option<Points>,
}

struct Subtask {
    terms: Terms,
    combine: Combine,
    needs: Vec<String>,
    cases: Vec<(Terms, Test)>,
}

pub fn read(
    folder: &Folder,
    yaml: &mut Table,
    problem: &mut Package,
    scratch: &mut Scratch,
) -> Result<()> {
    let time = yaml.time("time", "ms")?.unwrap_or(Duration::from_secs(1));
    let memory = yaml.size("memory", "M")?.unwrap_or(256 * MIB);
    let mut subtasks = listed_subtasks(folder, yaml, &mut problem.flaws.warnings, scratch)?;
    if subtasks.iter().all(|subtask| subtask.cases.is_empty()) {
        subtasks = discover(folder, subtasks, problem)?;
    }
    if subtasks.iter().all(|subtask| subtask.terms.id.is_some()) {
        subtasks.sort_by_key(|subtask| subtask.terms.id);
    }
    let ids =
        subtasks.iter().zip(1..).map(|(it, number)| it.terms.id.unwrap_or(number).to_string());
    let ids: Vec<_> = ids.collect();
    let scores = share_out(&100.into(), subtasks.iter().map(|subtask| &subtask.terms));
    let (mut tests, mut groups) = (Listed::default(), Vec::new());
    for ((subtask, score), id) in subtasks.into_iter().zip(scores).zip(&ids) {
        let Subtask { terms, combine, needs, mut cases } = subtask;
        if cases.is_empty() {
            return Err(yaml.fault("subtasks", format!("subtask {id} has no tests")));
        }
        if cases.iter().all(|(own, _)| own.id.is_some()) {
            cases.sort_by_key(|(own, _)| own.id);
        }
        let worths = match combine {
            Combine::Sum => share_out(&score, cases.iter().map(|(own, _)| own)),
            _ => cases.iter().map(|(own, _)| own.score.clone().unwrap_or(score.clone())).collect(),
        };
        let members = cases.into_iter().zip(worths).map(|((own, test), worth)| {
            let limits = Limits {
                time: own.time.or(terms.time).unwrap_or(time),
                memory: own.memory.or(terms.memory).unwrap_or(memory),
                output: None,
            };
            let worth = if combine == Combine::Min { worth.min(score.clone()) } else { worth };
            Member::test(tests.push(Test { limits, points: Some(worth.clone()), ..test }), &worth)
        });
        let mut group = Group::new(combine, members.collect());
        group.name = (ids.len() > 1).then(|| format!("subtask {id}"));
        for needed in needs {
            let unknown =
                || yaml.fault("subtasks", format!("subtask {id} needs {needed}, which is none"));
            group.needs.push(ids.iter().position(|id| *id == needed).ok_or_else(unknown)?);
        }
        groups.push(group);
    }
    problem.task.tests = tests.tests;
    problem.task.scoring = listed::sum_of_subtasks(yaml.file(), groups)?;
    problem.task.scoring.whole_points = true;
    problem.authoring.total = Some(Total::Usual(100.into()));
    Ok(())
}

fn listed_subtasks(
    folder: &Folder,
    yaml: &mut Table,
    warnings: &mut Vec<String>,
    scratch: &mut Scratch,
) -> Result<Vec<Subtask>> {
    let mut cases = |owner: &mut Table, warnings: &mut Vec<String>| {
        let cases =
            owner.tables("cases")?.into_iter().zip(1..).map(|(mut case, number): (_, usize)| {
                let is_file = |name: &String| !name.is_empty() && name != "/dev/null";
                let (input, output) =
                    (case.text("input")?.filter(is_file), case.text("output")?.filter(is_file));
                let mut file = |name: &Option<String>, find: listed::Finder| match name {
                    Some(name) => find(folder, case.file(), name),
                    None => scratch.empty_file(),
                };
                let name = input.as_deref().map_or(number.to_string(), listed::name_of);
                let (input, answer) =
                    (file(&input, named_file)?, Some(file(&output, listed::named_answer)?));
                let test = Test {
                    visible: samples::is_sample(&name),
                    name,
                    input,
                    answer,
                    ..Test::default()
                };
                let terms = Terms::take(&mut case)?;
                case.finish(&[], warnings)?;
                Ok((terms, test))
            });
        cases.collect::<Result<Vec<_>>>()
    };
    let listed = yaml.tables("subtasks")?;
    let loose = cases(yaml, warnings)?;
    if !loose.is_empty() {
        return Ok(vec![Subtask { cases: loose, ..Subtask::new(None, Combine::Sum) }]);
    }
    let subtasks = listed.into_iter().map(|mut table| {
        let combine = table.parsed("type", |word| match word {
            "min" => Ok(Combine::Min),
            "max" => Ok(Combine::Max),
            "sum" => Ok(Combine::Sum),
            _ => Err(format!("`{word}` is none of min, max and sum")),
        })?;
        let subtask = Subtask {
            terms: Terms::take(&mut table)?,
            combine: combine.unwrap_or(Combine::Min),
            needs: table.texts("if")?.unwrap_or_default(),
            cases: cases(&mut table, warnings)?,
        };
        table.finish(&[], warnings)?;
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
        listed.into_iter().filter_map(|it| Some((it.terms.id?, it))).collect();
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
                let path = wording::path(&test.input);
                problem.doubt(format!("{path} is not judged: Hydro finds only numbered tests"));
                continue;
            }
        };
        let subtask = subtasks.entry(id).or_insert_with(|| Subtask::new(Some(id), combine));
        subtask.cases.push((Terms { id: Some(case), ..Terms::default() }, test));
    }
    Ok(subtasks.into_values().collect())
}

/// Those without a score share the rest in whole points, and the last ones get one more.
fn share_out<'a>(total: &Points, all: impl Iterator<Item = &'a Terms> + Clone) -> Vec<Points> {
    let stated: Points = all.clone().flat_map(|terms| &terms.score).sum();
    let mut rest = (total - &stated).max(Points::default());
    let mut waiting = all.clone().filter(|terms| terms.score.is_none()).count();
    let shares = all.map(|terms| {
        terms.score.clone().unwrap_or_else(|| {
            let share = rest.shared_by(waiting).floor();
            (rest, waiting) = (&rest - &share, waiting - 1);
            share
        })
    });
    shares.collect()
}

impl Terms {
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
        Self {
            terms: Terms { id, ..Terms::default() },
            combine,
            needs: Vec::new(),
            cases: Vec::new(),
        }
    }
}
