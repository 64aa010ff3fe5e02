//! DMOJ's `init.yml`, as far as it is declarative.

mod judges;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::bare;
use super::format::Format;
use crate::model::units::MIB;
use crate::model::{
    Checker, Combine, Error, Group, LineEnds, Member, Package, Passes, Points, Result, Scoring,
    Test, Variable,
};
use crate::package::files::{Folder, TemporaryFiles, as_text};
use crate::package::options::Overrides;
use crate::package::parts::{listed, pairing};
use crate::package::settings::Table;

pub const FORMAT: Format =
    Format { settings: &["init.yml"], recognises: |it| it.file("init.yml").is_some(), read };

const UNSUPPORTED: [(&str, &str); 5] = [
    ("generator", "generated tests"),
    ("custom_judge", "judges written in Python"),
    ("signature_grader", "signature graders"),
    ("symlinks", "links in the working folder"),
    ("file_io", "named files in DMOJ problems"),
];
/// The keys of a case, which it may have from its batch or from the top.
const INHERITED: [&str; 6] =
    ["in", "out", "points", "checker", "binary_data", "output_limit_length"];
const HARMLESS: [&str; 7] = [
    "output_prefix_length",
    "wall_time_factor",
    "hints",
    "short_circuit",
    "dependencies",
    "meta",
    "unbuffered",
];

struct CaseReader<'a> {
    /// The problem's folder, and then its archive.
    folders: Vec<&'a Folder>,
    temporary: &'a mut TemporaryFiles,
    problem: &'a mut Package,
    /// The checker of the cases so far, and whether their data is binary. All must agree.
    shared: Option<(Option<Checker>, bool)>,
}

fn read(
    folder: &Folder,
    overrides: &Overrides,
    temporary: &mut TemporaryFiles,
) -> Result<Vec<Package>> {
    let mut yaml = Table::read(folder.file("init.yml"))?;
    refuse_unsupported(&mut yaml)?;
    let mut problem = Package { format: "DMOJ", ..Package::default() };
    if overrides.time_limit.is_none() {
        problem.flaws.warnings.push(bare::default_limits_warning());
    }
    problem.task.take_interactor(judges::interactor(folder, &mut yaml, temporary)?);
    let packed = yaml.text("archive")?.map(|name| folder.named_file(yaml.file(), &name));
    let archive = packed.map(|packed| temporary.unpack(&packed?)).transpose()?;
    problem.task.folders.extend(archive.iter().map(|archive| archive.path.clone()));
    if !yaml.peek("test_cases").is_some_and(Value::is_array) {
        let cases = discover(archive.as_ref(), &mut yaml, &mut problem)?;
        yaml.set("test_cases", cases);
    }
    let mut entries = yaml.tables("pretest_test_cases")?;
    let single_pretests = entries.iter_mut().filter(|entry| entry.peek("batched").is_none());
    single_pretests.for_each(|entry| entry.set("points", 0.into()));
    entries.extend(yaml.tables("test_cases")?);
    yaml.expect(&INHERITED);
    yaml.finish(&HARMLESS, &mut problem.flaws)?;

    let folders = [folder].into_iter().chain(&archive).collect();
    let mut reader = CaseReader { folders, temporary, problem: &mut problem, shared: None };
    let scoring = reader.scoring(&yaml, entries)?;
    let ((checker, is_binary), task) = (reader.shared.unwrap_or_default(), &mut problem.task);
    task.scoring = scoring;
    task.checking.checkers.extend(checker.filter(|_| task.kind.interactor().is_none()));
    task.line_ends = if is_binary { LineEnds::Untouched } else { LineEnds::Universal };
    Ok(vec![problem])
}

