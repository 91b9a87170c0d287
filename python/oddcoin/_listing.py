"""Weighings with their coins listed, and the limits on what is spelt out in memory."""

from itertools import chain, repeat
from typing import NamedTuple, TypeAlias

from ._native import PuzzleError

# The coins that one round, or one key of a puzzle, may list. Only bags make a round so long.
MOST_COINS = 20_000_000
# The bytes of a solution as text.
MOST_BYTES = 1_000_000_000

# For each weighing its scale, and for each pan the names there with their numbers of coins.
CountedRound: TypeAlias = list[tuple[int, list[list[tuple[str, int]]]]]


class Weighing(NamedTuple):
    """The coins on each pan, by name, and the scale, counted from 1."""

    pans: tuple[tuple[str, ...], ...]
    scale: int = 1


def listed(weighings: CountedRound) -> tuple[Weighing, ...]:
    """The weighings with a name for each coin, so that the name of a bag repeats."""
    coins = sum(count for _, pans in weighings for pan in pans for _, count in pan)
    if coins > MOST_COINS:
        raise PuzzleError(
            f"this round has {coins:,} coins, and at most {MOST_COINS:,} are listed; "
            "a node of a strategy has the number from each bag in its `counts`"
        )

    def names(pan: list[tuple[str, int]]) -> tuple[str, ...]:
        return tuple(chain.from_iterable(repeat(name, count) for name, count in pan))

    return tuple(Weighing(tuple(map(names, pans)), scale) for scale, pans in weighings)
