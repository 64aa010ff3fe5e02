//! What the sanitizers and `runtime.c` wrote about a run, in a student's words.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::build::job::BuildJob;
use crate::model::units::KIB;
use crate::sandbox::Scratch;
use crate::submission::file_name;

/// In the scratch folder.
pub const REPORT_FILE: &str = ".juror-memory-report";
const MOST_READ: u64 = 256 * KIB;
const FRAMES_PER_TRACE: usize = 5;

/// AddressSanitizer's names for errors, and what they mean.
const MEANINGS: [(&str, &str); 14] = [
    ("heap-buffer-overflow", "an access outside an allocated block"),
    ("stack-buffer-overflow", "an access outside a local array"),
    ("stack-buffer-underflow", "an access outside a local array"),
    ("dynamic-stack-buffer-overflow", "an access outside a local array"),
    ("global-buffer-overflow", "an access outside a global array or a string"),
    ("heap-use-after-free", "a use of memory that has been freed"),
    ("stack-use-after-return", "a use of a local variable after its function has returned"),
    ("stack-use-after-scope", "a use of a local variable after its block has ended"),
    ("double-free", "memory is freed a second time"),
    ("free", "the address that is freed is not that of an allocated block"),
    ("alloc-dealloc-mismatch", "malloc goes with free, new with delete, and new[] with delete[]"),
    ("new-delete-type-mismatch", "an object is deleted as another type than it has"),
    ("SEGV", "an access through a null or invalid pointer"),
    ("FPE", "an integer division by zero"),
];
/// The checks take far more stack and heap than the program does by itself.
const LACKS_OF_ROOM: [&str; 3] = ["stack-overflow", "out-of-memory", "allocator"];
const OWN_FAILURES: [&str; 2] = ["ERROR: AddressSanitizer failed", "CHECK failed"];

#[derive(Debug, PartialEq)]
pub enum MemoryReport {
    /// `message` is one line, and `trace` has the calls that led there.
    Fault { message: String, trace: String },
    /// The checks themselves gave up.
    Unfinished,
}

/// Knows a program's files: its author's, and the problem's.
pub struct ReportReader {
    own: Vec<PathBuf>,
    added: Vec<PathBuf>,
}

struct Frame<'a> {
    file: String,
    line: &'a str,
    function: &'a str,
    is_own: bool,
}

impl ReportReader {
    pub fn of(job: &BuildJob) -> Self {
        let paths = job.files.keys().chain(job.project_files.keys()).cloned();
        let (added, own) = paths.partition(|path| job.bundle.added.contains(path));
        Self { own, added }
    }

    /// `None` if the run that has just ended left no report of an error.
    pub fn read(&self, scratch: &Scratch) -> Option<MemoryReport> {
        let mut text = Vec::new();
        let file = scratch.open(REPORT_FILE).transpose()?;
        match file.and_then(|file| file.take(MOST_READ).read_to_end(&mut text)) {
            Ok(_) => self.parse(&String::from_utf8_lossy(&text)),
            Err(_) => Some(MemoryReport::Unfinished),
        }
    }

    fn parse(&self, text: &str) -> Option<MemoryReport> {
        let mut lines = text.lines();
        let Some(error) = lines.find_map(error_in)? else { return Some(MemoryReport::Unfinished) };
        let (mut trace, mut frames) = (Vec::new(), Vec::new());
        let mut place = None;
        let mut is_first_trace = true;
        for line in lines.take_while(|it| !it.starts_with("SUMMARY") && error_in(it).is_none()) {
            if let Some(remark) = remark_in(line) {
                (is_first_trace, frames) = (false, Vec::new());
                trace.push(remark);
            }
            let Some(Frame { file, line, function, is_own }) = self.frame_in(line) else {
                continue;
            };
            let at = format!("{file}:{line}");
            if is_first_trace && is_own {
                place.get_or_insert(format!("{at}: "));
            }
            if frames.len() < FRAMES_PER_TRACE && !frames.contains(&at) {
                trace.push(format!("  at {at} in {function}"));
                frames.push(at);
            }
        }
        let message = format!("{}{error}", place.unwrap_or_default());
        Some(MemoryReport::Fault { trace: format!("{error}\n{}", trace.join("\n")), message })
    }

