//! What a problem asks of the build of one submission.

use std::ffi::OsString;

use serde::Serialize;

use crate::language::{Language, Template, Values};
use crate::model::Task;
use crate::store::Key;
use crate::submission::Bundle;

/// How the flags start that change neither where headers are found nor how a program is put together.
const MILD_FLAGS: [&str; 7] = ["-W", "-std=", "-ansi", "-pedantic", "-O", "-g", "-D"];
/// These are mild too, but only a linker takes them.
const MILD_LINKING_FLAGS: [&str; 2] = ["-lm", "-static"];

#[derive(Clone, Default, Serialize)]
pub struct BuildRules {
    /// For the compiler of the submission's language.
    pub flags: Vec<String>,
    pub uses_make: bool,
    /// The name of what the author's own build makes.
    pub program: Option<String>,
    pub allows_processes: bool,
    /// Set for the second build, which checks memory.
    pub sanitizing: Option<Sanitizing>,
}

#[derive(Clone, Serialize)]
pub struct Sanitizing {
    /// The path of the object file that is linked in.
    pub runtime: OsString,
    /// The flag that says how far to optimise.
    pub level: &'static str,
}

impl BuildRules {
    pub fn of(problem: &Task, bundle: &Bundle) -> Self {
        let building = &problem.building;
        let flags = bundle.language().and_then(|language| building.flags.get(&language.id));
        Self {
            flags: flags.cloned().unwrap_or_default(),
            uses_make: building.uses_make,
            program: building.program.clone(),
            allows_processes: building.allows_processes,
            sanitizing: None,
        }
    }

    /// The key of a build under these rules, from its key without them.
    pub fn key(&self, without: Key) -> Key {
        Key::of(&(without, self))
    }

    /// Whether the compiler is to get more than an author's own build would give it.
    pub fn changes_compiler(&self) -> bool {
        !self.flags.is_empty() || self.sanitizing.is_some()
    }

    /// These rules for a header that is compiled ahead, or `None` if the build is to take no shortcut.
    pub fn for_headers(&self) -> Option<Self> {
        let mut rules = self.clone();
        rules.flags.retain(|flag| !MILD_LINKING_FLAGS.contains(&flag.as_str()));
        // With a comma, `-W` passes any flag on to another tool.
        let is_mild = |flag: &String| {
            MILD_FLAGS.iter().any(|start| flag.starts_with(start)) && !flag.contains(',')
        };
        (self.sanitizing.is_none() && rules.flags.iter().all(is_mild)).then_some(rules)
    }

    pub fn sets_standard(&self, language: &Language) -> bool {
        self.flags.iter().any(|flag| language.is_standard_flag(flag))
    }

    /// Whether the course has said what the compiler is to reject. Then nothing more lenient is tried.
    pub fn is_strict(&self, language: &Language) -> bool {
        language.is_strict() || Language::are_strict(&self.flags) || self.sets_standard(language)
    }

    /// The language's command with the flags, which come last unless it has a place for them.
    pub fn command(
        &self,
        language: &Language,
        template: &Template,
        values: &Values,
    ) -> Vec<OsString> {
        let mut values = values.clone();
        values.retain(|(name, _)| *name != "choice" || !self.sets_standard(language));
        // A sanitized build goes through a wrapper, which adds them.
        let flags = self.flags.iter().filter(|_| self.sanitizing.is_none()).map(OsString::from);
        values.extend(flags.clone().map(|flag| ("flags", flag)));
        let mut command = template.fill(&values);
        // The warnings that juror asks for, as hints, are not the course's errors.
        if self.flags.iter().any(|flag| flag == "-Werror") && !language.is_strict() {
            let hints =
                template.words().iter().filter(|it| it.starts_with("-W") && !it.contains(','));
            command.retain(|word| !hints.clone().any(|hint| **hint == *word));
        }
        command.extend(flags.filter(|_| !template.uses("flags")));
        command
    }
}
