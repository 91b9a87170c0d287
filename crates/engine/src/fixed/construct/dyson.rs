//! One fake on a balance: words in bundles that balance themselves, around a small core.
//!
//! A light coin of word `x` gives the run `-x`, and a heavy one gives `x`. The runs must differ,
//! and the words must add up to zero, so that the pans are equal.
//!
//! - Two coins of the same known direction take `x` and `-x`.
//! - Three coins of unknown direction take `x`, `x + 1` and `x + 2`, adding to every digit
//!   modulo 3. In each weighing one lies left, one right and one aside. Following Dyson (1946),
//!   only words whose first change of digit is a step up are used, so no two are opposite.
//! - The 27 words `a b c c ... c` are kept out of the bundles, for the few coins that are left
//!   over. Those make a puzzle of three weighings and bounded size, which is searched. It holds all
//!   that is irregular: remainders, spares, and the coin that is never weighed.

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

const CORE_ROUNDS: u32 = 3;
const CORE_STEPS: u64 = 20_000_000;
const CORE_SPARES: u64 = 4;
/// So many coins of a kind stay out of the bundles, since fewer may be unable to balance.
const HELD_BACK: u64 = 3;
/// Each kind of suspect, with the coins in one of its bundles and the pairs `x`, `-x` that it uses.
const BUNDLES: [(Kind, u64, u64); 3] =
    [(Kind::Either, 3, 3), (Kind::Light, 2, 1), (Kind::Heavy, 2, 1)];

pub(super) fn bound(one_fake: &OneFake) -> Finding {
    let [either, light, heavy] = BUNDLES.map(|(kind, ..)| u128::from(one_fake.count(kind)));
    let (answers, none) = (one_fake.answers(), u128::from(one_fake.may_have_none));
    // Asked or not, the direction of a coin that is weighed comes out.
    let skipped = u128::from(one_fake.may_skip_an_either());
    let needed = 2 * either + light + heavy + none - skipped;
    let has_padding = one_fake.count(Kind::Genuine) > 0 || one_fake.puzzle.rules().take > 1;
    least_length(|rounds| {
        let outcomes = 3_u128.saturating_pow(rounds);
        let forces_unequal_pans = match one_fake.only_kind() {
            _ if has_padding || rounds == 0 => false,
            // With one word of every pair `x`, `-x`, a weighing holds 3^(w-1) coins: an odd number.
            Some(Kind::Either) => 2 * (either - skipped) + 1 == outcomes,
            // All the words add up to zero, so all but the zero word and one other do not.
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

/// All that is needed to write a code down, at a cost that does not grow with the coins.
pub(super) struct Recipe {
    rounds: u32,
    /// How many coins of each kind are bundled.
    bundled: [u64; 3],
    /// The code of the other suspects, kind by kind, and then of some genuine coins.
    core: Code,
}

impl Recipe {
    pub fn new(one_fake: &OneFake, rounds: u32, watch: &Watch) -> Result<Option<Self>> {
        let core_rounds = rounds.min(CORE_ROUNDS);
        let mut free_pairs = (3_u64.pow(rounds) - 3_u64.pow(core_rounds)) / 2;
        let bundled = BUNDLES.map(|(kind, coins, pairs)| {
            let bundles =
                (one_fake.count(kind).saturating_sub(HELD_BACK) / coins).min(free_pairs / pairs);
            free_pairs -= bundles * pairs;
            bundles * coins
        });
        let [either, light, heavy] = [0, 1, 2].map(|i| one_fake.count(BUNDLES[i].0) - bundled[i]);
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
                Ruling::Solved(core) => Some(Self { rounds, bundled, core }),
                Ruling::Refuted | Ruling::Open => None,
            },
        )
    }

    pub fn code(&self, one_fake: &OneFake) -> Code {
        let mut columns = Column::in_turn(self.rounds, one_fake.puzzle.all_coins());
        let mut words = outer_words(self.rounds);
        let mut left_over = Vec::new();
        for ((kind, ..), bundled) in BUNDLES.into_iter().zip(self.bundled) {
            let signs: &[i32] = if kind == Kind::Either { &[1] } else { &[1, -1] };
            let signed = words.by_ref().flat_map(|word| signs.iter().map(move |sign| (word, sign)));
            let mut coins = one_fake.coins(kind);
            for ((word, sign), coin) in signed.take(bundled as usize).zip(coins.by_ref()) {
                for (column, load) in columns.iter_mut().rev().zip(word.loads()) {
                    column.loads[coin as usize] = sign * load;
                }
            }
            left_over.extend(coins);
        }
        left_over.extend(one_fake.coins(Kind::Genuine).take(CORE_SPARES as usize));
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

/// The ternary digits of `number`, each with `step` added.
#[derive(Clone, Copy)]
struct Word {
    number: u64,
    step: u64,
}

impl Word {
    /// From the last weighing backwards, without end.
    fn loads(self) -> impl Iterator<Item = i32> {
        let shifted = std::iter::successors(Some(self.number), |number| Some(number / 3));
        shifted.map(move |number| [0, 1, -1][((number + self.step) % 3) as usize])
    }
}

/// One of each pair `x`, `-x` outside the core, in triples that add up to zero.
fn outer_words(rounds: u32) -> impl Iterator<Item = Word> {
    // These start with the digit 0, and their first other digit is 1.
    let numbers = (1..rounds).flat_map(|digits| 3_u64.pow(digits - 1)..2 * 3_u64.pow(digits - 1));
    let tail = rounds.saturating_sub(CORE_ROUNDS - 1) as usize;
    let outer =
        numbers.filter(move |&number| !Word { number, step: 0 }.loads().take(tail).all_equal());
    outer.flat_map(|number| (0..3).map(move |step| Word { number, step }))
}
