"""The summed Wasserstein distance between EMP's slices (Segovia-Dominguez et al. 2023, equation 2).

Bars start and end on thresholds, so a diagram is a few distinct points with multiplicities, however
large the graph. Transport between those points is exact, and serves mean diagrams as well.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from emp_core import limits, progress
from emp_core.data.dataset import as_dataset
from emp_core.errors import InputError, check_degree, check_whole
from emp_core.features.grid import Grid
from emp_core.features.groups import in_parts
from emp_core.features.summaries import Sampling
from emp_core.topology.persistence import BIRTH, DEATH
from emp_core.topology.slices import COUNT, row_barcodes

HIGHEST_ORDER = 4
_PIVOTS = 10**9  # POT's default gives up on a few thousand points


class Diagram(NamedTuple):
    """Distinct (birth, death) points, negated if the swept function descends, and their multiplicities."""

    points: np.ndarray
    counts: np.ndarray


def mean_diagrams(graphs: Iterable[Any], grid: Grid, degree: int = 1, cliques: bool = True) -> list[Diagram]:
    """For each slice, the bars of all graphs, each counting 1 / graphs. Endless ones end as in EMP."""
    from scipy.sparse import csr_array

    data = as_dataset(graphs)
    check_degree(degree)
    if len(grid.functions) != 2:
        raise InputError(f"Slices are compared on a grid of two functions, not {len(grid.functions)}.")
    (rows, columns), ends = grid.shape, Sampling(grid.oriented[1]).ends
    total = csr_array((rows, len(ends) ** 2))
    for part in in_parts(data, "Computing barcodes"):
        bars, starts, of_row, _ = row_barcodes(
            *grid.leveled(part, cliques, degree=degree), (rows, columns), (degree,)
        )
        keys, n_barcodes = bars[:, BIRTH] * len(ends) + bars[:, DEATH], len(starts) - 1
        barcodes = csr_array((bars[:, COUNT].astype(float), keys, starts), (n_barcodes, len(ends) ** 2))
        uses = np.ones(of_row.size), (np.tile(np.arange(rows), len(part)), of_row.ravel())
        total += csr_array(uses, (rows, n_barcodes)) @ barcodes
    total.sort_indices()
    return [
        Diagram(ends[np.column_stack(np.divmod(keys, len(ends)))], counts / len(data))
        for keys, counts in zip(
            *(np.split(each, total.indptr[1:-1]) for each in (total.indices, total.data)), strict=True
        )
    ]


def _without_common(first: Diagram, second: Diagram) -> tuple[Diagram, Diagram]:
    points, place = np.unique(np.concatenate([first.points, second.points]), axis=0, return_inverse=True)
    excess = np.bincount(place.ravel(), np.concatenate([first.counts, -second.counts]), len(points))
    return Diagram(points[excess > 0], excess[excess > 0]), Diagram(points[excess < 0], -excess[excess < 0])


def wasserstein(first: Diagram, second: Diagram, order: int = 1) -> float:
    """The cost of the cheapest matching, in the maximum norm. Any bar may go to the diagonal."""
    check_whole("order", order, 1, HIGHEST_ORDER)
    rest = _without_common(first, second)
    if order == 1 or not any(len(each.counts) for each in rest):
        first, second = rest  # at higher orders, a chain of short moves can beat leaving a bar in place
    leaving, arriving = (np.diff(each.points).ravel() / 2 for each in (first, second))
    if not len(leaving) or not len(arriving):
        return float(first.counts @ leaving**order + second.counts @ arriving**order) ** (1 / order)

    from ot import emd2
    from scipy.spatial.distance import cdist

    advice = "Use a lower resolution."
    limits.check_limit("bytes of costs", 64 * len(leaving) * len(arriving), limits.FEATURE_BYTES, advice)
    costs = np.block([[cdist(first.points, second.points, "chebyshev"), leaving[:, None]], [arriving, 0]])
    supply, demand = (
        np.append(own.counts, other.counts.sum()) for own, other in ((first, second), (second, first))
    )
    unit, mass = costs.max(), supply.sum()  # the solver's tolerances are absolute
    cost = emd2(
        supply / mass, demand / mass, (costs / unit) ** order, numItermax=_PIVOTS, check_marginals=False
    )
    return float(unit * max(cost * mass, 0.0) ** (1 / order))


def slice_distances(first: Sequence[Diagram], second: Sequence[Diagram], order: int = 1) -> np.ndarray:
    """The Wasserstein distance at each slice. Their sum is the paper's distance."""
    distances = np.zeros(len(first))
    for row, pair in enumerate(zip(first, second, strict=True)):
        progress.report(row / len(first), "Matching diagrams")
        repeats = row > 0 and all(
            all(map(np.array_equal, side[row], side[row - 1])) for side in (first, second)
        )
        distances[row] = distances[row - 1] if repeats else wasserstein(*pair, order)
    return distances
