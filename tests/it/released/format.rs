//! `oddcoin::format` and `oddcoin::ilp`.

use std::io;

use oddcoin::format::{self, Format, SavedResult};
use oddcoin::ilp::{Export, FileFormat};
use oddcoin::{
    Answer, Error, ErrorKind, Fake, Minimize, Options, Round, Scenario, Solution, Status, Strategy,
    Weighing, Weight, solve, trace,
};

use super::{classic, one_light, solved, written};

#[test]
fn a_solution_is_written_in_every_format() {
    let (puzzle, solution) = (classic(3), solved(&classic(3)));
    for (kind, mark) in [
        (Format::Text, "# Optimal: 2 weighings."),
        (Format::Json, r#""status""#),
        (Format::Lists, "1 is light"),
        (Format::Dot, "digraph"),
        (Format::Mermaid, "flowchart"),
        (Format::Svg, "<svg"),
        (Format::Html, "<html"),
    ] {
        let text = written(|out| format::write(&puzzle, &solution, kind, out));
        assert!(text.contains(mark), "{text}");
    }
    assert_eq!(Format::default(), Format::Text);
}

#[test]
fn a_strategy_too_large_for_a_format_gives_an_error_inside_an_io_error() {
    let (puzzle, mut out) = (classic(3000), Vec::new());
    let error = format::write(&puzzle, &solved(&puzzle), Format::Svg, &mut out).unwrap_err();
    assert_eq!((error.kind(), out.len()), (io::ErrorKind::InvalidInput, 0));
    assert!(error.get_ref().unwrap().is::<Error>());
}

#[test]
fn a_long_strategy_is_abridged() {
    let (puzzle, solution) = (classic(12), solved(&classic(12)));
    let left_out = |most: usize| -> usize {
        format::write_abridged(&puzzle, &solution, most, &mut io::sink()).unwrap()
    };
    assert_eq!((left_out(1000), left_out(20) > 0), (0, true));
}

#[test]
fn a_result_is_read_back() {
    let puzzle = one_light(4).build().unwrap();
    let solution = solve(&puzzle, &Options::default().minimize(Minimize::Average)).unwrap();
    let json = written(|out| format::write(&puzzle, &solution, Format::Json, out));
    let SavedResult { status, weighings, lower_bound, average, within, strategy, .. } =
        format::read_result(&puzzle, &json).unwrap();
    assert_eq!((status, weighings, lower_bound), (Status::Optimal, Some(2_u32), 2_u32));
    assert_eq!((average, within), (Some(1.5_f64), None::<u32>));
    assert!(matches!(strategy, Some(Strategy::Tree(_))));
}

#[test]
fn a_trace_is_written_with_its_case_and_verdict() {
    let puzzle = classic(12);
    let run = trace(&puzzle, &Scenario::default().light(6, None), &Options::default()).unwrap();
    let text = written(|out| format::write_trace(&puzzle, &run, out));
    assert!(text.lines().last().unwrap().contains("7 is light"), "{text}");
    let fakes: &[Fake] = &run.hidden;
    assert_eq!(format::case(&puzzle, fakes).to_string(), "7 is light");
}

#[test]
fn things_are_put_into_words() {
    let (puzzle, solution) = (classic(12), solved(&classic(12)));
    let round = Round::from(Weighing::new(0..4, 4..8));
    let words: [String; 8] = [
        format::statement(&puzzle),
        format::headline(&puzzle, &solution),
        format::reason(&puzzle, &solution),
        format::shown(&puzzle, &round, &Weight::Light.into()),
        format::round(&puzzle, &round).to_string(),
        format::round(&puzzle, &[Weighing::new([0], [1])]).to_string(),
        format::coins(&puzzle, &[0, 1, 2, 3, 6]).to_string(),
        format::answer(&puzzle, &Answer::OneFake(6)).to_string(),
    ];
    let expected = [
        "12 coins, 1 of them light or heavy: 24 cases. Find the fake and its direction.",
        "Optimal: 3 weighings.",
        "2 weighings are too few: 24 cases do not fit 9 outcomes.",
        "1-4 v 5-8 shows <: the left pan is lighter.",
        "1-4 v 5-8",
        "1 v 2",
        "1-4 7",
        "7 is fake",
    ];
    assert_eq!(words, expected);
}

#[test]
fn a_program_is_exported_in_every_format() {
    let puzzle = classic(3);
    let export: Export<'_> = Export::new(&puzzle, 2_u32, &Options::default()).unwrap();
    for (kind, mark) in [
        (FileFormat::Lp, "Subject To"),
        (FileFormat::Mps, "ENDATA"),
        (FileFormat::Opb, "#variable="),
        (FileFormat::Cnf, "p cnf "),
    ] {
        assert!(written(|out| export.write(kind, out)).contains(mark), "{kind:?}");
    }
    assert_eq!(FileFormat::default(), FileFormat::Lp);
    let read: Result<Solution, Error> = export.read_solution("s UNSATISFIABLE");
    assert_eq!(read.unwrap_err().kind(), ErrorKind::BadInput);
}
