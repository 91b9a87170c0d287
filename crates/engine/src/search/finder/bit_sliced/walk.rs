//! Simulated annealing over the weighings of one node, at a constant temperature.
//!
//! Each step moves one suspect between the left pan, the right pan and the table. The cost of a weighing
//! has two parts: the cases by which its outcomes exceed a target, and a penalty for each coin by which the
//! pans differ beyond what the padding can make up. The walk pauses at a weighing of cost 0. If that
//! weighing's outcomes cannot be solved, it goes on from there with a looser target.

use fastrand::Rng;
use smallvec::{SmallVec, smallvec};

use super::boards::{Board, TiltCounts};
use super::rounds_for;

/// Costs are integers, in which one case too many in an outcome counts this much.
const UNIT: i32 = 16;
/// The most runs of annealing for one node, each of which gives at most one weighing.
const MOST_TRIES: u32 = 40;

/// The sizes of a node, and the rounds in which it must be solved.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub cases: usize,
    pub suspects: usize,
    /// The fakes of all the cases together.
    pub fakes: usize,
    /// The genuine coins at hand.
    pub padding: usize,
    pub rounds: u32,
}

/// The present weighing of one node, and the effort that has gone into the node.
pub(super) struct Walk {
    shape: Shape,
    /// For each suspect: 1 on the left pan, -1 on the right, or 0.
    sides: SmallVec<[i8; 64]>,
    tilts: TiltCounts,
    /// The suspects on the left pan, less those on the right.
    excess: i32,
    /// The runs of annealing that have been started.
    tries: u32,
    /// The count of steps at which the node gives up.
    deadline: u64,
}

impl Walk {
    #[inline]
    pub fn new(shape: Shape, deadline: u64) -> Self {
        let sides = smallvec![0; shape.suspects];
        Self { shape, sides, tilts: [0, 0], excess: 0, tries: 0, deadline }
    }

    pub fn sides(&self) -> impl Iterator<Item = i8> {
        self.sides.iter().copied()
    }

    /// The rounds that the outcomes of the present weighing may take. A node with rounds to spare uses them
    /// only after two tries without them have failed.
    #[inline]
    pub fn rounds_after(&self) -> u32 {
        let Shape { cases, rounds, .. } = self.shape;
        if self.tries <= 2 { rounds_for(cases, rounds) - 1 } else { rounds - 1 }
    }

    /// The most cases to leave in one outcome. Over the first four tries it rises from somewhat above a
    /// third to all that the remaining rounds can tell apart. It stays below the node's own number of
    /// cases, so that every weighing makes progress.
    #[inline]
    fn target(&self) -> i32 {
        let cases = self.shape.cases as i64;
        let (even, most) =
            ((cases + 2) / 3, 3_i64.saturating_pow(self.rounds_after()).min(cases - 1));
        (even + ((most - even) * i64::from(self.tries.min(4) + 1) + 3) / 5) as i32
    }

    /// Walks on to the next weighing that meets the target, unless the node gives up first.
    #[inline]
    pub fn find_next(&mut self, board: &mut impl Board, rng: &mut Rng, spent: &mut u64) -> bool {
        while self.tries < MOST_TRIES && (self.tries == 0 || *spent < self.deadline) {
            self.tries += 1;
            let (is_found, steps) = anneal(self, board, rng);
            *spent += u64::from(steps) * board.cost();
            if is_found {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn commit(&mut self, board: &mut impl Board, suspect: usize, change: i8, tilts: TiltCounts) {
        board.shift(suspect, change, tilts);
        self.sides[suspect] += change;
        self.excess += i32::from(change);
        self.tilts = tilts;
    }
}

/// One run of annealing, from the walk's present weighing. Returns whether it met the target, and its
/// number of steps.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt", "x86_64+popcnt"))]
fn anneal<B: Board>(walk: &mut Walk, board: &mut B, rng: &mut Rng) -> (bool, u32) {
    let Shape { cases, suspects, fakes, padding, .. } = walk.shape;
    let (target, cases, padding) = (walk.target(), cases as i32, padding as i32);
    // The average number of cases in which one suspect is fake, in units of cost. It is the typical effect
    // of one step, so it scales the penalty and the temperature.
    let degree = (UNIT as usize * fakes / suspects).max(UNIT as usize) as i32;
    let cost = |[lighter, heavier]: TiltCounts, excess: i32| {
        let over = |count: i32| (count - target).max(0);
        let overflow = over(lighter) + over(heavier) + over(cases - lighter - heavier);
        UNIT * overflow + (excess.abs() - padding).max(0).saturating_mul(degree / 4 + UNIT / 2)
    };
    let steps = 40 * suspects as u32 + 60;
    // A retry accepts its first few steps whatever they cost, so that it ends at a different weighing.
    let forced_steps = if walk.tries > 1 { 2 + suspects as u32 / 4 } else { 0 };
    let temperature = degree / 12 + UNIT / 2;
    let mut current = cost(walk.tilts, walk.excess);
    for step in 0..steps {
        let random = rng.u64(..);
        let suspect = (((random >> 32) * suspects as u64) >> 32) as usize;
        let side = walk.sides[suspect];
        let change = [[1, 2], [1, -1], [-1, -2]][(side + 1) as usize][(random & 1) as usize];
        let tilts = board.probe(suspect, change);
        let next = cost(tilts, walk.excess + i32::from(change));
        // The leading zeros are geometrically distributed, so each further `temperature` of cost halves the
        // chance that the step is accepted.
        let allowed = temperature * (random as u32 | 1).leading_zeros() as i32;
        if next <= current.saturating_add(allowed) || step < forced_steps {
            walk.commit(board, suspect, change, tilts);
            current = next;
            if current == 0 && step >= forced_steps {
                return (true, step + 1);
            }
        }
    }
    (false, steps)
}
