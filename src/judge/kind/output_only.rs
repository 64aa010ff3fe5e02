//! One test of a task for which outputs are handed in, so that nothing is run.

use std::io::Write;
use std::path::Path;

use super::batch;
use crate::compare::open_test_file;
use crate::judge::case::Case;
use crate::judge::checker::Pass;
use crate::judge::limits::TestLimits;
use crate::judge::outcome::PassResult;
use crate::judge::runners::Runners;
use crate::judge::verdict::Opinion;
use crate::model::{Comparison, Error, LineEnds, Result, Verdict};
use crate::sandbox::{self, Facts};

pub fn run_pass(
    runners: &mut Runners,
    case: &Case,
    pass: &mut Pass,
    allowed: &TestLimits,
) -> Result<PassResult> {
    // A problem's own solutions are programs that make the outputs.
    let Some(outputs) = &case.program.outputs else {
        return batch::run_pass(runners, case, case.task.kind.named_files(), pass, allowed);
    };
    let Some(content) = outputs.get(Path::new(&case.test.name)) else {
        let opinion = Opinion::new(Verdict::WrongAnswer, "no output was handed in for this test");
        return Ok(PassResult { opinion, ..PassResult::accepted(Facts::default()) });
    };
    let bytes = content.read()?;
    let facts = Facts { output: bytes.len() as u64, ..Facts::default() };
    if let Some(opinion) = case.fault(&facts, allowed) {
        return Ok(PassResult { opinion, ..PassResult::accepted(facts) });
    }
    // It may have been saved on Windows, which only a comparison of bytes holds against it.
    let is_exact = case.test.comparison == Comparison::Exact;
    let line_ends = if is_exact { case.task.line_ends } else { LineEnds::Normalised };
    let output = sandbox::memory_file().and_then(|mut saved| {
        saved.write_all(&bytes)?;
        sandbox::sealed_copy(open_test_file(&sandbox::path_of(&saved), line_ends)?)
    });
    let output = Some(output.map_err(|cause| Error::cannot("hold an output", cause))?);
    PassResult { output, ..PassResult::accepted(facts) }.checked(runners, case, pass)
}
