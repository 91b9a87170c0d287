//! A decision tree, packed into words so that millions of nodes cost no allocation each.
//!
//! Nodes lie in the order of a depth-first walk. Each starts with a header: a [`tag`] in the low
//! four bits, and the length of its body above them.
//!
//! ```text
//! fakes    header  their coins, after the number of light ones if directions are given
//! answer   header  the position of any other answer in a list
//! weigh    header  (scale, left count, right count, coins...)...  length  (outcome, node)...
//!          a further pan is one more such record, with [`FURTHER_PAN`] for its scale
//! graft    header  the position of another tree, built apart and never copied
//! ```

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::{Answer, Coin, CoinList, Outcome, Reading, Round, Weighing, Weight};

pub(super) mod tag {
    pub const WEIGH: u32 = 0;
    pub const GRAFT: u32 = 1;
    pub const FAKES_AND_DIRECTION: u32 = 2;
    pub const FAKES: u32 = 3;
    pub const OTHER_ANSWER: u32 = 4;
    pub const BITS: u32 = 4;
}

/// How outcomes are encoded. A single tilt is one word, with a value below this constant. Any other outcome
/// starts with this constant plus its number of readings, each of which takes three more words.
pub(super) const LONG_OUTCOME: u32 = 3;

pub(super) const FURTHER_PAN: u32 = u32::MAX;

/// An adaptive strategy. Walk it from its [`root`](Self::root).
#[derive(Clone)]
pub struct Tree {
    pub(super) words: Vec<u32>,
    pub(super) answers: Vec<Answer>,
    pub(super) grafts: Vec<Graft>,
    /// The most rounds on any path, where that is known without a walk.
    pub(super) depth: Option<usize>,
}

/// A subtree that is stored apart, and may be shared by places that differ only in their coins.
#[derive(Clone)]
pub(super) struct Graft {
    pub tree: Arc<Tree>,
    /// The actual coin for each coin that the subtree speaks of; empty if they are the same.
    pub coins: Vec<Coin>,
}

/// Grafts may nest as deep as the strategy is long, so they are taken apart in a loop.
impl Drop for Tree {
    fn drop(&mut self) {
        while let Some(Graft { tree, .. }) = self.grafts.pop() {
            Arc::into_inner(tree).into_iter().for_each(|mut it| self.grafts.append(&mut it.grafts));
        }
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let steps = self.root().preorder(usize::MAX).map(|(at, it, node)| (at, it, node.step()));
        f.debug_list().entries(steps).finish()
    }
}

/// A point in a [`Tree`].
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    /// The words from this node on, and the tree or graft that holds them.
    words: &'a [u32],
    tree: &'a Tree,
    /// The coins of the renamed graft that it lies in, if any.
    coins: &'a [Coin],
}

/// Coins as a [`Node`] stores them, read without being copied or sorted.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    stored: &'a [Coin],
    coins: &'a [Coin],
}

impl Stored<'_> {
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Coin> {
        self.stored.iter().map(move |&coin| self.coins.get(coin as usize).copied().unwrap_or(coin))
    }
}

/// What to do at a [`Node`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Make this round, and follow the branch of its outcome.
    Weigh(Round),
    /// Stop with this verdict.
    Answer(Answer),
}

impl Tree {
    /// Where the strategy starts.
    pub fn root(&self) -> Node<'_> {
        Node { words: &self.words, tree: self, coins: &[] }.resolved()
    }
}

impl<'a> Node<'a> {
    #[inline]
    fn tag(self) -> u32 {
        self.words[0] & ((1 << tag::BITS) - 1)
    }

