//! Whether a problem's rules can be applied to a program here. If not, the program is not to blame.

use super::attempts::Variant;
use super::builder::Builder;
use super::job::BuildJob;
use super::rules::BuildRules;
use crate::model::text::visible;
use crate::model::{Error, Result, Submission, Task};
use crate::store::Key;
use crate::submission::{self, Bundle, file_name};

/// The text of a compile error, if the program lacks the Makefile that the problem asks for.
pub fn check_applicable(bundle: &Bundle, problem: &Task) -> Result<Option<String>> {
    let building = &problem.building;
    let Some(language) = bundle.language() else {
        let needs_source = [
            ("build", building.uses_make),
            ("forbid", !building.forbidden.is_empty()),
            ("check_memory", problem.tests.iter().any(|test| test.checks_memory)),
        ];
        let Some((key, _)) = needs_source.iter().find(|(_, is_set)| *is_set) else {
            return Ok(None);
        };
        return Err(Error::judge(format!("the problem's `{key}` needs the program's source"))
            .help("judge the source instead of the executable"));
    };
    let name = &language.name;
    if building.flags.contains_key(&language.id) && language.compile.is_none() {
        return Err(Error::judge(format!(
            "the problem has flags for {name}, which is not compiled"
        ))
        .help("remove them"));
    }
    if !building.uses_make {
        return Ok(None);
    }
    if language.builds_with_make() && bundle.project.is_some() {
        let missing = Error::judge("the problem is built with `make`, which is not on the PATH")
            .help("install make (Debian and Ubuntu: apt install make)");
        return which::which("make").map(|_| None).map_err(|_| missing);
    }
    let mut others = bundle.left_out.iter().chain(&bundle.data);
    if !language.builds_with_make()
        && others.any(|it| file_name(it).eq_ignore_ascii_case("makefile"))
    {
        return Err(Error::judge(format!("juror cannot build {name} with make"))
            .help("list the problem's `languages`, or remove `build`"));
    }
    let product = building.program.iter().map(|it| format!(" that makes `{}`", visible(it)));
    Ok(Some(format!(
        "there is no Makefile; hand one in{}, beside your code or in a folder above it",
        product.collect::<String>()
    )))
}

impl Builder {
    /// Fails if the problem's flags are why a build failed.
    pub(super) fn check_flags(&self, failed: &BuildJob, problem: &Task) -> Result<()> {
        let flags = &failed.rules.flags;
        let Some(language) = failed.language().filter(|_| !flags.is_empty()) else { return Ok(()) };
        self.flags_checked.get_or(Key::of(&(&problem.name, &language.id, flags)), || {
            let Some(hello) = submission::hello(language, &self.languages) else { return Ok(()) };
            let rules = BuildRules { flags: flags.clone(), ..BuildRules::default() };
            let mut job = self.job(&hello, failed.limits, true)?.under(rules);
            // A flag may name one of the problem's files.
            let added = failed.files.iter().filter(|(name, _)| failed.bundle.added.contains(name));
            job.files.extend(added.map(|(name, text)| (name.clone(), text.clone())));
            let compiled = self.compile(&job, Variant::Plain, self.warm_cache(language)?)?;
            let Some(Err(failure)) = compiled.map(|it| it.finished()) else { return Ok(()) };
            // Some flags suit only the problem's programs, as one that renames `main` does.
            for source in &problem.building.right_solutions {
                if let Ok(bundle) = self.resolve(&Submission::Source(source.clone()), problem)
                    && bundle.language().is_some_and(|it| it.id == language.id)
                    && self.run_job(&self.job_for(&bundle, problem)?)?.is_ok()
                {
                    return Ok(());
                }
            }
            let (name, flags, said) = (&language.name, visible(flags.join(" ")), failure.said);
            Err(Error::judge(format!(
                "not even the smallest {name} program builds with the problem's flags `{flags}`:\n{said}"
            ))
            .help("mend `flags` in problem.toml"))
        })
    }
}
