//! A puzzle, and the jobs that start from one.

use std::sync::Arc;

use include_dir::{Dir, include_dir};
use oddcoin::ilp::{Export, FileFormat};
use oddcoin::proof;
use oddcoin::{Model, Options, PuzzleBuilder, Scenario, Shared, Step, coach, format};
use pyo3::prelude::*;

use crate::claims::{self, Claims};
use crate::job::Job;
use crate::listing::{Weighing, counted, written};
use crate::solution::Solution;
use crate::{PuzzleError, one_of, raised};

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../puzzles");

/// The name and the file of each example.
#[pyfunction]
pub fn examples() -> Vec<(&'static str, &'static str)> {
    let files = EXAMPLES.files();
    files
        .filter_map(|it| Some((it.path().to_str()?.strip_suffix(".toml")?, it.contents_utf8()?)))
        .collect()
}

/// A puzzle file from its keys in JSON.
#[pyfunction]
pub fn to_toml(keys: &str) -> PyResult<String> {
    let table = serde_json::from_str::<toml::Table>(keys);
    table
        .map(|it| it.to_string())
        .map_err(|it| PuzzleError::new_err(format!("these keys make no puzzle file: {it}")))
}

/// The rows of `most`, as JSON.
#[pyfunction]
pub fn most(
    py: Python,
    toml: &str,
    first: u32,
    last: u32,
    up_to: Option<u32>,
    job: &Job,
) -> PyResult<String> {
    let rows = py.detach(|| {
        oddcoin::most(&PuzzleBuilder::from_toml(toml)?, first..=last, up_to, &job.options)
    });
    Ok(serde_json::json!(rows.map_err(raised)?).to_string())
}

/// What was checked in JSON, and in words.
type Told = (String, String);
/// A round, and the same in words.
type Round = (Vec<Weighing>, String);
/// The status, the worst case and the lower bound that a file states.
type Stated = (String, Option<u32>, u32);

#[pyclass(frozen, module = "oddcoin._native")]
pub struct Puzzle(pub Arc<oddcoin::Puzzle>);

impl Puzzle {
    fn with(&self, solution: oddcoin::Solution) -> Solution {
        Solution { puzzle: Arc::clone(&self.0), solution }
    }

    fn coin(&self, name: &str) -> PyResult<u32> {
        self.0.coin(name).ok_or_else(|| PuzzleError::new_err(format!("no coin is named {name:?}")))
    }
}

#[pymethods]
impl Puzzle {
    /// With `coins`, it is that member of the file's family. Only a file that the caller has seen gets a
    /// place in its errors.
    #[new]
    #[pyo3(signature = (toml, coins=None, is_seen=false))]
    fn new(py: Python, toml: &str, coins: Option<u32>, is_seen: bool) -> PyResult<Self> {
        let build = |stated: PuzzleBuilder| {
            coins.map_or_else(|| stated.clone().build(), |it| stated.with_coins(it))
        };
        let built = py.detach(|| PuzzleBuilder::from_toml(toml).and_then(build));
        let blamed = |it: oddcoin::Error| {
            if is_seen { raised(it) } else { PuzzleError::new_err(it.message().to_owned()) }
        };
        built.map(|it| Self(it.into())).map_err(blamed)
    }

    fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    fn statement(&self) -> String {
        format::statement(&self.0)
    }

    fn remarks(&self) -> Vec<String> {
        self.0.remarks()
    }

    /// The coins, the spares and the cases.
    fn counts(&self) -> (u32, u32, u128) {
        (self.0.coins(), self.0.spares(), self.0.case_count())
    }

    /// The `[scale]` table, as JSON.
    fn scales(&self) -> String {
        serde_json::json!(self.0.scales()).to_string()
    }

    fn with_enough_spares(&self, weighings: u32) -> Option<Self> {
        proof::with_enough_spares(&self.0, weighings).map(|it| Self(it.into()))
    }

    fn solve(&self, py: Python, job: &Job) -> PyResult<Solution> {
        py.detach(|| oddcoin::solve(&self.0, &job.options)).map(|it| self.with(it)).map_err(raised)
    }

    /// A result with a strategy, or else a part of a proof, or neither.
    fn solve_share(
        &self,
        py: Python,
        weighings: u32,
        share: (u32, u32),
        most_bytes: usize,
        job: &Job,
    ) -> PyResult<(Option<String>, Option<String>)> {
        Ok(
            match py
                .detach(|| oddcoin::solve_share(&self.0, weighings, share, &job.options))
                .map_err(raised)?
            {
                Shared::Solved(solution) => {
                    (Some(self.with(solution).write(py, "json", most_bytes)?), None)
                }
                Shared::Refuted(part) => (None, Some(part.to_json())),
                _ => (None, None),
            },
        )
    }

    /// A result file's strategy, verified, without its status or its bound.
    fn read_strategy(&self, py: Python, result: &str) -> PyResult<Solution> {
        let read = py.detach(|| format::read_solution(&self.0, result)).map_err(raised)?;
        claims::without_claims(read).map(|it| self.with(it))
    }

