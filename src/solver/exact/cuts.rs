//! The rows of the linear program: those that it starts with, and those added when they are broken.
//!
//! There is a variable for each arc, which counts its uses, and then one for each joint, which is 1
//! if the trail visits it. Every row holds for every trail.

use super::network::{Arc, Network, START};
use super::program::{Program, Row, TOLERANCE, Variable};
use crate::solver::USES;

/// The program whose whole solutions are a trail plus, perhaps, cycles that it never meets.
pub fn relaxation(network: &Network) -> Program {
    let uses = network.arcs.iter().map(|arc| Variable { gain: arc.gain, range: 0..=USES.into() });
    let visits = (0..network.joints).map(|_| Variable { gain: 0, range: 0..=1 });
    let mut program = Program::new(uses.chain(visits).collect());
    for joint in 0..network.joints {
        let leaving = network.arcs_where(|arc| arc.from == joint && arc.to != joint);
        let entering = network.arcs_where(|arc| arc.to == joint && arc.from != joint);
        program.add(Row::at_most(leaving, (joint == START).into()).plus(entering, -1));
    }
    for word in 0..network.words {
        program.add(Row::at_most(network.arcs_where(|arc| arc.word == word), USES.into()));
    }
    program
}

/// The variable that says whether the trail visits `joint`.
pub fn visit(network: &Network, joint: usize) -> usize {
    network.arcs.len() + joint
}

/// Rows that `values` breaks by using a joint more than its supply from the start allows.
pub fn broken_rows(network: &Network, values: &[f64]) -> Vec<Row> {
    let flows = Flows::of(network, values);
    let mut rows = Vec::new();
    for joint in START + 1..network.joints {
        let touches = |arc: &Arc| arc.from == joint || arc.to == joint;
        let mut shares = vec![0.0; network.words];
        for index in network.arcs_where(touches) {
            shares[network.arcs[index].word] += values[index] / f64::from(USES);
        }
        let visit = visit(network, joint);
        let demand = shares.iter().copied().fold(values[visit], f64::max);
        let Some((supply, cut_off)) = flows.bottleneck(joint, demand) else { continue };
        // A word that touches the joint visits it...
        for word in
            (0..network.words).filter(|&word| shares[word] > supply.max(values[visit]) + TOLERANCE)
        {
            let arcs = network.arcs_where(|arc| arc.word == word && touches(arc));
            rows.push(Row::at_most(arcs, 0).plus([visit], -i32::from(USES)));
        }
        // ...and a visit enters every set of joints that holds this one and not the start.
        let entering = network.arcs_where(|arc| !cut_off[arc.from] && cut_off[arc.to]);
        rows.push(Row::at_most([visit], 0).plus(entering, -1));
    }
    rows
}

/// The total flow from each joint to each other.
pub struct Flows(pub Vec<Vec<f64>>);

impl Flows {
    pub fn of(network: &Network, values: &[f64]) -> Self {
        let mut flows = vec![vec![0.0; network.joints]; network.joints];
        for (arc, value) in network.arcs.iter().zip(values) {
            flows[arc.from][arc.to] += value;
        }
        Self(flows)
    }

    /// If less than `demand` can pass from the start to `target`: how much can, and which joints
    /// lie behind the narrowest cut that is nearest to the target.
    pub fn bottleneck(&self, target: usize, demand: f64) -> Option<(f64, Vec<bool>)> {
        if demand <= TOLERANCE {
            return None;
        }
        let mut room = self.0.clone();
        let mut supply = 0.0;
        while supply < demand - TOLERANCE {
            let next = steps_towards(target, &room);
            if next[START].is_none() {
                return Some((supply, next.iter().map(Option::is_some).collect()));
            }
            let step = |from: usize| next[from].filter(|&to| to != from).map(|to| (from, to));
            let path = std::iter::successors(step(START), |&(_, to)| step(to));
            let amount = path.clone().map(|(from, to)| room[from][to]).fold(demand, f64::min);
            for (from, to) in path {
                room[from][to] -= amount;
                room[to][from] += amount;
            }
            supply += amount;
        }
        None
    }
}

/// For each joint, the next on a shortest way to `target` that has room; the target names itself.
fn steps_towards(target: usize, room: &[Vec<f64>]) -> Vec<Option<usize>> {
    let mut next = vec![None; room.len()];
    next[target] = Some(target);
    let mut queue = std::collections::VecDeque::from([target]);
    while let Some(to) = queue.pop_front().filter(|_| next[START].is_none()) {
        for from in 0..room.len() {
            if next[from].is_none() && room[from][to] > 1e-9 {
                next[from] = Some(to);
                queue.push_back(from);
            }
        }
    }
    next
}
