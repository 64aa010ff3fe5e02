//! A package from Polygon, the tool in which Codeforces problems are made.

use std::path::Path;

use super::folder::Folder;
use super::labels::{self, AC, RTE, TLE, WA, expect};
use super::listed::{self, named_file};
use super::{doubts, fault, programs};
use crate::model::text::visible;
use crate::model::{
    Addition, Checker, CheckerStyle, Combine, Group, Kind, Member, NamedFiles, Package, Points,
    Result, Scale, Scoring, Solution, Source, Submission, Test, TestlibScales, Validator, Verdict,
};

mod testset;
mod xml;

struct Reader<'a> {
    folder: &'a Folder,
    file: &'a Path,
}

pub fn read(folder: &Folder, file: &Path) -> Result<Package> {
    let xml = xml::read(file)?;
    let (package, judging) = (Reader { folder, file }, &xml.judging);
    if judging.run_count.is_some_and(|count| count > 1) {
        return Err(fault(file, "`run-count`: juror does not support Polygon's repeated runs"));
    }
    let testset = judging.testset.iter().find(|testset| testset.name == "tests");
    let testset = testset.ok_or_else(|| fault(file, "there is no testset named `tests`"))?;
    let names = &xml.names.name;
    let title = names.iter().find(|name| name.language == "english").or(names.first());
    let mut problem = Package { format: "Polygon package", ..Package::default() };
    problem.task.title = title.map(|name| name.value.clone());
    problem.task.kind = Kind::Batch(NamedFiles {
        input: package.stream(&judging.input_file, "stdin")?,
        output: package.stream(&judging.output_file, "stdout")?,
    });
    package.add_tests(&xml, testset, &mut problem)?;
    let others = judging.testset.iter().filter(|it| !matches!(&*it.name, "tests" | "pretests"));
    problem.flaws.warnings.extend(others.map(|it| format!("the testset `{}` is not run", it.name)));

    let has_points = testset.tests.test.iter().any(|test| test.points.is_some())
        || testset.groups.group.iter().any(|group| group.points.is_some());
    let scales = if has_points {
        problem.task.scoring = package.scoring(testset, &mut problem.task.tests)?;
        let is_worthless =
            crate::score::highest(&problem.task.scoring).is_some_and(|it| it.is_zero());
        if is_worthless && testset.groups.group.is_empty() && !judging.points_are_percent {
            leave_points_to_checker(&mut problem);
        }
        doubt_ungrouped(testset, &mut problem);
        let points = if judging.points_are_percent { Scale::OutOf(100) } else { Scale::Absolute };
        TestlibScales { points, partially_correct: Scale::Unknown }
    } else {
        problem.task.scoring = listed::pass_fail(problem.task.tests.len());
        TestlibScales { points: Scale::Unknown, partially_correct: Scale::Nothing }
    };
    let judge = |program| {
        Ok(Checker { source: package.source(program)?, style: CheckerStyle::Testlib(scales) })
    };
    problem.task.checking.checkers = xml.assets.checker.iter().map(judge).collect::<Result<_>>()?;
    problem.task.take_interactor(xml.assets.interactor.as_ref().map(judge).transpose()?);
    package.add_graders(&xml.files.resources.file, &mut problem)?;
    // Judging needs neither validators nor solutions, so missing ones are left out.
    let validators = xml.assets.validators.validator.iter().flat_map(|it| package.source(it));
    problem.authoring.validators =
        validators.map(|source| Validator { source, success: 0 }).collect();
    for (test, listed) in problem.task.tests.iter_mut().zip(&testset.tests.test) {
        let group = listed.group.iter().flat_map(|group| ["--group", group]);
        let args = ["--testset", "tests"].into_iter().chain(group).map(String::from).collect();
        test.validator_args = vec![args; problem.authoring.validators.len()];
    }
    problem.authoring.solutions =
        xml.assets.solutions.solution.iter().flat_map(|it| package.solution(it)).collect();
    let main = problem
        .authoring
        .solutions
        .iter()
        .find(|it| it.label == "main" && labels::language(it).is_some());
    let main = main.map(|solution| Submission::Source(solution.source.clone()));
    problem.authoring.reference = main.or_else(|| labels::reference(&problem.authoring.solutions));
    Ok(problem)
}

/// Optimisation problems give each test 0 points, and their checkers any number.
fn leave_points_to_checker(problem: &mut Package) {
    problem.task.tests.iter_mut().for_each(|test| test.points = None);
    let members = (0..problem.task.tests.len()).map(|index| Member::Test { index, worth: None });
    let group = Group { may_be_negative: true, ..Group::new(Combine::Sum, members.collect()) };
    problem.task.scoring = Scoring::of(vec![group]);
}

/// Where other tests have groups, a hidden one with neither a group nor points was forgotten.
fn doubt_ungrouped(testset: &xml::Testset, problem: &mut Package) {
    let has_group = |listed: &xml::Test| listed.group.as_ref().is_some_and(|it| !it.is_empty());
    let forgotten = problem.task.tests.iter().zip(&testset.tests.test).filter(|(test, listed)| {
        !has_group(listed) && !test.visible && test.points.as_ref().is_some_and(Points::is_zero)
    });
    let forgotten: Vec<_> = forgotten.map(|(test, _)| test).collect();
    if !forgotten.is_empty() && testset.tests.test.iter().any(has_group) {
        problem.doubt(doubts::ungrouped(&forgotten));
    }
}

