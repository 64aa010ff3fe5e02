//! What in a teacher's unit tests may give other marks than were meant.

use std::path::Path;

use super::code::CodeFile;
use super::python;
use crate::model::{Diagnostic, Owner, SuiteLanguage};

/// `TestUtil.java` and a list of other classes are not meant to hold any.
pub fn without_tests(own: &CodeFile, language: SuiteLanguage) -> Option<Diagnostic> {
    let help = match language {
        SuiteLanguage::Python => {
            "a test's name starts with `test`, and its class extends TestCase or starts with `Test`"
        }
        SuiteLanguage::Java if own.stem().starts_with("Test") || own.uses("SuiteClasses") => {
            return None;
        }
        SuiteLanguage::Java => "mark each test with JUnit's @Test",
    };
    Some(Diagnostic::saying(&own.file.path, "holds no test").help(help))
}

pub fn of_owner(file: &Path, owner: Owner) -> Option<Diagnostic> {
    let what = match owner {
        Owner::Teacher => return None,
        Owner::Unclear => {
            "is taken for a helper of the tests, and replaces any student's file of that name"
        }
        Owner::Either => "is used for any student who hands in no file of that name",
    };
    let help =
        "if students write it, move it into solutions/accepted/; if not, name it in `include`";
    Some(Diagnostic::saying(file, what).help(help))
}

pub fn unlisted_tests(file: &CodeFile, language: SuiteLanguage) -> Option<Diagnostic> {
    if file.found.has_errors {
        let doubt = Diagnostic::saying(
            &file.file.path,
            "has syntax that juror cannot read, so a test may be missed",
        );
        return Some(doubt.help("mend it, or check the list of tests"));
    }
    let maker = python::maker_of_tests(file).filter(|_| language == SuiteLanguage::Python)?;
    let doubt = Diagnostic::saying(
        &file.file.path,
        format!("may make tests with {maker}, which are not run"),
    );
    Some(doubt.help("write each as a function, or use subTest or parametrize"))
}
