//! A bound that sees how the cases lie (Aigner, 1986, for graphs).
//!
//! A *star* is some cases that share one fake, with a second that is off by as much. A row of `n` by
//! `m` coins holds `m` stars of `n` cases. Let each star have its own copy of every coin, which only
//! allows more weighings. Its cases can show three results, but one weighing sends them to the middle
//! one and to just one of the others, as the shared fake is on the scale or off it. So `t` stars hold
//! at most `F(t, k) = F(t, k - 1) + F(u, k - 1) + F(t - u, k - 1)` answers in `k` rounds, for some `u`.
//! `F` is concave in `t`, so that is largest where `u` is half of `t`.

use super::catalog::{Catalog, Row};

/// More stars than these are not counted.
const MOST_STARS: usize = 1 << 10;

/// `F` for some number of rounds, by the number of stars.
pub(super) struct Stars(Vec<f32>);

impl Stars {
    /// For no round, one round, and so on.
    pub fn by_rounds() -> impl Iterator<Item = Self> {
        let at_end = (0..MOST_STARS as u64).map(|stars| stars.min(1)).collect();
        let exact = std::iter::successors(Some(at_end), |later: &Vec<u64>| {
            Some((0..MOST_STARS).map(|it| later[it] + later[it / 2] + later[it - it / 2]).collect())
        });
        exact.map(|most| Self(most.into_iter().map(|it| it as f32).collect()))
    }

    /// The largest share of their room that some of the longest stars need. It is over 1 only if they
    /// do not fit. The rows must be sorted, largest first; `middles` has a bit for each kind of star.
    #[inline]
    pub fn pressure(&self, catalog: &Catalog, rows: &[Row], mut middles: u8) -> f32 {
        let mut pressure: f32 = 0.0;
        while middles != 0 {
            let (middle, mut stars, mut answers) = (middles & middles.wrapping_neg(), 0, 0);
            for &row in rows.iter().filter(|&&row| catalog.shape(row).stars & middle != 0) {
                let [long, short] = row.sizes();
                (stars, answers) = (stars + short as usize, answers + long * short);
                let share = self.0.get(stars).map_or(0.0, |room| answers as f32 / room);
                pressure = if share > pressure { share } else { pressure };
            }
            middles ^= middle;
        }
        pressure
    }
}
