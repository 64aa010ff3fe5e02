//! Finding a language's compiler or interpreter, and what it needs to see.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::language::{Language, Locate, StartScript, Template, Values};
use crate::model::text::{visible, visible_lines};
use crate::model::{Error, Result};
use crate::os::{self, CommandExt};
use crate::store::{Cache, Key};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// These stand in for compilers, and need their own files and servers.
const WRAPPERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];
const FINDINGS_FILE: &str = "toolchain";

/// A language as it is installed here.
#[derive(Debug)]
pub struct Toolchain {
    pub language: Arc<Language>,
    pub tool: PathBuf,
    /// The first of the helpers, where it is what runs programs.
    runtime: Option<PathBuf>,
    pub version: String,
    choice: Option<String>,
    pub readable: Vec<PathBuf>,
    /// The variable that makes its runtime load the script for warm starts.
    pub warm_start: Option<OsString>,
    /// Folders for the PATH, before the system's.
    pub programs: Vec<PathBuf>,
    /// Changes when anything does that could change a build.
    pub key: Key,
}

/// What only running the tool can tell.
#[derive(Serialize, Deserialize)]
struct Findings {
    tool: OsString,
    version: String,
    choice: Option<String>,
}

impl Toolchain {
    pub fn find(language: &Arc<Language>, cache: &Cache) -> Result<Self> {
        let first_of = |names: &[String]| {
            names.iter().find_map(|name| which(name)).ok_or_else(|| {
                let advice = language.install.as_deref().unwrap_or("it");
                let (name, tool) = (&language.name, &names[0]);
                Error::judge(format!("{name} needs `{tool}`, which is not on the PATH"))
                    .help(format!("install {advice}"))
            })
        };
        let on_path = first_of(&language.tools)?;
        let runtime = language.helpers.get(..1).filter(|_| language.run.uses("helper"));
        let runtime = runtime.map(first_of).transpose()?.map(|it| it.canonicalize().unwrap_or(it));
        let Findings { tool, version, choice } = examine(language, on_path, cache)?;
        let tool = PathBuf::from(tool);
        let helpers = language.helpers.iter().filter_map(|name| which(name));
        let tools: Vec<_> = [tool.clone()].into_iter().chain(helpers).collect();
        let mut readable: Vec<_> = tools.iter().flat_map(|tool| installation(tool)).collect();
        readable.extend(language.reads.iter().flat_map(|pattern| matching(pattern)));
        readable.dedup();
        let paths = (tool.as_os_str(), runtime.as_deref().map(Path::as_os_str));
        let key = Key::of(&(&**language, paths, &version, &choice));
        let mut warm_start = None;
        if let Some(script) = language.start_script() {
            let folder = keep_start_script(&script, language, (&tool, key), cache)?;
            warm_start = Some(variable(script.found_through, &folder));
            readable.push(folder);
        }
        Ok(Self {
            key,
            runtime,
            programs: tools.iter().filter_map(|tool| Some(tool.parent()?.into())).collect(),
            language: Arc::clone(language),
            tool,
            version,
            choice,
            readable,
            warm_start,
        })
    }

    pub fn values(&self) -> Values {
        self.values_with(None)
    }

    /// With another of the language's choices in place of the first that works.
    pub fn values_with(&self, choice: Option<&str>) -> Values {
        let mut values = tool_values(&self.tool);
        values.extend(self.runtime.iter().map(|path| ("helper", path.into())));
        values.extend(choice_values(choice.or(self.choice.as_deref()).unwrap_or_default()));
        values
    }

    /// The choices for a program that the first rejects.
    pub fn older_choices(&self) -> impl Iterator<Item = &str> {
        let Language { choices, compile, .. } = &*self.language;
        let is_open = compile.as_ref().is_some_and(|it| it.uses("choice"));
        let later = choices.iter().skip_while(|it| Some(*it) != self.choice.as_ref()).skip(1);
        later.filter(move |_| is_open).map(String::as_str)
    }
}

