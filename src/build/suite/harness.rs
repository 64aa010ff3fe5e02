//! Prepares the harness of a suite, once. What fails here is never a student's fault.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::{env, fs};

use super::jars;
use crate::build::builder::Builder;
use crate::build::compile::{self, Compilation, Compiled, file_values};
use crate::build::job::BuildFiles;
use crate::build::rules::BuildRules;
use crate::build::suite_parts::Harness;
use crate::build::toolchain::Toolchain;
use crate::model::{Error, Framework, Result, Suite, SuiteLanguage, Task, ToolLimits};
use crate::store::Key;

const PYTHON: (&str, &str) = ("juror_harness.py", include_str!("harness/juror_harness.py"));
const UNITTEST: (&str, &str) = ("juror_unittest.py", include_str!("harness/juror_unittest.py"));
const PYTEST: (&str, &str) = ("juror_pytest.py", include_str!("harness/juror_pytest.py"));
const REPORT: (&str, &str) = ("Report.java", include_str!("harness/Report.java"));
const JUNIT4: (&str, &str) = ("JUnit4.java", include_str!("harness/JUnit4.java"));
const JUNIT5: (&str, &str) = ("JUnit5.java", include_str!("harness/JUnit5.java"));

/// The file or class that runs a test of this framework.
pub fn entry(framework: Framework) -> &'static str {
    match framework {
        Framework::Unittest => UNITTEST.0,
        Framework::Pytest => PYTEST.0,
        Framework::JUnit4 => "juror.JUnit4",
        Framework::JUnit5 => "juror.JUnit5",
    }
}

impl Builder {
    pub(super) fn harness(
        &self,
        task: &Task,
        suite: &Suite,
        toolchain: &Arc<Toolchain>,
    ) -> Result<Arc<Harness>> {
        let prepare = || match suite.language {
            SuiteLanguage::Python => self.python_harness(suite, toolchain),
            SuiteLanguage::Java => self.java_harness(suite, toolchain),
        };
        self.harnesses.get_or(task.name.clone(), || prepare().map(Arc::new))
    }

    /// The check is made anew each time, since no key changes when a package comes or goes.
    fn python_harness(&self, suite: &Suite, toolchain: &Arc<Toolchain>) -> Result<Harness> {
        let files = in_memory([PYTHON, UNITTEST, PYTEST]);
        let key = Key::of(&[PYTHON, UNITTEST, PYTEST]);
        let folder = self.cache.put(key, |folder| compile::write_files(&files, folder))?;
        let check = |framework: &str, files: &BuildFiles| {
            let start = [
                toolchain.tool.clone(),
                "-sB".into(),
                folder.join(PYTHON.0),
                framework.into(),
                "--check".into(),
            ];
            let command =
                start.into_iter().chain(files.keys().cloned()).map(OsString::from).collect();
            self.run_compiler(
                toolchain,
                files,
                command,
                ToolLimits::default(),
                Some(folder.clone()),
            )
        };
        let used = suite.files.iter().filter(|file| !file.needs.is_empty());
        let checked = check(
            "unittest",
            &used.map(|it| (it.name.clone(), it.text.as_bytes().into())).collect(),
        )?;
        if !checked.is_done() {
            self.check_compiler(&toolchain.language)?;
            return Err(Error::judge(format!("the unit tests do not compile:\n{}", checked.said))
                .help("mend them"));
        }
        if suite.frameworks().contains(&Framework::Pytest) {
            let checked = check("pytest", &BuildFiles::new())?;
            if !checked.is_done() {
                let (python, said) = (toolchain.tool.display(), checked.said);
                return Err(Error::judge(format!("the tests need pytest, which {python} cannot import:\n{said}"))
                    .help("install it (Debian and Ubuntu: apt install python3-pytest), or put a virtual environment that has it on the PATH"));
            }
        }
        Ok(Harness { folder, jars: Vec::new() })
    }

    fn java_harness(&self, suite: &Suite, toolchain: &Arc<Toolchain>) -> Result<Harness> {
        let of_framework = |it| if it == Framework::JUnit5 { JUNIT5 } else { JUNIT4 };
        let mut files = in_memory(suite.frameworks().into_iter().map(of_framework).chain([REPORT]));
        let sources: Vec<_> = files.keys().cloned().collect();
        // Programs cannot see into the problem's folder, so its jars are copied.
        let mut jars = Vec::new();
        for (at, jar) in suite.classpath.iter().enumerate() {
            let content = fs::read(jar).map_err(|cause| Error::unreadable(jar, cause))?;
            jars.push(PathBuf::from(format!("{at}.jar")));
            files.insert(jars[at].clone(), content.into());
        }
        jars.extend(jars::from_system(suite)?);
        let contents: Vec<_> = files.values().map(|content| Key::of_bytes(content)).collect();
        let key = Key::of(&(toolchain.key, contents, &jars));
        let folder = match self.cache.get(key) {
            Some(folder) => folder,
            None => {
                let command = javac(toolchain, &jars, &sources, &BuildRules::default());
                let compiled =
                    self.run_compiler(toolchain, &files, command, ToolLimits::default(), None)?;
                if !compiled.is_done() {
                    self.check_compiler(&toolchain.language)?;
                    return Err(Error::judge(format!(
                        "JUnit does not work here:\n{}",
                        compiled.said
                    ))
                    .help(
                        "it needs Java 9 or later, and all of its own jars in `classpath`, or none",
                    ));
                }
                self.cache.put(key, |folder| compile::collect(&compiled.runner, folder, false))?
            }
        };
        Ok(Harness { jars: jars.iter().map(|jar| folder.join(jar)).collect(), folder })
    }

    pub(super) fn run_compiler(
        &self,
        toolchain: &Arc<Toolchain>,
        files: &BuildFiles,
        command: Vec<OsString>,
        limits: ToolLimits,
        readable: Option<PathBuf>,
    ) -> Result<Compiled> {
        let toolchains = std::slice::from_ref(toolchain);
        let readable = Vec::from_iter(readable);
        Compilation { toolchains, files, command, limits, readable, warm_cache: None }
            .run(&self.sandbox)
    }
}

/// The language's own command, with a class path.
pub fn javac(
    toolchain: &Toolchain,
    jars: &[PathBuf],
    sources: &[PathBuf],
    rules: &BuildRules,
) -> Vec<OsString> {
    let mut values = toolchain.values();
    values.extend([("sources", "-cp".into()), ("sources", class_path(jars))]);
    values.extend(file_values("sources", sources));
    let language = &toolchain.language;
    language
        .compile
        .iter()
        .flat_map(|template| rules.command(language, template, &values))
        .collect()
}

pub fn class_path<'a>(places: impl IntoIterator<Item = &'a PathBuf>) -> OsString {
    env::join_paths(places).unwrap_or_default()
}

fn in_memory(files: impl IntoIterator<Item = (&'static str, &'static str)>) -> BuildFiles {
    files.into_iter().map(|(name, text)| (name.into(), text.as_bytes().into())).collect()
}
