//! A program as clauses, through the encodings of `rustsat`.
//!
//! The program's binaries keep their positions, and the encodings' own variables follow them.
//! Rows over the same sum share one counter, so "the left pan holds fewer, as many, more" costs
//! little more than one of the three.

use num_integer::gcd;
use oddcoin_model::error::Error;
use rustc_hash::FxHashMap;
use rustsat::OutOfMemory;
use rustsat::encodings::am1::{Encode, Pairwise, TwoProduct};
use rustsat::encodings::card::{self, BoundLower, BoundUpper, Totalizer};
use rustsat::encodings::pb::{self, BinaryAdder, DynamicPolyWatchdog, GeneralizedTotalizer};
use rustsat::encodings::{CollectClauses, EnforceError};
use rustsat::instances::{BasicVarManager, ManageVars};
use rustsat::types::{Lit, Var};
use smallvec::SmallVec;

use super::program::{Program, Row};

/// Up to so many literals, "at most one" is cheapest as a clause for each pair.
const PAIRWISE_LITS: usize = 6;
/// Up to this total, a weighted sum is counted in unary, which propagates well; above, in binary.
pub(crate) const UNARY_TOTAL: usize = 128;
/// The binary adder keeps a slot for every number up to its cap, so larger sums get a watchdog.
pub(crate) const ADDER_TOTAL: usize = 4_096;

/// Literals with positive weights.
type Load = SmallVec<[(Lit, usize); 4]>;

/// Refuses a program that cannot be encoded. Only a 32-bit machine meets one.
pub fn check_weights(program: &Program) -> Result<(), Error> {
    let mut ranges = program.rows().iter().map(|(_, row)| row.sum.range());
    if ranges.any(|(lowest, highest)| usize::try_from(highest - lowest).is_err()) {
        return Err(Error::too_large("the weights add up to more than this machine's word holds"));
    }
    Ok(())
}

/// Hands the clauses of a [checked](check_weights) program to `sink`, which may end the work by
/// refusing one. Returns the number of their variables.
pub fn encode(program: &Program, sink: &mut impl CollectClauses) -> Result<u32, OutOfMemory> {
    let mut encoder = Encoder {
        sink,
        variables: BasicVarManager::from_next_free(Var::new(program.binaries() as u32)),
        counters: FxHashMap::default(),
        unary_sums: FxHashMap::default(),
        binary_sums: FxHashMap::default(),
    };
    program.rows().iter().try_for_each(|(_, row)| encoder.row(row))?;
    Ok(encoder.variables.n_used())
}

struct Encoder<'a, Sink> {
    sink: &'a mut Sink,
    variables: BasicVarManager,
    counters: FxHashMap<Vec<Lit>, Totalizer>,
    unary_sums: FxHashMap<Load, GeneralizedTotalizer>,
    binary_sums: FxHashMap<Load, BinaryAdder>,
}

