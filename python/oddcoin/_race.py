"""One hard puzzle, searched at home and by other machines at once."""

import threading
import time
from functools import partial
from typing import Any

from . import _listing
from ._jobs import run
from ._native import Job
from ._puzzle import Puzzle
from ._solution import Solution
from ._workers import Workers

# The shares that one question is cut into.
SHARES = 32
# A task cannot be stopped from afar, so it gets so long, and twice as long when it is sent again.
FIRST_SECONDS = 2.0


def _work(
    puzzle: Puzzle, weighings: int, limits: dict[str, Any], share: int
) -> tuple[str | None, str | None]:
    """A worker's part: a result with a strategy, or a part of a proof, or neither."""
    work = partial(puzzle._native.solve_share, weighings, (share, SHARES), _listing.MOST_BYTES)
    return run(work, **limits)


def search_at_home(puzzle: Puzzle, job: Job) -> Solution:
    return Solution(puzzle, puzzle._native.solve(None, job))


class Race:
    """Believes no worker: a strategy is verified here, and a refutation is a proof checked here."""

    def __init__(self, best: Solution, workers: Workers, options: dict[str, Any]) -> None:
        self.best, self.puzzle, self.workers = best, best.puzzle, workers
        self.options, self.within = options, options["weighings"]

    def is_settled(self, found: Solution) -> bool:
        is_enough = self.within is not None and found.has_strategy
        return is_enough or found.status in ("optimal", "impossible")

    def run(self, job: Job) -> Solution:
        """The best of what was known, what the workers sent, and what the search at home finds."""
        threading.Thread(target=self.lead_workers, args=[job], name="oddcoin", daemon=True).start()
        found = search_at_home(self.puzzle, job)
        job.stop()
        return Solution(self.puzzle, found._native.joined(self.best._native))

    def lead_workers(self, job: Job) -> None:
        try:
            while self.ask_workers(
                self.best.lower_bound if self.within is None else self.within, job
            ):
                if self.is_settled(self.best):
                    return job.stop()
        except TimeoutError:
            # The job ended while a proof was being checked.
            return
        except (TypeError, ValueError) as nonsense:
            self.workers.failures.append(nonsense)

    def ask_workers(self, weighings: int, job: Job) -> bool:
        """Whether they settle so many weighings."""
        if weighings == 0:
            # There is no first weighing to share out.
            return False
        parts: dict[int, str] = {}
        seconds = FIRST_SECONDS
        while shares := [share for share in range(SHARES) if share not in parts]:
            start = time.monotonic()
            limits = {**self.options, "weighings": None, "time_limit": seconds}
            work = partial(_work, self.puzzle, weighings, limits)
            for share, sent in self.workers.spread(work, shares, is_over=job.is_over):
                result, part = sent or (None, None)
                if result is not None:
                    found = self.puzzle._native.read_strategy(result)
                    self.best = Solution(self.puzzle, self.best._native.joined(found))
                    return self.best.weighings is not None and self.best.weighings <= weighings
                if part is not None:
                    parts[share] = part
            is_stuck = len(parts) + len(shares) == SHARES and time.monotonic() - start < seconds
            if job.is_over() or is_stuck:
                return False
            seconds *= 2
        self.best = Solution(self.puzzle, self.best._native.with_proof(list(parts.values()), job))
        return self.best.lower_bound > weighings or self.is_settled(self.best)
