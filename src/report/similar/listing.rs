//! One side of a pair: its files, cut into the parts that match and the lines between them.

use crate::model::SourceText;
use crate::model::similarity::Evidence;

pub struct ListedFile<'a> {
    pub source: &'a SourceText,
    pub stretches: Vec<Stretch<'a>>,
}

pub struct Stretch<'a> {
    /// The number of the part, counted from 1.
    pub part: Option<usize>,
    pub lines: Vec<&'a str>,
}

pub fn of<'a>(sources: &'a [SourceText], evidence: &Evidence, side: usize) -> Vec<ListedFile<'a>> {
    let files = sources.iter().enumerate().map(|(file, source)| {
        let mut lines: Vec<_> = source.text.lines().map(|line| (None, line)).collect();
        let parts = evidence.parts.iter().map(|part| &part[side]).enumerate();
        for (at, place) in parts.filter(|(_, place)| place.file == file) {
            let covered = lines.iter_mut().take(place.lines.end).skip(place.lines.start);
            covered.for_each(|line| line.0 = Some(at + 1));
        }
        let stretches = lines.chunk_by(|a, b| a.0 == b.0).map(|lines| Stretch {
            part: lines[0].0,
            lines: lines.iter().map(|line| line.1).collect(),
        });
        ListedFile { source, stretches: stretches.collect() }
    });
    files.collect()
}
