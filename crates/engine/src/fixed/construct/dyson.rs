//! Plans and lower bounds for one fake on a balance, after Dyson (1946).
//!
//! A coin's word has a digit for each weighing: 1 for the left pan, -1 for the right and 0 for aside. A
//! heavy fake with the word `x` gives the run `x`, and a light one gives `-x`. The runs of different
//! answers must differ, and all the words must add up to zero, so that the pans hold equally many coins.
//! Most coins are put into small *balanced sets*, whose words add up to zero by themselves:
//!
//! - Two coins of the same known direction take `x` and `-x`.
//! - Three coins of unknown direction take `x`, `x + 1` and `x + 2`, adding to every digit modulo 3. In
//!   each weighing one lies left, one right and one aside. Only words whose first change of digit is a
//!   step up, modulo 3, are used. Negating a word turns that into a step down, so no two are opposite.
//!
//! The 27 words of the form `a b c c ... c` are reserved for the few coins that are left over, called the
//! *core*. Such words amount to three weighings, of which the last is repeated. So the core is a small
//! puzzle of its own, which an exhaustive search solves. It takes care of all that is irregular:
//! remainders, spares, and the coin that is never weighed.
//!
//! The lower bound, in [`bound`], counts runs and does not depend on this construction.

use itertools::Itertools;
use oddcoin_model::error::Result;
use oddcoin_model::run::{Meter, Watch};
use oddcoin_model::{Fakes, Goal, Puzzle, Reason};

use super::{Kind, OneFake};
use crate::finding::{Finding, Ruling};
use crate::fixed::bounds::least_length;
use crate::fixed::code::{Code, Column};
use crate::fixed::exhaust::{self, Bookmark};
use crate::fixed::instance::Instance;

/// The number of weighings of the core puzzle.
const CORE_ROUNDS: u32 = 3;
/// The budget for the exhaustive search of the core puzzle.
const CORE_STEPS: u64 = 20_000_000;
/// The most genuine coins that the core puzzle gets to even out its pans.
const CORE_SPARES: u64 = 4;
/// At least this many coins of each kind go to the core, if there are that many. With fewer, the core may
/// be unable to even out its pans.
const HELD_BACK: u64 = 3;
/// For each kind of suspect: the number of coins in one balanced set, and the number of pairs of words
/// `x`, `-x` that the set uses up.
const BALANCED_SETS: [(Kind, u64, u64); 3] =
    [(Kind::Either, 3, 3), (Kind::Light, 2, 1), (Kind::Heavy, 2, 1)];

/// The fewest rounds that three arguments allow for a fixed plan. `w` weighings have `3^w` runs, and:
///
/// - Each answer needs a run of its own.
/// - A coin of unknown direction that is ever weighed takes up two runs, even if its direction is not
///   asked for.
/// - Without padding, two numbers of coins that would just fit force unequal pans.
pub(super) fn bound(one_fake: &OneFake) -> Finding {
    let [either, light, heavy] = BALANCED_SETS.map(|(kind, ..)| u128::from(one_fake.count(kind)));
    let (answers, none) = (one_fake.answers(), u128::from(one_fake.may_have_none));
    // Only a coin that is never weighed gives the same run whether it is light or heavy.
    let skipped = u128::from(one_fake.may_skip_an_either());
    let needed = 2 * either + light + heavy + none - skipped;
    let has_padding = one_fake.count(Kind::Genuine) > 0 || one_fake.puzzle.rules().take > 1;
    least_length(|rounds| {
        let outcomes = 3_u128.saturating_pow(rounds);
        let forces_unequal_pans = match one_fake.only_kind() {
            _ if has_padding || rounds == 0 => false,
            // The coins need one word of every pair `x`, `-x`. Each weighing then holds 3^(w-1) coins, an
            // odd number, which cannot be split evenly.
            Some(Kind::Either) => 2 * (either - skipped) + 1 == outcomes,
            // The coins need all the nonzero words but one. All the words together add up to zero, so
            // without that one they do not.
            Some(_) => none == 1 && needed + 1 == outcomes,
            None => false,
        };
        if answers > outcomes {
            Some(Reason::counting(answers, outcomes))
        } else if needed > outcomes {
            Some(Reason::volume(needed, outcomes))
        } else {
            forces_unequal_pans.then_some(Reason::EqualPans)
        }
    })
}

/// A compact description of a code. The cost of finding it does not grow with the number of coins.
pub(super) struct Recipe {
    rounds: u32,
    /// For each kind of suspect, the number of its coins that are in balanced sets.
    in_sets: [u64; 3],
    /// The code of the other suspects, kind by kind, and then of some genuine coins.
    core: Code,
}

