//! Help for people who weigh for themselves.
//!
//! | You have | Use |
//! |---|---|
//! | a strategy, typed or saved | [`check()`] |
//! | a log of weighings and their results | [`deduce()`] |
//! | a fixed plan and its results | [`decode()`] |
//! | a strategy to improve on | [`solve_from`] |
//! | a real scale, one round at a time | [`Session`], or [`Assistant`] for typed lines |
//! | no scale, and a wish to play | [`Game`] |
//!
//! Every report prints, through `Display`, as the text that the command line shows. Its fields
//! hold the same facts for a program.
//!
//! Each of these takes [`Options`](crate::Options) for the solving that it does. Their time limit
//! holds for each question, such as one hint. Without one it is a few seconds, and what stays
//! unknown by then is said to be unknown.

mod check;
mod conflict;
mod decode;
mod deduce;
mod game;
mod planner;
mod recipe;
mod session;
mod typed;

pub use oddcoin_model::puzzle::MayBe;

pub use check::{Failure, Report, Stage, check, check_aloud, failures, solve_from};
pub use decode::{decode, read_plan};
pub use deduce::{Deduction, deduce};
pub use game::{Game, Opponent, Review};
pub use session::{Assistant, Heard, Hint, Session, Standing};
pub use typed::{
    Told, VerdictForm, as_read, log_as_read, read_log_strictly, read_step, read_strictly, read_told,
};

/// Implements `Display` for reports that keep their wording in a field `text`.
macro_rules! display_text {
    ($($report:ty),*) => {$(
        impl std::fmt::Display for $report {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(&self.text)
            }
        }
    )*};
}

display_text!(Report, Deduction, Review, Hint, Standing);
