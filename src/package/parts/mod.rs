//! The parts that problems of several formats have: tests, subtasks, programs and solutions.

pub mod commands;
pub mod languages;
pub mod links;
pub mod listed;
pub mod olympiad;
pub mod pairing;
pub mod programs;
pub mod roles;
pub mod samples;
pub mod solutions;
pub mod subtasks;
pub mod suite;
