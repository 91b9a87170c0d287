//! What a file from an earlier run holds, so that a run which was cut short does not replace it with less.

use std::path::Path;

use oddcoin::proof::Proof;
use oddcoin::{ErrorKind, Options, Puzzle, coach, format, verify};

use crate::source::Source;

/// The worst case of the file's strategy, in JSON or as text, if it is right for this puzzle.
pub fn strategy(path: &Path, puzzle: &Puzzle) -> Option<u32> {
    let text = Source::read(path).ok()?.text;
    let replay = match format::read_result(puzzle, &text) {
        Ok(result) => verify(puzzle, &result.strategy?).ok()?.ok(),
        Err(_) => {
            let no_search = Options::default().time_limit(std::time::Duration::ZERO);
            coach::check(puzzle, &text, &no_search).ok()?.replay
        }
    };
    replay.map(|replay| replay.worst)
}

/// A proof about the worst case, in which no gap has been found.
pub struct SavedProof {
    /// The weighings that it shows to be too few; `u32::MAX` if all are.
    pub too_few: u32,
    /// Whether there was time to check all of it.
    pub is_confirmed: bool,
}

pub fn proof(path: &Path, puzzle: &Puzzle, options: &Options) -> Option<SavedProof> {
    let proof = Proof::from_json(&Source::read(path).ok()?.text).ok();
    let proof = proof.filter(|it| it.least_total().is_none())?;
    let is_confirmed = match proof.check(puzzle, options) {
        Ok(verdict) => verdict.ok().map(|()| true)?,
        Err(error) => (error.kind() == ErrorKind::OutOfTime).then_some(false)?,
    };
    Some(SavedProof { too_few: too_few(&proof), is_confirmed })
}

pub fn too_few(proof: &Proof) -> u32 {
    proof.weighings().unwrap_or(u32::MAX)
}
