//! Builds a submission for a suite. Its key leaves the tests out, so that a change to one test
//! reruns only that one.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::errors::CompilerErrors;
use super::harness::{self, class_path, javac};
use crate::build::attempts::REJECTION_FILE;
use crate::build::builder::Builder;
use crate::build::compile::{self, files_in};
use crate::build::job::BuildJob;
use crate::build::program::Program;
use crate::build::quotes::Quotable;
use crate::build::suite_parts::{Harness, SuiteBuild};
use crate::model::{
    Attachment, Error, Framework, Owner, Result, Submission, Suite, SuiteLanguage, Task, Test,
};
use crate::store::Key;
use crate::submission::{self, Bundle};

/// Python's tests run in this folder of the scratch folder, which can be a package.
pub const WORKING_FOLDER: &str = "work";
/// Java's classes lie in this folder of the scratch folder.
const CLASSES: &str = ".classes";
const RESOURCES: [&str; 3] = ["src/test/resources", "src/main/resources", "."];

/// How to run one unit test.
pub struct SuiteRun<'a> {
    pub program: Program,
    pub arguments: Vec<OsString>,
    /// They go into the scratch folder.
    pub classes: &'a [Attachment],
}

/// A build's folder, or else the text of its compile error.
type Folder = Result<PathBuf, String>;

impl Builder {
    pub fn build_for_suite(
        &self,
        bundle: &Bundle,
        task: &Task,
        suite: &Suite,
    ) -> Result<Result<Arc<Program>, String>> {
        if !bundle.is_for_suite() {
            let wanted = self.languages.by_id(suite.language.id())?;
            return Ok(Err(match bundle.language().filter(|own| own.id != wanted.id) {
                Some(own) => {
                    format!("the unit tests are in {}, and this is {}", wanted.name, own.name)
                }
                None => {
                    "this is a file of tests or a library's, and not the code that is tested".into()
                }
            }));
        }
        let job = self.job_for(bundle, task)?;
        let harness = self.harness(task, suite, &job.toolchains[0])?;
        let built = match suite.language {
            SuiteLanguage::Python => self.build_modules(&job, task)?,
            SuiteLanguage::Java => self.build_classes(&job, task, suite, &harness)?,
        };
        let folder = match built {
            Ok(folder) => folder,
            Err(said) => return Ok(Err(said)),
        };
        let mut program = Program::built(&job, folder.clone());
        let own = bundle.sources.iter().filter(|name| !bundle.added.contains(name));
        let build = match suite.language {
            SuiteLanguage::Python => {
                let attach =
                    |name: &PathBuf| Attachment { name: name.clone(), path: folder.join(name) };
                program.data = job.files.keys().map(attach).collect();
                let (classes, visible_classes) = Default::default();
                SuiteBuild { harness, own_files: own.cloned().collect(), classes, visible_classes }
            }
            SuiteLanguage::Java => SuiteBuild {
                own_files: own.filter_map(|name| Some(name.file_name()?.into())).collect(),
                classes: classes_in(&folder)?,
                visible_classes: self.visible_classes(&job, task, suite, &harness)?,
                harness,
            },
        };
        program.run_in_harness(build, suite.starts_processes || task.building.allows_processes);
        Ok(Ok(Arc::new(program)))
    }

    fn build_modules(&self, job: &BuildJob, task: &Task) -> Result<Folder> {
        let built = self.builds.get_or(job.key, || self.build_folder(job))?;
        if let Err(said) = &built {
            self.check_additions(job, task, said)?;
        }
        Ok(built.map_err(|said| Quotable::of(job).hide_in(said)))
    }

    fn visible_classes(
        &self,
        job: &BuildJob,
        task: &Task,
        suite: &Suite,
        harness: &Harness,
    ) -> Result<Vec<Attachment>> {
        let shown: Vec<_> = task.tests.iter().filter(|test| test.visible).collect();
        if shown.is_empty() {
            return Ok(Vec::new());
        }
        classes_in(&self.compile_with(job, suite, &shown, harness)?.map_err(|said| {
            let message = format!("the visible tests do not compile without the others:\n{said}");
            Error::judge(message).help("give them files of their own")
        })?)
    }