impl Recipe {
    /// Puts as many coins as it can into balanced sets, and searches for a code for the others. Returns
    /// `None` if it finds none, which does not prove that `rounds` are too few.
    pub fn new(one_fake: &OneFake, rounds: u32, watch: &Watch) -> Result<Option<Self>> {
        let core_rounds = rounds.min(CORE_ROUNDS);
        let mut free_pairs = (3_u64.pow(rounds) - 3_u64.pow(core_rounds)) / 2;
        let in_sets = BALANCED_SETS.map(|(kind, coins, pairs)| {
            let sets =
                (one_fake.count(kind).saturating_sub(HELD_BACK) / coins).min(free_pairs / pairs);
            free_pairs -= sets * pairs;
            sets * coins
        });
        let [either, light, heavy] =
            [0, 1, 2].map(|i| one_fake.count(BALANCED_SETS[i].0) - in_sets[i]);
        let core = Puzzle::builder(either + light + heavy)
            .fakes(Fakes::between((!one_fake.may_have_none).into(), 1))
            .not_heavy(either + 1..=either + light)
            .not_light(either + light + 1..=either + light + heavy)
            .genuine(one_fake.count(Kind::Genuine).min(CORE_SPARES) as u32)
            .find(if one_fake.asks_direction { Goal::FakesAndDirection } else { Goal::Fakes })
            .take(one_fake.puzzle.rules().take.min(2))
            .build()?;
        let meter = Meter::new(watch, CORE_STEPS);
        Ok(
            match exhaust::search(
                &Instance::new(&core)?,
                core_rounds,
                &mut Bookmark::default(),
                meter,
            ) {
                Ruling::Solved(core) => Some(Self { rounds, in_sets, core }),
                Ruling::Refuted | Ruling::Open => None,
            },
        )
    }

    /// Writes the code out, with a word for every coin.
    pub fn code(&self, one_fake: &OneFake) -> Code {
        let mut columns = Column::empty_rounds(self.rounds, one_fake.puzzle.all_coins());
        let mut words = outer_words(self.rounds);
        let mut left_over = Vec::new();
        for ((kind, ..), in_sets) in BALANCED_SETS.into_iter().zip(self.in_sets) {
            let signs: &[i32] = if kind == Kind::Either { &[1] } else { &[1, -1] };
            let signed = words.by_ref().flat_map(|word| signs.iter().map(move |sign| (word, sign)));
            let mut coins = one_fake.coins(kind);
            for ((word, sign), coin) in signed.take(in_sets as usize).zip(coins.by_ref()) {
                for (column, load) in columns.iter_mut().rev().zip(word.loads()) {
                    column.loads[coin as usize] = sign * load;
                }
            }
            left_over.extend(coins);
        }
        left_over.extend(one_fake.coins(Kind::Genuine).take(CORE_SPARES as usize));
        // Copy in the core's code, repeating its third weighing in all later rounds.
        for column in &mut columns {
            let round = column.slot.round.min(CORE_ROUNDS as usize - 1);
            let source = self.core.columns().iter().find(|source| source.slot.round == round);
            for (&coin, &load) in left_over.iter().zip(source.iter().flat_map(|it| &it.loads)) {
                column.loads[coin as usize] = load;
            }
        }
        Code::new(columns)
    }
}

/// The word made of the ternary digits of `number`, each with `step` added modulo 3.
#[derive(Clone, Copy)]
struct Word {
    number: u64,
    step: u64,
}

impl Word {
    /// The word's loads, from the last weighing backwards. The iterator never ends, since `number` is
    /// padded with leading zeros.
    fn loads(self) -> impl Iterator<Item = i32> {
        let shifted = std::iter::successors(Some(self.number), |number| Some(number / 3));
        shifted.map(move |number| [0, 1, -1][((number + self.step) % 3) as usize])
    }
}

/// One word from each pair `x`, `-x` that is not reserved for the core, in triples that add up to zero.
fn outer_words(rounds: u32) -> impl Iterator<Item = Word> {
    // Written with `rounds` ternary digits, these start with 0, and their first nonzero digit is 1.
    let numbers = (1..rounds).flat_map(|digits| 3_u64.pow(digits - 1)..2 * 3_u64.pow(digits - 1));
    let tail = rounds.saturating_sub(CORE_ROUNDS - 1) as usize;
    let outer =
        numbers.filter(move |&number| !Word { number, step: 0 }.loads().take(tail).all_equal());
    outer.flat_map(|number| (0..3).map(move |step| Word { number, step }))
}