impl CaseReader<'_> {
    fn scoring(&mut self, yaml: &Table, entries: Vec<Table>) -> Result<Scoring> {
        let (mut groups, mut batches) = (Vec::new(), Vec::new());
        // Failing a case without points ends the judging. Each such gate needs the one before.
        let mut gate = None;
        for mut entry in entries {
            entry.inherit(yaml, &INHERITED);
            let is_batch = entry.peek("batched").is_some();
            let mut cases = entry.tables("batched")?;
            let mut group =
                Group { passes: Passes::IfNoneRejected, ..Group::new(Combine::Min, Vec::new()) };
            if is_batch {
                group.name = Some(format!("batch {}", batches.len() + 1));
                for number in entry.texts("dependencies")?.unwrap_or_default() {
                    let at =
                        number.parse::<usize>().ok().and_then(|it| batches.get(it.checked_sub(1)?));
                    let unknown =
                        || entry.error("dependencies", format!("{number} is no earlier batch"));
                    group.needs.push(*at.ok_or_else(unknown)?);
                }
                batches.push(groups.len());
                refuse_unsupported(&mut entry)?;
                entry.expect(&INHERITED);
                entry.finish(&HARMLESS, &mut self.problem.flaws)?;
            } else {
                cases.push(entry.clone());
            }
            let mut worths = Vec::new();
            for mut case in cases {
                case.inherit(&entry, &INHERITED);
                let (index, worth) = self.case(case)?;
                group.members.push(Member::test(index, &worth));
                worths.push(worth);
            }
            let is_gate = worths.iter().any(Points::is_zero);
            group.stated_max = worths.into_iter().max();
            let is_worthless = group.stated_max.as_ref().is_some_and(Points::is_zero);
            if is_gate && !(is_worthless && group.needs.is_empty()) {
                let feature = "cases of 0 points in a batch that has points or dependencies";
                return Err(entry.unsupported("batched", feature));
            }
            group.needs.extend(gate);
            gate = if is_gate { Some(groups.len()) } else { gate };
            groups.push(group);
        }
        Ok(Scoring::sum_of(groups))
    }

    /// Adds a case, and returns its index and points.
    fn case(&mut self, mut case: Table) -> Result<(usize, Points)> {
        refuse_unsupported(&mut case)?;
        case.refuse(&[("batched", "batches inside batches")])?;
        let (comparison, checker) = judges::checker(self.folders[0], &mut case)?;
        let own = (checker, case.flag("binary_data")?.unwrap_or(false));
        if *self.shared.get_or_insert_with(|| own.clone()) != own {
            let feature = "cases that differ in their bridged checker or in binary_data";
            return Err(case.unsupported("checker", feature));
        }
        let (input, answer) = (case.text("in")?, case.text("out")?);
        let names = [&input, &answer].map(|name| name.as_deref().filter(|it| !it.is_empty()));
        let points = case.points("points")?.unwrap_or(1.into());
        let output = case.size("output_limit_length", "B")?.or(Some(24 * MIB));
        let index = self.problem.task.tests.len();
        let mut test = listed::test(&self.folders, case.file(), names, index + 1, self.temporary)?;
        test.checker_variables = vec![("PYTHONUNBUFFERED", Variable::Text("1".into()))];
        (test.limits.output, test.comparison) = (output, comparison);
        self.problem.task.tests.push(Test { points: Some(points.clone()), ..test });
        case.finish(&HARMLESS, &mut self.problem.flaws)?;
        Ok((index, points))
    }
}

fn refuse_unsupported(table: &mut Table) -> Result<()> {
    match table.keys().iter().find(|key| key.ends_with('+')) {
        Some(key) => Err(table.unsupported(key, "keys that are computed in Python")),
        None => table.refuse(&UNSUPPORTED),
    }
}

/// The list of cases that the archive's names imply: `a.2-3.in` is case 3 of batch 2.
fn discover(archive: Option<&Folder>, yaml: &mut Table, problem: &mut Package) -> Result<Value> {
    let mut rules = yaml.table("test_cases")?;
    rules.refuse(&["input_format", "output_format"].map(|key| (key, "patterns for file names")))?;
    let archive =
        archive.ok_or_else(|| yaml.error("test_cases", "list them, or name an `archive`"))?;
    let paired = pairing::pair(archive, |_| true)?;
    problem.flaws.stray_answers = paired.stray_answers;
    let name =
        |path: &PathBuf| as_text(path.strip_prefix(&archive.path).unwrap_or(path)).into_owned();
    let mut places: BTreeMap<u64, (bool, BTreeMap<u64, Value>)> = BTreeMap::new();
    for test in &paired.tests {
        let input = name(&test.input);
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let (batch, case) = match listed::numbers(&input).0[..] {
            [.., (before, batch), (between, case)]
                if !before.ends_with(is_word) && !between.contains(' ') =>
            {
                (Some(batch), case)
            }
            [.., (_, case)] => (None, case),
            [] => {
                problem.doubt(format!("{input} is not judged: DMOJ finds only numbered tests"));
                continue;
            }
        };
        let answer = test.answer.as_ref().map(name);
        if answer.is_none() && problem.task.kind.interactor().is_none() {
            return Err(Error::at(&test.input, "this input has no answer"));
        }
        let (is_batch, cases) = places.entry(batch.unwrap_or(case)).or_default();
        *is_batch |= batch.is_some();
        if cases.insert(case, json!({ "in": input, "out": answer })).is_some() {
            let help = "list the test_cases";
            return Err(Error::at(&test.input, "another test has this number").help(help));
        }
    }
    let points = rules.texts("case_points")?;
    if points.as_ref().is_some_and(|points| points.len() < places.len()) {
        return Err(rules.error("case_points", format!("{} numbers are needed", places.len())));
    }
    let entries = places.into_values().enumerate().map(|(at, (is_batch, cases))| {
        let mut cases: Vec<_> = cases.into_values().collect();
        let mut entry = if is_batch { json!({ "batched": cases }) } else { cases.swap_remove(0) };
        if let Some(points) = &points {
            entry["points"] = points[at].as_str().into();
        }
        entry
    });
    Ok(entries.collect())
}
