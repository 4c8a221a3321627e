"""How far noise in the functions' values moves GRIL and the EMP landscape, and how far it can.

Noise and changes are shares of a range: that of a function's thresholds, which stay as they are.
docs/compare.md says why the bounds hold.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from emp_core import parallel
from emp_core.data.building import as_graph
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError, as_numbers, check_whole
from emp_core.features.grid import Grid
from emp_core.features.landscapes import lattice
from emp_core.features.surfaces import Surfaces
from emp_core.functions.registry import Function, check_combination
from emp_core.topology.bifiltration import Bifiltration
from emp_core.topology.complexes import Complex, single_offsets, to_levels
from emp_core.topology.grading import graded, oriented_values
from emp_core.topology.neighbors import with_neighbors

CENTERS = 20
RANKS = 5
MOST_DRAW = 2**32 - 1

# The dimensions of the cells that a function gives a value of their own. The others follow their faces.
_VALUED = {"node": (0,), "edge": (1,), "pair": (1, 2, 3), "cell": (0, 1, 2, 3)}


class Response(NamedTuple):
    """A summary without noise, and at each amount of it. The first axis of both is the first function's."""

    noises: np.ndarray
    clean: np.ndarray
    noisy: np.ndarray

    @property
    def changes(self) -> np.ndarray:
        """The largest change anywhere, at each amount of noise."""
        return np.abs(self.noisy - self.clean).reshape(len(self.noises), -1).max(axis=1)


def ranges(grid: Grid) -> np.ndarray:
    """From each function's first threshold to its last, or 1 if it has only one."""
    return np.array([axis[-1] - axis[0] or 1.0 for axis in grid.oriented])


def widest_step(grid: Grid) -> float:
    """Between two thresholds of the second function, as a share of its range."""
    return float(np.diff(grid.oriented[1]).max(initial=0.0) / ranges(grid)[1])


def _move(
    cells: Complex, functions: Sequence[Function], sizes: np.ndarray, random: np.random.Generator
) -> None:
    for axis, (function, size) in enumerate(zip(functions, sizes, strict=True)):
        for dimension, grades in enumerate(cells.grades):
            own, valued = grades[:, axis], dimension in _VALUED[function.domain]
            if valued or cells.owners is not None:
                own += size * random.uniform(-1, 1, len(own))
            if dimension and cells.owners is None:  # with several grades, a cell waits for its faces anyway
                latest_face = cells.grades[dimension - 1][cells.faces[dimension], axis].max(axis=1)
                own[:] = np.maximum(own, latest_face) if valued else latest_face


def perturbed(
    graph: Any, grid: Grid, noise: Sequence[float], draw: int = 0, cliques: bool = True, degree: int = 1
) -> Complex:
    """The graph's complex, with each value of each function moved by at most that function's `noise`.

    Moves are uniform and independent. One `draw` gives the same moves, scaled, at every amount of noise.
    `neighbors` takes no noise, and is counted again. The complex serves up to this `degree`.
    """
    if len(grid.functions) != 2:
        raise InputError(f"Noise is tried on a grid of two functions, not {len(grid.functions)}.")
    check_whole("draw", draw, 0, MOST_DRAW)
    amounts, functions = as_numbers("noise", noise, (2,)), check_combination(grid.functions)
    if (amounts < 0).any():
        raise InputError(f"Noise cannot be negative, and {amounts.min():g} is.")
    data, random, sizes = Dataset([as_graph(graph)]), np.random.default_rng(draw), amounts * ranges(grid)
    for axis, function in enumerate(functions):
        if function.counts_neighbors:
            others = [functions[1 - axis]]
            cells, offsets = graded(data, others, False, grid.scale)
            _move(cells, others, sizes[[1 - axis]], random)
            return with_neighbors(
                cells._replace(cliques=cliques), offsets, axis, grid.scale == "graph", degree
            )
    times = None
    for axis, function in enumerate(functions):
        if functions[1 - axis].order:  # alpha's complex has to follow the points' new order
            times = oriented_values(data, function, grid.scale)
            times, sizes[axis] = times + sizes[axis] * random.uniform(-1, 1, len(times)), 0.0
    cells, _ = graded(data, functions, cliques, grid.scale, times, degree=degree)
    _move(cells, functions, sizes, random)
    return cells


def _respond(
    summarize: Callable[[float], np.ndarray], noises: Sequence[float], n_jobs: int | None
) -> Response:
    amounts = as_numbers("noises", noises, (None,))
    distinct = list(dict.fromkeys([0.0, *amounts.tolist()]))
    results = parallel.run(summarize, zip(distinct), len(distinct), n_jobs, "")
    values = dict(zip(distinct, results, strict=True))
    return Response(amounts, values[0.0], np.array([values[amount] for amount in amounts.tolist()]))


def gril_response(
    graph: Any,
    grid: Grid,
    noises: Sequence[float],
    degree: int = 1,
    draw: int = 0,
    cliques: bool = True,
    n_jobs: int | None = None,
) -> Response:
    """(CENTERS, CENTERS, RANKS): the band GRIL under noise on both functions. The noise bounds its change.

    Grades stay raw, and the grid only sets the scale: each function's range becomes 0 to 1.
    """
    start, scale = np.array([axis[0] for axis in grid.oriented]), ranges(grid)

    def summarize(noise: float) -> np.ndarray:
        cells = perturbed(graph, grid, (noise, noise), draw, cliques, degree)
        scaled = [(grades - start) / scale for grades in cells.grades]
        # Under an edge function, nodes are there from the first threshold, or from an earlier edge.
        first = np.min(scaled[1], axis=0, initial=0.0, where=scaled[1] > -np.inf)
        module = Bifiltration(cells.regraded(*(np.where(each > -np.inf, each, first) for each in scaled)))
        return module.gril(lattice(CENTERS), degree, RANKS).reshape(CENTERS, CENTERS, RANKS)

    return _respond(summarize, noises, n_jobs)


def landscape_response(
    graph: Any,
    grid: Grid,
    noises: Sequence[float],
    axis: int = 1,
    degree: int = 1,
    draw: int = 0,
    cliques: bool = True,
    n_jobs: int | None = None,
) -> Response:
    """(slices, values): the EMP landscape under noise on one function, the first (axis 0) or the second.

    On the second, the noise plus `widest_step` bounds its change. On the first, nothing of the kind does.
    """
    check_whole("axis", axis, 0, 1)
    features = Surfaces(grid, (degree,), cliques, "landscape")

    def summarize(noise: float) -> np.ndarray:
        cells = perturbed(graph, grid, (0.0, noise) if axis else (noise, 0.0), draw, cliques, degree)
        values = np.empty((1, *features.shape))
        features.write(to_levels(cells, list(grid.reaches)), single_offsets(cells), values)
        return values[0, 0] / ranges(grid)[1]

    return _respond(summarize, noises, n_jobs)
