//! Pairs the inputs in a tree with their answers.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::PathBuf;

use super::roles::{self, Evidence, FileRole, Reading};
use super::{links, samples};
use crate::model::text::visible;
use crate::model::{Diagnostic, Result, Test};
use crate::package::files::{Folder, as_text, by_name, is_same_file};

/// The tests of a tree, with numbers in their names ordered by value.
#[derive(Default)]
pub struct Paired {
    pub tests: Vec<Test>,
    pub stray_answers: Vec<PathBuf>,
}

/// A folder that is searched.
struct SearchedFolder<'a> {
    folder: &'a Folder,
    /// The path from the top, which is empty or ends in a slash.
    prefix: String,
    names: Vec<Cow<'a, str>>,
}

struct TestFile<'a> {
    place: &'a SearchedFolder<'a>,
    /// Which of the place's files it is.
    index: usize,
    reading: Reading<'a>,
}

/// The files that compete for one test.
#[derive(Default)]
struct Rivals<'a> {
    inputs: Vec<&'a TestFile<'a>>,
    answers: Vec<&'a TestFile<'a>>,
}

/// Finds the tests in `top`, and in those of its subfolders that `enter` allows.
pub fn pair(top: &Folder, enter: impl Fn(&Folder) -> bool) -> Result<Paired> {
    let below = top.folders.iter().filter(|folder| enter(folder)).flat_map(Folder::tree);
    pair_in(top, &std::iter::once(top).chain(below).collect::<Vec<_>>())
}

/// Finds the tests in these folders, and names them by their paths from `top`.
pub fn pair_in(top: &Folder, folders: &[&Folder]) -> Result<Paired> {
    let places = folders.iter().map(|folder| SearchedFolder::new(top, folder));
    let places = places.collect::<Result<Vec<_>>>()?;
    let namesakes = namesakes(&places);
    let taken: HashSet<_> = namesakes.iter().map(|it| (&it.place.prefix, it.index)).collect();
    let candidates = places.iter().flat_map(SearchedFolder::candidates);
    let candidates: Vec<_> =
        candidates.filter(|it| !taken.contains(&(&it.place.prefix, it.index))).collect();

    // Files that differ only in their extension belong together, whatever words they hold.
    let (mut matched, single) =
        gather(candidates.iter(), |it| (&it.place.prefix, it.reading.stem, it.reading.number));
    let (more, single) =
        gather(single.into_iter(), |it| roles::shared_part(&it.place.prefix, &it.reading));
    matched.extend(more);
    matched.extend(gather(namesakes.iter(), |it| it.key_among_namesakes()).0);

    // Beside `01` and `01.a`, a lone `02` is an input too, and a lone `03.a` an answer.
    let guesses = matched.iter().flat_map(|rivals| [rivals.inputs[0], rivals.answers[0]]);
    let guesses = guesses.filter(|it| it.is_guess());
    let shapes: HashSet<_> = guesses.map(TestFile::shape).collect();
    let mut paired = Paired::default();
    for candidate in single {
        if candidate.is_guess() && !shapes.contains(&candidate.shape()) {
            continue;
        }
        match candidate.reading.role {
            FileRole::Input => paired.tests.push(candidate.test(None)),
            // That is a compiler's output, and no answer.
            FileRole::Answer if candidate.file_name() == "a.out" => {}
            FileRole::Answer => paired.stray_answers.push(candidate.path()),
        }
    }
    let mut ambiguous = Vec::new();
    for Rivals { inputs, answers } in &matched {
        match (&inputs[..], &answers[..]) {
            ([input], [answer, others @ ..])
                if others.iter().all(|other| is_same_file(&answer.path(), &other.path())) =>
            {
                paired.tests.push(input.test(Some(answer)));
            }
            _ => {
                let names: Vec<_> = inputs.iter().chain(answers).map(|it| it.shown()).collect();
                ambiguous.push(names.join(", ").into());
            }
        }
    }
    if !ambiguous.is_empty() {
        let error = Diagnostic::at(&top.path, "these files can be paired in more than one way");
        return Err(error.help("keep one input and one answer:").details(ambiguous).into_error());
    }
    sort(&mut paired.tests)?;
    Ok(paired)
}

