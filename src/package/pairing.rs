//! Pairs the inputs in a tree with their answers.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::File;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::roles::{self, Reading, Role, Sign};
use super::{fault, samples, wording};
use crate::model::text::visible;
use crate::model::{Result, Test};

/// The tests of a tree, with numbers in their names ordered by value.
#[derive(Default)]
pub struct Paired {
    pub tests: Vec<Test>,
    pub stray_answers: Vec<PathBuf>,
}

/// A folder that is searched.
struct Place<'a> {
    folder: &'a Folder,
    /// The path from the top, which is empty or ends in a slash.
    prefix: String,
    names: Vec<Cow<'a, str>>,
}

struct Candidate<'a> {
    place: &'a Place<'a>,
    /// Which of the place's files it is.
    index: usize,
    reading: Reading<'a>,
}

/// The files that compete for one test.
#[derive(Default)]
struct Rivals<'a> {
    inputs: Vec<&'a Candidate<'a>>,
    answers: Vec<&'a Candidate<'a>>,
}

/// Finds the tests in `top`, and in those of its subfolders that `enter` allows.
pub fn pair(top: &Folder, enter: impl Fn(&Folder) -> bool) -> Result<Paired> {
    let below = top.folders.iter().filter(|folder| enter(folder)).flat_map(Folder::tree);
    let places = std::iter::once(top).chain(below).map(|folder| Place::new(top, folder));
    let places = places.collect::<Result<Vec<_>>>()?;
    let candidates: Vec<_> = places.iter().flat_map(Place::candidates).collect();

    // Files that differ only in their extension belong together, whatever words they hold.
    let (mut matched, single) =
        gather(candidates.iter(), |it| (&it.place.prefix, it.reading.stem, it.reading.number));
    let (more, single) =
        gather(single.into_iter(), |it| roles::shared_part(&it.place.prefix, &it.reading));
    matched.extend(more);

    // Beside `01` and `01.a`, a lone `02` is an input too, and a lone `03.a` an answer.
    let guesses = matched.iter().flat_map(|rivals| [rivals.inputs[0], rivals.answers[0]]);
    let guesses = guesses.filter(|it| it.is_guess());
    let shapes: HashSet<_> = guesses.map(Candidate::shape).collect();
    let mut paired = Paired::default();
    for candidate in single {
        if candidate.is_guess() && !shapes.contains(&candidate.shape()) {
            continue;
        }
        match candidate.reading.role {
            Role::Input => paired.tests.push(candidate.test(None)),
            // That is a compiler's output, and no answer.
            Role::Answer if candidate.file_name() == "a.out" => {}
            Role::Answer => paired.stray_answers.push(candidate.path()),
        }
    }
    let mut doubts = Vec::new();
    for Rivals { inputs, answers } in &matched {
        match (&inputs[..], &answers[..]) {
            ([input], [answer, others @ ..])
                if others.iter().all(|other| is_same_file(&answer.path(), &other.path())) =>
            {
                paired.tests.push(input.test(Some(answer)));
            }
            _ => doubts.push(inputs.iter().chain(answers).map(|it| it.shown()).collect::<Vec<_>>()),
        }
    }
    if !doubts.is_empty() {
        let files = wording::list(&doubts, |names| names.join(", "));
        let advice =
            "these files can be paired in more than one way; keep one input and one answer";
        return Err(fault(&top.path, format!("{advice}:{files}")));
    }
    sort(&mut paired.tests)?;
    Ok(paired)
}

/// Whether there are tests directly in this folder.
pub fn holds_tests(folder: &Folder) -> bool {
    let is_input = |name: &Cow<str>| {
        roles::read(name, None).is_some_and(|it| it.role == Role::Input && it.sign != Sign::Guess)
    };
    folder.files.iter().any(|name| is_input(&text(name)))
        || !pair(folder, |_| false).is_ok_and(|paired| paired.tests.is_empty())
}

/// Orders tests by name, folder by folder, and refuses two of one name.
pub fn sort(tests: &mut [Test]) -> Result<()> {
    tests.sort_by(|a, b| by_name(&a.name, &b.name));
    match tests.windows(2).find(|pair| pair[0].name == pair[1].name) {
        Some([first, second]) => {
            let other = wording::path(&second.input);
            Err(fault(&first.input, format!("this test has the name of {other}; rename one")))
        }
        _ => Ok(()),
    }
}

/// The order of names in which numbers count by value.
pub fn by_name(a: &str, b: &str) -> std::cmp::Ordering {
    let parts = a.split('/').zip(b.split('/')).find(|(a, b)| a != b);
    let order = parts.map(|(a, b)| alphanumeric_sort::compare_str(a, b).then_with(|| a.cmp(b)));
    order.unwrap_or_else(|| a.len().cmp(&b.len()))
}

/// A name as text. Bytes that are not UTF-8 are spelled out, so that different names stay so.
pub fn text(name: &OsStr) -> Cow<'_, str> {
    name.to_str().map_or_else(|| visible(name.as_encoded_bytes()).into(), Cow::from)
}

/// The files that have a partner under `key`, and the rest, both in their given order.
fn gather<'a, K: Hash + Eq>(
    candidates: impl ExactSizeIterator<Item = &'a Candidate<'a>>,
    key: impl Fn(&Candidate<'a>) -> K,
) -> (Vec<Rivals<'a>>, Vec<&'a Candidate<'a>>) {
    let mut index = HashMap::with_capacity(candidates.len());
    let mut all: Vec<Rivals> = Vec::new();
    for candidate in candidates {
        let at = *index.entry(key(candidate)).or_insert(all.len());
        if at == all.len() {
            all.push(Rivals::default());
        }
        let side = match candidate.reading.role {
            Role::Input => &mut all[at].inputs,
            Role::Answer => &mut all[at].answers,
        };
        side.retain(|rival| rival.reading.sign >= candidate.reading.sign);
        if side.first().is_none_or(|rival| rival.reading.sign == candidate.reading.sign) {
            side.push(candidate);
        }
    }
    let (matched, single): (Vec<_>, Vec<_>) = all.into_iter().partition(Rivals::is_matched);
    (matched, single.into_iter().flat_map(|it| it.inputs.into_iter().chain(it.answers)).collect())
}

/// Whether both files can be read, and hold the same bytes.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    let size = |path: &Path| path.metadata().map(|file| file.len()).ok();
    let hash =
        |path| Some(blake3::Hasher::new().update_reader(File::open(path).ok()?).ok()?.finalize());
    size(a) == size(b) && hash(a).is_some_and(|first| hash(b) == Some(first))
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

impl<'a> Place<'a> {
    fn new(top: &Folder, folder: &'a Folder) -> Result<Self> {
        folder.check()?;
        let below = folder.path.strip_prefix(&top.path).unwrap_or(&folder.path);
        let prefix = below.iter().map(|part| text(part).into_owned() + "/").collect();
        Ok(Self { folder, prefix, names: folder.files.iter().map(|name| text(name)).collect() })
    }

    fn candidates(&'a self) -> impl Iterator<Item = Candidate<'a>> {
        let around = self.prefix.rsplit('/').find_map(roles::of_word);
        self.names.iter().enumerate().filter_map(move |(index, name)| {
            Some(Candidate { place: self, index, reading: roles::read(name, around)? })
        })
    }
}

impl Candidate<'_> {
    fn is_guess(&self) -> bool {
        self.reading.sign == Sign::Guess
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
