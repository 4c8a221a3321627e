"""The pair finder's table: scores with their uncertainty, gains, costs and ties."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from emp_core import text
from emp_core.learn.finder.candidates import Candidate

CONFIDENCE = 1.96  # standard errors, for 95%
COLUMNS = (
    *("rank", "tied", "first", "second", "score", "error", "gain", "gain_error", "seconds"),
    *("summary", "degrees", "resolution", "thresholds", "refined"),
)


@dataclass(frozen=True, eq=False)
class Entry:
    """A row. A score is a mean over the graphs, so two scores are compared graph by graph."""

    candidate: Candidate
    marks: np.ndarray  # each graph's part: whether it is classified right, or its label-free measure
    seconds: float
    alone: np.ndarray | None = None  # the marks of the better of the two functions alone
    predicted: np.ndarray | None = None  # each graph's class position, when it is left out
    refined: bool = False


def _standard_error(marks: np.ndarray) -> np.ndarray:
    count = marks.shape[-1]
    return marks.std(axis=-1, ddof=1) / np.sqrt(count) if count > 1 else np.full(marks.shape[:-1], np.nan)


def shared_ranks(marks: np.ndarray) -> np.ndarray:
    """Ranks such as 1, 1, 1, 4 for rows that come best first.

    A group runs from its head to the last row whose paired difference from the head could be chance.
    """
    ranks, head = np.zeros(len(marks), int), 0
    while head < len(marks):
        behind = marks[head] - marks[head:]
        could_be_chance = behind.mean(axis=1) <= CONFIDENCE * np.nan_to_num(_standard_error(behind)) + 1e-12
        end = head + np.flatnonzero(could_be_chance)[-1] + 1
        ranks[head:end], head = head + 1, end
    return ranks


def leaderboard(entries: Sequence[Entry]) -> pd.DataFrame:
    """One row per entry. They come best first."""
    if not entries:
        return pd.DataFrame(columns=COLUMNS)
    marks = np.array([entry.marks for entry in entries], float)
    unknown = np.full(marks.shape[1], np.nan)
    gains = marks - [unknown if entry.alone is None else entry.alone for entry in entries]
    ranks, candidates = shared_ranks(marks), [entry.candidate for entry in entries]
    columns = (
        ranks,
        np.bincount(ranks)[ranks] > 1,
        [each.functions[0] for each in candidates],
        [each.functions[1] for each in candidates],
        marks.mean(axis=1),
        _standard_error(marks),
        gains.mean(axis=1),
        _standard_error(gains),
        [float(f"{entry.seconds:.2g}") for entry in entries],
        [each.summary for each in candidates],
        [text.degrees(each.degrees) for each in candidates],
        [each.resolution for each in candidates],
        [each.thresholds for each in candidates],
        [entry.refined for entry in entries],
    )
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))


def square(names: Sequence[str], values: dict[tuple[str, ...], float]) -> pd.DataFrame:
    """A symmetric function x function table. A key of one name goes on the diagonal."""
    position = {name: index for index, name in enumerate(names)}
    cells = np.full((len(names), len(names)), np.nan)
    for functions, value in values.items():
        i, j = position[functions[0]], position[functions[-1]]
        cells[i, j] = cells[j, i] = value
    return pd.DataFrame(cells, list(names), list(names))