/// The files that have one name in `in/` and in `out/`, where that name alone would not pair them.
fn namesakes<'a>(places: &'a [SearchedFolder<'a>]) -> Vec<TestFile<'a>> {
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for (place, role) in places.iter().filter_map(|place| Some((place, place.role()?))) {
        for (index, name) in place.names.iter().enumerate() {
            let own = roles::read(name, Some(role));
            let is_paired = own.as_ref().is_some_and(|own| own.role == role);
            let plain = Reading { role, evidence: Evidence::Word, stem: name, number: "" };
            let file = TestFile { place, index, reading: Reading { role, ..own.unwrap_or(plain) } };
            if !name.to_lowercase().starts_with("readme") {
                by_name.entry(file.key_among_namesakes()).or_default().push((file, is_paired));
            }
        }
    }
    let sets = by_name.into_values().filter(|files| {
        let has = |role| files.iter().any(|(file, _)| file.reading.role == role);
        has(FileRole::Input)
            && has(FileRole::Answer)
            && files.iter().any(|(_, is_paired)| !is_paired)
    });
    sets.flatten().map(|(file, _)| file).collect()
}

/// Whether there are tests directly in this folder.
pub fn holds_tests(folder: &Folder) -> bool {
    let is_input = |name: &Cow<str>| {
        roles::read(name, None)
            .is_some_and(|it| it.role == FileRole::Input && it.evidence != Evidence::Guess)
    };
    folder.files.iter().any(|name| is_input(&as_text(name)))
        || !pair(folder, |_| false).is_ok_and(|paired| paired.tests.is_empty())
}

/// Orders tests by name, folder by folder, and refuses two of one name.
pub fn sort(tests: &mut [Test]) -> Result<()> {
    tests.sort_by(|a, b| by_name(&a.name, &b.name));
    match tests.windows(2).find(|pair| pair[0].name == pair[1].name) {
        Some([first, second]) => {
            let error = Diagnostic::at(&first.input, "this test has the name of another");
            Err(error.files([&second.input]).help("rename one").into_error())
        }
        _ => Ok(()),
    }
}

/// The files that have a partner under `key`, and the rest, both in their given order.
fn gather<'a, K: Hash + Eq>(
    candidates: impl ExactSizeIterator<Item = &'a TestFile<'a>>,
    key: impl Fn(&TestFile<'a>) -> K,
) -> (Vec<Rivals<'a>>, Vec<&'a TestFile<'a>>) {
    let mut index = HashMap::with_capacity(candidates.len());
    let mut all: Vec<Rivals> = Vec::new();
    for candidate in candidates {
        let at = *index.entry(key(candidate)).or_insert(all.len());
        if at == all.len() {
            all.push(Rivals::default());
        }
        let side = match candidate.reading.role {
            FileRole::Input => &mut all[at].inputs,
            FileRole::Answer => &mut all[at].answers,
        };
        side.retain(|rival| rival.reading.evidence >= candidate.reading.evidence);
        if side.first().is_none_or(|rival| rival.reading.evidence == candidate.reading.evidence) {
            side.push(candidate);
        }
    }
    let (matched, single): (Vec<_>, Vec<_>) = all.into_iter().partition(Rivals::is_matched);
    (matched, single.into_iter().flat_map(|it| it.inputs.into_iter().chain(it.answers)).collect())
}

impl Rivals<'_> {
    fn is_matched(&self) -> bool {
        let (Some(input), Some(answer)) = (self.inputs.first(), self.answers.first()) else {
            return false;
        };
        // A program `a` beside the compiler's `a.out` is no test.
        !(input.is_guess() && answer.file_name() == "a.out")
    }
}

impl<'a> SearchedFolder<'a> {
    fn new(top: &Folder, folder: &'a Folder) -> Result<Self> {
        folder.check_needed(links::may_be_test)?;
        let below = folder.path.strip_prefix(&top.path).unwrap_or(&folder.path);
        let prefix = below.iter().map(|part| as_text(part).into_owned() + "/").collect();
        Ok(Self { folder, prefix, names: folder.files.iter().map(|name| as_text(name)).collect() })
    }

    /// What the nearest folder that is named like `in` or `out` says of its files.
    fn role(&self) -> Option<FileRole> {
        self.prefix.rsplit('/').find_map(roles::of_word)
    }

    fn candidates(&'a self) -> impl Iterator<Item = TestFile<'a>> {
        let around = self.role();
        self.names.iter().enumerate().filter_map(move |(index, name)| {
            Some(TestFile { place: self, index, reading: roles::read(name, around)? })
        })
    }
}

impl TestFile<'_> {
    fn is_guess(&self) -> bool {
        self.reading.evidence == Evidence::Guess
    }

    fn file_name(&self) -> &str {
        &self.place.names[self.index]
    }

    fn path(&self) -> PathBuf {
        self.place.folder.path.join(&self.place.folder.files[self.index])
    }

    fn shown(&self) -> String {
        visible([&self.place.prefix, self.file_name()].concat())
    }

    /// The path without the folders that give its role.
    fn key_among_namesakes(&self) -> String {
        let folders = self.place.prefix.split('/').filter(|part| roles::of_word(part).is_none());
        folders.chain([self.file_name()]).collect::<Vec<_>>().join("/")
    }

    /// The path without its digits.
    fn shape(&self) -> String {
        self.shown().replace(|c: char| c.is_ascii_digit(), "")
    }

    fn test(&self, answer: Option<&Self>) -> Test {
        // Where the extension holds the test's number, it stays in the name.
        let Reading { stem, number, .. } = self.reading;
        let own = if number.is_empty() { stem } else { self.file_name() };
        let name = [&self.place.prefix, own].concat();
        Test {
            visible: samples::is_sample(&name),
            name,
            input: self.path(),
            answer: answer.map(Self::path),
            ..Test::default()
        }
    }
}
