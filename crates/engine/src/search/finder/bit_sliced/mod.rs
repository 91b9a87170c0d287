//! The fast path of [`listed`](super::listed), for naming all the fakes with one honest balance and no
//! limits on pans or uses. The finder calls [`solve`] once it has decided to list a state's cases.
//!
//! The tree is built from the top down. At each *node*, a point of the strategy with the cases that are
//! still possible there, simulated annealing looks for a weighing that splits the cases nearly into thirds
//! ([`walk`]). The three outcomes are solved recursively, and if one fails the node tries another weighing.
//! In these puzzles each case has exactly one outcome, so a split is judged by plain counts, which
//! [`boards`] can take 64 cases at a time. Nodes that fit in one machine word have code of their own in
//! [`small`].
//!
//! A weighing is accepted only if no outcome has more cases than the remaining rounds have runs. A verdict
//! is given only when one case is left. This search proves nothing: a failure only sends the finder on to
//! its next move.

mod boards;
mod cases;
mod small;
mod walk;

use fastrand::Rng;
use oddcoin_model::run::Watch;
use oddcoin_model::strategy::{Open, TreeBuilder};
use oddcoin_model::{Answer, Coin, Reading, Weight};
use rayon::prelude::*;

use super::Attempt;
use crate::scope;
use crate::search::state::{Game, Pattern, State, Witness};
use boards::{Board, Dense, Sparse};
use cases::Cases;
use small::Suspect;
use walk::Walk;

/// Nodes with at least this many cases have their outcomes solved in parallel.
const PARALLEL_CASES: usize = 4_000;

/// Whether this fast path serves the puzzle. No two cases may have the same light and the same heavy coins,
/// since it tells all cases apart.
pub(crate) fn serves(game: &Game) -> bool {
    game.signs_are_cases && game.puzzle.is_in(scope::bit_planes)
}

/// Whether it can take on this state: every lean must fit in a byte, and `rounds` must have a run for each
/// case. So where directions are not asked it finds them anyway, if the rounds leave room for that.
pub(crate) fn suits(game: &Game, state: &State, rounds: u32) -> bool {
    serves(game)
        && largest_lean(state) <= i64::from(i8::MAX)
        && state.case_count() <= game.capacity(rounds)
}

/// The largest absolute lean that any case of the state can give.
fn largest_lean(state: &State) -> i64 {
    let tilt = |pattern: Pattern| {
        pattern.shares.iter().map(|s| i64::from(s.offset.abs()) * i64::from(s.count)).sum()
    };
    state.patterns().map(tilt).max().unwrap_or(0)
}

/// Looks for a strategy of at most `rounds` over the state's coins, numbered group by group. The
/// `allowance` of steps to waste is shared out by cases.
pub fn solve(
    game: &Game,
    state: &State,
    rounds: u32,
    allowance: u64,
    rng: Rng,
    watch: &Watch,
) -> Attempt {
    let cases = Cases::of(state);
    let coins: u32 = state.groups.iter().map(|group| group.size).sum();
    let settings = Settings {
        watch,
        coins: coins as usize,
        names_direction: game.question.asks_directions(),
        waste_per_case: (allowance / cases.len() as u64).max(300),
    };
    // Four bits hold the leans of most puzzles, and take half the work of eight.
    if largest_lean(state) < 8 {
        Annealer::<4>::new(&settings, rng).run(state, &cases, rounds)
    } else {
        Annealer::<8>::new(&settings, rng).run(state, &cases, rounds)
    }
}

/// What all the annealers of one call of [`solve`] share.
struct Settings<'a> {
    watch: &'a Watch,
    coins: usize,
    names_direction: bool,
    /// The steps that a node may spend on failed weighings, for each of its cases and each level of the
    /// tree below it.
    waste_per_case: u64,
}

/// Builds one subtree. The lean of any case fits in `BITS` bits, as a signed number.
struct Annealer<'a, const BITS: usize> {
    settings: &'a Settings<'a>,
    rng: Rng,
    tree: TreeBuilder,
    /// The steps taken so far.
    spent: u64,
    /// The coins known to be genuine at the present node.
    genuine: Vec<Coin>,
    /// Scratch space: the position of each coin among a node's suspects.
    positions: Vec<u32>,
    /// The suspects of the small nodes on the present path.
    stack: Vec<Suspect<BITS>>,
    /// Scratch space for the two pans of a weighing, or the light and the heavy coins of a verdict.
    pans: [Vec<Coin>; 2],
}

/// The most rounds on any path of a subtree that was written, or `None` if none was found.
type Depth = Option<u32>;

/// The rounds that a node aims for at first: the fewest that have two runs for each case, but at most
/// `rounds`. Without this, spare rounds would be spent on needlessly uneven splits.
fn rounds_for(cases: usize, rounds: u32) -> u32 {
    rounds.min((2 * cases - 1).ilog(3) + 1)
}

impl<'a, const BITS: usize> Annealer<'a, BITS> {
    fn new(settings: &'a Settings, rng: Rng) -> Self {
        Self {
            settings,
            rng,
            tree: TreeBuilder::default(),
            spent: 0,
            genuine: Vec::new(),
            positions: vec![0; settings.coins],
            stack: Vec::new(),
            pans: Default::default(),
        }
    }

