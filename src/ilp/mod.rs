//! "A strategy of so many weighings exists", as a 0-1 integer program.
//!
//! [`Engine::Ilp`](crate::Engine::Ilp) solves such a program in-process. An [`Export`] writes it
//! for another solver, and reads that solver's solution back as a verified strategy.

mod read;
mod write;

use std::io::{self, Write};

use crate::engine::ilp::{Formulation, Instance, Shape, counting_bound, list_instance};
use crate::engine::sat::clauses;
use crate::error::{Error, Result};
use crate::run::{Watch, on_threads};
use crate::solution::Finding;
use crate::solve::conclude;
use crate::{Options, Puzzle, Solution, words};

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
    formulation: Formulation,
    options: Options,
}

impl<'a> Export<'a> {
    /// Builds the program, in the [`model`](Options::model) that `options` name and
    /// [plain](Options::plain_model) if they say so. Reaching their time limit is an error.
    pub fn new(puzzle: &'a Puzzle, weighings: u32, options: &Options) -> Result<Self> {
        let options = options.clone().weighings(weighings);
        let instance = list_instance(puzzle, &options)?;
        let shape = Shape::new(&options, weighings);
        let mut formulation = Formulation::new(&instance, shape, &Watch::new(&options))?
            .ok_or_else(|| Error::too_large("the run stopped before the model was built"))?;
        if formulation.program.binaries() == 0 {
            // No format can state a row without a variable.
            formulation.program.binary(format_args!("unused"));
        }
        clauses::check_weights(&formulation.program)?;
        Ok(Self { instance, formulation, options })
    }

    /// Writes the program, after comments that say what its cases and answers are.
    pub fn write(&self, format: FileFormat, out: &mut dyn Write) -> io::Result<()> {
        let (program, legend) = (&self.formulation.program, &self.legend());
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
    /// or the `v` lines of a SAT or pseudo-Boolean solver. A binary that is left out is 0. Values
    /// that break a row are an error, and so is a bare claim that there is no solution.
    pub fn read_solution(&self, text: &str) -> Result<Solution> {
        let assignment = read::assignment(&self.formulation.program, text)?;
        on_threads(&self.options, || {
            let strategy = Some(self.formulation.strategy(&self.instance, &assignment)?);
            let finding = Finding { strategy, ..counting_bound(&self.instance) };
            conclude(self.instance.puzzle, &[], &self.options, finding)
        })
    }

    /// Lines of plain ASCII, so that no coin's name can upset a reader.
    fn legend(&self) -> Vec<String> {
        let (Instance { puzzle, cases, answers, labels, .. }, shape) =
            (&self.instance, self.formulation.shape);
        let title = format!(
            "oddcoin: the {}{} model for {}. Any solution is a strategy.",
            if shape.plain { "plain " } else { "" },
            shape.model_name(),
            words::weighings(puzzle, shape.weighings)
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
