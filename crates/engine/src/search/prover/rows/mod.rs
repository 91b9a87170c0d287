//! The prover's fast path for up to two fakes on a scale that shows the weight.
//!
//! There a state falls apart into *rows* that share no coin: after weighing A of the coins A and B,
//! and C of C and D, one fake on the scale leaves A × D and B × C of the cases A∪B × C∪D. Nothing ties
//! the rows' weighings together, so each row's cuts are tabulated once, and a move picks one of each.
//! Fewer cases are no harder, so what is settled serves all larger or smaller sets of rows
//! ([`index`]), and a refutation is kept for just the rows that it reached. The design follows the
//! account of fedork's program *radio* (2026).

mod catalog;
mod index;
mod pass;
mod stars;

use std::sync::Arc;

use itertools::Itertools;
use oddcoin_model::run::{Halt, Meter};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::finding::Ruling;
use crate::scope;
use crate::search::state::{Game, Move, State};
use catalog::{Catalog, Cut, MOST_OUTCOMES, Row, answers, parts};
use index::Index;
use pass::Pass;
use stars::Stars;

/// Any rows are solved in far fewer rounds than these.
const MOST_ROUNDS: usize = 24;

/// Sorted, the largest first.
type Rows = SmallVec<[Row; 12]>;

/// A row, and how many coins of each of its groups are weighed.
type Weighed = (Row, [u32; 2]);

/// Why a search ends early.
enum Stop {
    /// Some outcome is not made of rows.
    Tangled,
    Halt,
}

impl From<Halt> for Stop {
    fn from(_: Halt) -> Self {
        Self::Halt
    }
}

/// What is known for some number of rounds.
struct Level {
    /// The runs of results, by the number of outcomes of a round.
    runs: [u32; MOST_OUTCOMES + 1],
    stars: Stars,
    refuted: Index,
    solved: Index,
    /// Whether these very rows are solved.
    settled: FxHashMap<Box<[Row]>, bool>,
    unfinished: FxHashMap<Box<[Row]>, Pass>,
    /// Each row's cuts, but for those that leave an outcome refuted.
    cuts: FxHashMap<Row, Arc<[Cut]>>,
}

impl Level {
    #[inline]
    fn runs(&self, reach: u8) -> u32 {
        self.runs[reach.count_ones() as usize]
    }
}

pub(super) struct RowProver<'a> {
    game: &'a Game<'a>,
    catalog: Catalog<'a>,
    levels: Vec<Level>,
    is_tangled: bool,
    /// The memory that the levels hold, and its limit.
    bytes: (usize, usize),
}

impl<'a> RowProver<'a> {
    pub fn serves(game: &Game) -> bool {
        game.puzzle.is_in(scope::rows)
            && game.puzzle.most_fakes() == 2
            && Catalog::new(game).is_some()
    }

    pub fn new(game: &'a Game, bytes: u64) -> Option<Self> {
        let catalog = Self::serves(game).then(|| Catalog::new(game))??;
        let limit = bytes.try_into().unwrap_or(usize::MAX);
        Some(Self { game, catalog, levels: levels(), is_tangled: false, bytes: (0, limit) })
    }

    /// A move whose outcomes are all solved in time, or that there is none. It is open if the state
    /// is not served.
    pub fn first_move(
        &mut self,
        state: &State,
        rounds: u32,
        meter: &mut Meter,
    ) -> Result<Ruling<Move>, Halt> {
        let (is_served, rounds) =
            (!self.is_tangled && rounds as usize <= MOST_ROUNDS, rounds as usize);
        let Some(mut sites) = is_served.then(|| self.catalog.rows(state)).flatten() else {
            return Ok(Ruling::Open);
        };
        sites.sort_by(|a, b| b.cmp(a));
        let rows: Rows = sites.iter().map(|site| site.0).collect();
        let mut chosen = match self.cut_each(&rows, rounds, meter) {
            Ok(Some(chosen)) => chosen,
            Ok(None) => return Ok(Ruling::Refuted),
            Err(Stop::Halt) => return Err(Halt),
            Err(Stop::Tangled) => {
                (self.is_tangled, self.levels) = (true, Vec::new());
                return Ok(Ruling::Open);
            }
        };
        let mut mv = Move::idle(state, 0);
        chosen.sort_by(|a, b| b.cmp(a));
        for ((_, groups), (_, weighed)) in sites.into_iter().zip(chosen) {
            for (group, on) in groups.into_iter().flatten().zip(weighed) {
                mv.parts[group] = parts(on, state.groups[group].size - on);
            }
        }
        Ok(Ruling::Solved(mv))
    }

