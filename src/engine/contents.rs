//! Hashes of what problems hold, which are the same on any machine and at any path.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use crate::build::Builder;
use crate::model::{
    Building, Checker, CheckerStyle, Checking, Error, Limits, Package, Result, Scale, ScoreFiles,
    Source, Submission, Suite, Task, Test, TestCommand, UnitTest,
};
use crate::os::{self, Stamp};
use crate::store::Key;
use crate::submission::{self, Bundle};

pub struct Contents {
    /// By the problem's name, which is its own.
    problems: BTreeMap<String, TaskContent>,
    files: HashMap<PathBuf, (Stamp, Key)>,
}

struct TaskContent {
    /// All that decides a test's result, apart from its limits, its leniency and the programs.
    tests: Vec<Key>,
    /// All that decides a derived time limit.
    timing: Key,
    /// All that decides a mark.
    whole: Key,
}

impl Contents {
    pub fn read(builder: &Builder, problems: &[Package]) -> Result<Self> {
        let mut contents = Self { problems: BTreeMap::new(), files: HashMap::new() };
        for problem in problems {
            let content = contents.problem(builder, problem)?;
            contents.problems.insert(problem.task.name.clone(), content);
        }
        Ok(contents)
    }

    /// With the limits and the leniency that the test has now.
    pub fn of_test(&self, task: &Task, test: usize) -> Key {
        let Limits { time, memory, output } = task.tests[test].limits;
        let leniency = (task.tests[test].rule(), task.line_ends, task.ignores_prompts);
        Key::of(&(self.problems[&task.name].tests[test], time, memory, output, leniency))
    }

    pub fn of_timing(&self, task: &Task) -> Key {
        self.problems[&task.name].timing
    }

    pub fn of_all(&self) -> Key {
        Key::of(&self.problems.values().map(|content| content.whole).collect::<Vec<_>>())
    }

    /// A result on a file that was edited meanwhile must not be stored under the old file's key.
    pub fn check_unchanged(&self, test: &Test) -> Result<()> {
        for path in test.paths() {
            let (stamp, key) = self.files[path];
            if stamp_of(path).ok() != Some(stamp) && Key::of_file(path).ok() != Some(key) {
                let path = path.display();
                return Err(Error::judge(format!("{path} changed during grading; grade again")));
            }
        }
        Ok(())
    }

    fn problem(&mut self, builder: &Builder, package: &Package) -> Result<TaskContent> {
        let task = &package.task;
        // No `..` here or for a test: whoever adds a field must decide whether it counts.
        let Task {
            name,
            title,
            kind,
            tests,
            scoring,
            line_ends,
            ignores_prompts,
            building,
            checking,
            customs,
            time_factors,
            memory_factors,
            folders: _,
        } = task;
        // The additions are part of each program.
        let Building {
            limits: compile_limits,
            code_limit,
            languages,
            additions: _,
            right_solutions: _,
            program,
            allows_processes,
            flags,
            uses_make,
            forbidden,
        } = building;
        let Checking { grader, max_passes, limits: checker_limits, checkers: _ } = checking;
        let (derived_time_limit, solutions) =
            (&package.derived_time_limit, &package.authoring.solutions);
        let tools: Vec<_> = task.judges().collect();
        let styles: Vec<_> = tools.iter().map(|tool| tool.style).collect();
        let demands = (program, allows_processes, flags, uses_make, forbidden);
        let checking = (styles, max_passes, checker_limits, customs, demands);
        let judging = Key::of(&(name, kind.name(), kind.processes(), kind.named_files(), checking));
        let points_count = tools.iter().any(|tool| knows_points(tool));

        // Equal tests are told apart, so that each keeps a result of its own.
        let mut seen = HashMap::<Key, usize>::new();
        let mut keys = Vec::new();
        for test in tests {
            builder.sandbox.interrupt.check()?;
            let key = self.test(test, kind.suite(), points_count)?;
            let earlier = seen.entry(key).and_modify(|count| *count += 1).or_default();
            // A test's name decides which of the outputs that are handed in is its own.
            let name = kind.is_output_only().then_some(&test.name);
            keys.push(Key::of(&(judging, key, *earlier, name)));
        }

        let content = |bundle: &Bundle| builder.identify(bundle, task).ok().map(|it| it.content);
        let of_tool = |source: &Source| {
            content(&submission::resolve_tool(source, &builder.languages, &builder.cache).ok()?)
        };
        let of_solution = |source: &Source| {
            content(&*builder.resolve(&Submission::Source(source.clone()), task).ok()?)
        };
        let tools: Vec<_> = tools.iter().map(|tool| of_tool(&tool.source)).collect();
        let timed = solutions.iter().filter(|s| s.sets_time_limit && derived_time_limit.is_some());
        let timed: Vec<_> = timed
            .map(|s| {
                (
                    of_solution(&s.source),
                    Vec::from_iter(tests.iter().map(|it| s.is_timed_on(&it.name))),
                )
            })
            .collect();
        let limits: Vec<_> = tests.iter().map(|test| (test.limits, test.rule())).collect();
        let rules =
            (limits, line_ends, ignores_prompts, derived_time_limit, time_factors, memory_factors);
        let timing = Key::of(&(&keys, tools, timed, rules));

        let shown: Vec<_> =
            tests.iter().map(|test| (&test.name, test.visible, &test.hint)).collect();
        let grader = grader.as_ref().map(of_tool);
        let marking = (scoring, grader, compile_limits, code_limit, languages);
        Ok(TaskContent { whole: Key::of(&(timing, title, shown, marking)), timing, tests: keys })
    }

