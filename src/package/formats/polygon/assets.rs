//! A package's programs: its checker, interactor, graders, validators and solutions.

use std::path::Path;

use super::xml;
use crate::model::text::visible;
use crate::model::{
    Building, Checker, CheckerStyle, Error, Package, Result, Solution, Source, Submission,
    Validation, Verdict,
};
use crate::package::files::Folder;
use crate::package::parts::programs;
use crate::package::parts::solutions::{self, AC, RTE, TLE, WA, expect};

pub struct XmlReader<'a> {
    pub folder: &'a Folder,
    pub file: &'a Path,
    pub xml: &'a xml::Problem,
}

impl XmlReader<'_> {
    pub fn add_programs(
        &self,
        testset: &xml::Testset,
        style: CheckerStyle,
        Package { task, authoring, .. }: &mut Package,
    ) -> Result<()> {
        let assets = &self.xml.assets;
        let judge = |program| self.source(program).map(|source| Checker { source, style });
        task.checking.checkers.extend(assets.checker.as_ref().map(judge).transpose()?);
        task.take_interactor(assets.interactor.as_ref().map(judge).transpose()?);
        self.add_graders(&mut task.building)?;
        // Judging needs neither validators nor solutions, so missing ones are left out.
        let validators = assets.validators.all.iter().flat_map(|it| self.source(it));
        authoring.validators = validators.map(programs::validator).collect();
        for (test, listed) in task.tests.iter_mut().zip(&testset.tests.all) {
            let group = listed.group.iter().flat_map(|group| ["--group", group]);
            let args = ["--testset", "tests"].into_iter().chain(group).map(String::from);
            let run = |validator| Validation { validator, arguments: args.clone().collect() };
            test.validations = Some((0..authoring.validators.len()).map(run).collect());
        }
        let all: Vec<_> = assets.solutions.all.iter().flat_map(|it| self.solution(it)).collect();
        let main = all.iter().find(|it| it.label == "main" && solutions::language(it).is_some());
        let main = main.map(|solution| Submission::Source(solution.source.clone()));
        authoring.reference = main.or_else(|| solutions::reference(&all));
        authoring.solutions = all;
        Ok(())
    }

    pub fn source(&self, program: &xml::Program) -> Result<Source> {
        let path = self.folder.named_file(self.file, &program.source.path)?;
        let source = programs::with_headers(path, &[&self.folder.path.join("files")]);
        Ok(Source { language: program.source.foreign_language(), ..source })
    }

    /// A grader is a resource that is compiled with solutions.
    fn add_graders(&self, building: &mut Building) -> Result<()> {
        let is_grader = |it: &&xml::Resource| it.assets.all.iter().any(|it| it.name == "solution");
        let graders: Vec<_> = self.xml.files.resources.all.iter().filter(is_grader).collect();
        for grader in &graders {
            let types = grader.for_types.split(';').map(|it| it.split('.').next().unwrap_or(it));
            for id in types.filter(|id| matches!(*id, "c" | "cpp")) {
                programs::add_grader(
                    building,
                    self.folder.named_file(self.file, &grader.path)?,
                    id,
                );
            }
        }
        if !graders.is_empty() && building.additions.is_empty() {
            return Err(Error::at(self.file, "juror supports Polygon's graders only in C and C++"));
        }
        Ok(())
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
