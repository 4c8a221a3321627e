"""GRIL on a View: its landscapes, the worms at one center, and what they see."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from emp_core import limits
from emp_core.analysis.lasting import structure
from emp_core.analysis.memory import remembered
from emp_core.analysis.survivors import Survivor, survivors
from emp_core.analysis.view import View
from emp_core.features.landscapes import lattice
from emp_core.topology.gril.worms import outline

CENTERS = 50
RANKS = 5  # the worms that are always drawn
MOST_SURVIVORS = 12
MOST_EXPLAINED_NODES = 500_000
WIDTH_STEPS = 1_000  # of a width that is chosen by hand, across the grid


@dataclass(frozen=True)
class Worm:
    """A family of worms that grow around one center in the unit square, and the degree that they probe."""

    center: tuple[float, float]
    degree: int = 1
    ell: int = 2
    shape: str = "band"

    @property
    def options(self) -> dict[str, Any]:
        return {"degree": self.degree, "ell": self.ell, "worm": self.shape}

    def outline(self, width: float) -> np.ndarray:
        return outline(self.center, width, self.ell, self.shape)


def centers_for(view: View, degree: int) -> int:
    """Centers along each axis: fewer where each must follow thousands of cycles that triangles fill."""
    relations = len(view.module.bigraded_betti(degree).relations) if degree else 0
    if relations < 3_000:
        return CENTERS
    return CENTERS // 2 if relations < 10_000 else CENTERS // 5


@remembered
def landscape_values(view: View, degree: int, ell: int, shape: str, ranks: int) -> np.ndarray:
    """(centers, centers, ranks): what `GRIL` gives for this graph."""
    side = centers_for(view, degree)
    return view.module.gril(lattice(side), degree, ranks, ell, shape).reshape(side, side, ranks)


@remembered
def opening_worm(view: View, degree: int, ell: int, shape: str) -> tuple[Worm, int]:
    """The widest worm that holds the most lasting classes, and their number."""
    found = structure(view, degree)
    if found is None:
        return Worm((0.5, 0.5), degree, ell, shape), 1
    most = 4 * centers_for(view, degree)
    tried = found.cells[np.unique(np.linspace(0, len(found.cells) - 1, most).astype(int))]
    centers = ((tried + 0.5) / view.shape).round(2 if max(view.shape) <= 50 else 3)
    count = min(found.count, limits.RANKS)
    score = view.module.gril(centers, degree, count, ell, shape)[:, -1].round(9)
    score[(centers > 0.9).any(axis=1)] /= 2  # worms are often widest at the rim, where most of them overhang
    x, y = centers[np.lexsort((((centers - 0.5) ** 2).sum(axis=1), -score))[0]].tolist()
    return Worm((x, y), degree, ell, shape), count


@remembered
def rank_at(view: View, worm: Worm, width: float) -> int:
    return view.module.generalized_rank(worm.center, width, **worm.options)


@remembered
def widths(view: View, worm: Worm) -> np.ndarray:
    """The maximal width for k = 1, 2 and on, while that is above 0."""
    ranks = min(max(rank_at(view, worm, 0), 1), limits.RANKS)
    values = view.module.gril([worm.center], ranks=ranks, **worm.options)[0].round(12)
    return values[values > 0]


def widths_from_zero(view: View, worm: Worm) -> np.ndarray:
    """`widths`, and then a 0 for each class that has the center on its border, so that no worm holds it."""
    found = widths(view, worm)
    at_center = min(rank_at(view, worm, 0), limits.RANKS)
    return np.pad(found, (0, max(at_center - len(found), 0)))


def can_explain(view: View) -> bool:
    """Whether to look for survivors and stoppers. Each search takes about a gigabyte a million nodes."""
    return view.graph.n_nodes <= MOST_EXPLAINED_NODES


def has_stopper(view: View) -> bool:
    """Where a cell has several grades, no one simplex can be blamed."""
    return can_explain(view) and not view.module.has_several_grades


@remembered
def stopper(view: View, worm: Worm, k: int) -> tuple[np.ndarray, bool]:
    """The padded vertices of the simplex that stops worm k, and whether its upper edge is what meets it."""
    gradient = view.module.gril_gradient([worm.center], ranks=k, **worm.options)
    return gradient.stoppers[0, -1], bool(gradient.slopes[0, -1].sum() > 0)


@remembered
def surviving(view: View, worm: Worm, width: float) -> list[Survivor]:
    if rank_at(view, worm, width) == 0 or not can_explain(view):
        return []
    return survivors(view.module, worm.center, width, **worm.options)[:MOST_SURVIVORS]


def maximal_worms(view: View, worm: Worm, k: int) -> dict[float, list[int]]:
    """The first ranks and rank k, grouped by their maximal width."""
    found, groups = widths(view, worm), dict[float, list[int]]()
    for rank in sorted({*range(1, RANKS + 1), k}):
        if rank <= len(found):
            groups.setdefault(float(found[rank - 1]), []).append(rank)
    return groups


def reach(view: View, worm: Worm) -> float:
    """How far the axes must run to hold the widest worm. It changes in few steps, to keep the view calm."""
    needed = worm.outline(widths(view, worm).max(initial=0.0)).max() + 0.02
    return next((limit for limit in (1.2, 1.6) if needed <= limit), 2.1)


def widest_shown(view: View, worm: Worm) -> float:
    """The end of the rank curve's axis: a little past the width at which the rank reaches 0."""
    return float(np.ceil(25 * widths(view, worm).max(initial=0.04)) / 20)


def maximal_width(view: View, worm: Worm, k: int) -> float:
    found = widths(view, worm)
    return float(found[k - 1]) if k <= len(found) else 0.0


def step_inside(width: float) -> float:
    """The last step short of a maximal width. At the width itself, the rank may have fallen."""
    return max(0, math.ceil(WIDTH_STEPS * width - 1e-6) - 1) / WIDTH_STEPS


def landscape_peaks(view: View) -> list[float]:
    """The highest value of each of the first H1 landscapes."""
    return landscape_values(view, 1, 2, "band", RANKS).max(axis=(0, 1)).tolist()
