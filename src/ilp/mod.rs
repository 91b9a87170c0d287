//! "A strategy of so many weighings exists", as a 0-1 integer program.
//!
//! [`Engine::Ilp`](crate::Engine::Ilp) solves such a program in-process. An [`Export`] writes it
//! for another solver, and reads that solver's solution back as a verified strategy.

mod read;
mod status;
mod write;

use std::io::{self, Write};

use oddcoin_engine::finding::Finding;
use oddcoin_engine::ilp::{Formulation, Instance, PlanModel, Shape, counting_bound, list_instance};
use oddcoin_engine::sat::clauses;
use oddcoin_engine::sat::program::Program;
use oddcoin_model::error::{Error, Result};
use oddcoin_model::run::{Watch, on_threads};

use crate::solve::conclude;
use crate::{Options, Puzzle, Reason, Solution, Strategy, words};

/// The most characters of a comment, since some solvers limit the length of a line.
const COMMENT_LENGTH: usize = 200;

/// A file format for 0-1 programs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileFormat {
    /// CPLEX's LP format, which people can read too.
    #[default]
    Lp,
    /// Free MPS.
    Mps,
    /// The pseudo-Boolean competition's format. Comments give the names of `x1`, `x2`, ...
    Opb,
    /// DIMACS CNF. Comments give the names of the model's variables; the rest serve its encoding.
    Cnf,
}

/// The 0-1 program "this puzzle has a strategy within so many weighings".
///
/// ```
/// use oddcoin::ilp::{Export, FileFormat};
/// use oddcoin::{Fakes, Options, Puzzle, Status};
///
/// let puzzle = Puzzle::builder(2).fakes(Fakes::exactly(1).light()).build()?;
/// let export = Export::new(&puzzle, 1, &Options::default())?;
/// let mut file = Vec::new();
/// export.write(FileFormat::Lp, &mut file)?;
/// assert!(String::from_utf8(file)?.contains("left_root_1 + right_root_1 <= 1"));
///
/// let ones = "left_root_1 right_root_2 reach_root_case1 reach_root_case2 \
///             reach_L_case1 reach_G_case2 says_L_answer1 says_G_answer2";
/// let solver_wrote: String = ones.split(' ').map(|name| format!("{name} 1\n")).collect();
/// assert_eq!(export.read_solution(&solver_wrote)?.status, Status::Optimal);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Export<'a> {
    instance: Instance<'a>,
    formulation: Stated,
    options: Options,
}

enum Stated {
    Adaptive(Formulation),
    Plan(Program, PlanModel),
}

impl Stated {
    fn program(&self) -> &Program {
        match self {
            Self::Adaptive(Formulation { program, .. }) | Self::Plan(program, _) => program,
        }
    }
}

impl<'a> Export<'a> {
    /// Builds the program, in the [`model`](Options::model) that `options` name and
    /// [plain](Options::plain_model) if they say so. A fixed plan has a model of its own. Reaching their time limit is an error.
    pub fn new(puzzle: &'a Puzzle, weighings: u32, options: &Options) -> Result<Self> {
        let options = options.clone().weighings(weighings);
        let (instance, mut formulation) = if puzzle.rules().fixed {
            let (instance, mut program) =
                (PlanModel::instance(puzzle, weighings)?, Program::default());
            let model = PlanModel::new(&mut program, &instance, weighings, options.plain);
            (instance, Stated::Plan(program, model))
        } else {
            let (instance, shape) =
                (list_instance(puzzle, &options)?, Shape::new(&options, weighings));
            let formulation = Formulation::new(&instance, shape, &Watch::new(&options))?
                .ok_or_else(|| Error::too_large("the run stopped before the model was built"))?;
            (instance, Stated::Adaptive(formulation))
        };
        let (Stated::Adaptive(Formulation { program, .. }) | Stated::Plan(program, _)) =
            &mut formulation;
        if program.binaries() == 0 {
            // No format can state a row without a variable.
            program.binary(format_args!("unused"));
        }
        clauses::check_weights(program)?;
        Ok(Self { instance, formulation, options })
    }

    /// Writes the program, after comments that say what its cases and answers are.
    pub fn write(&self, format: FileFormat, out: &mut dyn Write) -> io::Result<()> {
        let (program, legend) = (self.formulation.program(), &self.legend());
        match format {
            FileFormat::Lp => write::lp(program, legend, out),
            FileFormat::Mps => write::mps(program, legend, out),
            FileFormat::Opb => write::opb(program, legend, out),
            FileFormat::Cnf => write::cnf(program, legend, out),
        }
    }

    /// Reads a solver's solution of this program, and verifies the strategy that it stands for.
    ///
    /// The text has a name and a value on each line, as HiGHS, CBC, Gurobi and SCIP write them,
    /// or is CPLEX's XML, or has the `v` lines of a SAT or pseudo-Boolean solver. A binary that is left out is 0. Values
    /// that break a row are an error, and so is a bare claim that there is no solution.
    pub fn read_solution(&self, text: &str) -> Result<Solution> {
        let assignment = read::assignment(self.formulation.program(), text)?;
        on_threads(&self.options, || {
            let (instance, puzzle) = (&self.instance, self.instance.puzzle);
            let strategy = Some(match &self.formulation {
                Stated::Adaptive(model) => model.strategy(instance, &assignment)?,
                Stated::Plan(_, model) => Strategy::Plan(model.plan(puzzle, &assignment)?),
            });
            let bound = match puzzle.scales().kind.shows_number() {
                true => Finding::bound(0, Reason::Trivial),
                false => counting_bound(instance),
            };
            conclude(puzzle, &[], &self.options, Finding { strategy, ..bound })
        })
    }

    /// Lines of plain ASCII, so that no coin's name can upset a reader.
    fn legend(&self) -> Vec<String> {
        let Instance { puzzle, cases, answers, labels, .. } = &self.instance;
        let model = match &self.formulation {
            Stated::Adaptive(model) => model.shape.model_name(),
            Stated::Plan(..) => "plan",
        };
        let title = format!(
            "oddcoin: the {}{model} model for {}. Any solution is a strategy.",
            if self.options.plain { "plain " } else { "" },
            words::weighings(puzzle, self.options.weighings.unwrap_or(0))
        );
        let renamed = (0..).zip(labels).filter(|&(coin, label)| *label != puzzle.name(coin));
        let lines = [title, words::statement(puzzle)]
            .into_iter()
            .chain(renamed.map(|(coin, label)| format!("{label}: {}", words::name(puzzle, coin))))
            .chain(
                (1..)
                    .zip(cases.iter())
                    .map(|(n, c)| format!("case{n}: {}", words::case(puzzle, c))),
            )
            .chain(
                (1..).zip(answers).map(|(n, a)| format!("answer{n}: {}", words::answer(puzzle, a))),
            );
        lines.map(|line| as_comment(&line)).collect()
    }
}

fn as_comment(line: &str) -> String {
    let mut comment = String::new();
    for character in line.chars() {
        match character {
            _ if comment.len() >= COMMENT_LENGTH => return comment + "...",
            ' '..='~' => comment.push(character),
            _ => comment.extend(character.escape_default()),
        }
    }
    comment
}
