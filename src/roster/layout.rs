//! Decides how the submissions are laid out, and whose each top-level file or folder is.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::overrides::{self, ALL};
use super::platform::{self, Label};
use super::{Context, person};
use crate::archive::{self, Allowance, Refusal};
use crate::model::{Attention, Error, Result, override_line};
use crate::submission::files::{self, File, Kind};
use crate::submission::listing::{Child, children};
use crate::submission::names::{Attempt, extension, is_among, is_archive};
use crate::submission::scratch::Scratch;

/// How many folders may wrap a class.
const MOST_WRAPPERS: usize = 4;
/// Names that are found inside one student's folder, and not beside it.
const PARTS_OF_A_PROGRAM: &str = "main solution src lib include";
/// Files that teachers keep beside the submissions.
const TEACHERS_FILES: &str = "csv tsv xlsx xls ods toml json yml yaml cdf";

pub struct Layout {
    pub description: &'static str,
    pub people: Vec<person::Person>,
    pub attention: Vec<Attention>,
}

/// A file or folder that is wholly one student's.
#[derive(Clone, Debug, Default)]
pub struct Top {
    pub path: PathBuf,
    pub shown: String,
    /// Its path among the student's own files.
    pub inner: PathBuf,
    /// Present in a platform's download, where files have the time of the download.
    pub label: Option<Label>,
}

impl Top {
    /// As the lister takes it, with whether its files have times of their own.
    pub fn listed(&self) -> (File, bool) {
        let (shown, label) = (self.shown.clone(), self.label.as_ref());
        let (upload, marked_late) =
            (label.and_then(|it| it.upload), label.is_some_and(|it| it.late));
        (File { shown, upload, marked_late, ..File::at(&self.path, &self.inner) }, label.is_none())
    }
}

pub fn read(submissions: &Path, context: &Context, scratch: &mut Scratch) -> Result<Layout> {
    let list = |folder: &Path| {
        let mut all = children(folder).map_err(|cause| Error::unreadable(folder, cause))?;
        all.retain(|child| !context.is_teachers(&child.path));
        Ok(all)
    };
    let mut level = match submissions.metadata() {
        Err(cause) => return Err(Error::unreadable(submissions, cause)),
        Ok(found) if found.is_dir() => list(submissions)?,
        Ok(_) if is_archive(submissions) => {
            let unpacked = scratch.unpack(submissions, &mut Allowance::default())?;
            list(&unpacked.map_err(Refusal::into_error)?)?
        }
        Ok(_) => {
            return Err(Error::unreadable(
                submissions,
                "name a folder, or a zip, tar or 7z archive",
            ));
        }
    };
    while let Some(inside) = unwrapped(&level, context, scratch) {
        level = inside;
    }

    let names = &context.code.names;
    let is_problem = |child: &Child| child.kind.is_dir() && names.exactly(&child.name).is_some();
    let folders = || level.iter().filter(|child| child.kind.is_dir());
    let mut sorter = Sorter { context, people: BTreeMap::new(), attention: Vec::new() };
    if scratch.has_old_names {
        let reason = "the zip does not say how its names are encoded; if they look wrong, unpack it \
                      where it was made, or with a command such as `unzip -O gbk`";
        sorter.attention.push(Attention::note(None, reason.into()));
    }
    let description = if folders().count() > 0 && folders().all(is_problem) {
        let (folders, files): (Vec<_>, Vec<_>) = level.into_iter().partition(is_problem);
        for folder in &folders {
            if sorter.sort(list(&folder.path)?, &folder.name) == MOODLE && folders.len() > 1 {
                let why = "Moodle numbers students afresh in each assignment; grade each alone";
                return Err(Error::unreadable(submissions, why));
            }
        }
        sorter.sort(files, "");
        "a folder for each problem"
    } else {
        sorter.sort(level, "")
    };
    let people: Vec<_> = sorter.people.into_values().collect();
    if !people.iter().any(|person| person.is_certain) {
        let why = "it holds no student's folder, source file or archive";
        return Err(Error::unreadable(submissions, why));
    }
    Ok(Layout { description, people, attention: sorter.attention })
}

/// What is in the one folder or archive that holds the whole class, if this level only wraps it.
fn unwrapped(level: &[Child], context: &Context, scratch: &mut Scratch) -> Option<Vec<Child>> {
    let source = level.iter().find(|child| child.name == "source" && child.kind.is_dir());
    let mut others = level.iter().filter(|it| !is_among(&extension(&it.path), TEACHERS_FILES));
    let only = others.next().filter(|_| others.next().is_none());
    if let Some(source) = source.filter(|_| only.is_some() || is_lemon_contest(level)) {
        return children(&source.path).ok();
    }
    let only =
        only.filter(|it| platform::moodle(&it.name).or(platform::canvas(&it.name)).is_none())?;
    let inside = if only.kind.is_dir() {
        children(&only.path).ok()?
    } else if only.kind.is_file() && archive::is_supported(&only.name) && scratch.root.is_none() {
        children(&scratch.unpack(&only.path, &mut Allowance::default()).ok()?.ok()?).ok()?
    } else {
        return None;
    };
    // Only an archive's maker is likely to have wrapped a class of two or three files.
    let is_few_files = inside.len() <= 3 && inside.iter().all(|child| !child.kind.is_dir());
    let is_one_student = is_few_files && scratch.root.is_none() && labels(&inside).is_none();
    (!is_one_student && is_a_class(&inside, context, 0)).then_some(inside)
}

