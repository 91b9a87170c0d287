//! A shortcut for the last weighing. Two thirds of the weighings of a tree tell two or three cases apart,
//! and one coin on each pan nearly always does that. Trying those pairs is much faster than annealing.

use oddcoin_model::puzzle::lean_of;
use oddcoin_model::{Coin, Fake};
use smallvec::SmallVec;

use super::Builder;
use super::node::Hypothesis;
use crate::search::state::ANY_USES;

/// The shortcut is tried on at most this many hypotheses.
const MOST_HYPOTHESES: usize = 3;

impl Builder<'_> {
    /// Looks for a weighing of single coins that gives each hypothesis a result of its own. If there is one,
    /// it writes that weighing and the verdicts after it, and returns true.
    #[inline]
    pub(super) fn finish_with_single_coins(&mut self, remaining: &[Hypothesis]) -> bool {
        let (listing, game) = (&self.task.listing, self.task.listing.game);
        let tells_cases_apart = game.is_honest() && game.has_one_answer_a_case();
        if remaining.len() > MOST_HYPOTHESES || !tells_cases_apart || game.kind.shows_number() {
            return false;
        }
        let mut cases: [&[Fake]; MOST_HYPOTHESES] = Default::default();
        cases.iter_mut().zip(remaining).for_each(|(case, it)| *case = listing.fakes(it));
        let cases = &cases[..remaining.len()];
        // For each coin that might be weighed: what it adds to the lean in each case.
        let mut coins = SmallVec::<[(Coin, [i64; MOST_HYPOTHESES]); 16]>::new();
        for fake in cases.iter().copied().flatten() {
            if self.uses[fake.coin as usize] != ANY_USES || coins.iter().any(|it| it.0 == fake.coin)
            {
                continue;
            }
            let mut leans = [0; MOST_HYPOTHESES];
            for (lean, case) in leans.iter_mut().zip(cases) {
                *lean = lean_of(case, |coin| (coin == fake.coin).into());
            }
            // This coin goes on the left pan. The right pan, if there is one, gets an earlier coin.
            let alone = [(0, [0; MOST_HYPOTHESES])];
            let others = if game.is_balance() { &coins[..] } else { &alone };
            for (other, against) in others {
                let mut case_of_result = [None; MOST_HYPOTHESES];
                let is_own = |case: usize| {
                    let result = game.kind.result(leans[case] - against[case]) as usize;
                    case_of_result[result].replace(cases[case]).is_none()
                };
                if (0..cases.len()).all(is_own) {
                    let right = &[*other][..usize::from(game.is_balance())];
                    self.write_last_round([&[fake.coin], right], case_of_result);
                    return true;
                }
            }
            coins.push((fake.coin, leans));
        }
        false
    }

    #[inline]
    fn write_last_round(&mut self, pans: [&[Coin]; 2], cases: [Option<&[Fake]>; MOST_HYPOTHESES]) {
        let game = self.task.listing.game;
        let open = self.tree.weigh_pans(pans[0], pans[1]);
        for (&reading, case) in game.kind.signs().iter().zip(cases) {
            let Some(case) = case else { continue };
            self.tree.branch(&[reading]);
            self.tree.answer(&game.puzzle.answer(case).expect("each case has one answer"));
            self.verdicts += 1;
        }
        self.tree.close(open);
        self.spent += 20;
    }
}
