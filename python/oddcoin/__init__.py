"""Shortest strategies for weighing puzzles, verified, with the reason that none is shorter.

>>> import oddcoin
>>> solution = oddcoin.solve(12)
>>> solution.status, solution.weighings
('optimal', 3)
>>> solution.strategy.left, solution.strategy.right
(('1', '2', '3', '4'), ('5', '6', '7', '8'))
"""

from importlib.metadata import version as _version

from ._coach import (
    Deduction,
    Opening,
    Openings,
    Report,
    Trace,
    as_read,
    check,
    deduce,
    openings,
    trace,
)
from ._export import export, read_solution
from ._jobs import Interrupted, Progress
from ._listing import Weighing
from ._native import PuzzleError
from ._one_fake import Balance, Weight, find_fake, suspects
from ._own import OwnNode, OwnSolution, Placements, solve_own
from ._puzzle import Puzzle, examples
from ._solution import Claims, Node, Solution
from ._solve import solve
from ._tables import Most, Row, Table, most, table

__version__ = _version(__name__)

__all__ = [
    "Balance", "Claims", "Deduction", "Interrupted", "Most", "Node", "Opening", "Openings",
    "OwnNode", "OwnSolution", "Placements", "Progress", "Puzzle", "PuzzleError", "Report", "Row",
    "Solution", "Table", "Trace", "Weighing", "Weight", "as_read", "check", "deduce", "examples",
    "export", "find_fake", "most", "openings", "read_solution", "solve", "solve_own", "suspects",
    "table", "trace",
]  # fmt: skip
