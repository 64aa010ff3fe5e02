//! Scripts that stand in for the compilers, so that a problem's flags and checks reach into any Makefile.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::job::BuildJob;
use crate::language::{Language, Values};
use crate::model::Result;
use crate::sandbox::Scratch;
use crate::store::Key;
use crate::submission::file_name;

/// Each script leaves this in the scratch folder.
const SIGN_OF_USE: &str = ".wrapped";
const RUNTIME: &str = "runtime.o";
/// With these a compiler links no program. Each list is a shell's pattern.
const NOT_LINKING: &str = "-c|-S|-E|-M|-MM|-r|-shared|-fsyntax-only|--version|-dump*|-print*";
/// No later flag undoes all of these.
const SILENCING: &str = "-w|-Wno-*|-fpermissive";
const AGAINST_SANITIZERS: &str = "-s|-Wl,-s|-static*|-pie|-f*sanitize*";

/// A folder of such scripts, to put first on the PATH.
pub struct Wrappers {
    folder: PathBuf,
    /// The one for the program's own language.
    tool: PathBuf,
}

impl Wrappers {
    /// Makes its script a command's `{tool}`, and returns the folder, which that must be able to read.
    pub fn apply_to(self, values: &mut Values) -> PathBuf {
        values.retain(|(name, _)| *name != "tool");
        values.push(("tool", self.tool.into()));
        self.folder
    }
}

impl Builder {
    /// `None` if the compilers need no change.
    pub(super) fn wrappers(&self, job: &BuildJob) -> Result<Option<Wrappers>> {
        let Some(own) = job.language().filter(|_| job.rules.changes_compiler()) else {
            return Ok(None);
        };
        // A Makefile may compile C with `g++`, or have some C beside its C++.
        let others = self.languages.all().iter().filter(|it| it.builds_with_make());
        let mut scripts = BTreeMap::new();
        for language in others.chain([own]) {
            let Ok(toolchain) = self.toolchain(language) else { continue };
            let text = script(job, own, language, &toolchain.tool);
            scripts.extend(language.tools.iter().map(|it| (file_name(it.as_ref()), text.clone())));
        }
        let sanitizing = job.rules.sanitizing.as_ref();
        // A report needs the lines that this would remove.
        scripts.extend(sanitizing.map(|_| ("strip".into(), "#!/bin/sh\n".into())));
        let key = Key::of(&("wrappers", &scripts, sanitizing));
        let fill = |folder: &Path| {
            sanitizing.map(|it| fs::copy(&it.runtime, folder.join(RUNTIME))).transpose()?;
            scripts.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
        };
        let folder = self.cache.get(key).map_or_else(|| self.cache.put(key, fill), Ok)?;
        Ok(Some(Wrappers { tool: folder.join(file_name(own.tools[0].as_ref())), folder }))
    }
}

/// Whether a build that has ended called one of the scripts.
pub fn were_used(scratch: &Scratch) -> bool {
    scratch.path_outside().join(SIGN_OF_USE).exists()
}

/// The script for `tool`, which compiles `language`, in the build of a program in `own`.
fn script(job: &BuildJob, own: &Language, language: &Language, tool: &Path) -> String {
    let rules = &job.rules;
    let fits = |flag: &&String| language.id == own.id || !own.is_standard_flag(flag);
    let mut last: Vec<_> = rules.flags.iter().filter(fits).map(String::as_str).collect();
    let mut dropped = Vec::from_iter(Language::are_strict(&rules.flags).then_some(SILENCING));
    let mut first = String::new();
    if let Some((sanitizing, check)) = rules.sanitizing.as_ref().zip(own.memory_check.as_ref()) {
        last.retain(|flag| {
            !flag.starts_with("-static") && !flag.contains("sanitize") && *flag != "-s"
        });
        last.extend(check.flags.words().iter().map(String::as_str).chain([sanitizing.level]));
        dropped.push(AGAINST_SANITIZERS);
        // The first definition wins, so that a program cannot set the sanitizers' options.
        first = format!("\"${{0%/*}}/{RUNTIME}\" {}", quoted(check.link_flags.words()));
    }
    let dropping =
        dropped.iter().map(|pattern| format!("  case $word in {pattern}) continue;; esac\n"));
    format!(
        "#!/bin/sh\n\
         true > \"$HOME/{SIGN_OF_USE}\"\n\
         links=yes\n\
         for word do\n  \
           shift\n  \
           case $word in {NOT_LINKING}) links=;; esac\n\
           {}  \
           set -- \"$@\" \"$word\"\n\
         done\n\
         [ \"$links\" ] && set -- {first} \"$@\"\n\
         exec {} \"$@\" {}\n",
        dropping.collect::<String>(),
        quoted(&[tool.to_string_lossy()]),
        quoted(&last),
    )
}

fn quoted(words: &[impl AsRef<str>]) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.join(words.iter().map(AsRef::as_ref)).unwrap_or_default()
}
