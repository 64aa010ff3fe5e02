//! Keeps a regrade that leaves out a flag from undoing the marks that the flag decided.

use std::path::PathBuf;

use clap::ArgMatches;
use clap::parser::ValueSource;

use crate::marks::MarkedClass;
use crate::model::text::{listed, visible};
use crate::model::{Error, Result};
use crate::report::class::changes;
use crate::store::{Flags, Store};

/// The flags of `grade` that decide marks.
const MARK_FLAGS: &[&str] = &[
    "overrides",
    "roster",
    "gradebook",
    "deadline",
    "late-penalty",
    "grace",
    "attempt",
    "manual",
    "languages",
    "time-limit",
    "memory-limit",
    "output-limit",
    "compare",
    "ignore-case",
    "prompts",
    "checker",
    "file-io",
    "one-problem",
];

#[derive(clap::Args)]
pub struct ForgetFlags {
    /// Go on without these flags of the last run, although marks may change
    #[arg(long, value_name = "FLAG", value_delimiter = ',', value_parser = MARK_FLAGS.to_vec())]
    #[arg(hide_possible_values = true, help_heading = "Marks")]
    forget: Vec<String>,
}

impl ForgetFlags {
    pub fn has(&self, flag: &str) -> bool {
        self.forget.iter().any(|name| name == flag)
    }
}

/// The flags of this run, to be held against those of the last.
#[derive(Default)]
pub struct MarkFlags {
    pub given: Flags,
    forgotten: Vec<String>,
}

/// Those of `grade`'s flags that decide marks. `files` may be in use although no flag names them.
pub fn given(matches: &ArgMatches, files: [(&str, Option<PathBuf>); 2]) -> Flags {
    let given = MARK_FLAGS.iter().filter_map(|&name| {
        let id = name.replace('-', "_");
        matches.value_source(&id).filter(|source| *source != ValueSource::DefaultValue)?;
        let is_switch = matches.try_get_one::<bool>(&id).is_ok();
        let value = matches.get_raw(&id)?.next().filter(|_| !is_switch).unwrap_or_default();
        Some((name.into(), value.display().to_string()))
    });
    let files = files
        .into_iter()
        .filter_map(|(name, path)| Some((name.into(), path?.display().to_string())));
    given.chain(files).collect()
}

impl MarkFlags {
    pub fn new(given: Flags, flags: &ForgetFlags) -> Self {
        Self { given, forgotten: flags.forget.clone() }
    }

    /// What the user should know before the judging starts.
    pub fn notice(&self, store: &Store) -> Result<Option<String>> {
        Ok(self.omitted(store)?.map(|omitted| {
            let words = words(&omitted);
            format!("the last run had {words}; this one stops if it would change a mark")
        }))
    }

    /// `before` is the last run's class, if it can be read.
    pub fn check(
        &self,
        store: &Store,
        before: Option<&MarkedClass>,
        now: &MarkedClass,
    ) -> Result<()> {
        let Some(omitted) = self.omitted(store)? else { return Ok(()) };
        let effect = match before.map(|before| changes::undone(before, now)) {
            Some(students) if students.is_empty() => return Ok(()),
            Some(students) => format!("would change the marks of {}", listed(&students)),
            None => "may change its marks".into(),
        };
        let names: Vec<_> = omitted.keys().map(visible).collect();
        Err(Error::unusable(format!(
            "the last run had {}, and this one {effect}; no report was changed\n\
             Give `juror grade` the same again, or pass --forget {} to do without.",
            words(&omitted),
            names.join(",")
        )))
    }

    fn omitted(&self, store: &Store) -> Result<Option<Flags>> {
        let mut flags = store.flags()?;
        flags.retain(|name, _| !self.given.contains_key(name) && !self.forgotten.contains(name));
        Ok(Some(flags).filter(|flags| !flags.is_empty()))
    }
}

fn words(flags: &Flags) -> String {
    let words = flags.iter().map(|(name, value)| match &visible(value)[..] {
        "" => format!("--{}", visible(name)),
        value => format!("--{} {}", visible(name), shlex::try_quote(value).unwrap_or_default()),
    });
    words.collect::<Vec<_>>().join(" ")
}