impl Reader<'_> {
    fn stream(&self, name: &str, standard: &str) -> Result<Option<String>> {
        if name.is_empty() || name == standard {
            return Ok(None);
        }
        programs::file_name(name).map(Some).map_err(|cause| fault(self.file, cause))
    }

    fn scoring(&self, testset: &xml::Testset, tests: &mut [Test]) -> Result<Scoring> {
        let points = |text: &Option<String>| {
            let points = text.as_deref().map(super::parse_points).transpose();
            points.map_err(|cause| fault(self.file, cause))
        };
        // The groups, in the order of their first tests.
        let mut groups: Vec<Group> = Vec::new();
        let mut index_of = std::collections::HashMap::new();
        for (index, test) in tests.iter_mut().enumerate() {
            let listed = testset.tests.test.get(index);
            let name = listed.and_then(|it| it.group.as_deref()).filter(|name| !name.is_empty());
            let worth = listed.map_or(Ok(None), |it| points(&it.points))?.unwrap_or_default();
            let at = *index_of.entry(name).or_insert_with(|| {
                groups.push(Group {
                    name: name.map(String::from),
                    ..Group::new(Combine::Sum, Vec::new())
                });
                groups.len() - 1
            });
            groups[at].members.push(Member::test(index, &worth));
            test.points = Some(worth);
        }
        for listed in &testset.groups.group {
            let Some(&at) = index_of.get(&Some(&*listed.name)) else { continue };
            let group = &mut groups[at];
            let indices: Vec<_> = group.tests().collect();
            let sum: Points = indices.iter().flat_map(|&index| &tests[index].points).sum();
            let total = points(&listed.points)?.unwrap_or(sum.clone());
            match &*listed.points_policy {
                "complete-group" => {
                    indices.iter().for_each(|&index| tests[index].points = Some(total.clone()));
                    *group = Group::all(indices.into_iter(), &total).named(&listed.name);
                }
                "each-test" | "" if sum.is_zero() => {
                    let share = total.shared_by(indices.len());
                    indices.iter().for_each(|&index| tests[index].points = Some(share.clone()));
                    *group = Group::sum(indices.into_iter(), &total).named(&listed.name);
                }
                "each-test" | "" => {}
                other => {
                    return Err(fault(
                        self.file,
                        format!("juror does not support the points policy `{other}`"),
                    ));
                }
            }
            // A group without tests cannot fail.
            let needed = listed.dependencies.dependency.iter();
            group.needs =
                needed.filter_map(|it| index_of.get(&Some(&*it.group)).copied()).collect();
        }
        listed::sum_of_subtasks(self.file, groups)
    }

    fn source(&self, program: &xml::Program) -> Result<Source> {
        let path = named_file(self.folder, self.file, &program.source.path)?;
        let source = programs::with_headers(path, &[&self.folder.path.join("files")]);
        Ok(Source { language: program.source.foreign_language(), ..source })
    }

    /// Resources that are compiled with solutions. In C and C++, that is all there is to it.
    fn add_graders(&self, resources: &[xml::Resource], problem: &mut Package) -> Result<()> {
        let is_grader =
            |it: &&xml::Resource| it.assets.asset.iter().any(|asset| asset.name == "solution");
        for resource in resources.iter().filter(is_grader) {
            let languages = problem.task.building.languages.get_or_insert_default();
            let types = resource.for_types.split(';').map(|it| it.split('.').next().unwrap_or(it));
            for id in types.filter(|id| matches!(*id, "c" | "cpp")).map(String::from) {
                let path = named_file(self.folder, self.file, &resource.path)?;
                languages.extend((!languages.contains(&id)).then(|| id.clone()));
                problem
                    .task
                    .building
                    .additions
                    .push(Addition { language: Some(id), ..programs::addition(path) });
            }
        }
        match &problem.task.building.languages {
            Some(languages) if languages.is_empty() => {
                Err(fault(self.file, "juror supports Polygon's graders only in C and C++"))
            }
            _ => Ok(()),
        }
    }

    fn solution(&self, program: &xml::Program) -> Option<Solution> {
        const MLE: &[Verdict] = &[Verdict::MemoryLimit];
        let path = self.folder.file(&program.source.path)?;
        let expectation = match &*program.tag {
            "main" | "accepted" => Some(expect(&[AC], &[])),
            "wrong-answer" | "presentation-error" => Some(expect(&[AC, WA], &[WA])),
            "time-limit-exceeded" => Some(expect(&[AC, TLE], &[TLE])),
            "memory-limit-exceeded" => Some(expect(&[AC, MLE], &[MLE])),
            "time-limit-exceeded-or-accepted" => Some(expect(&[AC, TLE], &[])),
            "time-limit-exceeded-or-memory-limit-exceeded" => {
                Some(expect(&[AC, TLE, MLE], &[TLE, MLE]))
            }
            "rejected" => Some(expect(&[], &[WA, TLE, RTE])),
            _ => None,
        };
        Some(Solution {
            name: visible(program.source.path.trim_start_matches("solutions/")),
            source: Source { language: program.source.foreign_language(), ..Source::at(path) },
            label: program.tag.clone(),
            expectations: expectation.into_iter().collect(),
            sets_time_limit: false,
        })
    }
}
