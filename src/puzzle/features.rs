//! All that sets a puzzle apart, as a list that fast paths, bounds and checkers can be held to.
//!
//! Each of those has a [`Scope`]: a match over the features without a wildcard. The list is drawn
//! from patterns that name every key. So a new key, goal or scale does not compile until each
//! scope has decided on it.

use super::file::{PuzzleFile, Sort};
use super::{Counterweight, Goal, Puzzle, Rules, ScaleKind, Scales};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Feature {
    /// Some case has more than one fake.
    SeveralFakes,
    Find(Goal),
    Scale(ScaleKind),
    Lies,
    Broken,
    /// A round may use several scales.
    AtOnce,
    Fixed,
    PanLimit,
    UseLimit,
    Bags,
    /// The true weights bear on what a balance shows, so unequal pans may tell something.
    Weighted,
    UnknownSizes,
}

/// Whether something is sound for puzzles with a feature, and if not, why.
pub(crate) type Scope = fn(Feature) -> Result<(), &'static str>;

impl Puzzle {
    pub(super) fn list_features(&self) -> Vec<Feature> {
        // The keys that are passed over only shape the groups and the patterns.
        let PuzzleFile {
            coins: _,
            genuine: _,
            find,
            weight: _,
            not_light: _,
            not_heavy: _,
            sizes,
            shuffled: _,
            cases: _,
            fakes,
            scale: Scales { kind, lies, count, broken, together },
            rules: Rules { fixed, pan, uses, take },
        } = &self.stated.file;
        for Sort { count: _, off: _, among: _ } in fakes.iter().flatten() {}
        let features = [
            (self.most_fakes() > 1, Feature::SeveralFakes),
            (true, Feature::Find(*find)),
            (*fixed, Feature::Fixed),
            (true, Feature::Scale(*kind)),
            (*lies > 0, Feature::Lies),
            (*broken > 0, Feature::Broken),
            (*together && *count > 1, Feature::AtOnce),
            (pan.is_some(), Feature::PanLimit),
            (uses.is_some(), Feature::UseLimit),
            (*take > 1, Feature::Bags),
            (matches!(self.counterweight(), Counterweight::Within(_)), Feature::Weighted),
            (sizes.is_some(), Feature::UnknownSizes),
        ];
        features.into_iter().filter_map(|(is_present, it)| is_present.then_some(it)).collect()
    }

    /// The reason, if there is one, that the puzzle lies outside a scope.
    pub(crate) fn check(&self, scope: Scope) -> Result<(), &'static str> {
        self.features.iter().copied().try_for_each(scope)
    }

    pub(crate) fn is_in(&self, scope: Scope) -> bool {
        self.check(scope).is_ok()
    }
}
