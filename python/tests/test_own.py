"""Your own coins and balance, and puzzles of your own."""

import decimal
import signal
import threading
import time
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import Any

import pytest

from oddcoin import (
    Balance,
    Interrupted,
    Placements,
    Progress,
    PuzzleError,
    Weight,
    find_fake,
    solve,
    solve_own,
    suspects,
)

Case = tuple[int, int]
Pans = tuple[tuple[int, ...], ...]


@pytest.mark.parametrize("count", range(3, 41))
def test_every_coin_is_found_in_both_directions(count: int) -> None:
    coins, most = [object() for _ in range(count)], solve(count).weighings or 0
    for coin, weight in product(coins, [Weight.LIGHT, Weight.HEAVY]):
        balance = Balance(coin, weight)
        assert find_fake(coins, balance.weigh) == (coin, weight)
        assert balance.weighings <= most


def test_spares_and_given_suspects() -> None:
    balance = Balance(13, Weight.HEAVY)
    assert find_fake(range(1, 14), balance.weigh, spares=[0]) == (13, Weight.HEAVY)
    assert balance.weighings == 3
    steps = list(suspects("abcdefghijkl", Balance("c", Weight.LIGHT).weigh))
    assert (steps[0], steps[-1]) == ((set("abcd"), set("efgh")), ({"c"}, set()))
    light, heavy = steps[0]
    assert find_fake(weigh=Balance("f", Weight.HEAVY).weigh, light=light, heavy=heavy)[0] == "f"
    assert find_fake(weigh=Balance("a", Weight.HEAVY).weigh, light="abc", heavy="abc")[0] == "a"
    *_, last = suspects("abcde", Balance("z", Weight.LIGHT).weigh, may_be_none=True)
    assert last == (set(), set())


def test_any_number_will_do_for_a_tilt() -> None:
    grams = {"a": 5.0, "b": 5.0, "c": 4.75, "d": 5.0}
    found = find_fake(grams, lambda a, b: sum(grams[it] for it in a) - sum(grams[it] for it in b))
    assert found == ("c", Weight.LIGHT)


@pytest.mark.parametrize(
    ("coins", "shown", "cause"),
    [
        ("ab", 0, "genuine"),
        ("aba", 0, "twice"),
        ("abc", 0, "contradicts"),
        ("abc", float("nan"), "nan"),
    ],
)
def test_what_cannot_be_is_refused(coins: str, shown: float, cause: str) -> None:
    with pytest.raises(PuzzleError, match=cause):
        find_fake(coins, lambda left, right: shown)


def test_an_exception_of_the_callers_comes_through_unchanged() -> None:
    unplugged = OSError("unplugged")

    def fail(*_: object) -> int:
        raise unplugged

    for call in (lambda: find_fake("abc", fail), lambda: solve_own("ab", "ab", fail)):
        with pytest.raises(OSError) as raised:
            call()  # type: ignore[no-untyped-call]
        assert raised.value is unplugged


def test_each_function_is_called_once_for_the_same_arguments() -> None:
    calls: Counter[object] = Counter()

    def shows(ranks: tuple[int, ...], pair: tuple[int, int]) -> bool:
        calls[ranks, pair] += 1
        return ranks[pair[0]] < ranks[pair[1]]

    def extremes(ranks: tuple[int, ...]) -> list[Case]:
        return [(ranks.index(0), ranks.index(4))]

    solution = solve_own(permutations(range(5)), combinations(range(5), 2), shows, answers=extremes)
    assert (solution.status, solution.weighings, max(calls.values())) == ("optimal", 6, 1)


def test_placements_give_twelve_coins_and_the_average_of_eight() -> None:
    def shows(case: Case, pans: Pans) -> int:
        return case[1] * ((case[0] in pans[0]) - (case[0] in pans[1]))

    def swap(case: Case, a: int, b: int) -> Case:
        return {a: b, b: a}.get(case[0], case[0]), case[1]

    def pans(coins: int) -> Placements:
        return Placements([coins], 2, swap, lambda it: len(it[0]) == len(it[1]))

    twelve = solve_own(product(range(12), [-1, 1]), pans(12), shows)
    assert twelve.weighings == 3 and twelve.run(lambda test: shows((6, -1), test)) == (6, -1)
    eight = solve_own(product(range(8), [-1, 1]), pans(8), shows, minimize="average")
    assert eight.average == Fraction(11, 4)


def test_a_case_may_change() -> None:
    def results(case: Case, asked: tuple[int, ...]) -> Iterator[tuple[bool, Case]]:
        number, lies = case
        yield number in asked, case
        if lies:
            yield number not in asked, (number, lies - 1)

    questions = [it for size in (1, 2) for it in combinations(range(4), size)]
    ulam = solve_own(product(range(4), [1]), questions, results=results, answers=lambda it: it[:1])
    assert (ulam.status, ulam.weighings) == ("optimal", 5)


