//! A precompiled `bits/stdc++.h`, made once it is clear that it will pay.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::builder::Builder;
use super::compile::{self, Compilation};
use super::job::BuildFiles;
use super::toolchain::Toolchain;
use crate::language::Values;
use crate::model::ToolLimits;
use crate::store::Key;
use crate::submission::EXECUTABLE;

/// Making it costs about as much as it saves on two or three builds.
const USES_BEFORE_MAKING: u64 = 3;

impl Builder {
    /// A folder to search first for headers. It only saves time, so any failure is just `None`.
    pub(super) fn precompiled(
        &self,
        toolchain: &Arc<Toolchain>,
        files: &BuildFiles,
        values: &Values,
    ) -> Option<PathBuf> {
        let header = toolchain.language.precompiled_header.as_deref()?;
        let is_included =
            files.values().any(|text| memchr::memmem::find(text, header.as_bytes()).is_some());
        // Only GCC looks for precompiled headers by itself.
        if !is_included || toolchain.version.contains("clang") {
            return None;
        }
        let key = Key::of(&("precompiled", toolchain.key, values));
        if let Some(folder) = self.cache.get(key) {
            return Some(folder);
        }
        if !self.expects_many && self.count_use(key)? < USES_BEFORE_MAKING {
            return None;
        }
        // Other builds go on without it meanwhile.
        let mut tried = self.precompiling.try_lock().ok()?;
        tried.insert(key).then(|| self.precompile(toolchain, header, values, key))?
    }

    /// Entries never change, so each use is an empty entry of its own.
    fn count_use(&self, key: Key) -> Option<u64> {
        let of_use = |number| Key::of(&("use", key, number));
        let number = (1..).find(|&number| self.cache.get(of_use(number)).is_none())?;
        self.cache.put(of_use(number), |_| Ok(())).ok().map(|_| number)
    }

    fn precompile(
        &self,
        toolchain: &Arc<Toolchain>,
        header: &str,
        values: &Values,
        key: Key,
    ) -> Option<PathBuf> {
        let mut values = values.clone();
        values.extend(["-x", "c++-header", "all.h"].map(|word| ("sources", word.into())));
        let compilation = Compilation {
            toolchains: std::slice::from_ref(toolchain),
            files: &[("all.h".into(), format!("#include <{header}>\n").as_bytes().into())].into(),
            command: toolchain.language.compile.as_ref()?.fill(&values),
            limits: ToolLimits::default(),
            readable: None,
            warm_cache: None,
        };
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