/// Tells a class from the work of a lone student.
fn is_a_class(level: &[Child], context: &Context, depth: usize) -> bool {
    let kind = |child: &Child| files::kind(&child.name, context.options.languages);
    let hand_ins: Vec<_> = (level.iter())
        .filter(|it| it.kind.is_dir() || matches!(kind(it), Kind::Source(_) | Kind::Archive))
        .collect();
    let is_problem =
        |child: &Child| context.code.names.exactly(Attempt::of(&child.stem()).base).is_some();
    let is_work = |child: &Child| {
        let stem = child.stem();
        let base = Attempt::of(&stem).base;
        base.is_empty() || is_among(base, PARTS_OF_A_PROGRAM) || kind(child) == Kind::Header
    };
    let holds_a_class = |folder: &Child| {
        folder.kind.is_dir()
            && depth < MOST_WRAPPERS
            && children(&folder.path).is_ok_and(|inside| is_a_class(&inside, context, depth + 1))
    };
    match hand_ins[..] {
        _ if labels(level).is_some() || is_lemon_contest(level) => true,
        _ if level.iter().any(is_work) => false,
        [] => false,
        [only] => holds_a_class(only),
        _ if hand_ins.iter().all(|it| is_problem(it)) => {
            hand_ins.iter().any(|it| holds_a_class(it))
        }
        _ => !hand_ins.iter().any(|it| is_problem(it)),
    }
}

fn is_lemon_contest(level: &[Child]) -> bool {
    level.iter().any(|child| child.name == "source" && child.kind.is_dir())
        && level.iter().any(|child| child.name == "data" || extension(&child.path) == "cdf")
}

const MOODLE: &str = "a Moodle download";

/// The platform that named these entries, and its label on each.
fn labels(level: &[Child]) -> Option<(&'static str, Vec<Option<Label>>)> {
    let moodle: Vec<_> = level.iter().map(|child| platform::moodle(&child.name)).collect();
    if moodle.iter().any(Option::is_some) {
        return Some((MOODLE, moodle));
    }
    let canvas: Vec<_> = level.iter().map(|child| platform::canvas(&child.name)).collect();
    // In `ada_2026_03_sum.c` and `bob_2026_03_sum.c`, 2026 is nobody's user id.
    let mut names = HashMap::new();
    let labels = || canvas.iter().flatten();
    let is_sound =
        labels().all(|label| *names.entry(&label.key).or_insert(&label.name) == &label.name);
    let others = level.iter().filter(|child| !is_among(&extension(&child.path), TEACHERS_FILES));
    let is_most = labels().count() > 0 && 2 * labels().count() >= others.count();
    (is_sound && is_most).then_some(("a Canvas download", canvas))
}

struct Sorter<'a> {
    context: &'a Context<'a>,
    /// By key, and by whether a platform gave that.
    people: BTreeMap<(String, bool), person::Person>,
    attention: Vec<Attention>,
}

impl Sorter<'_> {
    /// Gives each entry of the folder called `within` to a student, and names the layout.
    fn sort(&mut self, level: Vec<Child>, within: &str) -> &'static str {
        let (platform, labels) = labels(&level).unzip();
        let mut labels = labels.into_iter().flatten();
        let kind = |child: &Child| files::kind(&child.name, self.context.options.languages);
        let is_hand_in =
            |it: &&Child| !it.kind.is_dir() && matches!(kind(it), Kind::Source(_) | Kind::Archive);
        let files = level.iter().filter(is_hand_in).count();
        let folders = level.iter().filter(|child| child.kind.is_dir()).count();
        let rules: Vec<_> =
            self.context.overrides.rules.iter().filter(|it| it.student == ALL).collect();
        for child in level {
            let label = labels.next().flatten();
            let is_folder = child.kind.is_dir();
            let shown = Path::new(within).join(&child.name).display().to_string();
            let (key, inner) = match &label {
                Some(label) => (label.key.clone(), &label.file[..]),
                None if overrides::is_ignored(&rules, &[&child.name, &shown]) => continue,
                None if is_folder => (child.name.clone(), ""),
                None => {
                    let stem = &child.stem();
                    let typed = Path::new(stem).file_stem().filter(|_| {
                        files::is_code_as_text(&child.name, self.context.options.languages)
                    });
                    let stem = typed.and_then(|it| it.to_str()).unwrap_or(stem);
                    (self.context.code.names.student_in(stem), &child.name[..])
                }
            };
            let is_nobodys = label.is_none()
                && child.kind.is_file()
                && (key.is_empty()
                    || is_among(&extension(&child.path), TEACHERS_FILES)
                    || matches!(kind(&child), Kind::Byproduct | Kind::Header));
            if is_nobodys {
                self.attention.push(unclaimed(&shown));
                continue;
            }
            let inner = Path::new(within).join(inner);
            let person = self
                .people
                .entry((key.clone(), label.is_some()))
                .or_insert_with(|| person::Person::found(key, label.as_ref()));
            // Among folders, `notes.pdf` is a student only if the roster says so.
            person.is_certain |= label.is_some()
                || files > folders
                || !child.kind.is_file()
                || kind(&child) != Kind::Other;
            person.tops.push(Top { path: child.path, shown, inner, label });
        }
        platform.unwrap_or(match files > folders {
            true => "a file for each student",
            false => "a folder for each student",
        })
    }
}

pub fn unclaimed(shown: &str) -> Attention {
    let note = Attention::note(None, format!("{shown} belongs to no student, and was not used"));
    note.offering([override_line(&["ignore", ALL, shown])])
}
