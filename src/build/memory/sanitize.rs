//! Builds a program with the sanitizers, once they are known to work here.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::report::{MemoryReport, REPORT_FILE};
use crate::build::builder::Builder;
use crate::build::compile::{self, Compilation};
use crate::build::job::BuildJob;
use crate::build::program::Program;
use crate::build::rules::{BuildRules, Sanitizing};
use crate::language::{Language, MemoryCheck};
use crate::model::text::visible_lines;
use crate::model::{Error, Result, Task, ToolLimits};
use crate::store::Key;
use crate::submission;

/// Optimised code drops variables that still point to blocks, and accesses that are errors. But
/// some programs link only when their calls are inlined.
const LEVELS: [&str; 2] = ["-O0", "-O2"];
const OBJECT: &str = "runtime.o";
/// It leaks, and overflows too if it has an argument. It is both C and C++.
const FAULTY: &str = "#include <stdlib.h>
int main(int count, char **words) { char *block = (char *)malloc(1); block[count - 1] = 0; return 0; }
";

impl Builder {
    /// `None` if no test checks memory, or the language needs no check.
    pub(in crate::build) fn sanitized(
        &self,
        plain: &BuildJob,
        problem: &Task,
    ) -> Result<Option<Arc<Program>>> {
        let is_wanted = problem.tests.iter().any(|test| test.checks_memory);
        let language = plain.language().filter(|_| is_wanted);
        let Some((language, check)) = language.and_then(|it| Some((it, it.memory_check.as_ref()?)))
        else {
            return Ok(None);
        };
        let runtime = self
            .sanitizers_checked
            .get_or(language.id.clone(), || self.working_runtime(language, check))?;
        let mut failure = String::new();
        for level in LEVELS {
            let sanitizing = Some(Sanitizing { runtime: runtime.clone().into(), level });
            let job = plain.clone().under(BuildRules { sanitizing, ..plain.rules.clone() });
            match self.run_job(&job)? {
                Ok(program) => return Ok(Some(program)),
                Err(said) => failure = said,
            }
        }
        Err(Error::judge(format!("it builds, but not with the checks of its memory:\n{failure}")))
    }

    /// The object file of `runtime.c`, after it has found a leak and an overflow in the sandbox.
    fn working_runtime(&self, language: &Arc<Language>, check: &MemoryCheck) -> Result<PathBuf> {
        let broken = |detail: String| {
            let (name, detail) = (&language.name, detail.trim_end());
            Error::judge(format!("check_memory does not work for {name} here: {detail}"))
                .help(format!("install {}", check.install))
        };
        let runtime = self.runtime(language)?.map_err(broken)?;
        let bundle = submission::hello(language, &self.languages);
        let bundle = bundle.ok_or_else(|| broken("the language has no `hello`".into()))?;
        let mut job = self.job(&bundle, ToolLimits::default(), true)?;
        job.files.values_mut().for_each(|text| *text = FAULTY.as_bytes().into());
        let sanitizing = Some(Sanitizing { runtime: runtime.clone().into(), level: LEVELS[0] });
        let job = job.under(BuildRules { sanitizing, ..BuildRules::default() });
        let program = self.run_job(&job)?.map_err(|said| broken(format!("\n{said}")))?;
        for arguments in [&[][..], &["overflow"]] {
            let (runner, facts, _) = self.try_out(&program, arguments)?;
            if !matches!(program.memory_report(&runner.scratch), Some(MemoryReport::Fault { .. })) {
                let said = visible_lines(&facts.stderr.head);
                return Err(broken(format!("a known error was not found\n{said}")));
            }
        }
        Ok(runtime)
    }

    /// The object file, or else what the compiler said.
    fn runtime(&self, language: &Arc<Language>) -> Result<Result<PathBuf, String>> {
        let toolchain = self.toolchain(language)?;
        let key = Key::of(&(OBJECT, toolchain.key));
        if let Some(folder) = self.cache.get(key) {
            return Ok(Ok(folder.join(OBJECT)));
        }
        let report = format!("-DREPORT_FILE=\"{REPORT_FILE}\"");
        let words = ["-x", "c", "-std=gnu11", "-O2", "-fPIC", &report, "-c", "runtime.c"];
        let tool = OsString::from(&toolchain.tool);
        let compilation = Compilation {
            toolchains: std::slice::from_ref(&toolchain),
            files: &[("runtime.c".into(), include_bytes!("runtime.c")[..].into())].into(),
            command: [tool].into_iter().chain(words.map(Into::into)).collect(),
            limits: ToolLimits::default(),
            readable: Vec::new(),
            warm_cache: None,
        };
        let runner = match compilation.run(&self.sandbox)?.finished() {
            Ok((runner, _)) => runner,
            Err(failure) => return Ok(Err(failure.said)),
        };
        let fill = |folder: &Path| -> io::Result<()> {
            compile::collect(&runner, folder, false)?;
            fs::remove_file(folder.join("runtime.c"))
        };
        Ok(Ok(self.cache.put(key, fill)?.join(OBJECT)))
    }
}
