"""Solving, walking a strategy, and the other jobs on one machine."""

import json
import pickle
import signal
import threading
from fractions import Fraction
from pathlib import Path

import pytest

import oddcoin
from oddcoin import Balance, Puzzle, PuzzleError, Weight, solve

TWO_LIGHT = {"coins": 13, "fakes": [{"count": 2, "off": "light"}]}
ENDLESS = {"coins": 100, "find": "count", "fakes": [{"count": [0, 5]}]}


def test_a_puzzle_is_a_number_a_dictionary_a_path_or_an_example(tmp_path: Path) -> None:
    file = tmp_path / "mine.toml"
    file.write_bytes(b"\xef\xbb\xbfcoins = 12\r\n")
    assert {Puzzle(it) for it in (12, {"coins": 12}, file, str(file), Puzzle(12))} == {Puzzle(12)}
    assert Puzzle("twelve").cases == Puzzle(coins="abcdefghijkl", find=None).cases == 24
    assert Puzzle(5, fakes=[{"among": range(1, 3)}]).cases == 4


@pytest.mark.parametrize(
    ("puzzle", "cause"),
    [
        (0, "at least 1"),
        (2.5, "expected a number of coins"),
        ({"coin": 3}, "unknown key `coin`"),
        ("no-such-thing", "neither a file nor"),
        (object(), "no puzzle"),
    ],
)
def test_bad_input_is_a_puzzle_error(puzzle: int, cause: str) -> None:
    with pytest.raises(PuzzleError, match=cause):
        solve(puzzle)


def test_bad_options_are_too() -> None:
    for options in ({"weighings": -1}, {"time_limit": -1}, {"minimize": "best"}):
        with pytest.raises(ValueError):
            solve(12, **options)  # type: ignore[arg-type]


def test_a_solution_has_the_figures_of_its_result() -> None:
    solution = solve(TWO_LIGHT, time_limit=10)
    assert (solution.status, solution.weighings, solution.lower_bound) == ("optimal", 4, 4)
    assert json.loads(solution.to_json())["status"] == "optimal"
    assert oddcoin.check(TWO_LIGHT, solution.to_json()).confirmed
    assert solve(13, minimize="average").average == Fraction(40, 13)
    with pytest.raises(PuzzleError, match="Impossible in 3"):
        solve(13, weighings=3).strategy  # noqa: B018


def test_a_strategy_is_walked_and_run() -> None:
    solution = solve(12)
    assert solution.strategy["<"].suspects == (set("1234"), set("5678"))
    with pytest.raises(KeyError):
        solution.strategy["yes"]
    for coin in map(str, range(1, 13)):
        assert solution.run(Balance(coin, Weight.HEAVY).weigh) == {"light": [], "heavy": [coin]}
    with pytest.raises(PuzzleError, match="no case fits"):
        solution.run(lambda left, right: 0)


def test_other_scales_and_plans_are_run() -> None:
    assert solve("poisoned-bottle").run(lambda pan: "77" in pan) == {"fakes": ["77"]}
    assert solve("ten-bags").run(lambda pan: 10 * len(pan) + pan.count("4"))["heavy"] == ["4"]
    assert solve("twelve-fixed").run(Balance("3", Weight.LIGHT).weigh)["light"] == ["3"]
    balance = Balance("9", Weight.LIGHT)
    together = solve({"coins": 20, "scale": {"count": 2, "together": True}})
    assert together.run(lambda left, right, scale: balance.weigh(left, right))["light"] == ["9"]


def test_a_recipe_is_run_and_pickled_like_a_tree() -> None:
    assert solve(120).situations is None
    recipe = pickle.loads(pickle.dumps(solve(120, recipe=True)))
    assert recipe.status == "optimal" and recipe.situations in range(5, 20)
    assert "A. 120 suspects. Weigh 40 v 40." in str(recipe)
    for coin in map(str, range(1, 121)):
        assert recipe.run(Balance(coin, Weight.LIGHT).weigh) == {"light": [coin], "heavy": []}
    large = solve("detector-three-1000", weighings=29)
    assert large.run(lambda pan: bool({"5", "640"} & set(pan))) == {"fakes": ["5", "640"]}


