//! `juror run`, from the outside.

mod building;
mod checkers;
mod clean_up;
#[path = "../common/mod.rs"]
mod common;
mod fairness;
mod interactive;
mod kinds;
mod languages;
mod limits;
mod machine;
mod named_files;
mod practice;
mod reporting;
mod shortcuts;
