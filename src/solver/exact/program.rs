//! An integer program, and bounds on it that are proved in integers.
//!
//! Floating point only suggests a multiplier for each row. Any multipliers that are not negative
//! give a true bound, so a rounding error can cost time but cannot change an answer.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::constraint::{Constraint, Variable};
use super::simplex::{SimplexEnd, Tableau};

/// How far a value may be from a whole number, or beyond a row's limit, without counting.
pub const TOLERANCE: f64 = 1e-5;
/// Multipliers are rounded to whole multiples of one over this.
const SCALE: i128 = 1 << 32;

/// The best point when variables may be fractions.
pub struct Relaxed {
    pub values: Vec<f64>,
    /// False if the simplex method gave up. The values are then whole and in range, and no more.
    pub is_optimal: bool,
    /// No solution earns more than this.
    pub bound: i32,
    /// The bound with its fraction, for comparing branches.
    pub estimate: f64,
}

/// Earn as much as possible within the rows.
#[derive(Clone)]
pub struct IntegerProgram {
    variables: Vec<Variable>,
    rows: Vec<Rc<Constraint>>,
    tableau: Tableau,
}

impl IntegerProgram {
    pub fn new(variables: Vec<Variable>) -> Self {
        Self { tableau: Tableau::new(&variables), variables, rows: Vec::new() }
    }

    pub fn range(&self, variable: usize) -> &RangeInclusive<i32> {
        &self.variables[variable].range
    }

    pub fn add(&mut self, row: Constraint) {
        let (variable, least, most) = match row.terms[..] {
            [] if row.limit >= 0 => return,
            [(variable, 1)] => (variable, i32::MIN, row.limit),
            [(variable, -1)] => (variable, -row.limit, i32::MAX),
            _ => return self.push(row),
        };
        let range = self.range(variable);
        let range = least.max(*range.start())..=most.min(*range.end());
        if range.is_empty() { self.push(row) } else { self.narrow(variable, range) }
    }

    fn push(&mut self, row: Constraint) {
        self.tableau.add(&row);
        self.rows.push(Rc::new(row));
    }

    fn narrow(&mut self, variable: usize, range: RangeInclusive<i32>) {
        self.tableau.narrow(variable, &range);
        self.variables[variable].range = range;
    }

    /// `None` if it is proved that no solution earns `goal`. Otherwise the ranges shrink to leave
    /// out values that are proved to rule the goal out.
    pub fn solve(&mut self, goal: i32, max_pivots: usize) -> Option<Relaxed> {
        let mut outcome = self.tableau.optimise(max_pivots);
        if !matches!(outcome, SimplexEnd::Optimal) {
            if self.is_refuted_by(&outcome) {
                return None;
            }
            // A new tableau is free of the rounding errors that the old one gathered.
            self.tableau = Tableau::new(&self.variables);
            self.rows.iter().for_each(|row| self.tableau.add(row));
            outcome = self.tableau.optimise(max_pivots);
            if self.is_refuted_by(&outcome) {
                return None;
            }
        }
        let (bound, net_gains) = self.prove(&self.tableau.multipliers(), SCALE);
        let spare = bound - i128::from(goal) * SCALE;
        if spare < 0 {
            return None;
        }
        let is_optimal = matches!(outcome, SimplexEnd::Optimal);
        let mut values = self.tableau.values();
        for (value, Variable { range, .. }) in values.iter_mut().zip(&self.variables) {
            if !is_optimal {
                *value = (*value as i32).clamp(*range.start(), *range.end()).into();
            }
        }
        if is_optimal {
            self.fix_costly_variables(&net_gains, spare);
        }
        let estimate = bound as f64 / SCALE as f64;
        let bound = i32::try_from(bound / SCALE).unwrap_or(i32::MAX);
        Some(Relaxed { values, is_optimal, bound, estimate })
    }

    fn is_refuted_by(&self, outcome: &SimplexEnd) -> bool {
        // With no gains every solution earns 0, so a bound below that leaves none.
        matches!(outcome, SimplexEnd::Infeasible(multipliers) if self.prove(multipliers, 0).0 < 0)
    }

    /// Weak duality: pays for each row at its multiplier, then gives each variable its best value.
    /// Returns that bound and each variable's gain net of the payments, all times [`SCALE`].
    fn prove(&self, multipliers: &[f64], gain_scale: i128) -> (i128, Vec<i128>) {
        let mut net_gains: Vec<_> =
            self.variables.iter().map(|variable| i128::from(variable.gain) * gain_scale).collect();
        let mut bound = 0;
        for (row, multiplier) in self.rows.iter().zip(multipliers) {
            // The cast turns negative numbers and NaN into 0, and leaves i128 room for the sums.
            let price = i128::from((multiplier * SCALE as f64) as u64);
            if price > 0 {
                bound += price * i128::from(row.limit);
                for &(variable, weight) in &row.terms {
                    net_gains[variable] -= price * i128::from(weight);
                }
            }
        }
        for (Variable { range, .. }, &gain) in self.variables.iter().zip(&net_gains) {
            bound += gain * i128::from(if gain > 0 { *range.end() } else { *range.start() });
        }
        (bound, net_gains)
    }

    /// Fixes each variable whose first step from its best value would cost more than `spare`.
    fn fix_costly_variables(&mut self, net_gains: &[i128], spare: i128) {
        for (variable, &gain) in net_gains.iter().enumerate() {
            let (least, most) = self.range(variable).clone().into_inner();
            if least < most && gain.abs() > spare + SCALE / 100 {
                let best = if gain > 0 { most } else { least };
                self.narrow(variable, best..=best);
            }
        }
    }
}