    fn run(mut self, state: &State, cases: &Cases, rounds: u32) -> Attempt {
        let all: Vec<Coin> = (0..self.settings.coins as Coin).collect();
        let depth = self.solve(cases, &all, rounds).ok_or(self.spent)?;
        Ok(Witness::follow(state, self.tree.finish(), depth, cases.len() as u64))
    }

    /// Solves a node in at most `rounds`, and writes its subtree. `earlier` are the suspects of its parent.
    fn solve(&mut self, cases: &Cases, earlier: &[Coin], rounds: u32) -> Depth {
        let known_genuine = self.genuine.len();
        let suspects = cases.suspects(earlier, &mut self.positions, &mut self.genuine);
        let depth = if cases.len() <= small::MOST_CASES {
            self.solve_small(cases, &suspects, rounds)
        } else if self.settings.watch.must_stop() {
            None
        } else if Dense::<BITS>::is_faster(cases, suspects.len()) {
            let board = Dense::<BITS>::new(cases, suspects.len(), &self.positions);
            self.solve_large(board, cases, &suspects, rounds)
        } else {
            let board = Sparse::new(cases, suspects.len(), &self.positions);
            self.solve_large(board, cases, &suspects, rounds)
        };
        self.genuine.truncate(known_genuine);
        depth
    }

    /// Solves a node with more cases than fit in a word. It tries one weighing after another, and solves
    /// the largest outcome first, as that is the likeliest to fail.
    fn solve_large(
        &mut self,
        mut board: impl Board,
        cases: &Cases,
        suspects: &[Coin],
        rounds: u32,
    ) -> Depth {
        let mut walk = self.walk(cases.len(), suspects.len(), cases.fakes(), rounds);
        while walk.find_next(&mut board, &mut self.rng, &mut self.spent) {
            let mut parts = cases.split(|case| board.outcome(case));
            parts.sort_by_key(|(_, part)| std::cmp::Reverse(part.len()));
            let mark = self.tree.mark();
            let open = self.write_weighing(suspects.iter().copied().zip(walk.sides()));
            let parts = &parts[..parts.partition_point(|(_, part)| part.len() > 0)];
            let depth = if cases.len() < PARALLEL_CASES {
                parts.iter().try_fold(0, |deepest, (tilt, part)| {
                    self.tree.branch(&[Reading::Tilt(*tilt)]);
                    Some(deepest.max(self.solve(part, suspects, walk.rounds_after())?))
                })
            } else {
                self.solve_in_parallel(parts, suspects, walk.rounds_after())
            };
            if let Some(depth) = depth {
                self.tree.close(open);
                return Some(depth + 1);
            }
            self.tree.rewind(mark);
            if self.settings.watch.must_stop() {
                break;
            }
        }
        None
    }

    /// Solves each outcome with an annealer of its own, so that threads can share the work.
    fn solve_in_parallel(
        &mut self,
        parts: &[(Weight, Cases)],
        suspects: &[Coin],
        rounds: u32,
    ) -> Depth {
        let mut helpers: Vec<Self> = (parts.iter())
            .map(|_| Self {
                genuine: self.genuine.clone(),
                ..Self::new(self.settings, self.rng.fork())
            })
            .collect();
        let solved = helpers.par_iter_mut().zip(parts);
        let depths: Vec<Depth> =
            solved.map(|(helper, (_, part))| helper.solve(part, suspects, rounds)).collect();
        for (helper, (tilt, _)) in helpers.into_iter().zip(parts) {
            self.spent += helper.spent;
            self.tree.branch(&[Reading::Tilt(*tilt)]);
            self.tree.graft(helper.tree.finish());
        }
        depths.into_iter().try_fold(0, |deepest, depth| Some(deepest.max(depth?)))
    }

    /// Starts the annealing for a node, with a budget that counts from the steps taken so far.
    fn walk(&self, cases: usize, suspects: usize, fakes: usize, rounds: u32) -> Walk {
        let shape = walk::Shape { cases, suspects, fakes, padding: self.genuine.len(), rounds };
        Walk::new(
            shape,
            self.spent + self.settings.waste_per_case * cases as u64 * u64::from(cases.ilog(3)),
        )
    }

    /// Writes the weighing that puts each coin on its side: 1 is left, -1 is right and 0 is off. Genuine
    /// coins pad the emptier pan.
    fn write_weighing(&mut self, sides: impl Iterator<Item = (Coin, i8)>) -> Open {
        self.pans.iter_mut().for_each(Vec::clear);
        for (coin, side) in sides.filter(|&(_, side)| side != 0) {
            self.pans[usize::from(side < 0)].push(coin);
        }
        let [left, right] = &mut self.pans;
        let lacking = left.len().abs_diff(right.len());
        if lacking > 0 {
            let emptier = if left.len() < right.len() { &mut *left } else { &mut *right };
            emptier.extend_from_slice(&self.genuine[..lacking]);
            emptier.sort_unstable();
        }
        self.tree.weigh_pans(left, right)
    }

    fn write_answer(&mut self, cases: &Cases, case: usize) {
        let fakes = cases.get(case);
        if !self.settings.names_direction {
            return self.tree.answer(&Answer::Fakes(fakes.map(|(coin, _)| coin).collect()));
        }
        self.pans.iter_mut().for_each(Vec::clear);
        fakes.for_each(|(coin, offset)| self.pans[usize::from(offset > 0)].push(coin));
        self.tree.answer_fakes(&self.pans[0], &self.pans[1]);
    }
}
