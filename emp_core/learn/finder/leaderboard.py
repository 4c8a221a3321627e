"""The pair finder's table: scores with their uncertainty, gains, costs and ties."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from emp_core import text
from emp_core.functions.registry import parse
from emp_core.learn.finder.candidates import Candidate
from emp_core.learn.metrics import standard_error

CONFIDENCE = 1.96  # standard errors, for 95%
_ROUNDING = 1e-9
COLUMNS = (
    *("rank", "tied", "first", "second", "score", "error", "gain", "gain_error", "seconds"),
    *("summary", "degrees", "resolution", "thresholds", "cliques", "refined"),
)


@dataclass(frozen=True, eq=False)
class Entry:
    """A row. A score is a mean over the graphs, so two scores are compared graph by graph."""

    candidate: Candidate
    marks: np.ndarray  # one for each scored graph; their mean is the score
    seconds: float
    alone: np.ndarray | None = None  # the marks of the better of the two functions alone
    predicted: np.ndarray | None = None  # each graph's held-out class position or number, of the first target
    refined: bool = False


def shared_ranks(marks: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
    """Ranks such as 1, 1, 1, 4 for rows that come highest first. The graphs of a group count as one.

    A tie runs from its head to the last row whose paired difference from the head could be chance.
    """
    ranks, head = np.zeros(len(marks), int), 0
    while head < len(marks):
        behind = marks[head] - marks[head:]
        margins = CONFIDENCE * np.nan_to_num(standard_error(behind, groups))
        is_clearly_behind = behind.mean(axis=1) > margins + _ROUNDING * np.abs(marks[head]).mean()
        end = head + np.flatnonzero(~is_clearly_behind)[-1] + 1
        ranks[head:end], head = head + 1, end
    return ranks


def leaderboard(entries: Sequence[Entry], sign: int = 1, groups: np.ndarray | None = None) -> pd.DataFrame:
    """One row per entry. They come best first: lowest first if `sign` is -1. A positive gain is better."""
    if not entries:
        return pd.DataFrame(columns=COLUMNS)
    marks = np.array([entry.marks for entry in entries], float)
    unknown = np.full(marks.shape[1], np.nan)
    gains = sign * (marks - [unknown if entry.alone is None else entry.alone for entry in entries])
    ranks, candidates = shared_ranks(sign * marks, groups), [entry.candidate for entry in entries]
    columns = (
        ranks,
        np.bincount(ranks)[ranks] > 1,
        [each.functions[0] for each in candidates],
        [each.functions[1] for each in candidates],
        marks.mean(axis=1),
        standard_error(marks, groups),
        gains.mean(axis=1),
        standard_error(gains, groups),
        [float(f"{entry.seconds:.2g}") for entry in entries],
        [each.summary for each in candidates],
        [text.degrees(each.degrees) for each in candidates],
        [each.resolution for each in candidates],
        [each.thresholds for each in candidates],
        [each.cliques for each in candidates],
        [entry.refined for entry in entries],
    )
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))


def square(names: Sequence[str], values: dict[tuple[str, ...], float]) -> pd.DataFrame:
    """A symmetric function x function table. A key of one name goes on the diagonal."""
    position = {name: index for index, name in enumerate(names)}
    cells = np.full((len(names), len(names)), np.nan)
    for functions, value in values.items():
        i, j = position[parse(functions[0]).base], position[parse(functions[-1]).base]
        cells[i, j] = cells[j, i] = value
    return pd.DataFrame(cells, list(names), list(names))
