//! What went wrong, as data. It becomes text only where it is shown.

use std::fmt::{self, Display, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::text::{listed, visible, visible_lines};

const MOST_DETAILS: usize = 10;
const LONGEST_LINE: usize = 1000;

/// An error or a warning. Paths stay out of its words, so that they can be mapped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostic {
    pub fault: Fault,
    pub file: Option<PathBuf>,
    /// The words that stand before the file's name, such as "cannot read".
    pub lead: Option<String>,
    /// Whether the message goes on from the file's name, as in "check.cpp is not used".
    pub file_is_subject: bool,
    pub span: Option<FileSpan>,
    /// What is wrong. Lines after the first quote a program.
    pub message: String,
    /// Further files that the message speaks of. They are named after it, on its line.
    pub files: Vec<PathBuf>,
    /// What to do about it.
    pub help: Option<String>,
    /// The instances of what is wrong. The first few are listed, a line each.
    pub details: Vec<Diagnostic>,
    /// Unrelated errors that were found in the same attempt.
    pub others: Vec<Diagnostic>,
}

/// A place in a file. It keeps the text, since the file may be temporary or in UTF-16.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileSpan {
    pub text: String,
    pub bytes: Range<usize>,
}

impl FileSpan {
    /// The line on which it starts, counted from 1.
    pub fn line(&self) -> usize {
        self.text.bytes().take(self.bytes.start).filter(|&byte| byte == b'\n').count() + 1
    }
}

/// Who has to mend it. Neither ever becomes a mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fault {
    /// The call, a setting or the test data cannot be used.
    #[default]
    User,
    /// The judge or its machine failed.
    Judge,
}

/// Why a command gave no verdicts.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Failed(Box<Diagnostic>),
    /// The user asked juror to stop.
    #[error("interrupted")]
    Interrupted,
}

/// The result of anything that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn unusable(message: impl Display) -> Self {
        Diagnostic::new(message).into_error()
    }

    pub fn judge(message: impl Display) -> Self {
        Diagnostic { fault: Fault::Judge, ..Diagnostic::new(message) }.into_error()
    }

    /// Something is wrong with a file or a folder of the user's.
    pub fn at(path: &Path, message: impl Display) -> Self {
        Diagnostic::at(path, message).into_error()
    }

    /// Fails with all the errors at once, so that one attempt shows all there is to mend.
    /// An interruption or a failure of the judge is passed on alone.
    pub fn all(errors: impl IntoIterator<Item = Self>) -> Result<()> {
        let all = errors.into_iter().map(Self::diagnostic).collect::<Result<Vec<_>>>()?;
        if let Some(failure) = all.iter().find(|it| it.fault == Fault::Judge) {
            return Err(failure.clone().into_error());
        }
        let mut all = all.into_iter().flat_map(Diagnostic::separated);
        all.next()
            .map_or(Ok(()), |first| Err(Diagnostic { others: all.collect(), ..first }.into_error()))
    }

    /// A file that the user named, or that a problem needs, cannot be read.
    pub fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::unusable(cause).about("cannot read", path)
    }

    /// The judge could not do `action`, such as "write results.json".
    pub fn cannot(action: impl Display, cause: impl Display) -> Self {
        Self::judge(format!("cannot {action}: {cause}"))
    }

    pub fn in_file(self, path: &Path) -> Self {
        self.changed(|diagnostic| diagnostic.file = Some(path.into()))
    }

    /// Like [`Self::in_file`], with words before the file's name.
    pub fn about(self, lead: impl Display, path: &Path) -> Self {
        self.in_file(path).changed(|diagnostic| diagnostic.lead = Some(lead.to_string()))
    }

    pub fn help(self, help: impl Display) -> Self {
        self.changed(|diagnostic| diagnostic.help = Some(help.to_string()))
    }

    /// An interruption stays as it is.
    pub fn changed(mut self, change: impl FnOnce(&mut Diagnostic)) -> Self {
        if let Self::Failed(diagnostic) = &mut self {
            change(diagnostic);
        }
        self
    }

    /// Passes an interruption on, so that `?` leaves only what can be reported.
    pub fn diagnostic(self) -> Result<Diagnostic> {
        match self {
            Self::Failed(diagnostic) => Ok(*diagnostic),
            Self::Interrupted => Err(self),
        }
    }

    pub fn is(&self, fault: Fault) -> bool {
        matches!(self, Self::Failed(diagnostic) if diagnostic.fault == fault)
    }
}

impl From<String> for Diagnostic {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

impl Diagnostic {
    pub fn new(message: impl Display) -> Self {
        message.to_string().into()
    }

