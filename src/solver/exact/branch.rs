//! Ways to split a search in two, so that every trail is on one side and a fractional point on neither.

use super::cuts::{self, Flows};
use super::network::{Network, START};
use super::program::{Program, Row, TOLERANCE};

/// Splits of `program` at the point `values`, the most promising first.
pub fn splits(
    network: &Network,
    program: &Program,
    values: &[f64],
) -> impl Iterator<Item = [Row; 2]> {
    let flows = Flows::of(network, values);
    let mut questions = Vec::new();
    let mut consider = |question, value: f64, weight: f64| {
        let doubt = (value - value.round()).abs();
        if doubt > TOLERANCE {
            questions.push((doubt * weight, question, value));
        }
    };
    for joint in START + 1..network.joints {
        let supply = flows.bottleneck(joint, 1.0).map_or(1.0, |(supply, _)| supply);
        consider(Question::Visits(joint), supply, 4.0);
    }
    for (from, flows) in flows.0.iter().enumerate() {
        for (to, &flow) in flows.iter().enumerate() {
            consider(Question::Passes(from, to), flow, 1.0);
        }
    }
    // Words between the same joints stand in for each other, so one arc is the last thing to ask about.
    for (arc, &uses) in values[..network.arcs.len()].iter().enumerate() {
        consider(Question::Takes(arc), uses, 0.01);
    }
    questions.sort_by(|a, b| b.0.total_cmp(&a.0));
    if questions.is_empty() {
        // A whole point is left open only if the simplex method failed. Any arc that is not fixed
        // will do, and with all of them fixed the one trail left has been seen.
        let open = (0..network.arcs.len())
            .find(|&arc| program.range(arc).start() < program.range(arc).end());
        questions.extend(
            open.map(|arc| (0.0, Question::Takes(arc), f64::from(*program.range(arc).start()))),
        );
    }
    questions
        .into_iter()
        .map(|(_, question, value)| question.answers(network, value.floor() as i32))
}

/// Something that a trail does a whole number of times.
enum Question {
    Visits(usize),
    Passes(usize, usize),
    Takes(usize),
}

impl Question {
    /// At most `times`, or more.
    fn answers(self, network: &Network, times: i32) -> [Row; 2] {
        let arcs: Vec<_> = match self {
            Self::Visits(joint) => {
                let touching = network.arcs_where(|arc| arc.from == joint || arc.to == joint);
                return [
                    Row::at_most(touching, 0),
                    Row::at_least([cuts::visit(network, joint)], 1),
                ];
            }
            Self::Passes(from, to) => {
                network.arcs_where(|arc| (arc.from, arc.to) == (from, to)).collect()
            }
            Self::Takes(arc) => vec![arc],
        };
        [Row::at_most(arcs.clone(), times), Row::at_least(arcs, times + 1)]
    }
}
