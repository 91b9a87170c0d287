//! Effort, counted in steps and not in time, so that a run depends only on its seed.

use super::Watch;

/// A step is a few dozen instructions; the clock is read once in so many.
const STEPS_BETWEEN_LOOKS: u64 = 50_000;

/// The steps have run out, or the time has. Nothing follows from it.
#[derive(Clone, Copy, Debug)]
pub struct Halt;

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

    /// Does some work, or gives up on it after so many steps.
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
