//! All that decides a build, and the keys that follow from it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::builder::Builder;
use super::rules::BuildRules;
use super::toolchain::Toolchain;
use crate::language::{Language, Values};
use crate::model::units::show_size;
use crate::model::{Result, Task, ToolLimits};
use crate::store::Key;
use crate::submission::{Bundle, FileContent, Form, file_name};

/// Files in memory, by their paths in the build's folder.
pub type BuildFiles = BTreeMap<PathBuf, Arc<[u8]>>;

#[derive(Clone)]
pub struct BuildJob<'a> {
    pub bundle: &'a Bundle,
    pub files: BuildFiles,
    /// What the author's own build tool needs besides.
    pub project_files: BuildFiles,
    pub toolchains: Vec<Arc<Toolchain>>,
    pub limits: ToolLimits,
    pub defines_online_judge: bool,
    pub rules: BuildRules,
    pub key: Key,
}

/// What a program is, found out without building it.
pub struct Identity {
    /// Equal for equal files on any machine. The name of a lone file does not count.
    pub content: Key,
    /// The [`super::Program::key`] that its build will have; `None` if no build will be tried.
    pub build: Option<Key>,
}

impl Builder {
    /// An error means that a file cannot be read.
    pub fn identify(&self, bundle: &Bundle, problem: &Task) -> Result<Identity> {
        let content = content_key(bundle, &read_all(bundle)?);
        let is_built = refusal(bundle, problem).is_none()
            && !matches!(bundle.form, Form::Command(_) | Form::BuiltIn(_));
        let toolchains = is_built.then(|| self.toolchains_for(bundle).ok()).flatten();
        let settings = (problem.building.limits, defines_online_judge(problem));
        let rules = BuildRules::of(problem, bundle);
        let build = toolchains.map(|it| rules.key(self.build_key(content, &it, settings)));
        Ok(Identity { content, build })
    }

    pub(super) fn job_for<'a>(&self, bundle: &'a Bundle, problem: &Task) -> Result<BuildJob<'a>> {
        let job = self.job(bundle, problem.building.limits, defines_online_judge(problem))?;
        Ok(job.under(BuildRules::of(problem, bundle)))
    }

    pub(super) fn job<'a>(
        &self,
        bundle: &'a Bundle,
        limits: ToolLimits,
        defines_online_judge: bool,
    ) -> Result<BuildJob<'a>> {
        let (toolchains, all) = (self.toolchains_for(bundle)?, read_all(bundle)?);
        let key =
            self.build_key(content_key(bundle, &all), &toolchains, (limits, defines_online_judge));
        let [files, project_files] = all;
        let rules = BuildRules::default();
        Ok(BuildJob {
            bundle,
            files,
            project_files,
            toolchains,
            limits,
            defines_online_judge,
            rules,
            key,
        })
    }

    fn toolchains_for(&self, bundle: &Bundle) -> Result<Vec<Arc<Toolchain>>> {
        Ok(match &bundle.form {
            Form::Source(language) => vec![self.toolchain(language)?],
            Form::Scripted => {
                let languages = self.languages.all().iter().filter(|it| it.serves_scripts);
                languages.filter_map(|language| self.toolchain(language).ok()).collect()
            }
            _ => Vec::new(),
        })
    }

    fn build_key(
        &self,
        content: Key,
        toolchains: &[Arc<Toolchain>],
        (limits, defines_online_judge): (ToolLimits, bool),
    ) -> Key {
        Key::of(&(
            content,
            toolchains.iter().map(|toolchain| toolchain.key).collect::<Vec<_>>(),
            (limits.time, limits.memory, defines_online_judge),
            // An unconfined compiler may have read more than these files.
            self.sandbox.tier.protects_files(),
        ))
    }
}

impl BuildJob<'_> {
    pub fn under(self, rules: BuildRules) -> Self {
        Self { key: rules.key(self.key), rules, ..self }
    }

    pub fn language(&self) -> Option<&Arc<Language>> {
        self.bundle.language()
    }

    /// What its compiler's placeholders stand for, apart from those for files and flags.
    pub fn compiler_values(&self, toolchain: &Toolchain, choice: Option<&str>) -> Values {
        let mut values = toolchain.values_with(choice);
        let definition =
            toolchain.language.online_judge.iter().filter(|_| self.defines_online_judge);
        values.extend(definition.map(|flag| ("online_judge", flag.into())));
        values
    }

    /// Whether a tool that `said` this points at a place in one of the files.
    pub fn is_blamed_in(&self, said: &str) -> bool {
        let mut names = self.files.keys().chain(self.project_files.keys());
        let is_code = |name| self.language().is_some_and(|language| language.is_code(name));
        names.any(|name| is_code(name) && said.contains(&format!("{}:", file_name(name))))
    }
}

/// Solutions use that macro to turn their file I/O off.
fn defines_online_judge(problem: &Task) -> bool {
    !uses_files(problem)
}

/// The bundle's files, and those of its project.
fn read_all(bundle: &Bundle) -> Result<[BuildFiles; 2]> {
    let read = |(name, content): (&PathBuf, &FileContent)| Ok((name.clone(), content.read()?));
    let of_project = bundle.project.iter().flat_map(|project| &project.files);
    Ok([
        bundle.files.iter().map(read).collect::<Result<_>>()?,
        of_project.map(read).collect::<Result<_>>()?,
    ])
}

fn content_key(bundle: &Bundle, all: &[BuildFiles; 2]) -> Key {
    let contents = all.each_ref().map(|files| {
        files.iter().map(|(name, text)| (name.as_os_str(), Key::of_bytes(text))).collect::<Vec<_>>()
    });
    let lists = [&bundle.sources, &bundle.spare_sources, &bundle.data, &bundle.added];
    let lists = lists.map(|names| names.iter().map(|name| name.as_os_str()).collect::<Vec<_>>());
    let language = bundle.language().map(|language| &language.id);
    Key::of(&(language, contents, lists, bundle.entry.as_deref().map(Path::as_os_str)))
}

pub fn uses_files(problem: &Task) -> bool {
    problem.kind.named_files().all().next().is_some()
}

/// Why the problem does not take this program.
pub fn refusal(bundle: &Bundle, problem: &Task) -> Option<String> {
    let language = bundle.language()?;
    if let Some(allowed) =
        problem.building.languages.as_ref().filter(|allowed| !allowed.contains(&language.id))
    {
        return Some(format!(
            "the problem does not allow {}, only {}",
            language.name,
            allowed.join(", ")
        ));
    }
    let size = bundle.code_size();
    let limit = problem.building.code_limit.filter(|&limit| size > limit)?;
    Some(format!("the source has {}; the limit is {}", show_size(size), show_size(limit)))
}