    /// An error in the tests is the student's only if nothing shows it to be the teacher's.
    fn build_classes(
        &self,
        job: &BuildJob,
        task: &Task,
        suite: &Suite,
        harness: &Harness,
    ) -> Result<Folder> {
        let tests: Vec<_> = task.tests.iter().collect();
        let said = match self.compile_with(job, suite, &tests, harness)? {
            Ok(folder) => return Ok(Ok(folder)),
            Err(said) => said,
        };
        let teachers = job.bundle.suite_files.iter().chain(&job.bundle.added);
        let teachers: Vec<_> = teachers.cloned().collect();
        let errors = CompilerErrors::read(&said, &teachers);
        let broken = |how: &str, said: &str| {
            Error::judge(format!("the unit tests do not compile{how}:\n{said}"))
        };
        if let Some(package) = errors.missing_library() {
            return Err(
                broken("", &said).help(format!("name the jar that has {package} in `classpath`"))
            );
        }
        let mut malformed = suite.files.iter().filter(|file| file.is_malformed);
        if malformed.any(|file| {
            said.lines().any(|line| line.starts_with(&format!("{}:", file.name.display())))
        }) {
            return Err(broken("", &said).help("mend them"));
        }
        let mut rejection = None;
        for source in task.building.right_solutions.iter().filter(|_| errors.are_all_in_tests()) {
            let solution = Submission::Source(source.clone());
            let bundle = submission::resolve(&solution, task, &self.languages, &self.cache);
            let Some(bundle) = bundle.ok().filter(|it| it.is_for_suite()) else { continue };
            match self.compile_with(&self.job_for(&bundle, task)?, suite, &tests, harness)? {
                Ok(_) => return Ok(Err(errors.for_student())),
                Err(said) => {
                    rejection = Some(said)
                        .filter(|it| CompilerErrors::read(it, &teachers).are_all_in_tests())
                        .or(rejection)
                }
            }
        }
        match rejection {
            Some(said) => {
                Err(broken(", even with the accepted solutions", &said).help("mend them"))
            }
            None => Ok(Err(errors.for_student())),
        }
    }

    /// Compiles the job's sources with these tests, and no others.
    fn compile_with(
        &self,
        job: &BuildJob,
        suite: &Suite,
        tests: &[&Test],
        harness: &Harness,
    ) -> Result<Folder> {
        let (mut files, mut sources) = (job.files.clone(), job.bundle.sources.clone());
        let mut contents = Vec::new();
        let is_handed_in =
            |name: &Path| job.bundle.sources.iter().any(|it| it.file_name() == name.file_name());
        let mut extracts = suite.extracts(tests.iter().map(|test| &*test.name));
        extracts.retain(|it| it.file.owner != Owner::Either || !is_handed_in(&it.file.name));
        for extract in extracts {
            let (name, text) = (&extract.file.name, extract.text());
            contents.push((name.as_os_str(), Key::of_bytes(text.as_bytes())));
            files.insert(name.clone(), text.as_bytes().into());
            sources.push(name.clone());
        }
        let key = Key::of(&(job.key, contents, class_path(&harness.jars)));
        self.builds.get_or(key, || {
            if let Some(folder) = self.cache.get(key) {
                return Ok(fs::read_to_string(folder.join(REJECTION_FILE)).map_or(Ok(folder), Err));
            }
            let toolchain = &job.toolchains[0];
            let command = javac(toolchain, &harness.jars, &sources, &job.rules);
            let readable = Some(harness.folder.clone());
            match self.run_compiler(toolchain, &files, command, job.limits, readable)?.finished() {
                Ok((runner, _)) => {
                    self.cache.put(key, |folder| compile::collect(&runner, folder, false)).map(Ok)
                }
                Err(failure) => {
                    if failure.is_final {
                        self.cache.put(key, |folder| {
                            fs::write(folder.join(REJECTION_FILE), &failure.said)
                        })?;
                    }
                    Ok(Err(failure.said))
                }
            }
        })
    }
}

fn classes_in(folder: &Path) -> Result<Vec<Attachment>> {
    let names = files_in(folder, |name| name.extension().is_some_and(|it| it == "class"));
    let names = names.map_err(|cause| Error::cannot("read a build", cause))?;
    Ok(names
        .iter()
        .map(|name| Attachment { name: Path::new(CLASSES).join(name), path: folder.join(name) })
        .collect())
}

impl Program {
    pub fn for_unit_test(&self, suite: &Suite, test: &Test) -> Result<SuiteRun<'_>> {
        let build = self
            .suite
            .as_ref()
            .ok_or_else(|| Error::judge("the program was not built for unit tests"))?;
        let (unit, Harness { folder, jars }) = (&suite.tests[&test.name], &*build.harness);
        let (mut arguments, place): (Vec<OsString>, _) = match suite.language {
            SuiteLanguage::Python => {
                let name = [&*unit.class, &unit.function].join("::").trim_start_matches(':').into();
                let asked = suite.wanted.iter().filter(|it| it.is_sure);
                let asked = asked
                    .map(|it| [&it.package[..], std::slice::from_ref(&it.name)].concat().join("."));
                let framework =
                    if unit.framework == Framework::Pytest { "pytest" } else { "unittest" };
                let file = suite.files[unit.file].name.clone().into();
                (
                    vec![framework.into(), file, name, Vec::from_iter(asked).join(" ").into()],
                    folder.into(),
                )
            }
            SuiteLanguage::Java => {
                // The student's classes come after the framework's, and so replace none of them.
                let own: Vec<_> = [CLASSES].iter().chain(&RESOURCES).map(PathBuf::from).collect();
                let place = class_path([folder].into_iter().chain(jars).chain(&own));
                (vec![unit.class.clone().into(), unit.function.clone().into()], place)
            }
        };
        arguments.extend(build.own_files.iter().map(OsString::from));
        let classes = if test.visible { &build.visible_classes } else { &build.classes };
        Ok(SuiteRun {
            program: self.starting(place, harness::entry(unit.framework)),
            arguments,
            classes,
        })
    }
}
