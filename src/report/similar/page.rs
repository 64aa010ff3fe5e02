//! The section on similar programs, for the class report or as a page of its own.

use std::io::{self, Write};

use askama::Template;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use super::listing::{self, ListedFile};
use super::words;
use crate::model::similarity::{Author, Evidence, FLAGGED_SCORE, Similarity};

pub const PAGE_FILE: &str = "similarity.html";
pub const STYLE: &str = include_str!("similar.css");
pub const SCRIPT: &str = include_str!("similar.js");
const BASE_STYLE: &str = include_str!("../html/assets/base.css");
/// The histogram has a bar for each 5%.
const BARS: usize = 20;
/// For each problem.
const MOST_GROUPS: usize = 50;
/// How many colours the style has for parts.
const COLOURS: usize = 6;

#[derive(Template)]
#[template(path = "section.html", config = "src/report/similar/askama.toml")]
pub struct Section<'a> {
    all: &'a [Similarity],
}

#[derive(Template)]
#[template(path = "page.html", config = "src/report/similar/askama.toml")]
struct Page<'a> {
    section: Section<'a>,
    script_hash: String,
}

struct Bar {
    from: f32,
    programs: usize,
    /// As a percentage of the highest.
    height: usize,
}

impl<'a> Section<'a> {
    pub fn of(all: &'a [Similarity]) -> Self {
        Self { all }
    }
}

pub fn write(all: &[Similarity], out: &mut dyn Write) -> io::Result<()> {
    let script_hash = BASE64_STANDARD.encode(Sha256::digest(SCRIPT));
    Page { section: Section { all }, script_hash }.write_into(out)
}

/// How many pairs are flagged, over all problems.
pub fn count_flagged(all: &[Similarity]) -> usize {
    all.iter().map(Similarity::count_flagged).sum()
}

fn bars(found: &Similarity) -> Vec<Bar> {
    let mut counts = [0_usize; BARS];
    for score in &found.best_scores {
        counts[((score * BARS as f32) as usize).min(BARS - 1)] += 1;
    }
    let highest = counts.into_iter().fold(1, usize::max);
    let bars = counts.into_iter().enumerate().map(|(at, programs)| Bar {
        from: at as f32 / BARS as f32,
        programs,
        height: (100 * programs).div_ceil(highest),
    });
    bars.collect()
}

/// The score that half of the programs reach with some other.
fn usual_score(found: &Similarity) -> f32 {
    let mut scores = found.best_scores.clone();
    scores.sort_by(f32::total_cmp);
    scores.get(scores.len().saturating_sub(1) / 2).copied().unwrap_or_default()
}

fn sides<'a>(found: &'a Similarity, evidence: &Evidence) -> [(&'a Author, Vec<ListedFile<'a>>); 2] {
    [0, 1].map(|side| {
        let program = evidence.pair.indices()[side];
        (&found.authors[program], listing::of(&found.sources[&program], evidence, side))
    })
}

/// How many flagged pairs are shown side by side.
fn count_shown(found: &Similarity) -> usize {
    found.evidence.iter().filter(|evidence| evidence.pair.is_flagged()).count()
}
