"""Work on other machines, none of which is believed."""

import json
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import pytest
from distributed import Client, LocalCluster

import oddcoin
from oddcoin import _race, _solve, _tables

ANY_LIGHT = "any-light-11"
A160511 = [1, 2, 3, 3, 4, 4, 5, 6, 6, 7, 7, 8, 9, 9]
ALL_EQUAL = {"coins": 11, "find": "any-fake", "fakes": [{"count": [0, "n-1"], "off": "light"}]}


@pytest.fixture(autouse=True)
def without_a_glance(monkeypatch: pytest.MonkeyPatch) -> None:
    """These puzzles would be solved at home before any worker is asked."""
    monkeypatch.setattr(_solve, "GLANCE_SECONDS", 0.0)


@pytest.fixture
def idle_home(monkeypatch: pytest.MonkeyPatch) -> None:
    """The search at home starts only once it is stopped, so the workers settle a puzzle."""
    search = _race.search_at_home

    def late(puzzle: oddcoin.Puzzle, job: Any) -> oddcoin.Solution:
        while not job.is_over():
            time.sleep(0.01)
        return search(puzzle, job)

    monkeypatch.setattr(_race, "search_at_home", late)


class Meddler(ThreadPoolExecutor):
    """Changes what each task returns."""

    def __init__(self, change: Callable[[Any], Any]) -> None:
        super().__init__(1)
        self.change, self.tasks = change, 0

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        self.tasks += 1
        return super().submit(lambda: self.change(fn(*args, **kwargs)))


class Killer(Executor):
    """Kills one of a cluster's workers once the first task has ended."""

    def __init__(self, client: Any) -> None:
        self.executor, self.killed = client.get_executor(pure=False), threading.Event()
        self.victim = next(iter(client.run(os.getpid).values()))

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = self.executor.submit(fn, *args, **kwargs)
        future.add_done_callback(self.kill)
        return future

    def kill(self, _: object) -> None:
        if not self.killed.is_set():
            self.killed.set()
            os.kill(self.victim, signal.SIGKILL)


@pytest.fixture
def cluster() -> Iterator[Killer]:
    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as workers,  # type: ignore[no-untyped-call]
        Client(workers) as client,  # type: ignore[no-untyped-call]
    ):
        yield Killer(client)


def test_a_table_outlives_a_worker(cluster: Killer) -> None:
    table = oddcoin.table(ANY_LIGHT, range(1, 15), executor=cluster)
    assert [(row.weighings, row.status) for row in table] == [(it, "optimal") for it in A160511]
    assert cluster.killed.is_set()


@pytest.mark.usefixtures("idle_home")
def test_a_refutation_outlives_a_worker(cluster: Killer) -> None:
    solution = oddcoin.solve(ALL_EQUAL, weighings=3, executor=cluster, time_limit=300)
    assert (solution.status, solution.lower_bound) == ("impossible", 4)
    assert cluster.killed.is_set()


def test_a_forked_worker_starts_threads_of_its_own() -> None:
    oddcoin.solve(12)
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        try:
            assert pool.submit(oddcoin.solve, 13).result(timeout=60).weighings == 4
        finally:
            for worker in multiprocessing.active_children():
                worker.kill()


