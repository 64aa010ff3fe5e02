//! The dual simplex method on a dense tableau, which is cheap to copy and to solve again after a change.
//!
//! Nothing here is trusted: `program` checks each claim in integers.

use std::ops::RangeInclusive;

use super::constraint::{Constraint, Variable};

/// A value may be this far out of its range.
const FEASIBLE: f64 = 1e-7;
/// Smaller entries are taken for rounding errors, and never pivoted on.
const NEGLIGIBLE: f64 = 1e-7;
/// Gains rise by up to this much, each by its own amount, so that ties do not stall the method.
const NUDGE: f64 = 1e-4;

pub enum SimplexEnd {
    Optimal,
    /// This holds a multiplier for each row, whose sum no point satisfies.
    Infeasible(Vec<f64>),
    Stalled,
}

/// A variable, or the slack of a row: those are numbered after the variables.
#[derive(Clone, Copy)]
struct Unknown {
    number: usize,
    value: f64,
    least: f64,
    most: f64,
}

impl Unknown {
    /// What must be added to bring the value into range.
    fn shortfall(&self) -> f64 {
        self.value.max(self.least).min(self.most) - self.value
    }

    /// The move from the end of the range where it rests to the other end.
    fn swing(&self) -> f64 {
        if self.value == self.least { self.most - self.least } else { self.least - self.most }
    }
}

#[derive(Clone)]
pub struct Tableau {
    /// One for each column. Each rests at the end of its range that its gain favours.
    resting: Vec<Unknown>,
    /// What raising each resting unknown by 1 would earn.
    gains: Vec<f64>,
    /// One for each row. Their values follow from the resting ones.
    basic: Vec<Unknown>,
    /// Row by row, how far the basic unknown falls when a resting one rises by 1.
    entries: Vec<f64>,
}

impl Tableau {
    pub fn new(variables: &[Variable]) -> Self {
        let (mut resting, mut gains) = (Vec::new(), Vec::new());
        for (number, Variable { gain, range }) in variables.iter().enumerate() {
            let (least, most) = (f64::from(*range.start()), f64::from(*range.end()));
            let scatter = ((number * number + 1) as f64 * std::f64::consts::SQRT_2).fract();
            let (value, nudge) = if *gain > 0 { (most, NUDGE) } else { (least, -NUDGE / 10.0) };
            resting.push(Unknown { number, value, least, most });
            gains.push(f64::from(*gain) + nudge * scatter);
        }
        Self { resting, gains, basic: Vec::new(), entries: Vec::new() }
    }

