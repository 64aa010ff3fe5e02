//! Joins an author's code to a teacher's unit tests, which ask for modules or classes by name.

mod bundle;
mod choice;
mod java;
mod matching;
mod python;

pub(super) use matching::suite_for;
