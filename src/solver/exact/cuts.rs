//! The rows of the linear program: those that it starts with, and those added when they are broken.
//!
//! There is a variable for each arc, which counts its uses. Every row holds for every trail.

use std::collections::BTreeSet;

use super::constraint::{Constraint, Variable};
use super::flow::Flows;
use super::network::{Network, START};
use super::program::IntegerProgram;
use crate::solver::puzzle::USES;

/// The program whose whole solutions are a trail plus, perhaps, cycles that it never meets.
pub fn relaxation(network: &Network) -> IntegerProgram {
    let uses = network.arcs.iter().map(|arc| {
        // A trail takes a slide at most once after each word.
        let words = if arc.word.is_some() { 1 } else { network.words as i32 };
        Variable { gain: arc.gain, range: 0..=words * i32::from(USES) }
    });
    let mut program = IntegerProgram::new(uses.collect());
    for joint in 0..network.joints {
        let leaving = network.arcs_where(|arc| arc.from == joint && arc.to != joint);
        let entering = network.arcs_where(|arc| arc.to == joint && arc.from != joint);
        program.add(Constraint::at_most(leaving, (joint == START).into()).plus(entering, -1));
    }
    for word in 0..network.words {
        program.add(Constraint::at_most(network.arcs_of(word), USES.into()));
    }
    program
}

/// Rows that `values` breaks by using a word in a set of joints that it hardly enters.
///
/// A trail that touches a set without the start enters it, and then takes each word at most twice.
pub fn broken_rows(network: &Network, values: &[f64]) -> Vec<Constraint> {
    let all_flows = Flows::of(network, values);
    let mut sets = BTreeSet::new();
    for word in 0..network.words {
        // Each use of the word asks for half a unit at its tail, and carries half a unit less.
        let mut flows = all_flows.clone();
        for index in network.arcs_of(word) {
            let (arc, share) = (network.arcs[index], values[index] / f64::from(USES));
            flows.divert(arc.from, arc.to, share);
        }
        sets.extend(flows.starved_sets());
    }
    // One row for each set, that of the word most used there: more would only slow each pivot.
    let row_for = |set: Vec<bool>| {
        let touches = |&arc: &usize| set[network.arcs[arc].from] || set[network.arcs[arc].to];
        let mut uses = vec![0.0_f64; network.words];
        for arc in (0..values.len()).filter(touches) {
            if let Some(word) = network.arcs[arc].word {
                uses[word] += values[arc];
            }
        }
        let word = (0..network.words).max_by(|&a, &b| uses[a].total_cmp(&uses[b]))?;
        let row = Constraint::at_most(network.arcs_of(word).filter(touches), 0);
        Some(row.plus(network.arcs_into(&set), -i32::from(USES)))
    };
    sets.into_iter().filter_map(row_for).collect()
}
