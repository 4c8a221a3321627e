"""Where a collection of windows changes most: its features, cut into stretches that are alike."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from emp_core.data import windows
from emp_core.data.dataset import Dataset, as_dataset
from emp_core.errors import InputError, check_whole
from emp_core.learn.differences.design import scaled
from emp_core.learn.differences.permutations import basis
from emp_core.learn.differences.values import feature_values
from emp_core.text import count

MOST_CHANGES = 5
_LEAST_WINDOWS = 4
_STANDS_OUT = 2  # times the log of the number of windows: a gain that noise seldom reaches
_OTHER_SIZE = 1.5  # a factor in the number of edges


@dataclass(frozen=True)
class Change:
    """From the windows `before` to those `after`, of which `window` is the first."""

    window: int
    name: str
    size: float  # the distance between both means, where the usual step from a window to the next is 1
    stands_out: bool
    before: tuple[int, ...]
    after: tuple[int, ...]
    edges: tuple[float, float]  # of the mean window before, and after

    @property
    def goes_with_size(self) -> bool:
        return max(self.edges) > _OTHER_SIZE * min(self.edges)

    def __str__(self) -> str:
        size = f"{self.size:.2g} times as far as" if self.size < 99 else "much further than"
        words = f"At window {self.window} ({self.name}), the topology moves {size} usual"
        words += "." if self.stands_out else ", which may be noise."
        if self.goes_with_size:
            words += f" Edges per window go from {self.edges[0]:,.0f} to {self.edges[1]:,.0f}."
        return words


def _usual(steps: np.ndarray) -> np.ndarray:
    """A trimmed mean, since the changes themselves are among the steps."""
    return np.sort(steps, axis=0)[: max(1, len(steps) * 4 // 5)].mean(axis=0)


def _points(parts: Sequence[np.ndarray], edges: np.ndarray | None, reach: int) -> np.ndarray:
    """Counts enter by their roots, and restless cells weigh less. Each degree then weighs the same."""
    known = np.ones((len(parts[0]), 1))
    if edges is not None:
        known = np.column_stack([known, scaled(np.column_stack([np.sqrt(edges), edges]))])
    known, blocks = basis(known), []
    for part in parts:
        for values in np.moveaxis(part, 1, 0) if part.ndim > 2 else [part]:
            roots = values.reshape(len(values), -1).astype(float)
            roots = np.sqrt(roots) if roots.min() >= 0 else roots
            free = roots - known @ (known.T @ roots)
            free = free[:, np.abs(free).max(axis=0) > 1e-9 * np.abs(roots).max()]
            if free.size:
                free /= np.sqrt(_usual((free[reach:] - free[:-reach]) ** 2) + (free**2).mean())
                blocks.append(free / np.linalg.norm(free))
    return np.hstack([np.zeros((len(known), 1)), *blocks])


def _best_stretch(points: np.ndarray, least: int, penalty: float) -> tuple[float, list[int]]:
    """The gain of setting apart one stretch, and its cuts (circular binary segmentation, Olshen et al. 2004).

    One that has two cuts pays the `penalty`, and every piece has `least` points.
    """
    n, sums = len(points), np.cumsum(points - points.mean(axis=0), axis=0)
    sums = np.vstack([0 * sums[0], sums])
    squares, best = (sums**2).sum(axis=1), (0.0, list[int]())
    products = sums @ sums.T
    for start in [0, *range(least, n - 2 * least + 1)]:
        ends = np.arange(start + least, n - least + 1)
        if len(ends):
            spread = squares[start] + squares[ends] - 2 * products[start, ends]
            gains = spread * n / ((ends - start) * (n - ends + start)) - (penalty if start else 0)
            if gains.max() > best[0]:
                best = float(gains.max()), [*([start] if start else []), int(ends[gains.argmax()])]
    return best


def changes_in(
    data: Dataset, parts: Sequence[np.ndarray], beyond_size: bool = False, most: int = MOST_CHANGES
) -> list[Change]:
    """From sets of features that have a row for every graph."""
    spans, rows, reach = windows.spans(data), np.arange(len(data)), 1
    if spans is not None:
        rows = np.argsort(spans[:, 0], kind="stable")
        rows, reach = (
            rows[[not getattr(data[row], "is_partial", False) for row in rows.tolist()]],
            windows.overlap(spans) + 1,
        )
    if len(rows) < max(_LEAST_WINDOWS, 2 * reach):
        raise InputError(
            f"{count(len(rows), 'whole window')} cannot show what is usual and what is a change. "
            "Make the windows shorter."
        )
    edges = data.sizes[rows, 1]
    points = _points([part[rows] for part in parts], edges if beyond_size else None, reach)
    steps = ((points[reach:] - points[:-reach]) ** 2).sum(axis=1)
    usual = max(float(_usual(steps)), 1e-12)
    noise = reach * usual / 2
    enough = _STANDS_OUT * np.log(len(rows)) * noise

    gains: dict[int, float] = {}  # by cut
    while len(gains) < most:
        pieces = pairwise([0, *sorted(gains), len(rows)])
        found = [(*_best_stretch(points[low:high], reach, noise), low) for low, high in pieces]
        gain, cuts, low = max(found)
        if gain <= (enough if gains else 1e-9):
            break
        gains |= {low + cut: gain for cut in cuts}

    def change(cut: int) -> Change:
        low = max(each for each in (0, *gains) if each < cut)
        high = min(each for each in (*gains, len(rows)) if each > cut)
        sides, window = (slice(low, cut), slice(cut, high)), int(rows[cut])
        distance = np.linalg.norm(points[sides[1]].mean(axis=0) - points[sides[0]].mean(axis=0))
        before, after = (tuple(rows[side].tolist()) for side in sides)
        sizes = float(edges[sides[0]].mean()), float(edges[sides[1]].mean())
        name, size = data[window].name or str(window), float(distance / np.sqrt(usual))
        return Change(window, name, size, bool(gains[cut] > enough), before, after, sizes)

    return [change(cut) for cut in sorted(gains, key=lambda cut: -gains[cut])[:most]]


def find_changes(
    data: Iterable[Any],
    features: Any = None,
    *,
    beyond_size: bool = False,
    most: int = MOST_CHANGES,
    n_jobs: int | None = -1,
) -> list[Change]:
    """The windows at which the features change, by how large and lasting. See docs/collection.md.

    data: from `Dataset.windows`, or any graphs in the order of time.
    features: as for `compare_groups`.
    beyond_size: look only at what a window's number of edges does not explain.
    """
    check_whole("most", most, 1, 100)
    data = as_dataset(data)
    if len(data) < 2:
        found = "one graph. Cut it into several" if len(data) else "no graph"
        raise InputError(f"Changes lie between windows, and this is {found}.")
    return changes_in(data, feature_values(data, features, n_jobs)[0], beyond_size, most)