    /// Only the program's own frames count, and a library may have a file of the same name.
    fn frame_in<'a>(&self, line: &'a str) -> Option<Frame<'a>> {
        let (path, rest) = line.strip_prefix("  at ")?.split_once(':')?;
        let (line, function) = rest.split_once(" in ")?;
        // A relative path starts wherever the compiler was called.
        let end: PathBuf = match path.starts_with('/') && !path.starts_with("/usr/") {
            true => Path::new(path).file_name()?.into(),
            false => Path::new(path).iter().filter(|it| *it != "." && *it != "..").collect(),
        };
        let [is_own, is_added] =
            [&self.own, &self.added].map(|paths| paths.iter().any(|it| it.ends_with(&end)));
        (is_own || is_added).then(|| Frame { file: file_name(&end), line, function, is_own })
    }
}

/// For the first line of a report: the error, or `None` if the checks themselves gave up.
fn error_in(line: &str) -> Option<Option<String>> {
    let after = |sign| line.split_once(sign).map(|(_, rest)| rest);
    Some(if let Some(amount) = after("ERROR: LeakCheck: ") {
        Some(format!("a memory leak ({amount} never freed)"))
    } else if let Some(condition) = after("ERROR: LibraryCheck: ") {
        Some(format!("undefined behaviour: the standard library needs `{condition}`"))
    } else if let Some(what) = after(": runtime error: ") {
        Some(format!("undefined behaviour: {what}"))
    } else if let Some(what) = after("ERROR: AddressSanitizer: ") {
        let name = what.trim_start_matches("attempting ").split([' ', ':']).next()?;
        let meaning = MEANINGS.iter().find(|it| it.0 == name).map_or("a memory error", |it| it.1);
        (!LACKS_OF_ROOM.contains(&name)).then(|| format!("{meaning} ({name})"))
    } else {
        OWN_FAILURES.into_iter().find_map(after).map(|_| None)?
    })
}

/// What a line says of the memory concerned. A further trace may follow it.
fn remark_in(line: &str) -> Option<String> {
    if let Some((_, rest)) = line.split_once(" is located ") {
        let end =
            [" [0x", " defined in ", " of thread "].iter().filter_map(|it| rest.find(it)).min();
        Some(format!("the address is {}", &rest[..end.unwrap_or(rest.len())]))
    } else if line.starts_with("freed by") {
        Some("the block was freed".into())
    } else {
        line.contains("allocated by thread").then(|| "the block was allocated".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Option<MemoryReport> {
        let (own, added) = (["src/list.c".into()].into(), ["main.c".into()].into());
        ReportReader { own, added }.parse(text)
    }

    #[test]
    fn the_place_is_the_authors_first_in_the_first_trace() {
        let text = "==7==ERROR: AddressSanitizer: attempting double-free on 0x60 in thread T0:\n  \
            at ../lib/list.c:52 in free\n  at /s/main.c:4 in drop\n  at ../src/list.c:9 in clear\n\n\
            freed by thread T0 here:\n  at /s/list.c:7 in clear\n";
        let error = "memory is freed a second time (double-free)";
        let trace = format!(
            "{error}\n  at main.c:4 in drop\n  at list.c:9 in clear\n\
             the block was freed\n  at list.c:7 in clear"
        );
        let message = format!("list.c:9: {error}");
        assert_eq!(parse(text), Some(MemoryReport::Fault { message, trace }));
    }

    #[test]
    fn the_sanitizers_own_troubles_are_no_faults() {
        assert_eq!(parse("==7==WARNING: AddressSanitizer failed to allocate 0xff bytes\n"), None);
        for text in ["ERROR: AddressSanitizer: stack-overflow on", "CHECK failed: a.cpp:1"] {
            assert_eq!(parse(text), Some(MemoryReport::Unfinished));
        }
    }
}
