"""Results that are read back: nothing that they state is presented before it is confirmed."""

import copy
import json
import pickle
from fractions import Fraction
from pathlib import Path

import pytest

import oddcoin
from oddcoin import Claims, PuzzleError, Solution, solve

TESTS = Path(__file__).parent
FAULTS = TESTS.parent.parent / "tests/faults"
SAVED = sorted((TESTS.parent.parent / "tests/saved/format-1").glob("*.json"))
ALL_EQUAL = {"coins": 10, "find": "any-fake", "fakes": [{"count": [0, "n-1"], "off": "light"}]}


def figures(solution: Solution) -> tuple[str, int | None, int]:
    return solution.status, solution.weighings, solution.lower_bound


def slow_strategy() -> dict[str, object]:
    """A result for twelve coins that calls a longer strategy than need be optimal."""
    result: dict[str, object] = json.loads(solve({"coins": 12, "rules": {"pan": 2}}).to_json())
    return result


@pytest.mark.parametrize("file", SAVED, ids=lambda it: it.stem)
def test_a_saved_result_opens_whole(file: Path) -> None:
    text = file.read_text()
    stated = json.loads(text)
    solution = Solution.from_json(file.with_suffix(".toml"), text, time_limit=None)
    assert figures(solution) == (stated["status"], stated.get("weighings"), stated["lower_bound"])
    assert json.loads(solution.to_json()).get("strategy") == stated.get("strategy")
    assert solution.unconfirmed is None


def test_a_pickle_of_the_first_release_opens() -> None:
    solution = pickle.loads((TESTS / "three-coins.pickle").read_bytes())
    assert figures(solution) == ("optimal", 2, 2) and solution.strategy.left == ("1",)


def test_a_false_optimum_keeps_its_strategy_and_loses_its_status() -> None:
    result = slow_strategy()
    worst = result["weighings"]
    solution = Solution.from_json(12, json.dumps(result), time_limit=None)
    for it in (solution, pickle.loads(pickle.dumps(solution))):
        assert figures(it) == ("feasible", worst, 3)
        assert it.unconfirmed == ("optimal", worst, worst)
        assert "Optimal" not in str(it) and json.loads(it.to_json())["status"] == "feasible"


def test_a_forged_pickle_is_not_believed() -> None:
    forged = pickle.dumps(solve(12, weighings=2), 0)
    forged = forged.replace(b'"lower_bound":3', b'"lower_bound":4')
    forged = forged.replace(b'"within":2', b'"within":3')
    solution = pickle.loads(forged)
    assert (solution.weighings, solution.unconfirmed) == (3, Claims("impossible", None, 4))


def test_forged_averages_and_bounds_are_not_believed() -> None:
    def read(name: str) -> Solution:
        text = (FAULTS / f"{name}.json").read_text()
        return Solution.from_json(FAULTS / f"{name}.toml", text, time_limit=None)

    assert (read("forged-optimal").status, read("forged-optimal").average) == ("feasible", 2)
    bound = read("forged-bound")
    assert (bound.status, bound.average, bound.lower_bound) == ("optimal", Fraction(97, 56), 3)
    assert bound.unconfirmed == Claims("optimal", 4, 4)


@pytest.mark.parametrize(
    "stated",
    [
        {"status": "impossible", "lower_bound": 0, "reason": {"kind": "inseparable"}},
        {"status": "optimal", "weighings": 2, "lower_bound": 2},
        {"status": "optimal", "weighings": 7, "lower_bound": 7},
    ],
)
def test_a_result_without_a_strategy_is_worked_out_again(stated: dict[str, object]) -> None:
    solution = Solution.from_json(12, json.dumps(stated), time_limit=None)
    assert figures(solution) == ("optimal", 3, 3) and solution.unconfirmed


def test_a_false_reason_is_not_repeated() -> None:
    text = solve(12).to_json().replace('"answers":24', '"answers":999')
    assert Solution.from_json(12, text, time_limit=None).reason == solve(12).reason


def test_without_time_a_claim_stays_open_and_a_proof_confirms_it() -> None:
    found = solve(ALL_EQUAL)
    hurried = Solution.from_json(ALL_EQUAL, found.to_json(), time_limit=0)
    assert (hurried.status, hurried.weighings) == ("feasible", 3) and hurried.lower_bound < 3
    assert hurried.unconfirmed == Claims("optimal", 3, 3)
    proved = Solution.from_json(ALL_EQUAL, found.to_json(), proof=found.proof())
    assert figures(proved) == ("optimal", 3, 3) and proved.unconfirmed is None
    assert copy.deepcopy(found).status == "optimal"
    with pytest.raises(PuzzleError, match="the proof does not hold"):
        Solution.from_json(12, solve(12).to_json(), proof=solve(13).proof())


def test_a_report_with_an_unconfirmed_claim_is_not_true() -> None:
    result = json.loads(solve(12).to_json())
    assert oddcoin.check(12, json.dumps(result))
    report = oddcoin.check(12, json.dumps({**result, "reason": {"kind": "hearsay"}}))
    assert report.unconfirmed == ["its reason, `hearsay`"]
    assert report.right is not False and not report
