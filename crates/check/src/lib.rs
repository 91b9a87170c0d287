//! The checkers: all the code that one has to trust to believe a result.
//!
//! [`verify`] replays a strategy over all cases, and [`proof`] checks an argument that no strategy
//! is shorter. This crate depends on the model alone, so it shares no code with the engine but the
//! model's groups, patterns and arithmetic. `tools/check.py` shares not even those.
//!
//! It is a part of `oddcoin`, and its items may change in any release unless `oddcoin` exports them.

// The notes on the modules are for contributors, who read them with `--document-private-items`.
#![allow(rustdoc::private_intra_doc_links)]

pub mod custom;
pub mod proof;
pub mod verify;