    fn test(&mut self, test: &Test, suite: Option<&Suite>, points_count: bool) -> Result<Key> {
        let Test {
            input,
            answer,
            points,
            pass_fail,
            unscored,
            checker_args,
            checker_variables,
            args,
            files,
            checks_memory,
            limits: _,     // They may yet be derived.
            comparison: _, // Others are tried for near misses.
            ignore_case: _,
            weight: _, // It is part of the scoring.
            name: _,
            validations: _,
            visible: _,
            command,
            hint: _,
        } = test;
        let command = command.as_deref().map(|command| self.command(command)).transpose()?;
        let file = self.file(input)?;
        let input = suite.map_or(Ok(file), |suite| self.unit_test(suite, &test.name))?;
        let answer = answer.as_deref().map(|path| self.file(path)).transpose()?;
        let files = files.iter().map(|file| Ok((file.name.as_os_str(), self.file(&file.path)?)));
        let files = files.collect::<Result<Vec<_>>>()?;
        let rules = (points.as_ref().filter(|_| points_count), checks_memory);
        Ok(Key::of(&(
            input,
            answer,
            files,
            rules,
            pass_fail,
            unscored,
            (checker_args, checker_variables),
            args,
            command,
        )))
    }

    fn command(&mut self, command: &TestCommand) -> Result<Key> {
        let TestCommand {
            shell,
            status,
            stdout_patterns,
            stderr_patterns,
            stderr,
            expected_files,
            folders,
            description: _,
            has_input: _,
            stem: _,
        } = command;
        let contents = command.answers().map(|path| self.file(path)).collect::<Result<Vec<_>>>()?;
        let names = expected_files.iter().map(|file| &file.name).chain(folders);
        let names: Vec<_> = names.map(|name| name.as_os_str()).collect();
        Ok(Key::of(&(
            shell,
            status,
            stdout_patterns,
            stderr_patterns,
            stderr.is_some(),
            names,
            contents,
        )))
    }

    /// The other tests in its file do not count.
    fn unit_test(&mut self, suite: &Suite, name: &str) -> Result<Key> {
        let UnitTest { framework, class, function, file, places: _ } = &suite.tests[name];
        let extracts = suite.extracts([name]);
        let code: Vec<_> =
            extracts.iter().map(|it| (it.file.name.as_os_str(), it.essence())).collect();
        let jars = suite.classpath.iter().map(|jar| self.file(jar)).collect::<Result<Vec<_>>>()?;
        let place = (suite.files[*file].name.as_os_str(), class, function);
        Ok(Key::of(&(framework, place, code, jars, suite.starts_processes)))
    }

    fn file(&mut self, path: &Path) -> Result<Key> {
        if !self.files.contains_key(path) {
            let found = stamp_of(path).and_then(|stamp| Ok((stamp, Key::of_file(path)?)));
            self.files.insert(path.into(), found.map_err(|cause| Error::unreadable(path, cause))?);
        }
        Ok(self.files[path].1)
    }
}

/// Whether its word depends on what a test is worth. Otherwise a change of points reruns nothing.
fn knows_points(checker: &Checker) -> bool {
    match checker.style {
        CheckerStyle::Testlib(scales) => {
            [scales.points, scales.partially_correct].contains(&Scale::Absolute)
        }
        CheckerStyle::Icpc(files) => files == ScoreFiles::Optional,
        CheckerStyle::Cms => false,
        CheckerStyle::Lemon => true,
    }
}

fn stamp_of(path: &Path) -> io::Result<Stamp> {
    path.metadata().map(|file| os::stamp(&file))
}