    #[inline]
    fn body(self) -> &'a [u32] {
        &self.words[1..=(self.words[0] >> tag::BITS) as usize]
    }

    /// The words of the branches, and the number of words in the whole node.
    #[inline]
    fn extent(self) -> (&'a [u32], usize) {
        let head = 1 + self.body().len();
        if self.tag() != tag::WEIGH {
            return (&[], head);
        }
        let end = head + 1 + self.words[head] as usize;
        (&self.words[head + 1..end], end)
    }

    #[inline]
    fn resolved(self) -> Self {
        if self.tag() != tag::GRAFT {
            return self;
        }
        let Graft { tree, coins } = &self.tree.grafts[self.words[1] as usize];
        let coins = if coins.is_empty() { self.coins } else { coins };
        Node { words: &tree.words, tree, coins }.resolved()
    }

    #[inline]
    fn coin_list(self, stored: &[Coin]) -> CoinList {
        if self.coins.is_empty() {
            return CoinList::from_sorted(stored);
        }
        stored.iter().map(|&coin| self.coins[coin as usize]).collect()
    }

    #[doc(hidden)]
    pub fn is_verdict(self) -> bool {
        self.tag() != tag::WEIGH
    }

    /// The round to make here, or the verdict.
    #[inline]
    pub fn step(self) -> Step {
        let body = self.body();
        Step::Answer(match self.tag() {
            tag::WEIGH => return Step::Weigh(self.round()),
            tag::FAKES_AND_DIRECTION => {
                let (light, heavy) = body[1..].split_at(body[0] as usize);
                Answer::FakesAndDirection {
                    light: self.coin_list(light),
                    heavy: self.coin_list(heavy),
                }
            }
            tag::FAKES => Answer::Fakes(self.coin_list(body)),
            _ => self.tree.answers[body[0] as usize]
                .with_examples(|coin| self.coins.get(coin as usize).copied().unwrap_or(coin)),
        })
    }

    /// The outcomes that can happen here, in rising order, each with the node that it leads to.
    pub fn branches(self) -> impl ExactSizeIterator<Item = (Outcome, Node<'a>)> {
        let mut branches: SmallVec<[_; 3]> = self.branches_as_built().collect();
        branches.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        branches.into_iter()
    }

    /// The node that an outcome leads to.
    pub fn after(self, outcome: &Outcome) -> Option<Node<'a>> {
        self.branches_as_built().find(|(shown, _)| shown == outcome).map(|(_, node)| node)
    }

    /// The branches in no particular order, which saves sorting them.
    #[inline]
    fn branches_as_built(self) -> impl Iterator<Item = (Outcome, Node<'a>)> {
        let mut rest = self.extent().0;
        std::iter::from_fn(move || {
            let (outcome, words) = read_outcome(rest)?;
            let node = Node { words, ..self };
            rest = &words[node.extent().1..];
            Some((outcome, node.resolved()))
        })
    }

    /// The two pans, unsorted, if the round here is one weighing on the first scale.
    #[inline]
    #[doc(hidden)]
    pub fn pans(self) -> Option<[Stored<'a>; 2]> {
        let (&[scale, left, right], coins) = self.body().split_first_chunk()?;
        let is_one_weighing =
            self.tag() == tag::WEIGH && scale == 0 && coins.len() == (left + right) as usize;
        is_one_weighing.then(|| self.halves(coins, left))
    }

    /// The light and the heavy coins, unsorted, if the verdict here names them.
    #[inline]
    #[doc(hidden)]
    pub fn light_and_heavy(self) -> Option<[Stored<'a>; 2]> {
        let (&light, coins) = self.body().split_first()?;
        (self.tag() == tag::FAKES_AND_DIRECTION).then(|| self.halves(coins, light))
    }

    #[inline]
    fn halves(self, coins: &'a [Coin], first: u32) -> [Stored<'a>; 2] {
        let halves: [_; 2] = coins.split_at(first as usize).into();
        halves.map(|stored| Stored { stored, coins: self.coins })
    }

    /// The node after each tilt, if the branches here are single tilts and none comes twice.
    #[inline]
    #[doc(hidden)]
    pub fn after_tilts(self) -> Option<[Option<Self>; 3]> {
        let (mut rest, mut nodes) = (self.extent().0, [None; 3]);
        while let Some((&tilt, words)) = rest.split_first() {
            let (slot, node) = (nodes.get_mut(tilt as usize)?, Node { words, ..self });
            if slot.replace(node.resolved()).is_some() {
                return None;
            }
            rest = &words[node.extent().1..];
        }
        Some(nodes)
    }

    /// The first `levels` levels from here on, in the order of an outline: each node after its
    /// level and the outcome that leads to it. A long strategy takes no more stack than a short
    /// one.
    #[doc(hidden)]
    pub fn preorder(self, levels: usize) -> impl Iterator<Item = (usize, Option<Outcome>, Self)> {
        let mut pending = vec![(0, None, self)];
        std::iter::from_fn(move || {
            let (level, outcome, node) = pending.pop()?;
            let (first, below) = (pending.len(), node.branches_as_built());
            let below = below.take_while(|_| level + 1 < levels);
            pending.extend(below.map(|(outcome, next)| (level + 1, Some(outcome), next)));
            pending[first..].sort_unstable_by(|a, b| b.1.cmp(&a.1));
            Some((level, outcome, node))
        })
    }

    #[inline]
    fn round(self) -> Round {
        let mut body = self.body();
        let weighings = std::iter::from_fn(|| {
            let (&[scale, left, right], coins) = body.split_first_chunk()?;
            let (left, coins) = coins.split_at(left as usize);
            let (right, rest) = coins.split_at(right as usize);
            body = rest;
            let mut further = Vec::new();
            while let [FURTHER_PAN, count, 0, rest @ ..] = body {
                further.push(self.coin_list(&rest[..*count as usize]));
                body = &rest[*count as usize..];
            }
            let (left, right) = (self.coin_list(left), self.coin_list(right));
            Some(Weighing { scale, left, right, further: further.into() })
        });
        weighings.collect()
    }
}

#[inline]
fn read_outcome(words: &[u32]) -> Option<(Outcome, &[u32])> {
    let (&first, rest) = words.split_first()?;
    let Some(count) = first.checked_sub(LONG_OUTCOME) else {
        return Some((Weight::ALL[first as usize].into(), rest));
    };
    let (readings, rest) = rest.split_at(3 * count as usize);
    Some((readings.as_chunks().0.iter().copied().map(Reading::from_words).collect(), rest))
}
