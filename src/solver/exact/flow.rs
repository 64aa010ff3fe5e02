//! Maximum flow, to find sets of joints that a fractional point does not really reach.

use super::network::{Network, START};
use super::program::TOLERANCE;

/// Less room than this is a rounding error.
const FULL: f64 = 1e-9;

/// The room from each joint to each other, and to a sink that is numbered after them.
#[derive(Clone)]
pub struct Flows {
    sink: usize,
    room: Vec<f64>,
}

impl Flows {
    pub fn of(network: &Network, values: &[f64]) -> Self {
        let mut flows = Self { sink: network.joints, room: vec![0.0; (network.joints + 1).pow(2)] };
        for (arc, &value) in network.arcs.iter().zip(values) {
            flows.widen(arc.from, arc.to, value);
        }
        flows
    }

    fn between(&self, from: usize, to: usize) -> f64 {
        self.room[from * (self.sink + 1) + to]
    }

    fn widen(&mut self, from: usize, to: usize, amount: f64) {
        self.room[from * (self.sink + 1) + to] += amount;
    }

    /// Turns some of the room between two joints into a demand at the first.
    pub fn divert(&mut self, from: usize, to: usize, amount: f64) {
        self.widen(from, to, -amount);
        self.widen(from, self.sink, amount);
    }

    /// If the start cannot meet the demands: the smallest and the largest set of joints behind a
    /// narrowest cut, as a flag for each joint. With either alone, cutting can take 100 rounds.
    pub fn starved_sets(mut self) -> Vec<Vec<bool>> {
        let mut unmet: f64 = (0..self.sink).map(|joint| self.between(joint, self.sink)).sum();
        while unmet > TOLERANCE {
            let previous = self.spread(START, |from, to| self.between(from, to));
            if previous[self.sink].is_none() {
                let next = self.spread(self.sink, |to, from| self.between(from, to));
                let mut sets: Vec<Vec<_>> = vec![
                    next.iter().map(Option::is_some).collect(),
                    previous.iter().map(Option::is_none).collect(),
                ];
                sets.dedup();
                return sets;
            }
            let step = |to: usize| previous[to].filter(|_| to != START).map(|from| (from, to));
            let path = std::iter::successors(step(self.sink), |&(from, _)| step(from));
            let amount =
                path.clone().map(|(from, to)| self.between(from, to)).fold(unmet, f64::min);
            for (from, to) in path {
                self.widen(from, to, -amount);
                self.widen(to, from, amount);
            }
            unmet -= amount;
        }
        Vec::new()
    }

    /// Breadth-first search: for each node that `origin` reaches, the node before it.
    fn spread(&self, origin: usize, room: impl Fn(usize, usize) -> f64) -> Vec<Option<usize>> {
        let mut previous = vec![None; self.sink + 1];
        previous[origin] = Some(origin);
        let mut queue = std::collections::VecDeque::from([origin]);
        while let Some(from) = queue.pop_front() {
            for (to, previous) in previous.iter_mut().enumerate() {
                if previous.is_none() && room(from, to) > FULL {
                    *previous = Some(from);
                    queue.push_back(to);
                }
            }
        }
        previous
    }
}