/// The folder in the cache that holds it.
fn keep_start_script(
    script: &StartScript,
    language: &Language,
    (tool, toolchain): (&Path, Key),
    cache: &Cache,
) -> Result<PathBuf> {
    let key = Key::of(&(toolchain, script.text));
    let compile = Template::try_from(script.compile.to_owned()).map_err(Error::judge)?;
    let fill = |folder: &Path| {
        let file = folder.join(script.name);
        fs::write(&file, script.text)?;
        // The script works without this too.
        let _ = ask(language, &compile, &vec![("tool", tool.into()), ("entry", file.into())]);
        Ok(())
    };
    cache.get(key).map_or_else(|| cache.put(key, fill), Ok)
}

fn choice_values(choice: &str) -> Values {
    choice.split_whitespace().map(|word| ("choice", word.into())).collect()
}

/// The variables of a program that uses these toolchains, apart from its home.
pub fn environment(toolchains: &[Arc<Toolchain>]) -> Vec<OsString> {
    let own = toolchains.iter().flat_map(|toolchain| toolchain.programs.iter().cloned());
    let path = env::join_paths(own.chain(SYSTEM_PATH.map(PathBuf::from))).unwrap_or_default();
    // A compiler from a cluster's module system finds its libraries this way.
    let libraries: Vec<_> = env::split_paths(&env::var_os("LD_LIBRARY_PATH").unwrap_or_default())
        .filter(|folder| {
            toolchains.iter().flat_map(|t| &t.readable).any(|root| folder.starts_with(root))
        })
        .collect();
    // LeakSanitizer would fail, since it traces its process. `check_memory` finds leaks without that.
    let mut variables =
        vec![variable("PATH", path), "LANG=C.UTF-8".into(), "LSAN_OPTIONS=detect_leaks=0".into()];
    if !libraries.is_empty() {
        variables.push(variable("LD_LIBRARY_PATH", env::join_paths(libraries).unwrap_or_default()));
    }
    let own = toolchains.iter().flat_map(|toolchain| &toolchain.language.environment);
    variables.extend(own.map(|(name, value)| variable(name, value)));
    variables
}

pub fn variable(name: impl Into<OsString>, value: impl Into<OsString>) -> OsString {
    [name.into(), "=".into(), value.into()].into_iter().collect()
}

pub fn home_in(scratch: &Path) -> [OsString; 2] {
    ["HOME", "TMPDIR"].map(|name| variable(name, scratch))
}

fn which(name: &str) -> Option<PathBuf> {
    let is_wrapper = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|real| WRAPPERS.iter().any(|wrapper| real.ends_with(wrapper)))
    };
    std::path::absolute(which::which_all(name).ok()?.find(|path| !is_wrapper(path))?).ok()
}

/// Findings are kept for as long as the tool's file is unchanged. A shim is asked each time, since
/// it may point elsewhere tomorrow.
fn examine(language: &Language, on_path: PathBuf, cache: &Cache) -> Result<Findings> {
    let key_of = |tool: &Path| {
        let file = tool
            .metadata()
            .map_err(|cause| Error::cannot(format!("use {}", tool.display()), cause))?;
        let stamp = os::stamp(&file);
        Ok(Key::of(&(FINDINGS_FILE, language, tool.as_os_str(), stamp)))
    };
    let kept =
        |key| postcard::from_bytes(&fs::read(cache.get(key)?.join(FINDINGS_FILE)).ok()?).ok();
    if let Some(findings) = kept(key_of(&on_path)?) {
        return Ok(findings);
    }
    let tool = match &language.locate {
        Some(how) => locate(language, how, &on_path)?,
        None => on_path.clone(),
    };
    let is_shim = tool.canonicalize().ok() != on_path.canonicalize().ok();
    let key = key_of(if is_shim { &tool } else { &on_path })?;
    if let Some(findings) = kept(key) {
        return Ok(findings);
    }
    let values = tool_values(&tool);
    let usual = Template::try_from("{tool} --version".to_owned()).map_err(Error::judge)?;
    let version =
        ask(language, language.version.as_ref().unwrap_or(&usual), &values).unwrap_or_default();
    let choice = language.choices.iter().find(|&choice| {
        let values = [values.clone(), choice_values(choice)].concat();
        language.try_choice.as_ref().is_none_or(|command| ask(language, command, &values).is_ok())
    });
    let version =
        visible(version.lines().find(|line| line.contains(char::is_numeric)).unwrap_or(""));
    let findings = Findings { tool: tool.into(), version, choice: choice.cloned() };
    let bytes =
        postcard::to_stdvec(&findings).map_err(|cause| Error::cannot("note a toolchain", cause))?;
    cache.put(key, |folder| fs::write(folder.join(FINDINGS_FILE), bytes))?;
    Ok(findings)
}

