//! How scores are spread: a histogram, the mean and the median.

use askama::Template;

use super::words::percent;
use crate::model::Points;
use crate::model::units::count;

const BINS: usize = 10;

#[derive(Template)]
#[template(path = "distribution.html", config = "src/report/html/askama.toml")]
pub struct Distribution {
    /// Ten equal ranges, each without its upper end, then the top score alone.
    pub bins: Vec<Bin>,
    pub mean: Points,
    pub median: Points,
    /// How many reached the highest possible score, where there is one.
    pub full_marks: Option<usize>,
}

pub struct Bin {
    pub from: Points,
    pub students: usize,
    /// The height in percent of the tallest bin.
    pub height: usize,
    pub description: String,
}

impl Distribution {
    pub fn of(mut scores: Vec<Points>, max: Option<Points>) -> Self {
        scores.sort();
        let outer = scores.len().saturating_sub(1) / 2;
        let middle = &scores[outer..scores.len() - outer];
        let mean = |scores: &[Points]| scores.iter().sum::<Points>().shared_by(scores.len());
        Self {
            bins: bins(&scores, max.as_ref()),
            mean: mean(&scores),
            median: mean(middle),
            full_marks: max.map(|max| scores.iter().filter(|&score| *score >= max).count()),
        }
    }

    /// Long labels would run into each other under every bar.
    fn label_step(&self) -> usize {
        let is_round = |bin: &Bin| bin.from.shown_as_float().fract() == 0.0;
        if self.bins.iter().step_by(2).all(is_round) { 2 } else { 5 }
    }
}

fn bins(sorted: &[Points], max: Option<&Points>) -> Vec<Bin> {
    let (Some(lowest), Some(highest)) = (sorted.first(), sorted.last()) else { return Vec::new() };
    let bottom = lowest.clone().min(Points::default());
    let top = max.map_or(highest, |max| max.max(highest));
    let step = (top - &bottom).shared_by(BINS);
    let edge = |at: usize| &bottom + &(&step * &Points::from(at as i64));
    let below =
        |at| if at > BINS { sorted.len() } else { sorted.partition_point(|it| *it < edge(at)) };
    let first = if step.is_zero() { BINS } else { 0 };
    let sizes: Vec<_> = (first..=BINS).map(|at| (at, below(at + 1) - below(at))).collect();
    let tallest = sizes.iter().map(|&(_, students)| students).max().unwrap_or_default();
    let bin = |(at, students)| {
        let range = if at == BINS { String::new() } else { format!(" to under {}", edge(at + 1)) };
        let description = format!("{}{range}: {}", edge(at), count(students, "student"));
        Bin { from: edge(at), students, height: percent(students, tallest), description }
    };
    sizes.into_iter().map(bin).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(scores: &[&str], max: Option<i64>) -> Distribution {
        let scores = scores.iter().map(|score| Points::parse(score).unwrap());
        Distribution::of(scores.collect(), max.map(Points::from))
    }

    fn sizes(distribution: &Distribution) -> Vec<usize> {
        distribution.bins.iter().map(|bin| bin.students).collect()
    }

    #[test]
    fn a_score_on_an_edge_goes_up_and_full_marks_stand_alone() {
        let spread = of(&["100", "0", "9.99", "10", "99.99", "100"], Some(100));
        assert_eq!(sizes(&spread), [2, 1, 0, 0, 0, 0, 0, 0, 0, 1, 2]);
        assert_eq!(spread.bins[1].description, "10 to under 20: 1 student");
        assert_eq!(spread.full_marks, Some(2));
        assert_eq!(spread.mean.to_string(), "53.33");
        assert_eq!(spread.median.to_string(), "55");
        assert_eq!(of(&["7", "1", "2"], Some(10)).median.to_string(), "2");
    }

    #[test]
    fn every_score_is_in_a_bin_whatever_the_bounds() {
        assert_eq!(sizes(&of(&["-10", "0", "10"], None)), [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
        assert_eq!(sizes(&of(&["0", "0"], Some(0))), [2]);
        assert_eq!(sizes(&of(&["20"], Some(10)))[BINS], 1);
        assert!(of(&[], Some(100)).bins.is_empty());
    }
}
