//! A puzzle that a program states through a trait, and the strategies for it.

pub mod problem;
pub mod strategy;
