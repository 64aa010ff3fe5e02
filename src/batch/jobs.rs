//! How many programs can run at once without disturbing each other.

use std::{env, thread};

use crate::model::Package;
use crate::model::units::MIB;
use crate::os;

/// What a compiler is likely to take.
const LEAST_PER_JOB: u64 = 512 * MIB;
/// Inputs and outputs are held in memory.
const FOR_STREAMS: u64 = 128 * MIB;

/// One for each CPU that juror may use, if the memory is there.
pub fn default_jobs(problems: &[Package]) -> usize {
    let largest = problems
        .iter()
        .flat_map(|problem| &problem.task.tests)
        .map(|test| test.limits.memory)
        .max();
    let cores = thread::available_parallelism().map_or(1, usize::from);
    // Not every cluster confines a job to the CPUs that it grants.
    let granted = ["SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"]
        .into_iter()
        .find_map(|name| env::var(name).ok()?.parse().ok());
    let cores = granted.unwrap_or(cores).clamp(1, cores);
    fitting(cores, os::available_memory().unwrap_or(u64::MAX), largest.unwrap_or(0))
}

fn fitting(cores: usize, memory: u64, limit: u64) -> usize {
    (memory / limit.max(LEAST_PER_JOB).saturating_add(FOR_STREAMS)).clamp(1, cores as u64) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::units::GIB;

    #[test]
    fn jobs_fit_both_cores_and_memory() {
        assert_eq!(fitting(8, 64 * GIB, 256 * MIB), 8);
        assert_eq!(fitting(8, 7 * GIB, 2 * GIB), 3);
        assert_eq!(fitting(8, GIB, 2 * GIB), 1);
    }
}
