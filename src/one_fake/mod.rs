//! Finding at most one fake, on your own coins and your own balance.
//!
//! State what is known in a [`Setup`], and [`run`](Setup::run) it on a [`Scale`]. The run takes the
//! fewest weighings that the worst case allows, and yields the [`Suspects`] after each:
//!
//! ```
//! use oddcoin::one_fake::{Balance, Setup, Weight};
//!
//! let run = Setup::new(1..=12).run(Balance::new(7, Weight::Light))?;
//! let steps = run.collect::<Result<Vec<_>, _>>()?;
//! assert_eq!((&steps[0].light, &steps[0].heavy), (&vec![5, 6, 7, 8], &vec![1, 2, 3, 4]));
//! assert_eq!((&steps[2].light, &steps[2].heavy), (&vec![7], &vec![]));
//! # Ok::<(), oddcoin::Error>(())
//! ```
//!
//! [`Run::try_weigh`] serves a scale that may fail. The same construction is
//! [`Engine::Construct`](crate::Engine::Construct).

mod run;
mod scale;

pub use crate::Weight;
pub use run::{Run, Setup, Suspects};
pub use scale::{Balance, Scale};
