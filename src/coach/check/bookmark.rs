//! A place in a typed tree, seen through any `mirror` on the way to it.

use crate::coach::typed::{Body, Entry, mirrored};
use crate::{Answer, Outcome, Puzzle, Round};

#[derive(Clone, Copy)]
pub(super) struct Bookmark<'a> {
    entries: &'a [Entry],
    /// `None` where nothing is written.
    pub entry: Option<&'a Entry>,
    /// Whether light and heavy are exchanged here.
    is_mirrored: bool,
    /// The line of the first `mirror` on the way.
    pub mirror: Option<usize>,
}

/// What a strategy says where it stops weighing.
pub(super) enum Claim {
    Nothing,
    Verdict(Answer),
    Impossible,
}

impl Claim {
    pub fn of(entry: Option<&Entry>) -> Self {
        match entry.map(|entry| &entry.body) {
            Some(Body::Verdict(answer)) => Self::Verdict(answer.clone()),
            Some(Body::Impossible) => Self::Impossible,
            _ => Self::Nothing,
        }
    }
}

impl<'a> Bookmark<'a> {
    pub fn root(entries: &'a [Entry]) -> Self {
        Self { entries, entry: entries.first(), is_mirrored: false, mirror: None }
    }

    /// The round to make here, with its line.
    pub fn round(self) -> Option<(usize, &'a Round)> {
        match self.entry? {
            Entry { line, body: Body::Weigh(round), .. } => Some((*line, round)),
            _ => None,
        }
    }

    pub fn claim(self, puzzle: &Puzzle) -> Claim {
        match Claim::of(self.entry) {
            Claim::Verdict(answer) if self.is_mirrored => Claim::Verdict(mirrored(puzzle, answer)),
            claim => claim,
        }
    }

    /// The line that is written for an outcome, which may be a `mirror`.
    pub fn written(self, outcome: &Outcome) -> Option<&'a Entry> {
        let label = if self.is_mirrored { &outcome.mirrored() } else { outcome };
        Some(&self.entries[self.entry?.branch(label)?])
    }

    pub fn after(self, outcome: &Outcome) -> Self {
        match self.written(outcome) {
            Some(&Entry { line, body: Body::Mirror, .. }) => {
                let mirror = self.mirror.or(Some(line));
                let opposite = Self { is_mirrored: !self.is_mirrored, mirror, ..self };
                Self { entry: opposite.written(outcome), ..opposite }
            }
            entry => Self { entry, ..self },
        }
    }
}
