//! The counting arguments for fixed plans, in words.

use oddcoin_check::proof::plans::{Rule, set_aside, trusted_weighings};
use oddcoin_check::proof::state::State;
use oddcoin_check::proof::terms::Terms;
use oddcoin_model::english::{plural, with_commas};

use crate::Reason;

/// Why no plan has this many rounds, if an argument for plans shows it.
pub(super) fn lines(
    terms: &Terms,
    start: &State,
    rounds: u32,
    reason: &Reason,
) -> Option<Vec<String>> {
    let Some((rule, count)) = Rule::find(terms, start, rounds) else {
        let (Reason::SetAside { honest, .. }, (_, left)) =
            (reason, set_aside(terms, start, rounds)?)
        else {
            return None;
        };
        return Some(vec![
            "Set aside all the weighings whose results the cases could put down to errors.".into(),
            format!(
                "What is left must be a plan for honest scales, and those need {}.",
                plural(*honest, "weighing")
            ),
            format!("But that leaves at most {}.", plural(left, "weighing")),
        ]);
    };
    let (needed, room) = (with_commas(count.needed), with_commas(count.room));
    let (trusted, apart) =
        (plural(trusted_weighings(terms, rounds), "weighing"), 2 * terms.scale.lies + 1);
    let code = match terms.scale.broken {
        0 => format!("The true results of two answers must differ in {apart} of the {trusted}."),
        broken => format!(
            "Two cases can between them blame the {} scales that are used most. That leaves at most \
             {trusted}, and the true results of two answers must differ in {apart} of those.",
            2 * broken
        ),
    };
    Some(match rule {
        Rule::Packing => {
            vec![code, format!("So the answers take up {needed} runs of those results, and there are only {room}.")]
        }
        Rule::Distance => vec![
            code,
            "Take the most answers that agree on the first few weighings, and count the later differences.".into(),
            format!("Their pairs need {needed} differences in all, and the weighings can give only {room}."),
        ],
        Rule::Tilts => vec![
            "Equal pans tilt only if they hold a fake, so its rules allow few tilts.".into(),
            format!("The cases must show {needed} different runs of results, and the tilts make at most {room}."),
        ],
        Rule::Placements => vec![
            "Where one coin decides between two answers, it must be weighed more often than errors explain.".into(),
            format!("So coins must go on the pans {needed} times, and there is room for {room}."),
        ],
        Rule::EqualPans => vec![
            "So the coins must be placed in all the possible ways but one, besides never being weighed.".into(),
            "All the ways together make equal pans, so without one of them some weighing is unequal.".into(),
        ],
    })
}
