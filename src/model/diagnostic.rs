//! What went wrong, as data. It becomes text only where it is shown.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub fault: Fault,
    pub file: Option<PathBuf>,
    /// The words that stand before the file's name, such as "cannot read".
    pub lead: Option<String>,
    /// The bytes of the file that are meant.
    pub span: Option<Range<usize>>,
    /// What is wrong. Lines after the first quote a program or list files.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
}

/// Who has to mend it. Neither ever becomes a mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The call, a setting or the test data cannot be used.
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
    fn new(fault: Fault, message: impl Display) -> Self {
        let message = message.to_string();
        let diagnostic =
            Diagnostic { fault, file: None, lead: None, span: None, message, help: None };
        Self::Failed(Box::new(diagnostic))
    }

    pub fn unusable(message: impl Display) -> Self {
        Self::new(Fault::User, message)
    }

    pub fn judge(message: impl Display) -> Self {
        Self::new(Fault::Judge, message)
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

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lead.iter().try_for_each(|lead| write!(f, "{lead} "))?;
        self.file.iter().try_for_each(|file| write!(f, "{}: ", file.display()))?;
        f.write_str(&self.message)?;
        let separator = if self.message.contains('\n') { "\n" } else { "; " };
        self.help.iter().try_for_each(|help| write!(f, "{separator}{help}"))
    }
}
