//! What a program printed on an input that has no answer.

use super::detail;
use super::style::{DIM, paint};
use super::terminal::badge;
use crate::model::text::{visible, visible_lines};
use crate::model::units::{show_size, show_time};
use crate::model::{Test, TestResult, Verdict};

pub fn output(test: &Test, result: &TestResult, printed: &[u8], is_cut: bool) -> String {
    let (name, usage) = (visible(&test.name), result.usage);
    let usage = paint(DIM, format!("{} · {}", show_time(usage.cpu), show_size(usage.memory)));
    let what = if printed.is_empty() { "nothing" } else { "this" };
    let mut lines = vec![format!("{name} has no answer, and the program printed {what}  {usage}")];
    lines.extend(detail::quoted(&visible_lines(printed)));
    lines.extend(is_cut.then(|| paint(DIM, "… and more")));
    if result.verdict.is_failure() {
        lines.push(format!("{} {}", badge(result.verdict), result.message));
        lines.extend(result.detail.iter().flat_map(|it| detail::lines(it)));
    }
    format!("\n{}\n", lines.join("\n  "))
}

pub fn compile_error(said: &str) -> String {
    let lines: Vec<_> =
        [badge(Verdict::CompileError)].into_iter().chain(detail::quoted(said)).collect();
    format!("\n{}\n", lines.join("\n  "))
}
