"""Tables over a family of puzzles: the fewest weighings, and the most coins."""

import html
import json
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar, overload

from . import _native
from ._jobs import Interrupted, Limits, Listener, Status, checked, run
from ._native import PuzzleError
from ._puzzle import Puzzle, PuzzleLike, stated
from ._solve import solve_here
from ._workers import Workers

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

# A worker's time for a proof, unless the caller sets a limit.
PROOF_SECONDS = 60.0
# Under a time limit, rows are worked out here once no worker has answered for a tenth of it, or
# for so long if that is more.
PATIENCE_SECONDS = 1.0


@dataclass(frozen=True)
class Row:
    """The fewest weighings for a number of coins."""

    coins: int
    weighings: int | None
    status: Status
    lower_bound: int | None


@dataclass(frozen=True)
class Most:
    """The most coins for a number of weighings. Every count above `upper_limit` is ruled out."""

    weighings: int
    coins: int | None
    status: Status
    upper_limit: int | None
    cap: int | None


R = TypeVar("R", Row, Most)
# For each count of coins, and whether it has all the spares of use: a result and a proof.
Evidence = dict[tuple[int, bool], tuple[str | None, str | None]]


class Table(list[R]):
    """A list of rows, which a notebook shows as a table."""

    @overload
    def __getitem__(self, at: SupportsIndex) -> R: ...
    @overload
    def __getitem__(self, at: slice) -> "Table[R]": ...
    def __getitem__(self, at: Any) -> Any:
        found = list.__getitem__(self, at)
        return type(self)(found) if isinstance(at, slice) else found

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows as a frame, indexed by the first column. Only this needs pandas."""
        import pandas

        frame = pandas.DataFrame([asdict(row) for row in self]).convert_dtypes()
        return frame.set_index(frame.columns[0]) if self else frame

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Iterable[object]) -> str:
            texts = (html.escape("" if it is None else str(it)) for it in cells)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

        heads = [line("th", asdict(row)) for row in self[:1]]
        return f"<table>{''.join(heads + [line('td', asdict(it).values()) for it in self])}</table>"


def table(
    puzzle: PuzzleLike,
    coins: Iterable[int],
    *,
    progress: Callable[[Row], object] | None = None,
    executor: Executor | None = None,
    **limits: "Unpack[Limits]",
) -> Table[Row]:
    """The fewest weighings for each number of coins. The puzzle's own number does not matter.

    The limits are for each row, and `progress` gets each as it is settled. A count that makes no
    puzzle has no row. An `executor` shares the rows among its workers.

    >>> [row.weighings for row in table(12, range(11, 15))]
    [3, 3, 4, 4]
    """
    toml, counts, options = stated(puzzle, {})[0], list(coins), checked(limits)
    if counts:
        _member(toml, max(counts))
    puzzles = {}
    for count in counts:
        with suppress(PuzzleError):
            puzzles[count] = _member(toml, count)

    def row(count: int, sent: tuple[str | None, str | None] | None) -> Row:
        worst, too_few = _confirmed(puzzles[count], sent or (None, None), options)
        if too_few is None:
            return Row(count, None, "impossible", None)
        bound = too_few + 1
        if worst != bound:
            found = solve_here(puzzles[count], None, {**options, "summary": True})
            if found.status == "impossible":
                return Row(count, None, "impossible", None)
            worst = min((it for it in (worst, found.weighings) if it is not None), default=None)
            bound = max(bound, found.lower_bound)
        status: Status = "unknown" if worst is None else "optimal" if worst == bound else "feasible"
        return Row(count, worst, status, bound)

    work = partial(_row_evidence, toml, options)
    return _fill(list(puzzles), work, row, executor, progress, options)


@overload
def most(
    puzzle: PuzzleLike,
    weighings: int,
    *,
    up_to: int | None = None,
    progress: Listener = None,
    executor: Executor | None = None,
    **limits: "Unpack[Limits]",
) -> Most: ...
@overload
def most(
    puzzle: PuzzleLike,
    weighings: Iterable[int],
    *,
    up_to: int | None = None,
    progress: Listener = None,
    executor: Executor | None = None,
    **limits: "Unpack[Limits]",
) -> Table[Most]: ...
def most(
    puzzle: PuzzleLike,
    weighings: int | Iterable[int],
    *,
    up_to: int | None = None,
    progress: Listener = None,
    executor: Executor | None = None,
    **limits: "Unpack[Limits]",
) -> Most | Table[Most]:
    """The most coins for a number of weighings, or a table for several numbers.

    The limits are for each row. An `executor` shares the rows among its workers.

    >>> most(12, 4).coins
    39
    >>> [row.coins for row in most({"coins": 2, "fakes": [{"count": 2, "off": "light"}]}, [3, 4])]
    [7, 13]
    """
    toml, options = stated(puzzle, {})[0], checked(limits)

    if up_to is not None and not 0 <= up_to < 2**32:
        raise PuzzleError(f"there cannot be {up_to} coins")

    def row(count: int, sent: tuple[Most, Evidence] | None) -> Most:
        solved, confirmed = None, None
        with suppress(PuzzleError):
            solved, confirmed = (
                _confirmed_most(toml, count, *sent, options) if sent else (None, None)
            )
        return confirmed or _with_solved(_most_here(toml, count, up_to, progress, options), solved)

    counts = list(weighings) if isinstance(weighings, Iterable) else [weighings]
    rows = _fill(
        counts, partial(_most_evidence, toml, up_to, options), row, executor, None, options
    )
    return rows if isinstance(weighings, Iterable) else rows[0]


def _fill(
    keys: list[int],
    work: Callable[[int], Any],
    row: Callable[[int, Any], R],
    executor: Executor | None,
    progress: Callable[[R], object] | None,
    options: dict[str, Any],
) -> Table[R]:
    """The rows, each from what a worker sent, or from nothing."""
    workers, limit = None if executor is None else Workers(executor), options.get("time_limit")
    patience = inf if limit is None else max(PATIENCE_SECONDS, limit / 10)
    arrivals = (
        workers.spread(work, keys, patience=patience) if workers else ((it, None) for it in keys)
    )
    rows: dict[int, R] = {}
    try:
        for key, sent in arrivals:
            rows[key] = row(key, sent)
            if progress:
                progress(rows[key])
    except KeyboardInterrupt as stop:
        last = getattr(stop, "best", None)
        begun: list[Any] = [last] if isinstance(last, Most) else []
        raise Interrupted(Table([*(rows[it] for it in keys if it in rows), *begun])) from None
    finally:
        arrivals.close()
    if workers:
        workers.warn(stacklevel=3)
    return Table(rows[key] for key in keys)


def _member(toml: str, coins: int) -> Puzzle:
    if not 0 <= coins < 2**32:
        raise PuzzleError(f"there cannot be {coins} coins")
    return Puzzle._of(_native.Puzzle(toml, coins))


def _most_here(
    toml: str, weighings: int, up_to: int | None, progress: Listener, options: dict[str, Any]
) -> Most:
    def work(job: _native.Job) -> Most:
        return Most(**json.loads(_native.most(toml, weighings, weighings, up_to, job))[0])

    return run(work, progress, **{**options, "weighings": weighings})


def _evidence(puzzle: Puzzle, options: dict[str, Any]) -> tuple[str | None, str | None]:
    """A result with a strategy, and a proof, as far as they can be had."""
    result, proof = None, None
    # What is too large to send is left to the caller, who needs no whole strategy.
    with suppress(PuzzleError, TimeoutError):
        found = solve_here(puzzle, None, options)
        result = found.to_json() if found.has_strategy else None
        if options.get("weighings") is None or not found.has_strategy:
            proof = found.proof(options.get("time_limit") or PROOF_SECONDS)
    return result, proof


def _row_evidence(toml: str, options: dict[str, Any], coins: int) -> tuple[str | None, str | None]:
    return _evidence(_member(toml, coins), options)


def _confirmed(
    puzzle: Puzzle, sent: tuple[str | None, str | None], options: dict[str, Any]
) -> tuple[int | None, int | None]:
    """The worst case of a strategy that holds, and the weighings that a proof shows to be too few.

    Those are -1 without a proof, and None if no number is enough.
    """
    (result, proof), worst, too_few = sent, None, -1
    with suppress(PuzzleError):
        if result:
            worst = run(lambda _: puzzle._native.read_strategy(result)).figures()[1]
    with suppress(PuzzleError, TimeoutError):
        return worst, run(partial(puzzle._native.too_few, proof), **options) if proof else too_few
    return worst, too_few


def _is_upper_limit(toml: str, row: Most, refutes: Callable[[Puzzle, bool], bool]) -> bool:
    """Whether each count above the row's limit is refuted, up to one with all the spares of use."""
    for coins in range((row.upper_limit or 0) + 1, 2**32):
        puzzle = _member(toml, coins)
        spared = puzzle._native.with_enough_spares(row.weighings)
        if spared and refutes(Puzzle._of(spared), True):
            return True
        if not spared or not refutes(puzzle, False):
            break
    return False