    fn width(&self) -> usize {
        self.resting.len()
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.width()..][..self.width()]
    }

    pub fn add(&mut self, row: &Constraint) {
        let number = self.width() + self.basic.len();
        let mut weights = vec![0.0; number];
        row.terms.iter().for_each(|&(variable, weight)| weights[variable] += f64::from(weight));
        let mut entries: Vec<_> = self.resting.iter().map(|it| weights[it.number]).collect();
        for (row, basic) in self.basic.iter().enumerate() {
            subtract(&mut entries, weights[basic.number], self.row(row));
        }
        let unknowns = self.resting.iter().chain(&self.basic);
        let value =
            f64::from(row.limit) - unknowns.map(|it| weights[it.number] * it.value).sum::<f64>();
        self.entries.extend(entries);
        self.basic.push(Unknown { number, value, least: 0.0, most: f64::INFINITY });
    }

    pub fn narrow(&mut self, variable: usize, range: &RangeInclusive<i32>) {
        let (least, most) = (f64::from(*range.start()), f64::from(*range.end()));
        if let Some(column) = self.resting.iter().position(|it| it.number == variable) {
            let old = self.resting[column];
            let value = if old.value == old.least { least } else { most };
            self.shift(column, value - old.value);
            self.resting[column] = Unknown { value, least, most, ..old };
        } else if let Some(basic) = self.basic.iter_mut().find(|it| it.number == variable) {
            (basic.least, basic.most) = (least, most);
        }
    }

    /// The value of each variable.
    pub fn values(&self) -> Vec<f64> {
        let mut values = vec![0.0; self.width() + self.basic.len()];
        self.resting.iter().chain(&self.basic).for_each(|it| values[it.number] = it.value);
        values.truncate(self.width());
        values
    }

    /// What one more unit of each row's limit would earn.
    pub fn multipliers(&self) -> Vec<f64> {
        self.by_row(self.resting.iter().zip(self.gains.iter().map(|gain| -gain)))
    }

    /// Picks out the slacks' figures, in the order in which their rows were added.
    fn by_row<'a>(&self, figures: impl Iterator<Item = (&'a Unknown, f64)>) -> Vec<f64> {
        let mut all = vec![0.0; self.width() + self.basic.len()];
        figures.for_each(|(unknown, figure)| all[unknown.number] = figure);
        all.split_off(self.width())
    }

    pub fn optimise(&mut self, max_pivots: usize) -> SimplexEnd {
        for _ in 0..max_pivots {
            let Some(row) = self.most_broken_row() else { return SimplexEnd::Optimal };
            let Some(column) = self.entering_column(row) else {
                let sign = self.basic[row].shortfall().signum();
                let figures =
                    self.resting.iter().zip(self.row(row).iter().map(|entry| entry * sign));
                return SimplexEnd::Infeasible(
                    self.by_row(figures.chain([(&self.basic[row], sign)])),
                );
            };
            self.pivot(row, column);
        }
        SimplexEnd::Stalled
    }

    /// Steepest edge: a shortfall counts for less in a row of large entries.
    fn most_broken_row(&self) -> Option<usize> {
        let shortfalls = self.basic.iter().map(Unknown::shortfall).enumerate();
        let scores = shortfalls.filter(|(_, gap)| gap.abs() > FEASIBLE).map(|(row, gap)| {
            (row, gap * gap / (1.0 + self.row(row).iter().map(|entry| entry * entry).sum::<f64>()))
        });
        scores.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(row, _)| row)
    }

    /// Mends `row` at the least loss: swings the cheapest columns to their other ends while that
    /// is not enough, and returns the one that finishes the job.
    fn entering_column(&mut self, row: usize) -> Option<usize> {
        let shortfall = self.basic[row].shortfall();
        let mut offers = Vec::new();
        for (column, &entry) in self.row(row).iter().enumerate() {
            if entry.abs() > NEGLIGIBLE {
                let help = -entry * self.resting[column].swing() * shortfall.signum();
                if help > 0.0 {
                    offers.push(((self.gains[column] / entry).abs(), column, help));
                }
            }
        }
        offers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut needed = shortfall.abs();
        let last = offers.iter().position(|&(_, _, help)| {
            needed -= help;
            needed <= FEASIBLE
        })?;
        for &(_, column, _) in &offers[..last] {
            self.shift(column, self.resting[column].swing());
        }
        Some(offers[last].1)
    }

    fn shift(&mut self, column: usize, amount: f64) {
        self.resting[column].value += amount;
        for (basic, row) in self.basic.iter_mut().zip(self.entries.chunks_exact(self.resting.len()))
        {
            basic.value -= row[column] * amount;
        }
    }

    /// Puts the basic unknown of `row` to rest at the end that it overshot, in place of `column`'s.
    fn pivot(&mut self, row: usize, column: usize) {
        let leaving = self.basic[row];
        let value = leaving.value.max(leaving.least).min(leaving.most);
        let pivot = self.row(row)[column];
        self.shift(column, (leaving.value - value) / pivot);
        self.basic[row] = self.resting[column];
        self.resting[column] = Unknown { value, ..leaving };

        let mut solved: Vec<_> = self.row(row).iter().map(|entry| entry / pivot).collect();
        solved[column] = 1.0 / pivot;
        let width = self.width();
        for other in self.entries.chunks_exact_mut(width).chain([&mut self.gains[..]]) {
            let factor = std::mem::take(&mut other[column]);
            subtract(other, factor, &solved);
        }
        self.entries[row * width..][..width].copy_from_slice(&solved);
    }
}

fn subtract(from: &mut [f64], factor: f64, row: &[f64]) {
    if factor.abs() > 1e-12 {
        from.iter_mut().zip(row).for_each(|(entry, other)| *entry -= factor * other);
    }
}
