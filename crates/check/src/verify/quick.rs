//! A short cut through the millions of small nodes of a large tree on one honest balance.
//!
//! It reads the nodes in place, and it only ever accepts. Whatever it does not accept goes the
//! general way, which names the flaw.

use oddcoin_model::{Fake, Node, Step};

use super::listed::Listed;
use super::walk::{Tally, Walk};

/// Up to this many named fakes, a verdict is searched linearly. A longer one is put in a lookup table.
const FEW_FAKES: usize = 5;

/// The rounds that the subtree at `node` takes, if this fast path finds it right in all these cases.
pub(super) fn accept(walk: &mut Walk, node: Node, cases: Listed) -> Option<Tally> {
    let Some([left, right]) = node.pans() else {
        return accepts_answer(walk, node, &cases).then(Tally::default);
    };
    let mut tally = Tally { worst: 0, total: cases.0.len() as u128 };
    let load = &mut walk.load;
    let parts = load.put_distinct(left.iter(), right.iter()).then(|| cases.by_tilt(load));
    left.iter().chain(right.iter()).for_each(|coin| load.take_off(coin));
    for (part, branch) in parts?.into_iter().zip(node.after_tilts()?) {
        match (part.0.is_empty(), branch) {
            (true, None) => {}
            (false, Some(branch)) => tally.add_branch(accept(walk, branch, part)?),
            _ => return None,
        }
    }
    Some(tally)
}

#[inline]
fn accepts_answer(walk: &mut Walk, node: Node, cases: &Listed) -> bool {
    let Some([light, heavy]) = node.light_and_heavy() else {
        return matches!(node.step(), Step::Answer(answer) if walk.conclude(cases, &answer).is_ok());
    };
    let named = light.iter().len() + heavy.iter().len();
    if named > FEW_FAKES {
        // The verdict is laid out like a weighing, so that each fake is found at once.
        let load = &mut walk.load;
        let is_right = load.put_distinct(heavy.iter(), light.iter())
            && cases.0.iter().all(|case| {
                case.len() == named
                    && case.iter().all(|it| load.net(it.coin) == i64::from(it.offset.signum()))
            });
        light.iter().chain(heavy.iter()).for_each(|coin| load.take_off(coin));
        return is_right && walk.asks_light_and_heavy;
    }
    let is_named = |fake: &Fake| {
        if fake.offset < 0 { light } else { heavy }.iter().any(|coin| coin == fake.coin)
    };
    walk.asks_light_and_heavy
        && cases.0.iter().all(|case| case.len() == named && case.iter().all(is_named))
}