def test_a_plan_too_large_for_a_table_is_saved_and_decoded() -> None:
    solution = pickle.loads(pickle.dumps(solve("three-poisoned-1000")))
    assert not solution.has_strategy and len(solution.plan) == solution.weighings <= 77
    results = ["yes" if {"5", "6", "700"} & set(it.pans[0]) else "no" for (it,) in solution.plan]
    found = oddcoin.deduce("three-poisoned-1000", results, plan=solution)
    assert (found.answer, found.wrong, found.retest) == ({"fakes": ["5", "6", "700"]}, [], None)


def test_a_search_begins_from_an_earlier_solution() -> None:
    best = solve("two-light-66")
    assert solve("two-light-66", start=best, time_limit=0).weighings == best.weighings
    with pytest.raises(PuzzleError, match="start from"):
        solve(12, start="1 v 2")


def test_a_deep_strategy_is_walked_pickled_and_shown() -> None:
    deep = solve({"coins": 1901, "fakes": [{"off": "light"}], "rules": {"pan": 1}})
    copy = pickle.loads(pickle.dumps(deep))
    assert copy.weighings == 950
    assert copy.run(Balance("1901", Weight.LIGHT).weigh)["light"] == ["1901"]
    assert "Optimal: 950 weighings" in deep._repr_html_()


@pytest.mark.parametrize("puzzle", [13, 2, "twelve-fixed", "one-lie-9"])
def test_solutions_pickle(puzzle: int | str) -> None:
    for solution in (solve(puzzle), solve(puzzle, summary=True), solve(puzzle, weighings=1)):
        assert str(pickle.loads(pickle.dumps(solution))) == str(solution)


def test_a_notebook_shows_a_picture_and_a_table() -> None:
    assert solve({"coins": ["<b>", "p", "q"]})._repr_html_().startswith("<svg")
    table = oddcoin.table(12, range(2, 5))
    assert "<td>3</td><td>2</td><td>optimal</td>" in table._repr_html_()
    assert table.to_pandas().loc[4, "weighings"] == 3
    assert [row.coins for row in oddcoin.table(TWO_LIGHT, range(4))] == [2, 3]


def test_proofs_exports_and_traces() -> None:
    proof = solve(13).proof()
    assert proof and oddcoin.check(13, proof) and not oddcoin.check(12, proof)
    assert "1-6 v 7-12" in solve(13).why()
    assert oddcoin.export(3, 2, "opb").startswith("* #variable=")
    with pytest.raises(PuzzleError, match="no solution"):
        oddcoin.read_solution(3, 1, "s UNSATISFIABLE")
    run = oddcoin.trace("one-lie-9", light=4, lies=[1])
    assert run.steps[0]["shows"] != run.steps[0]["truth"]
    assert run.answer == {"light": ["4"], "heavy": []}
    assert oddcoin.deduce(12, "1-4 < 5-8\n1-4 > 5-8").lines == [1, 2]


def test_ctrl_c_leaves_the_best_so_far() -> None:
    """The signal comes from another thread, which can run only if the search frees the lock."""
    told: list[oddcoin.Progress] = []

    def listen(progress: oddcoin.Progress) -> None:
        if not told:
            threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        told.append(progress)

    # A process that is started in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt) as stop:
        solve(ENDLESS, summary=True, progress=listen, time_limit=300)
    assert isinstance(stop.value, oddcoin.Interrupted)
    assert stop.value.best.status in ("feasible", "unknown")
    assert stop.value.best.lower_bound >= told[0].lower_bound >= 1


def test_an_exception_of_the_listener_ends_the_search() -> None:
    with pytest.raises(ZeroDivisionError):
        solve(ENDLESS, summary=True, progress=lambda _: 1 / 0)


def test_objects_go_where_one_would_expect(tmp_path: Path) -> None:
    solution, file = solve(12), tmp_path / "mine.txt"
    file.write_text("Weigh 1 against 2, then 1 against 3.")
    assert oddcoin.check(12, solution) and oddcoin.check(3, file)
    assert solution.strategy[Weight.LIGHT].path == ("<",)
    assert [str(it) for it in oddcoin.openings(12, 3)] == ["1-4 v 5-8"]
    assert oddcoin.table(12, [11, 12, 13])[1:].to_pandas().weighings.tolist() == [3, 4]