impl<Sink: CollectClauses> Encoder<'_, Sink> {
    fn row(&mut self, row: &Row) -> Result<(), OutOfMemory> {
        let terms = row.sum.terms();
        let unit = terms.iter().fold(0, |unit, (_, c)| gcd(unit, c.unsigned_abs())).max(1);
        let ((lowest, highest), (least, most)) = (row.sum.range(), row.limits());
        // Each limit caps how far the sum may move from its best end.
        let caps = [(1, most.map(|most| most - lowest)), (-1, least.map(|least| highest - least))];
        for (sign, cap) in caps {
            let Some(cap) = cap else { continue };
            let Ok(cap) = u64::try_from(cap) else { return self.clause(&row.conditions, []) };
            let load = terms.iter().map(|&(lit, c)| {
                (if c * sign > 0 { lit } else { !lit }, (c.unsigned_abs() / unit) as usize)
            });
            let cap = usize::try_from(cap / unit).unwrap_or(usize::MAX);
            self.cap(&row.conditions, load.collect(), cap)?;
        }
        Ok(())
    }

    /// If the conditions hold, the literals that hold weigh `cap` at most.
    fn cap(&mut self, conditions: &[Lit], load: Load, cap: usize) -> Result<(), OutOfMemory> {
        let total: usize = load.iter().map(|(_, weight)| weight).sum();
        let mut lits = load.iter().map(|&(lit, _)| lit);
        let is_count = total == load.len();
        let consequences = if total <= cap {
            return Ok(());
        } else if load.iter().all(|(_, weight)| total - weight <= cap) {
            return self.clause(conditions, lits.map(|lit| !lit));
        } else if cap == 0 {
            return lits.try_for_each(|lit| self.clause(conditions, [!lit]));
        } else if is_count && cap == 1 && conditions.is_empty() {
            return self.at_most_one(lits.collect());
        } else if is_count {
            self.count(lits.collect(), cap)?
        } else if total <= UNARY_TOTAL {
            weigh(&mut self.unary_sums, load, cap, self.sink, &mut self.variables)?
        } else if total <= ADDER_TOTAL {
            weigh(&mut self.binary_sums, load, cap, self.sink, &mut self.variables)?
        } else {
            // A watchdog can enforce only one cap at a time, so none is shared.
            let own = &mut FxHashMap::<_, DynamicPolyWatchdog>::default();
            weigh(own, load, cap, self.sink, &mut self.variables)?
        };
        let consequences = consequences.expect("the bound has just been encoded");
        consequences.into_iter().try_for_each(|lit| self.clause(conditions, [lit]))
    }

    fn at_most_one(&mut self, lits: Vec<Lit>) -> Result<(), OutOfMemory> {
        if lits.len() <= PAIRWISE_LITS {
            Pairwise::from(lits).encode(self.sink, &mut self.variables)
        } else {
            TwoProduct::<Pairwise>::from(lits).encode(self.sink, &mut self.variables)
        }
    }

    /// The literals that say that at most `cap` of `lits` hold.
    fn count(&mut self, mut lits: Vec<Lit>, cap: usize) -> Result<Enforced, OutOfMemory> {
        // A cap on the complements is a floor on the literals, so one counter serves both.
        let floor = lits[0].is_neg().then(|| lits.len() - cap);
        if floor.is_some() {
            lits.iter_mut().for_each(|lit| *lit = !*lit);
        }
        let counter =
            self.counters.entry(lits).or_insert_with_key(|lits| lits.iter().copied().collect());
        let (sink, variables) = (&mut *self.sink, &mut self.variables);
        Ok(if let Some(floor) = floor {
            card::BoundLowerIncremental::encode_lb_change(counter, floor..=floor, sink, variables)?;
            counter.enforce_lb(floor)
        } else {
            card::BoundUpperIncremental::encode_ub_change(counter, cap..=cap, sink, variables)?;
            counter.enforce_ub(cap).map_err(EnforceError::from)
        })
    }

    /// If the conditions hold, so does one of `lits`.
    fn clause(
        &mut self,
        conditions: &[Lit],
        lits: impl IntoIterator<Item = Lit>,
    ) -> Result<(), OutOfMemory> {
        let clause = conditions.iter().map(|&condition| !condition).chain(lits);
        self.sink.add_clause(clause.collect())
    }
}

/// Literals that together enforce a bound.
type Enforced = Result<Vec<Lit>, EnforceError>;

/// The literals that say that `load` weighs `cap` at most.
fn weigh<Encoding: pb::BoundUpperIncremental + FromIterator<(Lit, usize)>>(
    sums: &mut FxHashMap<Load, Encoding>,
    load: Load,
    cap: usize,
    sink: &mut impl CollectClauses,
    variables: &mut BasicVarManager,
) -> Result<Enforced, OutOfMemory> {
    let sum = sums.entry(load).or_insert_with_key(|load| load.iter().copied().collect());
    sum.encode_ub_change(cap..=cap, sink, variables)?;
    Ok(sum.enforce_ub(cap))
}
