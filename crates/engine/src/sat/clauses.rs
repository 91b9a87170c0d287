//! Translates a 0-1 program into clauses (CNF), with the encodings of the `rustsat` crate.
//!
//! Each row becomes one or two pseudo-Boolean constraints of the form "the weights of the literals that
//! hold add up to at most `cap`", with positive weights. For example, `x - 2y >= 0` becomes
//! `(1 - x) + 2y <= 1`. Simple constraints are written as clauses directly. The others use an at-most-one
//! encoding, a totalizer if all weights are 1, or else a generalized totalizer, a binary adder or a
//! dynamic polynomial watchdog, depending on the total weight.
//!
//! The clauses that define a sum do not restrict the program's binaries. Only those that enforce the cap
//! do, and they get the row's conditions. So the clauses are satisfiable exactly if the program is. It
//! also means that rows over the same sum can share its encoding: "the left pan holds fewer coins, as
//! many, or more" costs little more than one of the three.
//!
//! The program's binaries keep their numbers, and auxiliary variables follow them. The clauses go to the
//! [solver](super::solve), or into an exported CNF file.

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

/// Up to this number of literals, "at most one" is cheapest as a clause for each pair.
const PAIRWISE_LITS: usize = 6;
/// Up to this total weight, a sum is encoded in unary by a generalized totalizer, which propagates well
/// but needs many clauses. Larger sums get a binary adder.
pub(crate) const UNARY_TOTAL: usize = 128;
/// Up to this total weight, a binary adder is used. It keeps a slot for every number up to its cap, so
/// larger sums get a dynamic polynomial watchdog.
pub(crate) const ADDER_TOTAL: usize = 4_096;

/// Literals with positive weights.
type WeightedLits = SmallVec<[(Lit, usize); 4]>;

/// Refuses a program in which the range of some sum does not fit a `usize`, as the encodings require.
/// That can only happen on a 32-bit machine.
pub fn check_weights(program: &Program) -> Result<(), Error> {
    let mut ranges = program.rows().iter().map(|(_, row)| row.sum.range());
    if ranges.any(|(lowest, highest)| usize::try_from(highest - lowest).is_err()) {
        return Err(Error::too_large("the weights add up to more than this machine's word holds"));
    }
    Ok(())
}

/// Passes the clauses of a [checked](check_weights) program to `sink`, which may end the work by
/// returning an error. Returns the number of variables, auxiliary ones included.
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

/// The state of a translation, with the encodings of the sums so far, which later rows may reuse.
struct Encoder<'a, Sink> {
    sink: &'a mut Sink,
    variables: BasicVarManager,
    counters: FxHashMap<Vec<Lit>, Totalizer>,
    unary_sums: FxHashMap<WeightedLits, GeneralizedTotalizer>,
    binary_sums: FxHashMap<WeightedLits, BinaryAdder>,
}

impl<Sink: CollectClauses> Encoder<'_, Sink> {
    fn row(&mut self, row: &Row) -> Result<(), OutOfMemory> {
        let terms = row.sum.terms();
        let unit = terms.iter().fold(0, |unit, (_, c)| gcd(unit, c.unsigned_abs())).max(1);
        let ((lowest, highest), (least, most)) = (row.sum.range(), row.limits());
        // An upper limit caps how far the sum may rise above its lowest value, and a lower limit how far
        // it may fall below its highest. A negative cap cannot be met, so one of the conditions must
        // fail.
        let caps = [(1, most.map(|most| most - lowest)), (-1, least.map(|least| highest - least))];
        for (sign, cap) in caps {
            let Some(cap) = cap else { continue };
            let Ok(cap) = u64::try_from(cap) else { return self.clause(&row.conditions, []) };
            let weighted = terms.iter().map(|&(lit, c)| {
                (if c * sign > 0 { lit } else { !lit }, (c.unsigned_abs() / unit) as usize)
            });
            let cap = usize::try_from(cap / unit).unwrap_or(usize::MAX);
            self.cap(&row.conditions, weighted.collect(), cap)?;
        }
        Ok(())
    }

    /// Encodes "if all the conditions hold, the weights of the literals that hold add up to at most
    /// `cap`".
    fn cap(
        &mut self,
        conditions: &[Lit],
        weighted: WeightedLits,
        cap: usize,
    ) -> Result<(), OutOfMemory> {
        let total: usize = weighted.iter().map(|(_, weight)| weight).sum();
        let mut lits = weighted.iter().map(|&(lit, _)| lit);
        let is_count = total == weighted.len();
        let consequences = if total <= cap {
            return Ok(());
        } else if weighted.iter().all(|(_, weight)| total - weight <= cap) {
            return self.clause(conditions, lits.map(|lit| !lit));
        } else if cap == 0 {
            return lits.try_for_each(|lit| self.clause(conditions, [!lit]));
        } else if is_count && cap == 1 && conditions.is_empty() {
            return self.at_most_one(lits.collect());
        } else if is_count {
            self.count(lits.collect(), cap)?
        } else if total <= UNARY_TOTAL {
            encode_weighted_sum(
                &mut self.unary_sums,
                weighted,
                cap,
                self.sink,
                &mut self.variables,
            )?
        } else if total <= ADDER_TOTAL {
            encode_weighted_sum(
                &mut self.binary_sums,
                weighted,
                cap,
                self.sink,
                &mut self.variables,
            )?
        } else {
            // A watchdog can enforce only one cap at a time, so none is shared.
            let own = &mut FxHashMap::<_, DynamicPolyWatchdog>::default();
            encode_weighted_sum(own, weighted, cap, self.sink, &mut self.variables)?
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

    /// Encodes a cardinality constraint, and returns the literals that enforce "at most `cap` of `lits`
    /// hold".
    fn count(&mut self, mut lits: Vec<Lit>, cap: usize) -> Result<Enforced, OutOfMemory> {
        // At most `cap` of `n` literals hold exactly if at least `n - cap` of their complements do.
        // Making the first literal positive lets both forms share one totalizer.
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

    /// Adds the clause "if all the conditions hold, so does at least one of `lits`".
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

/// Encodes a weighted sum, or extends its encoding in `sums`, and returns the literals that enforce "the
/// sum is at most `cap`".
fn encode_weighted_sum<Encoding: pb::BoundUpperIncremental + FromIterator<(Lit, usize)>>(
    sums: &mut FxHashMap<WeightedLits, Encoding>,
    weighted: WeightedLits,
    cap: usize,
    sink: &mut impl CollectClauses,
    variables: &mut BasicVarManager,
) -> Result<Enforced, OutOfMemory> {
    let sum =
        sums.entry(weighted).or_insert_with_key(|weighted| weighted.iter().copied().collect());
    sum.encode_ub_change(cap..=cap, sink, variables)?;
    Ok(sum.enforce_ub(cap))
}
