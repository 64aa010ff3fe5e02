//! A folder to make problems in, and juror to run there.

// Each test file uses its own part of this.
#![allow(dead_code)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const JUROR: &str = env!("CARGO_BIN_EXE_juror");

/// Adds two numbers.
pub const SUM: &str = r#"#include <stdio.h>
int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b); }"#;

pub struct Desk(TempDir);

/// How a call of juror ended.
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `tests/NAME.in` and `.ans` for each name, on which [`SUM`] is right.
    pub fn with_sums(names: &[&str]) -> Self {
        let desk = Self::new();
        for (at, name) in names.iter().enumerate() {
            desk.test(name, format!("{at} 2\n"), format!("{}\n", at + 2));
        }
        desk
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a test into `tests/`.
    pub fn test(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(format!("tests/{name}.in"), input).write(format!("tests/{name}.ans"), answer)
    }

    /// Writes a C program whose `main` is `body`.
    pub fn c(&self, name: &str, body: &str) -> &Self {
        let headers = ["stdio", "stdlib", "string", "signal", "time", "unistd", "fcntl", "pthread"];
        let includes = headers.map(|header| format!("#include <{header}.h>\n")).concat();
        self.write(name, format!("{includes}int main(int argc, char **argv) {{\n{body}\n}}\n"))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(JUROR);
        command.args(arguments);
        command
    }

    /// A program in this folder, with a cache of its own and none of the user's or CI's settings.
    pub fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.current_dir(self.0.path());
        command
            .env("JUROR_CACHE_DIR", self.path(".cache"))
            .env("XDG_CONFIG_HOME", self.path(".config"));
        let set_by_ci = ["CI", "GITLAB_CI", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY"];
        for name in ["JUROR_LANGUAGES", "CLICOLOR_FORCE"].into_iter().chain(set_by_ci) {
            command.env_remove(name);
        }
        command
    }

    pub fn juror(&self, arguments: &[&str]) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }

    /// The one result of `juror run ARGUMENTS`.
    pub fn judge(&self, arguments: &[&str]) -> Value {
        self.juror(&[&["run", "--json", "-"], arguments].concat()).result()
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    /// The only result in the JSON on standard output.
    #[track_caller]
    pub fn result(&self) -> Value {
        let Ok(mut json) = serde_json::from_str::<Value>(&self.stdout) else {
            panic!("no JSON:\n{}", self.stderr)
        };
        assert_eq!(json["results"].as_array().unwrap().len(), 1);
        json["results"][0].take()
    }

    /// Asserts the exit status, and that each of `texts` was printed.
    #[track_caller]
    pub fn expect(&self, status: i32, texts: &[&str]) -> &Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{all}");
        for text in texts {
            assert!(all.contains(text), "no `{text}` in:\n{all}");
        }
        self
    }
}

/// Asserts a result's verdict, and that `text` is somewhere in it.
#[track_caller]
pub fn expect(result: &Value, verdict: &str, text: &str) {
    assert_eq!(result["verdict"], verdict, "{result:#}");
    assert!(result.to_string().contains(text), "no `{text}` in {result:#}");
}

/// The tests' verdicts, such as `AC WA SKIP`.
pub fn verdicts(result: &Value) -> String {
    let tests = result["tests"].as_array().unwrap();
    tests.iter().map(|test| test["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}
