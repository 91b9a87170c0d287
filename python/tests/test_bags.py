"""Bags can put more coins on a pan than fit the memory, so they are listed only up to a limit."""

import pickle

import pytest

import oddcoin
from oddcoin import Puzzle, PuzzleError, _listing, solve


def bags(count: int) -> Puzzle:
    scale, rules = {"kind": "digital"}, {"take": count}
    return Puzzle(count, weight=10, fakes=[{"off": -1}], scale=scale, rules=rules)


def test_a_name_repeats_for_each_coin_from_its_bag() -> None:
    node = solve(bags(4)).strategy
    assert node.counts == (({"1": 1, "2": 2, "3": 3},),)
    assert node.left == ("1", "2", "2", "3", "3", "3")
    assert len(oddcoin.deduce(bags(4), "").next[0].pans[0]) == 6


def test_a_long_round_is_counted_and_not_listed(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_listing, "MOST_COINS", 5)
    solution = solve(bags(4))
    assert sum(solution.strategy.counts[0][0].values()) == 6
    assert solution.strategy["59"].answer == {"light": ["1"], "heavy": []}
    for listing in (
        lambda: solution.strategy.left,
        lambda: solution.strategy.weighings,
        lambda: solution.run(lambda pan: 0),
        lambda: oddcoin.deduce(bags(4), ""),
        lambda: oddcoin.openings(bags(4), 1),
    ):
        with pytest.raises(PuzzleError, match="coins, and at most 5 are listed"):
            listing()  # type: ignore[no-untyped-call]


def test_a_long_text_is_refused(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_listing, "MOST_BYTES", 20_000)
    solution = solve(bags(100))
    assert "99*99" in str(solution)
    for write in (oddcoin.Solution.to_json, pickle.dumps):
        with pytest.raises(PuzzleError, match="limit of 20000 bytes"):
            write(solution)


def test_a_trace_lists_up_to_a_million_coins() -> None:
    assert "weigh" in oddcoin.trace(bags(10), light=3).steps[0]
    run = oddcoin.trace(bags(1_500), light=3)
    assert "weigh" not in run.steps[0] and run.answer == {"light": ["3"], "heavy": []}


def test_a_huge_range_is_not_spelt_out() -> None:
    with pytest.raises(PuzzleError, match="lists 3,000,000,000 values"):
        Puzzle(3 * 10**9, about=range(3 * 10**9))
