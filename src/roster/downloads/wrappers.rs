//! Finds the class inside the folders and archives that only wrap it.

use super::platform::is_table_or_settings;
use super::platforms::platform_of;
use crate::archive::{self, Allowance};
use crate::roster::context::ClassContext;
use crate::submission::files::{self, FileKind};
use crate::submission::listing::{Child, children};
use crate::submission::names::{NameVersion, extension, is_among};
use crate::submission::unpacker::Unpacker;

/// How many folders may wrap a class.
const MOST_WRAPPERS: usize = 4;
/// Names that are found inside one student's folder, and not beside it.
const PARTS_OF_A_PROGRAM: &str = "main solution src lib include";

/// What is in the one folder or archive that holds the whole class, if this level only wraps it.
pub fn unwrapped(
    level: &[Child],
    context: &ClassContext,
    scratch: &mut Unpacker,
) -> Option<Vec<Child>> {
    let source = level.iter().find(|child| child.name == "source" && child.kind.is_dir());
    let mut others = level.iter().filter(|it| !is_table_or_settings(it));
    let only = others.next().filter(|_| others.next().is_none());
    if let Some(source) = source.filter(|_| only.is_some() || is_lemon_contest(level)) {
        return children(&source.path).ok();
    }
    let only = only.filter(|it| platform_of(std::slice::from_ref(it)).is_none())?;
    let inside = if only.kind.is_dir() {
        children(&only.path).ok()?
    } else if only.kind.is_file() && archive::is_supported(&only.name) && scratch.root.is_none() {
        children(&scratch.unpack(&only.path, &mut Allowance::default()).ok()?.ok()?).ok()?
    } else {
        return None;
    };
    // Only an archive's maker is likely to have wrapped a class of two or three files.
    let is_few_files = inside.len() <= 3 && inside.iter().all(|child| !child.kind.is_dir());
    let is_one_student = is_few_files && scratch.root.is_none() && platform_of(&inside).is_none();
    (!is_one_student && is_a_class(&inside, context, 0)).then_some(inside)
}

/// Tells a class from the work of a lone student.
fn is_a_class(level: &[Child], context: &ClassContext, depth: usize) -> bool {
    let kind = |child: &Child| files::kind(&child.name, context.code.languages);
    let hand_ins: Vec<_> = (level.iter())
        .filter(|it| {
            it.kind.is_dir() || matches!(kind(it), FileKind::Source(_) | FileKind::Archive)
        })
        .collect();
    let is_problem =
        |child: &Child| context.code.names.exactly(NameVersion::of(&child.stem()).base).is_some();
    let is_work = |child: &Child| {
        let stem = child.stem();
        let base = NameVersion::of(&stem).base;
        base.is_empty() || is_among(base, PARTS_OF_A_PROGRAM) || kind(child) == FileKind::Header
    };
    let holds_a_class = |folder: &Child| {
        folder.kind.is_dir()
            && depth < MOST_WRAPPERS
            && children(&folder.path).is_ok_and(|inside| is_a_class(&inside, context, depth + 1))
    };
    match hand_ins[..] {
        _ if platform_of(level).is_some() || is_lemon_contest(level) => true,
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