    /// The groups of some refuted rows that lie within the state, each with its size there.
    pub fn known_core(&mut self, state: &State, rounds: u32) -> Option<Vec<(usize, u32)>> {
        let rounds = Some(rounds as usize).filter(|&it| it < self.levels.len())?;
        let sites = self.catalog.rows(state)?.into_iter().sorted().rev().collect_vec();
        let rows: Rows = sites.iter().map(|site| site.0).collect();
        let refuted = &self.levels[rounds].refuted;
        let matches = refuted.find_within(&self.catalog, &rows, self.pressure(&rows, rounds))?;
        let groups = matches.into_iter().flat_map(|(row, at)| {
            let sized = sites[at].1.into_iter().zip(self.catalog.sizes_within(row, rows[at]));
            sized.filter_map(|(group, size)| Some((group?, size)))
        });
        Some(groups.collect())
    }

    /// The first move of a solution, if there is one.
    fn cut_each(
        &mut self,
        rows: &[Row],
        rounds: usize,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Weighed>>, Stop> {
        if let Ruling::Refuted = self.look_up(rows, rounds, false, meter)? {
            return Ok(None);
        }
        let (bound, free) = self.set_free_aside(rows, rounds);
        let Ruling::Solved(chosen) = self.search(bound, rounds, u64::MAX, meter)? else {
            return Ok(None);
        };
        let mut answers = [0; MOST_OUTCOMES];
        let add = |answers: &mut [u32], row: Row, cut: &Cut| {
            answers.iter_mut().zip(cut.answers).for_each(|(sum, more)| *sum += more);
            (row, cut.weighed)
        };
        let mut all = chosen.iter().map(|it| add(&mut answers, it.row, it.cut())).collect_vec();
        for &row in free {
            let cuts = self.cuts(row, rounds, meter)?;
            let company =
                |cut: &&Cut| answers.iter().zip(cut.answers).map(|(a, b)| a * b).sum::<u32>();
            let emptiest = cuts.iter().min_by_key(company);
            all.extend(emptiest.map(|cut| add(&mut answers, row, cut)));
        }
        Ok(Some(all))
    }

    /// Parts the rows that matter from the *free* ones at the end. A row of one case can be sent along
    /// any run of the results that it can show, so it is free if there are no fewer such runs than cases.
    #[inline]
    fn set_free_aside<'r>(&self, rows: &'r [Row], rounds: usize) -> (&'r [Row], &'r [Row]) {
        let is_free = |row: &&Row| {
            let runs = self.levels[rounds].runs(self.catalog.shape(**row).reach);
            row.answers() == 1 && self.game.answers_are_cases && answers(rows) <= runs
        };
        rows.split_at(rows.len() - rows.iter().rev().take_while(is_free).count())
    }

    /// The largest share of the runs that some of the answers need; over 1 if they do not fit.
    #[inline]
    fn pressure(&self, rows: &[Row], rounds: usize) -> f32 {
        let (mut answers, mut reach, mut stars) = (0, 0, 0);
        for (row, shape) in rows.iter().map(|&row| (row, self.catalog.shape(row))) {
            (answers, reach, stars) =
                (answers + row.answers(), reach | shape.reach, stars | shape.stars);
        }
        let runs = self.levels[rounds].runs(reach);
        self.levels[rounds]
            .stars
            .pressure(&self.catalog, rows, stars)
            .max(answers as f32 / runs as f32)
    }