    /// A result file as far as a proof and a search confirm it; and what it states, if that is more.
    fn read_result(
        &self,
        py: Python,
        result: &str,
        proof: Option<String>,
        job: &Job,
    ) -> PyResult<(Solution, Option<Stated>)> {
        py.detach(|| {
            let read = format::read_solution(&self.0, result).map_err(raised)?;
            let (stated, mut kept) = (Claims::of(&read), claims::without_claims(read)?);
            if let Some(proof) = proof {
                let proof = claims::checked_proof(&self.0, &[proof], &job.options)?;
                kept = claims::with_proof(kept, &proof)?;
            }
            let found = claims::confirmed(&self.0, kept, stated, &job.options)?;
            let open = (!stated.are_met_by(&found))
                .then(|| (stated.status.to_string(), stated.weighings, stated.lower_bound));
            Ok((self.with(found), open))
        })
    }

    /// The weighings that a proof shows to be too few; `None` for any number.
    fn too_few(&self, py: Python, proof: String, job: &Job) -> PyResult<Option<u32>> {
        let proof = py.detach(|| claims::checked_proof(&self.0, &[proof], &job.options))?;
        proof
            .least_total()
            .map_or(Ok(proof.weighings()), |_| Err(PuzzleError::new_err("it is about an average")))
    }

    /// The rounds, and whether there are no others.
    fn openings(&self, py: Python, weighings: u32, job: &Job) -> PyResult<(Vec<Round>, bool)> {
        let found =
            py.detach(|| oddcoin::openings(&self.0, weighings, &job.options)).map_err(raised)?;
        let rounds = found.rounds.iter();
        let rounds =
            rounds.map(|it| (counted(&self.0, it), format::round(&self.0, it).to_string()));
        Ok((rounds.collect(), found.is_complete))
    }

    fn check(&self, py: Python, text: &str, job: &Job) -> PyResult<String> {
        py.detach(|| coach::check(&self.0, text, &job.options))
            .map(|it| it.to_json())
            .map_err(raised)
    }

    fn as_read(&self, py: Python, text: &str) -> PyResult<String> {
        py.detach(|| coach::as_read(&self.0, text)).map_err(raised)
    }

    /// The round to make next comes apart from the JSON, which would list each coin of a bag.
    fn deduce(&self, py: Python, log: &str, job: &Job) -> PyResult<(Told, Vec<Weighing>)> {
        let mut found = py.detach(|| coach::deduce(&self.0, log, &job.options)).map_err(raised)?;
        let step =
            found.hint.as_mut().and_then(|it| it.step.take_if(|it| matches!(it, Step::Weigh(_))));
        let next = match step {
            Some(Step::Weigh(round)) => counted(&self.0, &round),
            _ => Vec::new(),
        };
        Ok(((found.to_json(&self.0), found.to_string()), next))
    }

    /// Each fake has a direction, 0 for any, and may have a size. Weighings and scales count from 0.
    fn trace(
        &self,
        py: Python,
        fakes: Vec<(String, i32, Option<i32>)>,
        errors: (Vec<u32>, Vec<u32>, Vec<u32>),
        job: &Job,
    ) -> PyResult<Told> {
        let mut scenario = Scenario::default();
        for (name, direction, size) in fakes {
            scenario = match (direction, self.coin(&name)?, size.map(i32::unsigned_abs)) {
                (0, coin, _) => scenario.fake(coin, size),
                (..0, coin, by) => scenario.light(coin, by),
                (_, coin, by) => scenario.heavy(coin, by),
            };
        }
        scenario = errors.0.into_iter().fold(scenario, Scenario::lie);
        scenario = errors.1.into_iter().fold(scenario, Scenario::broken);
        scenario = errors.2.into_iter().fold(scenario, Scenario::pass);
        let run = py.detach(|| oddcoin::trace(&self.0, &scenario, &job.options)).map_err(raised)?;
        Ok((
            format::trace_to_json(&self.0, &run),
            written(usize::MAX, |out| format::write_trace(&self.0, &run, out))?,
        ))
    }

    fn export(
        &self,
        py: Python,
        model: (u32, String, bool),
        format: &str,
        job: &Job,
    ) -> PyResult<String> {
        use FileFormat::{Cnf, Lp, Mps, Opb};
        let format =
            one_of("format", format, &[("lp", Lp), ("mps", Mps), ("opb", Opb), ("cnf", Cnf)])?;
        let options = of_model(&model, job)?;
        py.detach(|| {
            let export = Export::new(&self.0, model.0, &options).map_err(raised)?;
            written(usize::MAX, |out| export.write(format, out))
        })
    }

    fn read_solution(
        &self,
        py: Python,
        model: (u32, String, bool),
        text: &str,
        job: &Job,
    ) -> PyResult<Solution> {
        let options = of_model(&model, job)?;
        let read = py.detach(|| Export::new(&self.0, model.0, &options)?.read_solution(text));
        read.map(|it| self.with(it)).map_err(raised)
    }
}

/// The options for a model: its weighings, its name, and whether it is plain.
fn of_model((_, name, is_plain): &(u32, String, bool), job: &Job) -> PyResult<Options> {
    let model = one_of("model", name, &[("tree", Model::Tree), ("lists", Model::Lists)])?;
    Ok(job.options.clone().model(model).plain_model(*is_plain))
}
