//! Making trees.

use std::sync::Arc;

use super::tree::{FURTHER_PAN, Graft, LONG_OUTCOME, Tree, tag};
use crate::error::Result;
use crate::{Answer, Coin, Outcome, Reading, Round, Weighing, limits};

impl Tree {
    /// The tree that gives this verdict at once.
    pub fn answer(answer: &Answer) -> Self {
        let mut builder = TreeBuilder::default();
        builder.answer(answer);
        builder.finish()
    }

    /// The tree that makes a round, and goes on with the branch of its outcome. Only a tree past
    /// the limit of length is refused; whether it is right is for `verify` to
    /// say.
    ///
    /// ```
    /// use oddcoin::{Answer, Fakes, Goal, Puzzle, Strategy, Tree, Weighing, Weight, verify};
    ///
    /// let one_light = Puzzle::builder(2).fakes(Fakes::exactly(1).light());
    /// let puzzle = one_light.find(Goal::OneFake).build()?;
    /// let fake = |coin| Tree::answer(&Answer::OneFake(coin));
    /// let branches = [(Weight::Light.into(), fake(0)), (Weight::Heavy.into(), fake(1))];
    /// let tree = Tree::weigh(&Weighing::new([0], [1]).into(), branches)?;
    /// assert!(verify(&puzzle, &Strategy::Tree(tree))?.is_ok());
    /// # Ok::<(), oddcoin::Error>(())
    /// ```
    pub fn weigh(
        round: &Round,
        branches: impl IntoIterator<Item = (Outcome, Self)>,
    ) -> Result<Self> {
        let (mut builder, mut depth) = (TreeBuilder::default(), 1);
        let open = builder.weigh(round);
        for (outcome, branch) in branches {
            let walked = || branch.root().preorder(usize::MAX).map(|(level, ..)| level).max();
            depth = depth.max(1 + branch.depth.or_else(walked).unwrap_or(0));
            builder.branch(&outcome);
            builder.graft(branch);
        }
        builder.close(open);
        builder.0.depth = Some(depth);
        limits::check_length(depth as u32).map(|()| builder.finish())
    }
}

/// Writes a tree in depth-first order.
///
/// A node is an [`answer`](Self::answer), a [`graft`](Self::graft), or a [`weigh`](Self::weigh)
/// followed by a [`branch`](Self::branch) and a node for each outcome, and a
/// [`close`](Self::close).
pub struct TreeBuilder(Tree);

/// A round whose branches are still being written.
#[must_use]
pub struct Open(usize);

/// A point to which a [`TreeBuilder`] can be rewound.
#[derive(Clone, Copy)]
pub struct Mark {
    words: usize,
    answers: usize,
    grafts: usize,
}

impl Default for TreeBuilder {
    fn default() -> Self {
        Self(Tree { words: Vec::new(), answers: Vec::new(), grafts: Vec::new(), depth: None })
    }
}

impl TreeBuilder {
    #[inline]
    fn node(&mut self, tag: u32, write_body: impl FnOnce(&mut Vec<u32>)) {
        let words = &mut self.0.words;
        let header = words.len();
        words.push(tag);
        write_body(words);
        words[header] |= ((words.len() - header - 1) as u32) << tag::BITS;
    }

    #[inline]
    fn open(&mut self) -> Open {
        self.0.words.push(0);
        Open(self.0.words.len())
    }

    pub fn weigh(&mut self, round: &[Weighing]) -> Open {
        self.node(tag::WEIGH, |words| {
            for Weighing { scale, left, right, further } in round {
                write_weighing(words, (*scale).min(FURTHER_PAN - 1), left, right);
                further.iter().for_each(|pan| write_weighing(words, FURTHER_PAN, pan, &[]));
            }
        });
        self.open()
    }

    /// One weighing on the first scale. Each pan must be sorted.
    #[inline]
    pub fn weigh_pans(&mut self, left: &[Coin], right: &[Coin]) -> Open {
        self.node(tag::WEIGH, |words| write_weighing(words, 0, left, right));
        self.open()
    }

    #[inline]
    pub fn branch(&mut self, outcome: &[Reading]) {
        let words = &mut self.0.words;
        if let [Reading::Tilt(tilt)] = outcome {
            return words.push(*tilt as u32);
        }
        words.push(LONG_OUTCOME + outcome.len() as u32);
        words.extend(outcome.iter().flat_map(|reading| reading.to_words()));
    }

    #[inline]
    pub fn close(&mut self, Open(start): Open) {
        self.0.words[start - 1] = (self.0.words.len() - start) as u32;
    }

    /// Lists of fakes, of which a tree may have millions, are packed; other answers are kept whole.
    #[inline]
    pub fn answer(&mut self, answer: &Answer) {
        if let Answer::FakesAndDirection { light, heavy } = answer {
            self.answer_fakes(light, heavy);
        } else if let Answer::Fakes(fakes) = answer {
            self.node(tag::FAKES, |words| words.extend_from_slice(fakes));
        } else {
            let position = self.0.answers.len() as u32;
            self.node(tag::OTHER_ANSWER, |words| words.push(position));
            self.0.answers.push(answer.clone());
        }
    }

    /// An [`Answer::FakesAndDirection`]. Each list must be sorted.
    #[inline]
    pub fn answer_fakes(&mut self, light: &[Coin], heavy: &[Coin]) {
        self.node(tag::FAKES_AND_DIRECTION, |words| {
            words.push(light.len() as u32);
            words.extend(light.iter().chain(heavy));
        });
    }

    /// Puts a whole tree in the place of one node.
    pub fn graft(&mut self, tree: Tree) {
        self.graft_renamed(Arc::new(tree), Vec::new());
    }

    /// The same with `coins[i]` for the tree's coin `i`. The tree's answers must not list
    /// weights, and it must not itself hold a renamed graft.
    pub fn graft_renamed(&mut self, tree: Arc<Tree>, coins: Vec<Coin>) {
        let position = self.0.grafts.len() as u32;
        self.node(tag::GRAFT, |words| words.push(position));
        self.0.grafts.push(Graft { tree, coins });
    }

    /// Grafts `tree`, and reuses its entry if it is grafted already. The lookup is linear, so this suits
    /// trees with few grafts.
    pub fn graft_again(&mut self, tree: &Arc<Tree>) {
        let is_same = |it: &Graft| Arc::ptr_eq(&it.tree, tree) && it.coins.is_empty();
        match self.0.grafts.iter().position(is_same) {
            Some(position) => self.node(tag::GRAFT, |words| words.push(position as u32)),
            None => self.graft_renamed(Arc::clone(tree), Vec::new()),
        }
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        let Tree { words, answers, grafts, .. } = &self.0;
        Mark { words: words.len(), answers: answers.len(), grafts: grafts.len() }
    }

    /// Forgets all that was written since the mark.
    #[inline]
    pub fn rewind(&mut self, mark: Mark) {
        self.0.words.truncate(mark.words);
        self.0.answers.truncate(mark.answers);
        self.0.grafts.truncate(mark.grafts);
    }

    pub fn finish(mut self) -> Tree {
        self.0.words.shrink_to_fit();
        self.0
    }
}

#[inline]
fn write_weighing(words: &mut Vec<u32>, scale: u32, left: &[Coin], right: &[Coin]) {
    words.extend([scale, left.len() as u32, right.len() as u32]);
    words.extend(left.iter().chain(right));
}