    /// The ruling if it takes no search, and else open. It looks for a solution only if that is wanted.
    fn look_up(
        &mut self,
        rows: &[Row],
        rounds: usize,
        wants_solved: bool,
        meter: &mut Meter,
    ) -> Result<Ruling<()>, Halt> {
        let pressure = self.pressure(rows, rounds);
        if pressure > 1.0 {
            return Ok(Ruling::Refuted);
        }
        let (rows, catalog) = (self.set_free_aside(rows, rounds).0, &self.catalog);
        let (level, mut steps) = (&mut self.levels[rounds], 16 + 4 * rows.len());
        let is_solved = match level.settled.get(rows) {
            _ if answers(rows) <= 1 => Some(true),
            Some(&known) => Some(known),
            None => {
                let is_refuted = level.refuted.has_within(catalog, rows, pressure, &mut steps);
                let is_known = is_refuted
                    || wants_solved && level.solved.has_around(catalog, rows, &mut steps);
                if is_known {
                    level.settled.insert(rows.into(), !is_refuted);
                    self.bytes.0 += 80 + size_of_val(rows);
                }
                is_known.then_some(!is_refuted)
            }
        };
        meter.spend(steps / 3)?;
        Ok(is_solved
            .map_or(Ruling::Open, |it| if it { Ruling::Solved(()) } else { Ruling::Refuted }))
    }

    /// It is open if the meter passes `deadline` first.
    fn judge(
        &mut self,
        rows: &[Row],
        rounds: usize,
        deadline: u64,
        meter: &mut Meter,
    ) -> Result<Ruling<()>, Stop> {
        Ok(match self.look_up(rows, rounds, true, meter)? {
            Ruling::Open => {
                match self.search(self.set_free_aside(rows, rounds).0, rounds, deadline, meter)? {
                    Ruling::Solved(_) => Ruling::Solved(()),
                    Ruling::Refuted => Ruling::Refuted,
                    Ruling::Open => Ruling::Open,
                }
            }
            ruling => ruling,
        })
    }

    /// Records that these rows are solved, or refuted.
    fn remember(&mut self, rows: &[Row], rounds: usize, is_solved: bool) {
        if self.bytes.0 > self.bytes.1 {
            (self.bytes.0, self.levels) = (0, levels());
        }
        let (pressure, level) = (self.pressure(rows, rounds), &mut self.levels[rounds]);
        if is_solved { &mut level.solved } else { &mut level.refuted }.add(rows, pressure);
        level.settled.insert(rows.into(), is_solved);
        self.bytes.0 += 80 + 100 * rows.len();
    }

    fn cuts(&mut self, row: Row, rounds: usize, meter: &mut Meter) -> Result<Arc<[Cut]>, Stop> {
        if let Some(cuts) = self.levels[rounds].cuts.get(&row) {
            return Ok(Arc::clone(cuts));
        }
        let mut cuts = self.catalog.cuts(row, meter)?.ok_or(Stop::Tangled)?;
        cuts.retain(|cut| cut.rows.iter().all(|rows| self.pressure(rows, rounds - 1) <= 1.0));
        let cuts: Arc<[Cut]> = cuts.into();
        self.bytes.0 += size_of_val(&*cuts);
        self.levels[rounds].cuts.insert(row, Arc::clone(&cuts));
        Ok(cuts)
    }
}

fn levels() -> Vec<Level> {
    let level = |(stars, rounds)| Level {
        runs: std::array::from_fn(|outcomes| (outcomes.max(1) as u32).saturating_pow(rounds)),
        stars,
        refuted: Index::default(),
        solved: Index::default(),
        settled: FxHashMap::default(),
        unfinished: FxHashMap::default(),
        cuts: FxHashMap::default(),
    };
    Stars::by_rounds().zip(0..=MOST_ROUNDS as u32).map(level).collect()
}
