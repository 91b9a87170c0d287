"""Tasks on an executor, whose workers may fail, or never answer."""

import time
import warnings
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from math import inf
from typing import TypeVar

from ._jobs import TICK_SECONDS

T = TypeVar("T")
K = TypeVar("K")


class Workers:
    """An executor, with a record of what became of its tasks."""

    def __init__(self, executor: Executor) -> None:
        if not isinstance(executor, Executor):
            raise TypeError(
                "expected a concurrent.futures.Executor; Dask's is client.get_executor()"
            )
        self.executor = executor
        self.failures: list[BaseException] = []
        self.returned = self.taken_back = 0

    def spread(
        self,
        task: Callable[[K], T],
        keys: Iterable[K],
        *,
        is_over: Callable[[], bool] = lambda: False,
        patience: float = inf,
    ) -> Generator[tuple[K, T | None], None, None]:
        """Each key with its task's result as that ends, or with None if it is lost.

        Once no task has ended for `patience` seconds, the others are taken back one by one and
        count as lost, until some task ends.
        """
        pending: dict[Future[T], K] = {}
        try:
            for key in keys:
                try:
                    pending[self.executor.submit(task, key)] = key
                except Exception as error:  # noqa: BLE001 - each executor breaks in its own way
                    self.failures.append(error)
                    yield key, None
            deadline = time.monotonic() + patience
            while pending and not is_over():
                is_overdue = time.monotonic() >= deadline
                ended = wait(pending, 0 if is_overdue else TICK_SECONDS, FIRST_COMPLETED).done
                if ended:
                    deadline = time.monotonic() + patience
                    yield from ((pending.pop(it), self._result(it)) for it in ended)
                elif is_overdue:
                    # The last task is the least likely to have begun.
                    future, key = pending.popitem()
                    future.cancel()
                    self.taken_back += 1
                    yield key, None
        finally:
            for future in pending:
                future.cancel()

    def _result(self, future: Future[T]) -> T | None:
        error = CancelledError() if future.cancelled() else future.exception()
        if error is not None:
            self.failures.append(error)
            return None
        self.returned += 1
        return future.result()

    def warn(self, stacklevel: int) -> None:
        """Tells the caller, who is so many frames up, of work that the executor did not do."""
        if self.failures:
            cause = f"{len(self.failures)} of the executor's tasks failed"
            cause += f", the first with {self.failures[0]!r}"
        elif self.taken_back and not self.returned:
            cause = "none of the executor's tasks ended in time"
        else:
            return
        warnings.warn(f"{cause}; the work was done here", RuntimeWarning, stacklevel=stacklevel + 1)
