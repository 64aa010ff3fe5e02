//! Slurm's own commands: sbatch, squeue and scancel.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::model::text::visible;
use crate::model::{Error, Result, Shard};
use crate::os::{CommandExt, OsStrExt};

/// Each shard runs `command`, its number and `arguments`, in the current folder.
pub struct Array<'a> {
    pub shards: u32,
    pub command: Vec<OsString>,
    pub arguments: Vec<OsString>,
    /// The user's own, for sbatch.
    pub options: &'a [OsString],
    pub logs: PathBuf,
}

/// What squeue says of a job that ended a while ago.
const FORGOTTEN: &str = "Invalid job id";
/// What sbatch says of an index past the cluster's `MaxArraySize`.
const TOO_MANY: &str = "Invalid job array specification";
/// Reasons to wait that pass by themselves.
const USUAL_WAITS: [&str; 3] = ["Priority", "Resources", "BeginTime"];

/// What a shard in the queue is doing.
pub struct ArrayTask {
    /// Such as `running` or `pending (Priority)`.
    pub state: String,
    /// Why it waits, if that may be for ever.
    pub obstacle: Option<String>,
}

pub struct Job {
    pub id: String,
    /// Set if sbatch was told to use another one.
    cluster: Option<String>,
}

impl Job {
    pub fn submit(array: &Array, shards: &[Shard]) -> Result<Self> {
        let prepare = || {
            fs::create_dir_all(&array.logs)?;
            let mut script = tempfile::tempfile()?;
            script.write_all(&script_for(array, &env::current_dir()?)?)?;
            script.rewind()?;
            Ok((script, log_pattern(&array.logs.canonicalize()?)))
        };
        let (script, log) =
            prepare().map_err(|e: io::Error| Error::cannot("prepare the job", e))?;
        let mut sbatch = slurm("sbatch");
        // Of two equal options the later counts.
        sbatch.arg("--job-name=juror").args(array.options).stdin(script);
        sbatch.args(["--parsable", "--open-mode=append", "--array", &indices(shards)]);
        let said = ask(sbatch.arg("--output").arg(log)).map_err(|said| {
            let advice = "\nAsk for fewer shards than the MaxArraySize of `scontrol show config`.";
            Error::unusable(if said.contains(TOO_MANY) { said + advice } else { said })
        })?;
        let mut fields =
            said.lines().last().unwrap_or_default().trim().split(';').map(String::from);
        let id = fields.next().filter(|id| id.parse::<u64>().is_ok());
        let id = id.ok_or(Error::unusable(format!("sbatch gave no job id: {said}")))?;
        Ok(Self { id, cluster: fields.next() })
    }

    /// The state of each shard that waits or runs, by its number.
    pub fn queue(&self) -> Result<BTreeMap<u32, ArrayTask>> {
        let mut squeue = self.command("squeue");
        squeue.args(["--noheader", "--array", "--format=%K %T %r", "--jobs", &self.id]);
        let said = match ask(&mut squeue) {
            Err(said) if said.contains(FORGOTTEN) => String::new(),
            said => said.map_err(Error::judge)?,
        };
        let tasks = said.lines().filter_map(|line| {
            let mut fields = line.trim().splitn(3, ' ');
            let (number, state) = (fields.next()?.parse().ok()?, fields.next()?.to_lowercase());
            let reason = fields.next().filter(|reason| state == "pending" && *reason != "None");
            let state = visible(reason.map_or(state.clone(), |why| format!("{state} ({why})")));
            let obstacle = reason.filter(|why| !USUAL_WAITS.contains(why)).map(visible);
            Some((number, ArrayTask { state, obstacle }))
        });
        Ok(tasks.collect())
    }

    pub fn cancel(&self) {
        let _ = ask(self.command("scancel").arg(&self.id));
    }

    fn command(&self, name: &str) -> Command {
        let mut command = slurm(name);
        command.args(self.cluster.iter().map(|cluster| format!("--clusters={cluster}")));
        // The user's defaults could filter the job out, or make scancel ask first.
        let is_default = |name: &OsString| {
            ["SQUEUE_", "SCANCEL_"]
                .iter()
                .any(|start| name.as_bytes().starts_with(start.as_bytes()))
        };
        for name in env::vars_os().map(|(name, _)| name).filter(is_default) {
            command.env_remove(name);
        }
        command
    }
}

fn slurm(name: &str) -> Command {
    let mut command = Command::new(name);
    // Ctrl-C must not end sbatch before it has told which job there is to cancel.
    command.process_group(0).stdin(Stdio::null()).env_remove("SBATCH_WAIT");
    command
}

fn ask(command: &mut Command) -> Result<String, String> {
    let name = command.get_program().display().to_string();
    let output = command.output().map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => format!("--slurm needs `{name}`, which is not on the PATH"),
        _ => format!("cannot start {name}: {cause}"),
    })?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into())
    } else {
        Err(format!("{name} failed: {}", String::from_utf8_lossy(&output.stderr).trim()))
    }
}

fn script_for(array: &Array, folder: &Path) -> io::Result<Vec<u8>> {
    let quoted = |words: &[OsString]| {
        shlex::bytes::try_join(words.iter().map(|word| word.as_bytes())).map_err(io::Error::other)
    };
    let parts: [&[u8]; 7] = [
        b"#!/bin/sh\ncd ",
        &quoted(&[folder.into()])?,
        b" && exec ",
        &quoted(&array.command)?,
        b" \"$SLURM_ARRAY_TASK_ID\" ",
        &quoted(&array.arguments)?,
        b"\n",
    ];
    Ok(parts.concat())
}

/// In sbatch's patterns `%a` is the index in the array, and `%%` is a percent sign.
fn log_pattern(folder: &Path) -> OsString {
    let parts: Vec<_> = folder.as_os_str().as_bytes().split(|&byte| byte == b'%').collect();
    let folder = OsStr::from_bytes(&parts.join(&b"%%"[..])).to_owned();
    Path::new(OsStr::new(&folder)).join(Array::log_name("%a")).into()
}

/// Such as `1-3,7-7`.
fn indices(shards: &[Shard]) -> String {
    let runs = shards.chunk_by(|one, next| one.number + 1 == next.number);
    let runs = runs.map(|run| format!("{}-{}", run[0].number, run[run.len() - 1].number));
    runs.collect::<Vec<_>>().join(",")
}
