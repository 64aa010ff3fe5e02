//! Precompiled C++ headers, made once it is clear that they will pay.
//!
//! GCC takes `NAME.gch` for the first `#include <NAME>` of a source. It may also hold the includes that
//! come right after that one, which then find their guards set. So no code compiles that otherwise
//! would not.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{fs, io};

use regex::bytes::Regex;

use super::builder::Builder;
use super::compile::{self, Compilation};
use super::job::BuildFiles;
use super::rules::BuildRules;
use super::toolchain::Toolchain;
use crate::language::{Language, Values};
use crate::model::ToolLimits;
use crate::store::Key;
use crate::submission::EXECUTABLE;

/// Making one costs about as much as it saves on two or three builds.
const USES_OF_ONE_HEADER: u64 = 3;
/// The headers after the first save less, and each list takes some 50 MB of the cache.
const USES_OF_A_LIST: u64 = 8;

/// An include of a library's header, after any blanks and comments. A backslash might join lines.
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"(?://[^\r\n\\]*)?\r?\n";
    let before = format!(r"(?:\xEF\xBB\xBF|[ \t]|{comment}|/\*(?:[^*\\]|\*+[^*/\\])*\*+/)*");
    let header = r"<((?:\w+/)?[\w+]+(?:\.h)?)>";
    Regex::new(&format!(r"(?-u)\A{before}#[ \t]*include[ \t]*{header}[ \t]*{comment}"))
        .expect("the pattern is valid")
});

impl Builder {
    /// A folder to search first for headers. It only saves time, so any failure is just `None`.
    pub(super) fn precompiled(
        &self,
        toolchain: &Arc<Toolchain>,
        files: &BuildFiles,
        rules: &BuildRules,
        mut values: Values,
    ) -> Option<PathBuf> {
        let largest = toolchain.language.precompiled_header.as_deref()?;
        // Only GCC looks for precompiled headers by itself.
        if toolchain.version.contains("clang") || files.keys().any(|name| may_hide_a_library(name))
        {
            return None;
        }
        let template = toolchain.language.compile.as_ref().filter(|it| it.uses("precompiled"))?;
        values.extend(["-x", "c++-header", "all.h"].map(|word| ("sources", word.into())));
        let command = rules.command(&toolchain.language, template, &values);
        let paying = |headers: &[&str], uses| self.once_it_pays(toolchain, headers, &command, uses);
        if files.values().any(|text| memchr::memmem::find(text, largest.as_bytes()).is_some()) {
            return paying(&[largest], if self.expects_many { 0 } else { USES_OF_ONE_HEADER });
        }
        let leading = shared_includes(&toolchain.language, files);
        // C's headers are read quickly anyway.
        let is_slow = |header: &&str| !header.ends_with(".h") && !header.starts_with('c');
        let lists = [(&leading[..], USES_OF_A_LIST), (leading.get(..1)?, USES_OF_ONE_HEADER)];
        let lists = lists.into_iter().skip(usize::from(leading.len() == 1));
        lists
            .filter(|(list, _)| list.iter().any(is_slow))
            .find_map(|(list, uses)| paying(list, uses))
    }

    fn once_it_pays(
        &self,
        toolchain: &Arc<Toolchain>,
        headers: &[&str],
        command: &[OsString],
        uses: u64,
    ) -> Option<PathBuf> {
        let key = Key::of(&("precompiled", toolchain.key, headers, command));
        if let Some(folder) = self.cache.get(key) {
            return Some(folder);
        }
        if self.count_use(key, uses)? < uses {
            return None;
        }
        // Other builds go on without it meanwhile.
        let mut tried = self.precompiling.try_lock().ok()?;
        tried.insert(key).then(|| self.precompile(toolchain, headers, command, key))?
    }

    fn precompile(
        &self,
        toolchain: &Arc<Toolchain>,
        headers: &[&str],
        command: &[OsString],
        key: Key,
    ) -> Option<PathBuf> {
        let header = headers.first()?;
        let text: String = headers.iter().map(|header| format!("#include <{header}>\n")).collect();
        let compilation = Compilation {
            toolchains: std::slice::from_ref(toolchain),
            files: &[("all.h".into(), text.as_bytes().into())].into(),
            command: command.into(),
            limits: ToolLimits::default(),
            readable: Vec::new(),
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

/// Whether the compiler might take this file of the program for one of the library's own headers.
fn may_hide_a_library(name: &Path) -> bool {
    name.extension().is_none() || Path::new("/usr/include").join(name).exists()
}

/// The headers that every source includes before all else.
fn shared_includes<'a>(language: &Language, files: &'a BuildFiles) -> Vec<&'a str> {
    let sources = files.iter().filter(|(name, _)| language.compiles(name));
    let shared = sources.map(|(_, text)| leading_includes(text)).reduce(|shared, own| {
        shared.into_iter().zip(own).take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
    });
    shared.unwrap_or_default()
}

fn leading_includes(mut text: &[u8]) -> Vec<&str> {
    let mut headers = Vec::new();
    while let Some((whole, [header])) = INCLUDE.captures(text).map(|found| found.extract()) {
        headers.extend(str::from_utf8(header));
        text = &text[whole.len()..];
    }
    headers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_includes_that_nothing_can_change_are_leading() {
        let cases = [
            (
                "\u{feff}// é\r\n/* a\n **/\n#include <map> // b\r\n\n # include<math.h>\nint a;",
                "map math.h",
            ),
            ("#include <map>\n#define NDEBUG\n#include <cassert>\n", "map"),
            ("#include <map>\n#include \"own.h\"\n#include <set>\n", "map"),
            ("#include <map>\n// \\\n#include <set>\n", "map"),
            ("#include <map>\n/*\n#include <set>\n*/\n#include <list>\n", "map list"),
            ("#include <map> #include <set>\n", ""),
            ("#if 0\n#include <map>\n#endif\n", ""),
            ("#include <../map>\n", ""),
        ];
        for (text, headers) in cases {
            assert_eq!(leading_includes(text.as_bytes()).join(" "), headers, "{text}");
        }
    }
}