fn locate(language: &Language, how: &Locate, on_path: &Path) -> Result<PathBuf> {
    let said = ask(language, &how.command, &tool_values(on_path)).map_err(|why| {
        Error::judge(format!("{} does not work: {}", on_path.display(), visible_lines(why)))
    })?;
    let line = said.split_once(&how.after).and_then(|(_, rest)| rest.lines().next()).unwrap_or("");
    let located = PathBuf::from(format!("{}{}", line.trim(), how.append));
    Ok(if located.is_absolute() && located.is_file() { located } else { on_path.into() })
}

/// Runs the tool outside the sandbox, on nothing that a submission controls.
fn ask(language: &Language, command: &Template, values: &Values) -> Result<String, String> {
    let words = command.fill(values);
    let (program, arguments) = words.split_first().ok_or("the command is empty")?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .envs(&language.environment)
        .env_remove("JAVA_TOOL_OPTIONS")
        .stdin(Stdio::null());
    // Ctrl-C must not end it: the failure would be kept as a finding.
    let output = command.process_group(0).output().map_err(|cause| cause.to_string())?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(said) } else { Err(said) }
}

fn tool_values(tool: &Path) -> Values {
    let real = tool.canonicalize().unwrap_or_else(|_| tool.into());
    vec![("tool", tool.into()), ("bin", real.parent().unwrap_or(&real).into())]
}

/// The tool, and the prefixes that it and its link are installed under. Of a prefix that also
/// holds the user's own things, only the usual subfolders count.
fn installation(tool: &Path) -> Vec<PathBuf> {
    let private = [env::home_dir().map(|home| home.join(".local")), env::current_dir().ok()];
    let mut paths = vec![tool.to_owned()];
    for place in [Some(tool.to_owned()), tool.canonicalize().ok()].into_iter().flatten() {
        let Some(folder) = place.parent() else { continue };
        let prefix = folder.parent().filter(|_| folder.ends_with("bin"));
        let is_shared = |prefix: &Path| {
            ["/usr/local", "/opt"].iter().any(|system| Path::new(system).starts_with(prefix))
                || private.iter().flatten().any(|own| own.starts_with(prefix))
        };
        match prefix {
            // `python -m venv .` makes one in a folder that may hold anything else.
            Some(prefix) if prefix.join("pyvenv.cfg").is_file() => {
                let parts =
                    ["pyvenv.cfg", "bin/py*", "lib/python3*", "lib/pypy3*", "lib64/python3*"];
                let parts = parts.map(|part| prefix.join(part));
                paths.extend(parts.iter().flat_map(|part| matching(&part.to_string_lossy())));
            }
            Some(prefix) if is_shared(prefix) => {
                paths.extend(
                    ["bin", "lib", "lib64", "libexec", "include"].map(|part| prefix.join(part)),
                );
            }
            Some(prefix) => paths.push(prefix.into()),
            None => {}
        }
    }
    paths
}

/// A path, or with a final `*` all that start like it.
fn matching(pattern: &str) -> Vec<PathBuf> {
    let Some(start) = pattern.strip_suffix('*') else { return vec![pattern.into()] };
    let folder = start.rsplit_once('/').map_or(".", |(folder, _)| folder);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| path.to_string_lossy().starts_with(start)).collect()
}
