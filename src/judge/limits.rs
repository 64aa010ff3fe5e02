//! What one program may use on one test, and when the sandbox is to step in.

use std::time::Duration;

use crate::build::Program;
use crate::language::Language;
use crate::model::units::{GIB, MIB};
use crate::model::{Error, Result, Task, Test, ToolLimits};
use crate::sandbox::RunLimits;

/// A run that misses the time limit by less than this share is tried again, alone.
pub const NEAR_MISS: f64 = 0.1;
const WALL_GRACE: Duration = Duration::from_secs(1);
/// Passing messages takes time that is nobody's fault, so only silence counts against the wall
/// limit. A whole dialogue may still take no more than this many.
const WALL_LIMITS_IN_A_DIALOGUE: u32 = 20;
const LEAST_DISK: u64 = 64 * MIB;
const TOOL_TIME: Duration = Duration::from_secs(10);
const TOOL_MEMORY: u64 = 2 * GIB;
const TOOL_OUTPUT: u64 = 256 * MIB;

/// A test's limits, with the language's multipliers applied. Sizes are in bytes.
#[derive(Clone, Copy, Debug)]
pub struct TestLimits {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
    /// Whether standard error counts as output.
    pub counts_stderr: bool,
    /// How long the test's own commands sleep.
    pub sleep: Duration,
    /// At this many times `time`, the run is stopped.
    pub timed_up_to: f64,
}

impl TestLimits {
    pub fn of(task: &Task, test: &Test, program: &Program) -> Result<Self> {
        let (time_factor, memory_factor) = multipliers(task, program.language.as_deref());
        let answer_size = match (&test.answer, test.limits.output) {
            (Some(answer), None) => {
                answer.metadata().map_err(|cause| Error::unreadable(answer, cause))?.len()
            }
            _ => 0,
        };
        let expected = test.command.iter().flat_map(|command| command.answers());
        let expected_size: u64 = expected.flat_map(|it| it.metadata()).map(|it| it.len()).sum();
        Ok(Self {
            sleep: test.shell().map_or(Duration::ZERO, |shell| shell.sleep),
            // A program may run on through a near miss, so that it is known to be one.
            timed_up_to: 1.0 + NEAR_MISS,
            time: test.limits.time.mul_f64(time_factor),
            memory: (test.limits.memory as f64 * memory_factor) as u64,
            counts_stderr: task.customs.limits_stderr,
            output: test.limits.output_for(answer_size + expected_size),
        })
    }

    pub fn wall(&self) -> Duration {
        self.time * 2 + WALL_GRACE + self.sleep
    }

    /// Whether a run that took `cpu` went over the time limit, but only just.
    pub fn is_near_miss(&self, cpu: Duration) -> bool {
        (self.time..self.time.mul_f64(1.0 + NEAR_MISS)).contains(&cpu)
    }

    pub fn disk(&self) -> u64 {
        self.output.max(LEAST_DISK)
    }

    /// For a run that juror watches itself, so that the sandbox's wall limit is a last resort.
    pub fn for_dialogue(&self) -> RunLimits {
        RunLimits { wall: self.wall() * WALL_LIMITS_IN_A_DIALOGUE, ..self.run_limits(true) }
    }

    pub fn run_limits(&self, is_patient: bool) -> RunLimits {
        let Self { memory, output, .. } = *self;
        let cpu = self.time.mul_f64(self.timed_up_to);
        RunLimits { cpu, wall: self.wall(), is_patient, memory, output, disk: self.disk() }
    }
}

/// For time and for memory. The problem's own go before the language's.
pub fn multipliers(task: &Task, language: Option<&Language>) -> (f64, f64) {
    language.map_or((1.0, 1.0), |language| {
        let time = task.time_factors.get(&language.id).copied().or(language.time_multiplier);
        let memory = task.memory_factors.get(&language.id).copied().or(language.memory_multiplier);
        (time.unwrap_or(1.0), memory.unwrap_or(1.0))
    })
}

/// For a checker, or another of the problem's own programs.
pub fn tool_limits(limits: ToolLimits) -> RunLimits {
    let cpu = limits.time.unwrap_or(TOOL_TIME);
    let output = limits.output.unwrap_or(TOOL_OUTPUT);
    let memory = limits.memory.unwrap_or(TOOL_MEMORY);
    RunLimits {
        cpu,
        wall: cpu + WALL_GRACE,
        is_patient: true,
        memory,
        output,
        disk: output.max(TOOL_OUTPUT),
    }
}