@pytest.mark.parametrize("shown", [True, False, None, "left"])
def test_a_balance_shows_a_number_or_a_sign(shown: Any) -> None:
    with pytest.raises(PuzzleError, match="expected a number"):
        find_fake("abc", lambda left, right: shown)


def test_slips_are_named() -> None:
    with pytest.raises(PuzzleError, match="'a' is given twice"):
        find_fake("aabc", Balance("c", Weight.LIGHT).weigh)
    with pytest.raises(PuzzleError, match="strings"):
        solve(12).run(Balance(3, Weight.LIGHT).weigh)  # type: ignore[arg-type]
    with pytest.raises(PuzzleError, match="right answers"):
        solve_own(range(4), range(4), lambda case, test: case <= test, answers=lambda _: "heavy")
    with pytest.raises(TypeError, match="'timelimit'; the limits are time_limit"):
        solve(12, timelimit=3)  # type: ignore[call-arg]


def test_slow_functions_are_not_all_called_past_the_time_limit() -> None:
    calls = []

    def shows(case: int, test: int) -> bool:
        calls.append((case, test))
        time.sleep(0.01)
        return case <= test

    assert solve_own(range(100), range(100), shows, time_limit=0.1).status == "unknown"
    assert len(calls) < 100 * 100


def test_the_functions_run_on_the_callers_thread() -> None:
    threads, tiny = set(), decimal.Decimal("1e-40")

    def shows(case: int, bound: int) -> bool:
        threads.add(threading.current_thread())
        return 1 + case * tiny <= 1 + bound * tiny

    with decimal.localcontext() as context:
        context.prec = 50
        solution = solve_own(range(8), range(8), shows)
    assert (solution.status, solution.weighings) == ("optimal", 3)
    assert threads == {threading.current_thread()}


def test_a_dictionary_is_refused_wherever_its_values_would_be_lost() -> None:
    def shows(case: int, bound: int) -> bool:
        return case <= bound

    with pytest.raises(PuzzleError, match="`cases` is a dictionary"):
        solve_own({0: 0.9, 1: 0.1}, range(2), shows)
    with pytest.raises(PuzzleError, match="`tests` is a dictionary"):
        solve_own(range(2), {0: "low"}, shows)
    with pytest.raises(PuzzleError, match="`results` gave a dictionary"):
        solve_own("ab", "ab", results=lambda case, test: {"no": case})  # type: ignore[arg-type, dict-item]
    with pytest.raises(PuzzleError, match="`answers` gave a dictionary"):
        solve_own(range(2), range(2), shows, answers=lambda case: {0: case == 0, 1: case == 1})


def test_a_repeated_case_counts_as_often_in_an_average() -> None:
    cases = Counter({0: 5, 1: 1, 2: 1, 3: 1}).elements()
    solution = solve_own(cases, range(4), lambda case, bound: case <= bound, minimize="average")
    assert (solution.status, solution.average) == ("optimal", Fraction(5 + 2 + 3 + 3, 8))


def exchanged(fake: int, a: int, b: int) -> int:
    return {a: b, b: a}.get(fake, fake)


def test_symmetry_is_checked_in_full_where_that_is_cheap() -> None:
    def shows(fake: int, pans: Pans) -> int:
        return fake if pans[0] == (1, 4, 5, 9, 11) else fake in pans[0]

    with pytest.raises(PuzzleError, match="of one group"):
        solve_own(range(13), Placements([13], 1, exchanged), shows)
    assert solve_own(
        range(13), Placements([13], 1, exchanged, check_up_to=0), shows
    ).assumes_symmetry
    fair = solve_own(range(8), Placements([8], 1, exchanged), lambda fake, pans: fake in pans[0])
    assert (fair.status, fair.weighings, fair.assumes_symmetry) == ("optimal", 3, False)


def test_ctrl_c_leaves_the_strategy_that_was_announced() -> None:
    announced = []

    def listen(progress: Progress) -> None:
        if progress.best is not None and not announced:
            announced.append(progress.best)
            signal.raise_signal(signal.SIGINT)

    def shows(ranks: tuple[int, ...], pair: tuple[int, int]) -> bool:
        return ranks[pair[0]] < ranks[pair[1]]

    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(Interrupted) as stop:
        solve_own(permutations(range(6)), combinations(range(6), 2), shows, progress=listen)
    best = stop.value.best
    assert best.lower_bound <= 10 <= best.weighings <= announced[0]
    assert best.run(lambda pair: shows((3, 1, 4, 0, 5, 2), pair)) == (3, 1, 4, 0, 5, 2)


def test_calls_that_are_left_out_prove_nothing() -> None:
    def shows(case: int, bound: int) -> bool:
        if bound == 2:
            raise KeyboardInterrupt
        return case <= bound

    with pytest.raises(Interrupted) as stop:
        solve_own(range(8), range(8), shows)
    assert (stop.value.best.status, stop.value.best.lower_bound) == ("unknown", 0)