def _most_evidence(
    toml: str, up_to: int | None, options: dict[str, Any], weighings: int
) -> tuple[Most, Evidence]:
    row, evidence = _most_here(toml, weighings, up_to, None, options), Evidence()

    def refutes(puzzle: Puzzle, is_spared: bool) -> bool:
        sent = _evidence(puzzle, {**options, "weighings": weighings})
        evidence[puzzle.coins, is_spared] = (None if is_spared else sent[0], sent[1])
        return sent[1] is not None

    if row.coins is not None:
        refutes(_member(toml, row.coins), False)
        if row.upper_limit is not None:
            with suppress(PuzzleError):
                _is_upper_limit(toml, row, refutes)
    return row, evidence


def _confirmed_most(
    toml: str, weighings: int, row: Most, evidence: Evidence, options: dict[str, Any]
) -> tuple[int | None, Most | None]:
    """The count that a worker's strategy solves; and its row, if the evidence shows all of that."""

    def confirmed(puzzle: Puzzle, is_spared: bool) -> tuple[int | None, int | None]:
        return _confirmed(puzzle, evidence.get((puzzle.coins, is_spared), (None, None)), options)

    def refutes(puzzle: Puzzle, is_spared: bool) -> bool:
        too_few = confirmed(puzzle, is_spared)[1]
        return too_few is None or too_few >= weighings

    worst = None if row.coins is None else confirmed(_member(toml, row.coins), False)[0]
    if worst is None or worst > weighings or row.weighings != weighings:
        return None, None
    if row.upper_limit is not None and not _is_upper_limit(toml, row, refutes):
        return row.coins, None
    return row.coins, _judged(row)


def _with_solved(row: Most, coins: int | None) -> Most:
    """The row, given that this count is solvable too."""
    is_news = coins is not None and coins > (row.coins or 0)
    return _judged(replace(row, coins=coins)) if is_news else row


def _judged(row: Most) -> Most:
    """A row that has a count, with the status that its figures justify."""
    is_most = row.coins == row.upper_limit and row.cap is None
    return replace(row, status="optimal" if is_most else "feasible")
