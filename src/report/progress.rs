//! Lines of a report, above a progress bar where there is a terminal.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{HumanDuration, ProgressBar, ProgressState, ProgressStyle};

const TICK: Duration = Duration::from_millis(100);

/// Where a report for people goes.
pub struct Screen {
    out: Box<dyn Write + Send + Sync>,
    has_colour: bool,
    bar: Option<ProgressBar>,
}

impl Screen {
    /// Standard output, or standard error if the former is to hold something else.
    pub fn new(is_stdout_taken: bool) -> Self {
        let (out, colour): (Box<dyn Write + Send + Sync>, _) = if is_stdout_taken {
            (Box::new(io::stderr()), AutoStream::choice(&io::stderr()))
        } else {
            (Box::new(io::stdout()), AutoStream::choice(&io::stdout()))
        };
        Self { out, has_colour: colour != ColorChoice::Never, bar: None }
    }

    /// Shows a bar of `total` steps until the next call, or until this is dropped.
    pub fn start_bar(&mut self, total: usize, activity: &str) {
        self.show("{spinner} {msg} {bar:30} {pos}/{len}{left}", total, activity);
    }

    /// Shows a spinner, for work of unknown length.
    pub fn start_spinner(&mut self, activity: &str) {
        self.show("{spinner} {msg}", 0, activity);
    }

    /// Shows a spinner with a count of what is done.
    pub fn start_counter(&mut self, unit: &str) {
        self.show("{spinner} {human_pos} {msg}; Ctrl-C stops", 0, unit);
    }

    /// Advances the bar by one, from any thread.
    pub fn stepper(&self) -> impl Fn() + Sync + use<> {
        let bar = self.bar.clone();
        move || bar.iter().for_each(|bar| bar.inc(1))
    }

    fn show(&mut self, template: &str, total: usize, activity: &str) {
        self.end_bar();
        if io::stderr().is_terminal() {
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            let style = style.with_key("left", time_left);
            let bar = ProgressBar::new(total as u64).with_style(style.progress_chars("━╸─"));
            bar.set_message(activity.to_owned());
            bar.enable_steady_tick(TICK);
            self.bar = Some(bar);
        }
    }

    pub fn advance(&self, steps: usize) {
        self.bar.iter().for_each(|bar| bar.inc(steps as u64));
    }

    pub fn set_activity(&self, activity: impl Into<String>) {
        if let Some(bar) = &self.bar {
            bar.set_message(activity.into());
        }
    }

    pub fn end_bar(&mut self) {
        self.bar.take().iter().for_each(ProgressBar::finish_and_clear);
    }

    /// Writes whole lines. A reader that has left changes no verdict, so errors are ignored.
    pub fn print(&mut self, text: &str) {
        let text = if self.has_colour {
            text.into()
        } else {
            anstream::adapter::strip_str(text).to_string()
        };
        let mut write = || drop(self.out.write_all(defused(&text).as_bytes()));
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.end_bar();
    }
}

/// Before the first step there is nothing to estimate from.
fn time_left(state: &ProgressState, out: &mut dyn std::fmt::Write) {
    if state.pos() > 0 {
        let _ = write!(out, ", about {:#} left", HumanDuration(state.eta()));
    }
}

/// CI services obey `::` at the start of a line, and `##[` and `##vso[` anywhere in it.
pub fn defused(text: &str) -> String {
    let lines = text.split_inclusive('\n').map(|line| match line.trim_start().starts_with("::") {
        true => line.replacen("::", r":\:", 1),
        false => line.into(),
    });
    lines.collect::<String>().replace("##[", r"##\[").replace("##vso[", r"##vso\[")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_is_printed_commands_a_ci_service() {
        let text = "  ::error::x\nstd::sort ##[group]y\n";
        assert_eq!(defused(text), "  :\\:error::x\nstd::sort ##\\[group]y\n");
    }
}
