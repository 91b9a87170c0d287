//! Effort, counted in steps and not in time, so that a run depends only on its seed.

use super::Watch;

/// The steps between two checks of the clock. A step is only a few dozen instructions, so checking at each
/// one would be too slow.
const STEPS_BETWEEN_LOOKS: u64 = 50_000;

/// The steps or the time have run out, or the run was stopped. This proves nothing about the puzzle.
#[derive(Clone, Copy, Debug)]
pub struct Halt;

/// Counts the steps that an algorithm spends, and halts it at its allowance or when the watch says to stop.
#[derive(Clone)]
pub struct Meter<'a> {
    pub watch: &'a Watch,
    spent: u64,
    pub allowance: u64,
    next_look: u64,
}

impl<'a> Meter<'a> {
    pub fn new(watch: &'a Watch, allowance: u64) -> Self {
        Self { watch, spent: 0, allowance, next_look: allowance.min(STEPS_BETWEEN_LOOKS) }
    }

    pub fn unlimited(watch: &'a Watch) -> Self {
        Self::new(watch, u64::MAX)
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn left(&self) -> u64 {
        self.allowance.saturating_sub(self.spent)
    }

    /// Runs `work` with an allowance of at most `steps` further steps. Returns `Ok(None)` if it halts with
    /// those used up while the meter's own allowance is not. Any other halt is passed on.
    pub fn within<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<Option<T>, Halt> {
        let (whole, own) = (self.allowance, self.allowance.min(self.spent.saturating_add(steps)));
        (self.allowance, self.next_look) = (own, self.next_look.min(own));
        let done = work(self);
        self.allowance = whole;
        match done {
            Err(Halt) if (own..whole).contains(&self.spent) => Ok(None),
            done => done.map(Some),
        }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.spent = self.spent.saturating_add(steps as u64);
        if self.spent >= self.next_look {
            if self.spent >= self.allowance || self.watch.must_stop() {
                return Err(Halt);
            }
            self.next_look = self.allowance.min(self.spent + STEPS_BETWEEN_LOOKS);
        }
        Ok(())
    }
}
