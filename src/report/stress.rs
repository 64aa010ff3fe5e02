//! The report of `juror stress`.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::json;

use super::style::{BOLD, DIM, GOOD, of_verdict, paint};
use super::{detail, json_line};
use crate::audit::stress::{Counterexample, Draw, Search, SearchPlan};
use crate::model::text::{visible, visible_lines};
use crate::model::units::{count, show_size, show_time};
use crate::model::{Package, Submission};

const LINES_SHOWN: usize = 20;
const BYTES_PER_LINE: usize = 200;

pub fn heading(problem: &Package, submission: &Submission, plan: SearchPlan) -> String {
    let reference =
        problem.authoring.reference.iter().map(|it| visible(it.name())).collect::<String>();
    format!(
        "{}: {} against {reference}\n  sizes 1 to {} · seed {seed}, which --seed {seed} repeats\n",
        paint(BOLD, visible(&problem.task.name)),
        visible(submission.name()),
        plan.max_size,
        seed = plan.seed,
    )
}

pub fn search(search: &Search, time: Duration) -> String {
    let rate = search.cases as f64 / time.as_secs_f64();
    let inputs = count(search.cases as usize, "input");
    let effort = format!("{inputs} in {} ({rate:.0} a second)", show_time(time));
    match &search.found {
        None => {
            let verdict = paint(GOOD.bold(), "no counterexample");
            format!("{verdict} among {effort}, up to size {}\n", search.largest_size)
        }
        Some(Counterexample { result, draw: Draw { seed, size }, .. }) => {
            format!("  {} after {effort}, on seed {seed} and size {size}\n", result.verdict)
        }
    }
}

pub fn shrinking(before: &[u8], best: &Counterexample, time: Duration) -> String {
    let extent = |input: &[u8]| {
        let lines = input.split_inclusive(|&byte| byte == b'\n').count();
        format!("{} ({})", count(lines, "line"), show_size(input.len() as u64))
    };
    let Draw { seed, size } = best.draw;
    let origin =
        if best.is_edited { String::new() } else { format!(": seed {seed} and size {size}") };
    let (from, to, time) = (extent(before), extent(&best.input), show_time(time));
    if before == best.input {
        format!("  found nothing smaller in {time}\n")
    } else if from == to {
        format!("  lowered its values in {time}{origin}\n")
    } else {
        format!("  shrunk from {from} to {to} in {time}{origin}\n")
    }
}

pub fn counterexample(found: &Counterexample) -> String {
    let result = &found.result;
    let mut lines = excerpt("input:", &found.input);
    // A checker gives no diff.
    if result.detail.as_ref().is_none_or(|detail| detail.mismatch.is_none()) {
        lines.extend(found.answer.iter().flat_map(|it| excerpt("the reference's output:", it)));
        let output = found.output.iter().filter(|output| !output.is_empty());
        lines.extend(output.flat_map(|it| excerpt("the submission's:", it)));
    }
    lines.extend(result.detail.iter().flat_map(|it| detail::lines(it)));
    let body: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    format!("\n{} {}\n{body}", paint(of_verdict(result.verdict), result.verdict), result.message)
}

fn excerpt(title: &str, text: &[u8]) -> Vec<String> {
    let all = || text.split_inclusive(|&byte| byte == b'\n');
    let shown = all().take(LINES_SHOWN).map(|line| match line.get(..BYTES_PER_LINE) {
        Some(start) => visible_lines(start) + "…\n",
        None => visible_lines(line) + "\n",
    });
    let mut lines = vec![paint(DIM, title)];
    lines.extend(detail::quoted(&shown.collect::<String>()));
    if let Some(more @ 1..) = all().count().checked_sub(LINES_SHOWN) {
        lines.push(paint(DIM, format!("and {}", count(more, "more line"))));
    }
    lines
}

/// Users' scripts depend on these names.
pub fn write_json(plan: SearchPlan, search: &Search, out: &mut dyn Write) -> io::Result<()> {
    let counterexample = search.found.as_ref().map(|found| {
        json!({
            "verdict": found.result.verdict,
            "message": found.result.message,
            "seed": found.draw.seed,
            "size": found.draw.size,
            "edited": found.is_edited,
        })
    });
    let document = json!({
        "schema": 1,
        "seed": plan.seed,
        "cases": search.cases,
        "largest_size": search.largest_size,
        "counterexample": counterexample,
    });
    json_line::write(&document, out)
}
