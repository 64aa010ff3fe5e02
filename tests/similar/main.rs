//! `juror similar`, and the same search under `juror grade`, on invented programs.

mod classes;
#[path = "../common/mod.rs"]
mod common;
mod disguises;
mod grading;
mod invent;
mod layouts;

use common::Desk;
use invent::{Disguise, Invented};
use serde_json::Value;

/// The program of this seed, in C and with four functions.
fn hand_in(desk: &Desk, folder: &str, seed: usize, disguises: &[Disguise]) {
    Invented::new(seed, 4).save(&desk.path(folder), "c", disguises);
}

/// `class/` with so many students, whose programs are their own.
fn class_of(size: usize) -> Desk {
    let desk = Desk::new();
    (0..size).for_each(|at| hand_in(&desk, &format!("class/own{at}"), 100 + at, &[]));
    desk
}

#[track_caller]
fn pairs(desk: &Desk, arguments: &[&str]) -> Vec<Value> {
    let outcome = desk.juror(&[&["similar", "class", "--json", "-"], arguments].concat());
    let json: Value = serde_json::from_str(&outcome.expect(0, &[]).stdout).unwrap();
    assert_eq!(json["schema"], 1);
    json["pairs"].as_array().unwrap().clone()
}

/// Each is such as `ada bob`. They are sorted.
#[track_caller]
fn flagged(desk: &Desk, arguments: &[&str]) -> Vec<String> {
    let flagged = pairs(desk, arguments).into_iter().filter(|pair| pair["flagged"] == true);
    let mut names: Vec<_> = flagged.map(|pair| names(&pair)).collect();
    names.sort();
    names
}

fn names(pair: &Value) -> String {
    ["a", "b"].map(|key| pair[key].as_str().unwrap()).join(" ")
}
