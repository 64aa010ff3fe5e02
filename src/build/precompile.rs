//! Precompiled headers, made once it is clear that they will pay.
//!
//! GCC takes `NAME.gch` for the first `#include <NAME>` of a source. It may also hold the includes that
//! come right after that one, which then find their guards set. So no code compiles that otherwise
//! would not.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::builder::Builder;
use super::compile::{self, Compilation};
use super::includes::HeaderList;
use super::job::{BuildFiles, BuildJob};
use super::quick::Quick;
use super::rules::BuildRules;
use crate::language::Language;
use crate::model::ToolLimits;
use crate::store::{Key, locked};
use crate::submission::{Bundle, EXECUTABLE};

const SOURCE: &str = "all.h";

impl Builder {
    /// Learns which programs are about to be built, so that headers which enough of them share are
    /// compiled at once.
    pub fn plan_headers<'a>(&self, bundles: impl IntoIterator<Item = &'a Bundle>) {
        let lists_of = |bundle: &Bundle| {
            let lists = HeaderList::all_for(bundle).into_iter();
            Vec::from_iter(lists.filter_map(|list| Some((bundle.language()?.id.clone(), list))))
        };
        let mut unserved: Vec<_> = bundles.into_iter().map(lists_of).collect();
        let mut planned = locked(&self.planned_headers);
        // A program asks for its next list only if its better one is too rare.
        while !unserved.is_empty() {
            let mut uses = HashMap::new();
            for best in unserved.iter().filter_map(|lists| lists.first()) {
                *uses.entry(best.clone()).or_insert(0) += 1;
            }
            for (wanted, uses) in uses {
                let pays = uses >= wanted.1.pays_from;
                *planned.entry(wanted).or_default() |= pays;
            }
            unserved.retain_mut(|lists| !lists.is_empty() && !planned[&lists.remove(0)]);
        }
    }

    /// A folder to search first for headers. It only saves time, so any failure is just `None`.
    pub(super) fn precompiled(
        &self,
        job: &BuildJob,
        rules: &BuildRules,
        quick: &Quick,
    ) -> Option<PathBuf> {
        // Only GCC looks for precompiled headers by itself.
        let toolchain = job.toolchains.first().filter(|it| !it.version.contains("clang"))?;
        let language = &toolchain.language;
        let mut values = [job.compiler_values(toolchain, None), quick.compiler_values()].concat();
        values.extend(["-c", SOURCE].map(|word| ("sources", word.into())));
        let compilation = Compilation {
            toolchains: &job.toolchains,
            files: &BuildFiles::new(),
            command: rules.command(language, language.compile.as_ref()?, &values),
            limits: ToolLimits::default(),
            readable: Vec::from_iter(quick.prepared.clone()),
            warm_cache: None,
        };
        HeaderList::all_for(job.bundle).into_iter().find_map(|list| {
            let key = Key::of(&("precompiled", toolchain.key, &list.headers, &compilation.command));
            self.cache.get(key).or_else(|| {
                // Other builds go on without it meanwhile.
                let is_due =
                    self.pays(language, &list, key) && locked(&self.precompiling).insert(key);
                is_due.then(|| self.precompile(compilation.clone(), &list.headers, key))?
            })
        })
    }

    fn pays(&self, language: &Language, list: &HeaderList, key: Key) -> bool {
        let planned =
            locked(&self.planned_headers).get(&(language.id.clone(), list.clone())).copied();
        let is_habit =
            || list.is_habit_from.is_some_and(|uses| self.count_use(key, uses) == Some(uses));
        match planned {
            // A batch counts as one use, since the header would come too late for its other builds.
            Some(pays) => pays || self.habits.get_or(key, is_habit),
            None => is_habit(),
        }
    }

    fn precompile(
        &self,
        compilation: Compilation,
        headers: &[String],
        key: Key,
    ) -> Option<PathBuf> {
        let header = headers.first()?;
        let text: String = headers.iter().map(|header| format!("#include <{header}>\n")).collect();
        let files = &[(SOURCE.into(), text.as_bytes().into())].into();
        let compilation = Compilation { files, ..compilation };
        let (runner, _) = compilation.run(&self.sandbox).ok()?.finished().ok()?;
        let mut made = runner.scratch.open(EXECUTABLE).ok()??;
        let fill = |folder: &Path| {
            io::copy(&mut made, &mut compile::create(folder, format!("{header}.gch").as_ref())?)?;
            // GCC opens this when the header is included a second time. The pragma calms -pedantic.
            let text = format!("#pragma GCC system_header\n#include_next <{header}>\n");
            fs::write(folder.join(header), text)
        };
        self.cache.put(key, fill).ok()
    }
}
