//! What is built for a teacher's unit tests. `suite/` builds it.

use std::path::PathBuf;

use crate::model::Attachment;

/// What runs the tests of one suite, for every submission.
pub struct Harness {
    /// It holds the harness and the teacher's jars, and none of the tests.
    pub folder: PathBuf,
    pub jars: Vec<PathBuf>,
}

/// What a program has besides, if it is judged by unit tests.
pub struct SuiteBuild {
    pub harness: std::sync::Arc<Harness>,
    /// The names that the author's files have in a stack trace.
    pub own_files: Vec<PathBuf>,
    /// Java's classes, compiled with every test.
    pub classes: Vec<Attachment>,
    /// Java's classes, compiled without the hidden tests.
    pub visible_classes: Vec<Attachment>,
}
