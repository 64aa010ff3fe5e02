//! A teacher's unit tests, and what a run of some of them gets to see.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

use serde::Serialize;

#[derive(Clone, Debug, Default)]
pub struct Suite {
    pub language: SuiteLanguage,
    /// The files with tests, and the teacher's other code that they need.
    pub files: Vec<SuiteFile>,
    /// By the name of the [`super::Test`] that stands for each.
    pub tests: BTreeMap<String, UnitTest>,
    /// What the tests use and the teacher does not provide. The surest come first.
    pub wanted: Vec<Wanted>,
    /// The modules or classes of libraries that the tests count on, which no student may replace.
    pub reserved: BTreeSet<String>,
    /// The names of the teacher's other files of code, which no run gets.
    pub withheld: BTreeSet<String>,
    pub classpath: Vec<PathBuf>,
    pub starts_processes: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SuiteLanguage {
    #[default]
    Python,
    Java,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Framework {
    Unittest,
    Pytest,
    JUnit4,
    JUnit5,
}

#[derive(Clone, Debug, Default)]
pub struct SuiteFile {
    /// Its path below the problem's folder.
    pub name: PathBuf,
    pub path: PathBuf,
    pub text: String,
    pub owner: Owner,
    /// Its tests and their classes, in order. A run gets only those that it needs.
    pub parts: Vec<SuitePart>,
    /// The names that it uses outside its parts.
    pub uses: BTreeSet<String>,
    /// Itself, and all files that must be there with it, by index.
    pub needs: BTreeSet<usize>,
    /// Whether juror's parser stumbled over it.
    pub is_malformed: bool,
}

/// Whose work a file that the tests need is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Owner {
    #[default]
    Teacher,
    /// It is taken for the teacher's, though students may be meant to write it.
    Unclear,
    /// It lies in a project's `src/main`, and serves only the students who hand in no namesake.
    Either,
}

/// A test's function, or a class with tests.
#[derive(Clone, Debug)]
pub struct SuitePart {
    pub name: String,
    pub span: Range<usize>,
    /// The names that it uses outside the parts within it.
    pub uses: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub struct UnitTest {
    pub framework: Framework,
    /// The index of the file in which the framework finds it.
    pub file: usize,
    /// As the framework names its class: `a.Outer$Inner` in Java, and `Outer::Inner` in Python.
    pub class: String,
    pub function: String,
    /// The declarations of its function and then of its classes, each with the index of its file.
    pub places: Vec<(usize, Range<usize>)>,
}

/// A module or a class that a student may have to write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wanted {
    pub package: Vec<String>,
    pub name: String,
    /// What the tests take from a module.
    pub members: BTreeSet<String>,
    /// Whether it is known to be the students' work, and no library.
    pub is_sure: bool,
}

/// One of the teacher's files, without the tests that a run does not need.
pub struct Extract<'a> {
    pub file: &'a SuiteFile,
    is_kept: Vec<bool>,
    language: SuiteLanguage,
}

impl SuiteLanguage {
    pub fn id(self) -> &'static str {
        match self {
            Self::Python => "python",
            Self::Java => "java",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Python => "py",
            Self::Java => "java",
        }
    }
}

impl Framework {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unittest => "unittest",
            Self::Pytest => "pytest",
            Self::JUnit4 => "JUnit 4",
            Self::JUnit5 => "JUnit 5",
        }
    }
}

impl Suite {
    pub fn frameworks(&self) -> BTreeSet<Framework> {
        self.tests.values().map(|test| test.framework).collect()
    }

    /// The source of a test's own function.
    pub fn source_of(&self, test: &str) -> &str {
        let (file, span) = &self.tests[test].places[0];
        let text = &self.files[*file].text;
        let before = text[..span.start].trim_end_matches([' ', '\t']);
        &text[before.len()..span.end]
    }

    /// What it takes to run the tests of these names: the other tests stay only where they are called.
    pub fn extracts<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Vec<Extract<'_>> {
        let tests: Vec<_> = names.into_iter().map(|name| &self.tests[name]).collect();
        let needed: BTreeSet<_> = tests.iter().flat_map(|it| &self.files[it.file].needs).collect();
        let places: Vec<_> = tests.iter().flat_map(|test| &test.places).collect();
        let mut extracts = Vec::new();
        for &at in needed {
            let file = &self.files[at];
            let is_asked = |part: &SuitePart| {
                places.iter().any(|(file, span)| *file == at && part.span.contains(&span.start))
            };
            let is_kept = file.parts.iter().map(is_asked).collect();
            extracts.push(Extract { file, is_kept, language: self.language });
        }
        loop {
            let used: BTreeSet<_> = extracts.iter().flat_map(Extract::uses).collect();
            if extracts.iter_mut().map(|it| it.keep(&used)).sum::<usize>() == 0 {
                return extracts;
            }
        }
    }
}

impl<'a> Extract<'a> {
    /// Its lines keep their numbers.
    pub fn text(&self) -> String {
        let (whole, mut text, mut done) = (&self.file.text, String::new(), 0);
        for span in self.gaps() {
            text += &whole[done..span.start];
            text += if self.language == SuiteLanguage::Python { "pass" } else { "" };
            text.extend(whole[span.clone()].matches('\n'));
            done = span.end;
        }
        text + &whole[done..]
    }

    /// Its code in pieces that stay the same when other tests come, go or change.
    pub fn essence(&self) -> Vec<&'a str> {
        let (whole, gaps) = (&self.file.text, self.gaps());
        let ends = self.file.parts.iter().flat_map(|part| [part.span.start, part.span.end]);
        let ends = Vec::from_iter(BTreeSet::from_iter(ends.chain([0, whole.len()])));
        let kept = ends.windows(2).filter(|it| !gaps.iter().any(|gap| gap.contains(&it[0])));
        kept.map(|it| whole[it[0]..it[1]].trim()).filter(|piece| !piece.is_empty()).collect()
    }

    /// The outermost of the parts that are left out.
    fn gaps(&self) -> Vec<&'a Range<usize>> {
        let mut gaps: Vec<_> = self.parts(false).map(|part| &part.span).collect();
        gaps.dedup_by(|inner, outer| inner.start < outer.end);
        gaps
    }

    fn parts(&self, is_kept: bool) -> impl Iterator<Item = &'a SuitePart> {
        let parts = self.file.parts.iter().zip(&self.is_kept);
        parts.filter(move |(_, it)| **it == is_kept).map(|(part, _)| part)
    }

    fn uses(&self) -> Vec<&'a String> {
        self.file.uses.iter().chain(self.parts(true).flat_map(|part| &part.uses)).collect()
    }

    /// Takes back the parts that are used, and counts them.
    fn keep(&mut self, used: &BTreeSet<&String>) -> usize {
        let (gaps, mut count) = (self.gaps(), 0);
        for (part, is_kept) in self.file.parts.iter().zip(&mut self.is_kept) {
            if used.contains(&part.name) && gaps.contains(&&part.span) {
                (*is_kept, count) = (true, count + 1);
            }
        }
        count
    }
}
