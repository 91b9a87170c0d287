//! A program in the four file formats.

use std::io::{self, Write};

use itertools::Itertools;
use oddcoin_engine::sat::clauses;
use oddcoin_engine::sat::program::{Lit, Program, Row, Sense, Sum, Term};
use rustsat::instances::Cnf;

/// An LP file's rows are wrapped, since some solvers limit the length of a line.
const TERMS_PER_LINE: usize = 5;

/// A row's name: its family and its position.
pub(super) fn row_name(family: &str, position: usize) -> String {
    format!("{family}_{}", position + 1)
}

/// The program's rows without their conditions, each after its name.
///
/// Each condition that fails moves a row's bound by M, the distance from that bound to the far end
/// of the sum's range. So the row then holds whatever the sum is, and no smaller M would do.
fn linear_rows(program: &Program) -> impl Iterator<Item = (String, Row)> {
    program.rows().iter().enumerate().flat_map(|(position, (family, row))| {
        let name = row_name(family, position);
        if row.conditions.is_empty() {
            return vec![(name, row.clone())];
        }
        let relaxed = |big_m: i64| {
            let slack = row.conditions.iter().map(|&condition| (!condition, big_m));
            Sum::weighted(row.sum.terms().iter().copied().chain(slack))
        };
        let ((lowest, highest), (least, most)) = (row.sum.range(), row.limits());
        let floor = least.map(|least| relaxed((least - lowest).max(0)).at_least(least));
        let cap = most.map(|most| relaxed((most - highest).min(0)).at_most(most));
        let suffixes = if row.sense == Sense::Equal { ["_low", "_high"] } else { ["", ""] };
        let sides = suffixes.into_iter().zip([floor, cap]);
        sides.filter_map(|(end, side)| Some((name.clone() + end, side?.simplified()))).collect()
    })
}

/// A row's terms, of which the formats need one at least.
fn written_terms(row: &Row) -> &[Term] {
    const NOTHING: &[Term] = &[(Lit::positive(0), 0)];
    if row.sum.terms().is_empty() { NOTHING } else { row.sum.terms() }
}

fn comments(marker: &str, lines: &[String], out: &mut dyn Write) -> io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "{marker} {line}"))
}

/// The names of the binaries, for the formats that only number them.
fn numbering(prefix: &str, program: &Program, out: &mut dyn Write) -> io::Result<()> {
    (1..).zip(program.names()).try_for_each(|(n, name)| writeln!(out, "{prefix}{n} {name}"))
}

pub(super) fn lp(program: &Program, legend: &[String], out: &mut dyn Write) -> io::Result<()> {
    comments("\\", legend, out)?;
    writeln!(out, "Minimize\n nothing: 0 {}\nSubject To", program.name(0))?;
    for (name, row) in linear_rows(program) {
        write!(out, " {name}:")?;
        for (position, &(lit, coefficient)) in written_terms(&row).iter().enumerate() {
            if position > 0 && position.is_multiple_of(TERMS_PER_LINE) {
                write!(out, "\n   ")?;
            }
            if coefficient < 0 || position > 0 {
                write!(out, " {}", if coefficient < 0 { '-' } else { '+' })?;
            }
            if coefficient.abs() != 1 {
                write!(out, " {}", coefficient.abs())?;
            }
            write!(out, " {}", program.name(lit.vidx()))?;
        }
        let sense = match row.sense {
            Sense::AtLeast => ">=",
            Sense::AtMost => "<=",
            Sense::Equal => "=",
        };
        writeln!(out, " {sense} {}", row.bound)?;
    }
    writeln!(out, "Binary")?;
    program.names().try_for_each(|name| writeln!(out, " {name}"))?;
    writeln!(out, "End")
}

pub(super) fn mps(program: &Program, legend: &[String], out: &mut dyn Write) -> io::Result<()> {
    comments("*", legend, out)?;
    writeln!(out, "NAME oddcoin\nROWS\n N nothing")?;
    let mut columns = vec![Vec::new(); program.binaries()];
    let mut bounds = Vec::new();
    for (name, row) in linear_rows(program) {
        let sense = match row.sense {
            Sense::AtLeast => 'G',
            Sense::AtMost => 'L',
            Sense::Equal => 'E',
        };
        writeln!(out, " {sense} {name}")?;
        for &(lit, coefficient) in row.sum.terms() {
            columns[lit.vidx()].push((bounds.len(), coefficient));
        }
        bounds.push((name, row.bound));
    }
    writeln!(out, "COLUMNS\n MARKER 'MARKER' 'INTORG'")?;
    for (name, column) in program.names().zip(columns) {
        if column.is_empty() {
            writeln!(out, " {name} nothing 0")?;
        }
        for (row, coefficient) in column {
            writeln!(out, " {name} {} {coefficient}", bounds[row].0)?;
        }
    }
    writeln!(out, " MARKER 'MARKER' 'INTEND'\nRHS")?;
    for (name, bound) in bounds.iter().filter(|(_, bound)| *bound != 0) {
        writeln!(out, " RHS {name} {bound}")?;
    }
    writeln!(out, "BOUNDS")?;
    program.names().try_for_each(|name| writeln!(out, " BV BOUND {name}"))?;
    writeln!(out, "ENDATA")
}

pub(super) fn opb(program: &Program, legend: &[String], out: &mut dyn Write) -> io::Result<()> {
    let (rows, equal, largest) =
        linear_rows(program).fold((0, 0, 1), |(rows, equal, largest), (_, row)| {
            let size: i64 = row.sum.terms().iter().map(|term| term.1.abs()).sum();
            (
                rows + 1,
                equal + usize::from(row.sense == Sense::Equal),
                largest.max(size + row.bound.abs()),
            )
        });
    let (binaries, bits) = (program.binaries(), largest.ilog2() + 1);
    writeln!(out, "* #variable= {binaries} #constraint= {rows} #equal= {equal} intsize= {bits}")?;
    comments("*", legend, out)?;
    numbering("* x", program, out)?;
    for (_, row) in linear_rows(program) {
        // The format has no `<=`.
        let sign = if row.sense == Sense::AtMost { -1 } else { 1 };
        let terms = written_terms(&row).iter().format_with(" ", |&(lit, coefficient), write| {
            write(&format_args!("{:+} x{}", sign * coefficient, lit.vidx() + 1))
        });
        let sense = if row.sense == Sense::Equal { "=" } else { ">=" };
        writeln!(out, "{terms} {sense} {} ;", sign * row.bound)?;
    }
    Ok(())
}

pub(super) fn cnf(program: &Program, legend: &[String], mut out: &mut dyn Write) -> io::Result<()> {
    let mut cnf = Cnf::new();
    let variables = clauses::encode(program, &mut cnf).map_err(io::Error::other)?;
    comments("c", legend, out)?;
    numbering("c ", program, out)?;
    cnf.write_dimacs(&mut out, variables)
}
