//! The codes that come from what a puzzle is, for several fakes. They serve plans and trees alike.

use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::run::Meter;
use oddcoin_model::{Puzzle, Reason};

use super::code::Code;
use super::construct::{ratios, subsets};
use super::instance::Instance;
use super::single_path::{self, SinglePath};
use super::{amounts, unions};
use crate::finding::Finding;
use crate::race::Race;
use crate::scope;

/// The other searches get nowhere on such puzzles, so this one has a long first turn.
const SINGLE_PATH_STEPS: u64 = 500_000_000;

impl Race<'_, Code> {
    /// Looks, with so many steps, for such a code of fewer rounds than `length`. A bound that it finds
    /// holds for adaptive strategies too.
    pub(super) fn try_direct_codes(
        &mut self,
        puzzle: &Puzzle,
        length: Option<u32>,
        steps: u64,
    ) -> Result<()> {
        let meter = &mut Meter::new(self.watch, steps);
        let wanted =
            self.within.unwrap_or(u32::MAX).min(length.map_or(u32::MAX, |it| it.saturating_sub(1)));
        let are_alike = puzzle.most_fakes() > 1 && puzzle.offsets().all_equal();
        let mut codes = Vec::new();
        if single_path::serves(puzzle) {
            let instance = Instance::new(puzzle)?;
            let (mut search, meter) = (
                SinglePath::new(&instance),
                &mut Meter::new(self.watch, steps.saturating_add(SINGLE_PATH_STEPS)),
            );
            while codes.is_empty() && self.lower_bound <= wanted.min(puzzle.all_coins()) {
                match search.search(self.lower_bound, meter) {
                    Ok(Some(code)) => codes.push(code),
                    Ok(None) => self.raise(Finding::bound(self.lower_bound + 1, Reason::Search)),
                    Err(_) => break,
                }
            }
        } else if are_alike && puzzle.is_in(scope::distinct_sums) {
            // A code that is far too long would only be in the way.
            codes.extend(subsets::code(puzzle).filter(|it| it.length() <= 3 * self.lower_bound));
            if self.lower_bound == 1
                && puzzle.rules().take > 1
                && puzzle.most_fakes() < puzzle.coins()
            {
                codes.extend(amounts::code(puzzle, meter));
            }
        } else if are_alike && puzzle.rules().fixed && puzzle.is_in(scope::distinct_unions) {
            let all = unions::codes(puzzle, self.lower_bound..=wanted, meter);
            for code in all.take_while(|it| it.keeps_limits(puzzle)) {
                self.offer_code(puzzle, code);
                if self.is_over() {
                    break;
                }
            }
        } else if are_alike
            && puzzle.is_in(scope::ratios)
            && puzzle.most_fakes() < puzzle.coins()
            && wanted < u32::MAX
        {
            codes.extend(ratios::code(puzzle, wanted.max(1), meter));
        }
        let is_wanted = |code: &Code| code.length() <= wanted && code.keeps_limits(puzzle);
        codes.into_iter().rev().filter(is_wanted).for_each(|code| self.offer_code(puzzle, code));
        Ok(())
    }
}