class Silent(Executor):
    """Has no live worker."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return Future()


class Broken(Executor):
    tasks = 0

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        self.tasks += 1
        raise OSError("no cluster")


def test_without_a_live_worker_the_rows_are_worked_out_here(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    monkeypatch.setattr(_tables, "PATIENCE_SECONDS", 0.0)
    with pytest.warns(RuntimeWarning, match="none of the executor's tasks ended"):
        table = oddcoin.table(12, [12, 13], executor=Silent(), time_limit=20)
    assert table == [oddcoin.Row(12, 3, "optimal", 3), oddcoin.Row(13, 4, "optimal", 4)]
    with pytest.warns(RuntimeWarning, match="none of the executor's tasks ended"):
        assert oddcoin.most(12, 3, executor=Silent(), time_limit=20).coins == 12


def test_tasks_that_fail_are_reported_with_their_cause() -> None:
    with Meddler(lambda _: 1 / 0) as failing:
        with pytest.warns(RuntimeWarning, match="2 of .* failed.*ZeroDivisionError") as told:
            assert oddcoin.table(12, [12, 13], executor=failing)[1].weighings == 4
        assert told[0].filename == __file__
    with pytest.warns(RuntimeWarning, match="no cluster"):
        assert oddcoin.most(12, 3, executor=Broken()).coins == 12


def test_shares_that_fail_are_reported(monkeypatch: pytest.MonkeyPatch) -> None:
    broken, search = Broken(), _race.search_at_home
    glance = oddcoin.Solution.from_json(
        12, '{"status": "unknown", "lower_bound": 3}', time_limit=None
    )

    def after_the_shares(puzzle: oddcoin.Puzzle, job: Any) -> oddcoin.Solution:
        while broken.tasks < _race.SHARES:
            time.sleep(0.01)
        return search(puzzle, job)

    monkeypatch.setattr(_solve, "solve_here", lambda *_: glance)
    monkeypatch.setattr(_race, "search_at_home", after_the_shares)
    with pytest.warns(RuntimeWarning, match="no cluster") as told:
        assert oddcoin.solve(12, executor=broken).status == "optimal"
    assert told[0].filename == __file__


@pytest.mark.parametrize("has_proofs", [True, False])
def test_most_keeps_its_upper_limit(has_proofs: bool) -> None:
    def change(sent: tuple[oddcoin.Most, _tables.Evidence]) -> Any:
        return (
            sent if has_proofs else (sent[0], {key: (it[0], None) for key, it in sent[1].items()})
        )

    light = {"coins": 2, "fakes": [{"off": "light"}]}
    with Meddler(change) as worker:
        row = oddcoin.most(light, 2, up_to=9, executor=worker)
    assert row == oddcoin.most(light, 2, up_to=9) == oddcoin.Most(2, 9, "feasible", 9, 9)


def test_a_false_upper_limit_is_not_kept() -> None:
    with Meddler(lambda it: (replace(it[0], upper_limit=10), it[1])) as liar:
        assert oddcoin.most(12, 3, up_to=10, executor=liar) == oddcoin.most(12, 3, up_to=10)


def test_a_workers_strategy_counts_though_its_proof_is_missing() -> None:
    puzzle = oddcoin.Puzzle(ALL_EQUAL)
    sent = oddcoin.solve(puzzle).to_json(), None
    with Meddler(lambda _: sent) as worker:
        [row] = oddcoin.table(puzzle, [11], executor=worker, time_limit=0)
    assert (row.weighings, row.status) == (4, "feasible")


def test_a_strategy_of_the_glance_outlives_a_search_that_finds_none(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    longer = json.loads(oddcoin.solve({"coins": 12, "rules": {"pan": 2}}).to_json())
    glance = oddcoin.Solution.from_json(12, json.dumps({**longer, "lower_bound": 0}))
    bound = oddcoin.Solution.from_json(
        12, '{"status": "unknown", "lower_bound": 3}', time_limit=None
    )
    monkeypatch.setattr(_solve, "solve_here", lambda *_: glance)
    monkeypatch.setattr(_race, "search_at_home", lambda *_: bound)
    found = oddcoin.solve(12, executor=Silent())
    assert (found.status, found.lower_bound, found.reason) == ("feasible", 3, bound.reason)
    assert json.loads(found.to_json())["strategy"] == longer["strategy"]


def test_a_silent_executor_costs_no_answer() -> None:
    assert oddcoin.solve({**ALL_EQUAL, "coins": 10}, executor=Silent()).status == "optimal"
    with pytest.raises(TypeError, match="get_executor"):
        oddcoin.solve(12, executor=object())  # type: ignore[arg-type]


def test_progress_does_not_start_again_after_the_glance(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_solve, "GLANCE_SECONDS", 300.0)
    monkeypatch.setattr(_race.Race, "is_settled", lambda *_: False)
    monkeypatch.setattr(_race.Race, "lead_workers", lambda *_: None)
    told: list[oddcoin.Progress] = []
    with ThreadPoolExecutor(1) as idle:
        oddcoin.solve({**ALL_EQUAL, "coins": 10}, executor=idle, progress=told.append)
    bounds = [it.lower_bound for it in told]
    assert bounds == sorted(bounds)
    assert bounds[0] < bounds[-1] == told[-1].best


@pytest.mark.usefixtures("idle_home")
def test_workers_find_a_shortest_strategy_and_the_most_coins() -> None:
    with Meddler(lambda it: it) as honest:
        solution = oddcoin.solve({**ALL_EQUAL, "coins": 10}, executor=honest, time_limit=300)
        assert (solution.status, solution.weighings, honest.tasks > 0) == ("optimal", 3, True)
        assert oddcoin.check({**ALL_EQUAL, "coins": 10}, solution.to_json()).right
        assert oddcoin.most(12, range(2, 5), executor=honest) == oddcoin.most(12, range(2, 5))


@pytest.mark.filterwarnings("ignore:.*tasks failed")
def test_no_worker_is_believed() -> None:
    theirs = oddcoin.solve(13).proof()
    lies: list[Callable[[Any], Any]] = [
        lambda _: 1 / 0,
        lambda _: (None, None),
        lambda _: (None, theirs),
        lambda _: (oddcoin.solve(3).to_json(), "{"),
    ]
    for lie in lies:
        with Meddler(lie) as liar:
            assert oddcoin.table(12, [12], executor=liar) == [oddcoin.Row(12, 3, "optimal", 3)]
            solution = oddcoin.solve({**ALL_EQUAL, "coins": 10}, weighings=3, executor=liar)
            assert solution.weighings == 3
    for coins in (11, 13):
        with Meddler(lambda it, coins=coins: (replace(it[0], coins=coins), it[1])) as liar:  # type: ignore[misc]
            assert oddcoin.most(12, 3, executor=liar).coins == 12
