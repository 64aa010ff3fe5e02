//! What juror writes for bash, and the notes that bash leaves for juror.

use std::ffi::OsString;

use crate::model::ShellCommand;

/// Only juror's own shell holds the notes, as descriptor 9. Others append through `/proc`, so they
/// need not inherit it.
const NOTE: &str = r#">>"/proc/${JUROR_SHELL:-self}/fd/9""#;

/// What the shells noted during a run.
#[derive(Default)]
pub struct Notes {
    pub has_started: bool,
    /// The first command that is not installed.
    pub unknown_command: Option<String>,
    /// How each part of the last pipeline ended.
    pub statuses: Vec<i32>,
}

/// The file that lies in the program's place, and starts it with these words.
pub fn launcher(bash: &str, program: &str, words: &[OsString]) -> Vec<u8> {
    // A usage message names the program as it was started. An interpreter needs its real name.
    let name = if words.len() == 1 {
        format!(" -a ./{}", shlex::try_quote(program).unwrap_or_default())
    } else {
        String::new()
    };
    let start = format!("#!{bash}\n{{ echo started {NOTE}; }} 2>/dev/null\nexec{name}");
    let mut text = start.into_bytes();
    for word in words {
        text.push(b' ');
        text.extend(shlex::bytes::try_quote(word.as_encoded_bytes()).unwrap_or_default().iter());
    }
    [&text[..], b" \"$@\" 9>&-\n"].concat()
}

/// The script for the test's own command.
pub fn for_run(shell: &ShellCommand, run: &str) -> String {
    if is_program_alone(shell) {
        // With the shell gone, the sandbox sees how the program itself ends.
        return with_notes("", &format!("exec {}", run.trim_start()));
    }
    with_notes(&format!(r#"trap 'echo ended "${{PIPESTATUS[@]}}" {NOTE}' EXIT; "#), run)
}

/// The script for `.pre` or `.post`. It prints its variables, for the next script to start with.
pub fn for_step(text: &str) -> String {
    with_notes("exec 8>&1 >/dev/null; trap 'export -p >&8' EXIT; ", text)
}

pub fn is_program_alone(ShellCommand { run, program, .. }: &ShellCommand) -> bool {
    let plain = run.replace(">&", ">").replace("&>", ">");
    run.split_whitespace().next().and_then(|it| it.strip_prefix("./")) == Some(program)
        && !plain.contains(['|', '&', ';', '(', '`', '\n'])
}

/// All of juror's part is on the first line, so that bash numbers the teacher's lines rightly.
fn with_notes(setup: &str, text: &str) -> String {
    format!(
        r#"eval "$1" 2>/dev/null; set --; exec 9>&3 3>&-; export JUROR_SHELL=$$; command_not_found_handle() {{ echo "unknown $1" {NOTE}; echo "bash: $1: command not found" >&2; return 127; }}; {setup}{text}"#
    )
}

impl Notes {
    pub fn read(text: &str) -> Self {
        let mut notes = Self::default();
        for line in text.lines() {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("started", _) => notes.has_started = true,
                ("unknown", name) => drop(notes.unknown_command.get_or_insert_with(|| name.into())),
                ("ended", all) => notes.statuses = all.split(' ').flat_map(str::parse).collect(),
                _ => {}
            }
        }
        notes
    }
}