    /// It is shown as `FILE: message`.
    pub fn at(path: &Path, message: impl Display) -> Self {
        Self { file: Some(path.into()), ..Self::new(message) }
    }

    /// It is shown as a sentence that starts with the file's name.
    pub fn saying(path: &Path, predicate: impl Display) -> Self {
        Self { file_is_subject: true, ..Self::at(path, predicate) }
    }

    pub fn lead(self, lead: &str) -> Self {
        Self { lead: Some(lead.into()), ..self }
    }

    pub fn files(self, files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { files: files.into_iter().map(Into::into).collect(), ..self }
    }

    pub fn help(self, help: impl Display) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    pub fn details(self, details: impl IntoIterator<Item = Self>) -> Self {
        Self { details: details.into_iter().collect(), ..self }
    }

    pub fn into_error(self) -> Error {
        Error::Failed(Box::new(self))
    }

    /// This diagnostic, and then each of its `others`.
    pub fn separated(mut self) -> impl Iterator<Item = Self> {
        let others = std::mem::take(&mut self.others);
        std::iter::once(self).chain(others)
    }

    /// Replaces every path in it.
    pub fn map_paths(&mut self, map: &impl Fn(&Path) -> PathBuf) {
        self.file.iter_mut().chain(&mut self.files).for_each(|path| *path = map(path));
        self.details.iter_mut().chain(&mut self.others).for_each(|inner| inner.map_paths(map));
    }
}

/// The plain form, which is safe to print. `report::diagnostic` also quotes the span.
impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.lead.as_ref().map_or(String::new(), |lead| format!("{lead} "));
        if let Some(file) = &self.file {
            text += &visible_path(file);
            if let Some(span) = &self.span {
                write!(text, ":{}", span.line())?;
            }
            if !self.message.is_empty() {
                text += if self.file_is_subject { " " } else { ": " };
            }
        }
        text += &self.message;
        if !self.files.is_empty() {
            let files: Vec<_> = self.files.iter().map(|file| visible_path(file)).collect();
            write!(text, ": {}", listed(&files))?;
        }
        let separator = if self.message.contains('\n') { "\n" } else { "; " };
        self.help.iter().try_for_each(|help| write!(text, "{separator}{help}"))?;
        self.details.iter().take(MOST_DETAILS).try_for_each(|it| write!(text, "\n  {it}"))?;
        if self.details.len() > MOST_DETAILS {
            write!(text, "\n  and {} more", self.details.len() - MOST_DETAILS)?;
        }
        f.write_str(&printable(&text))?;
        self.others.iter().try_for_each(|other| write!(f, "\n{other}"))
    }
}

/// A path on one line.
pub fn visible_path(path: &Path) -> String {
    visible(path.as_os_str().as_encoded_bytes())
}

/// Text that cannot steer a terminal. A line that quotes too much loses its middle.
pub fn printable(text: &str) -> String {
    let abridged = text.split('\n').map(|line| {
        let start = line.char_indices().nth(LONGEST_LINE / 2);
        match start.zip(line.char_indices().nth_back(LONGEST_LINE / 2)) {
            Some(((start, _), (end, _))) if start < end => {
                format!("{}…{}", &line[..start], &line[end..])
            }
            _ => line.into(),
        }
    });
    visible_lines(abridged.collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_is_mapped_and_no_word_is() {
        let at = |message| Diagnostic::at("old/a".as_ref(), message);
        let first = at("old/x").files(["old/b"]).help("mend it:").details([at("detail")]);
        let error = Error::all([first.into_error(), at("other").into_error()]).unwrap_err();
        let renamed = |path: &Path| Path::new("new").join(path.file_name().unwrap());
        let shown = error.changed(|it| it.map_paths(&renamed)).to_string();
        assert_eq!(shown, "new/a: old/x: new/b; mend it:\n  new/a: detail\nnew/a: other");
    }

    #[test]
    fn a_failure_of_the_judge_is_not_lost_among_the_users_mistakes() {
        let all = |last| Error::all([Error::unusable("mistake"), last]);
        assert_eq!(all(Error::judge("failure")), Err(Error::judge("failure")));
        assert_eq!(all(Error::Interrupted), Err(Error::Interrupted));
    }

    #[test]
    fn the_plain_form_gives_the_line_of_a_span() {
        let span = Some(FileSpan { text: "é\nb\nc".into(), bytes: 3..4 });
        let diagnostic = Diagnostic { span, ..Diagnostic::at("a\nb".as_ref(), "\x1b") };
        assert_eq!(diagnostic.to_string(), r"a\nb:2: \x1B");
    }
}
