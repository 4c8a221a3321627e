"""One complex with two grades per cell, and everything that can be asked of its homology."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from emp_core import limits
from emp_core.errors import InputError, as_numbers, check_whole
from emp_core.topology import exchange
from emp_core.topology.barcode import Barcode, barcode_of
from emp_core.topology.cliques import list_triangles, with_triangles
from emp_core.topology.complexes import (
    Complex,
    from_levels,
    single_offsets,
    to_levels,
    to_ranks,
    triangle_vertices,
)
from emp_core.topology.gril import landscapes
from emp_core.topology.gril.gradient import GrilGradient, gril_gradient
from emp_core.topology.gril.worms import check_worm
from emp_core.topology.modules import Module, module_of
from emp_core.topology.simplices import complex_of
from emp_core.topology.slices import betti_curves, row_barcodes


class Subcomplex(NamedTuple):
    """Positions of the vertices, positions of the edges, and (triangles, 3) vertex positions."""

    vertices: np.ndarray
    edges: np.ndarray
    triangles: np.ndarray


class BigradedBetti(NamedTuple):
    """The grades of a minimal free resolution, each (count, 2) and repeated by multiplicity."""

    generators: np.ndarray
    relations: np.ndarray
    syzygies: np.ndarray


class Bifiltration:
    """A complex of vertices, edges and triangles that grows with two parameters. Coefficients are Z/2.

    Grades and points are in the functions' own units. An axis whose sign is -1 runs downward: a cell is
    in once the parameter is at or below its grade. `cells` holds the grades times the signs.
    """

    def __init__(
        self,
        cells: Complex,
        signs: Sequence[int] = (1, 1),
        tolerances: Sequence[float] = (0.0, 0.0),
        names: Sequence[Hashable] | None = None,
    ) -> None:
        self.cells = cells
        self.signs = np.array(signs)
        self.tolerances = np.array(tolerances)
        self.names = range(len(cells.grades[0])) if names is None else names
        self._modules: dict[int, Module] = {}
        self._listed = self._reduced = None if cells.cliques else cells

    @classmethod
    def from_simplices(cls, simplices: Iterable[Iterable[Hashable]], grades: ArrayLike) -> Bifiltration:
        """From simplices such as [[0], [1], [0, 1]], in any order, and one (x, y) grade for each."""
        cells, names = complex_of(simplices, grades)
        return cls(cells, names=names)

    @classmethod
    def from_gudhi(cls, first: Any, second: Any) -> Bifiltration:
        """From two `gudhi.SimplexTree`s on the same simplices, whose filtrations are the two grades."""
        return cls.from_simplices(*exchange.from_gudhi(first, second))

    @classmethod
    def from_multipers(cls, tree: Any) -> Bifiltration:
        """From a `multipers.SimplexTreeMulti` with two parameters and one grade a simplex."""
        return cls.from_simplices(*exchange.from_multipers(tree))

    def to_gudhi(self) -> tuple[Any, Any]:
        """A `gudhi.SimplexTree` for each axis, on the vertices' positions. A descending axis is negated."""
        return exchange.to_gudhi(self.with_all_triangles())

    def to_multipers(self) -> Any:
        """A `multipers.SimplexTreeMulti` on the vertices' positions. A descending axis is negated."""
        return exchange.to_multipers(self.with_all_triangles())

    def __repr__(self) -> str:
        return f"Bifiltration({len(self.names)} vertices, {len(self.edges)} edges)"

    @property
    def edges(self) -> np.ndarray:
        return self.cells.edges

    @property
    def triangles(self) -> np.ndarray:
        """(triangles, 3) vertex positions. A clique complex lists them on first use."""
        return self.with_all_triangles().vertices(2)

    @property
    def vertex_grades(self) -> np.ndarray:
        return self.cells.grades[0] * self.signs

    @property
    def edge_grades(self) -> np.ndarray:
        return self.cells.grades[1] * self.signs

    @property
    def triangle_grades(self) -> np.ndarray:
        return self.with_all_triangles().grades[2] * self.signs

    @property
    def simplices(self) -> list[tuple[Hashable, ...]]:
        """Vertices, then edges, then triangles. This is how cells are numbered."""
        higher = self.edges.tolist() + self.triangles.tolist()
        return [(name,) for name in self.names] + [tuple(self.names[v] for v in cell) for cell in higher]

    @property
    def grades(self) -> np.ndarray:
        """(cells, 2), in the order of `simplices`."""
        return np.concatenate(self.with_all_triangles().grades) * self.signs

    def with_all_triangles(self) -> Complex:
        if self._listed is None:
            cells = self.cells
            sides = self._clique_sides(np.isfinite(cells.grades[1]).all(axis=1))
            grades = np.maximum.reduce([cells.grades[1][side] for side in sides.T])
            self._listed = Complex((*cells.grades[:2], grades), (*cells.faces[:2], sides), False)
        return self._listed

    def _clique_sides(self, present: np.ndarray) -> np.ndarray:
        return list_triangles(len(self.names), self.edges, present)

    def orient(self, points: ArrayLike, name: str = "The point", shape: Any = (2,)) -> np.ndarray:
        """Points from the functions' own units to those of `cells`."""
        return as_numbers(name, points, shape) * self.signs

    def contains(self, x: float, y: float) -> list[np.ndarray]:
        """For the vertices, edges and listed triangles of `cells`: whether each is in at (x, y)."""
        corner = self.orient((x, y)) + self.tolerances
        return [(grades[:, 0] <= corner[0]) & (grades[:, 1] <= corner[1]) for grades in self.cells.grades]

    def subcomplex(self, x: float, y: float, triangles: bool = True) -> Subcomplex:
        """The cells that are in at (x, y). `triangles=False` skips listing those."""
        vertices, edges, listed = self.contains(x, y)
        sides = (
            self._clique_sides(edges)
            if triangles and self.cells.cliques
            else self.cells.sides[listed & triangles]
        )
        return Subcomplex(
            np.flatnonzero(vertices), np.flatnonzero(edges), triangle_vertices(self.edges, sides)
        )

    def betti(self, xs: ArrayLike, ys: ArrayLike, degree: int = 1) -> np.ndarray:
        """(len(xs), len(ys)): the number of components (degree 0) or holes (degree 1) at each point."""
        check_whole("degree", degree, 0, 1)
        (rows, row_of), (columns, column_of) = (
            np.unique(as_numbers(name, values, (None,), finite=False) * sign + tolerance, return_inverse=True)
            for name, values, sign, tolerance in zip(
                ("xs", "ys"), (xs, ys), self.signs, self.tolerances, strict=True
            )
        )
        limits.check_limit(
            "bytes of Betti numbers",
            16 * len(row_of) * len(column_of),
            limits.FEATURE_BYTES,
            "Use fewer points.",
        )
        leveled = to_levels(self.cells, [rows, columns])
        barcodes = row_barcodes(leveled, single_offsets(leveled), (len(rows), len(columns)), (degree,))
        curves = betti_curves(barcodes, len(columns)).astype(np.int64)
        return curves[np.ix_(barcodes.of_row[0, 0, row_of], column_of)]

    def rank(self, start: ArrayLike, end: ArrayLike, degree: int = 1) -> int:
        """How many independent classes at `start` are still there at `end`."""
        check_whole("degree", degree, 0, 1)
        if (self.orient(start) > self.orient(end)).any():
            raise InputError("There is a map only to a point that comes no earlier on both axes.")
        early, late = (self.contains(*np.asarray(point, float)) for point in (start, end))
        times = [
            np.where(first, 0.0, np.where(second, 1.0, np.inf))
            for first, second in zip(early, late, strict=True)
        ]
        bars = barcode_of(self.cells, times, degree)
        return int(np.count_nonzero((bars.births == 0) & (bars.deaths == np.inf)))

    def entry_times(self, origin: ArrayLike, direction: ArrayLike) -> list[np.ndarray]:
        """When the vertices, edges and listed triangles of `cells` enter along a line; see `barcode`."""
        start, step = self.orient(origin, "origin"), as_numbers("direction", direction, (2,))
        if (step < 0).any() or not step.any():
            raise InputError("A slice's direction needs two steps of 0 or more, not both 0.")

        def along(grades: np.ndarray, axis: int) -> np.ndarray:
            if step[axis] > 0:
                return (grades[:, axis] - start[axis]) / step[axis]
            return np.where(grades[:, axis] <= start[axis] + self.tolerances[axis], -np.inf, np.inf)

        return [np.maximum(along(grades, 0), along(grades, 1)) for grades in self.cells.grades]

    def barcode(self, origin: ArrayLike, direction: ArrayLike, degree: int = 1) -> Barcode:
        """The bars along the line origin + t * direction * signs, as values of t."""
        check_whole("degree", degree, 0, 1)
        times = self.entry_times(origin, direction)
        # A slanted line through a grade's corner reaches its two sides at times that differ by rounding.
        largest = max(np.abs(each[np.isfinite(each)]).max(initial=0.0) for each in times)
        return barcode_of(self.cells, times, degree, 1e-14 * largest if np.all(direction) else 0.0)

    def reduced(self) -> Complex:
        """A complex with the same module and listed triangles, where only the edges that matter enter."""
        if self._reduced is None:
            leveled, axes = to_ranks(self.cells)
            leveled = with_triangles(leveled)
            self._reduced = leveled.regraded(*(from_levels(levels, axes) for levels in leveled.grades))
        return self._reduced

    def module(self, degree: int) -> Module:
        """The minimal presentation of the homology, with oriented grades."""
        check_whole("degree", degree, 0, 1)
        if degree not in self._modules:
            self._modules[degree] = module_of(*to_ranks(self.cells), degree)
        return self._modules[degree]

    def bigraded_betti(self, degree: int = 1) -> BigradedBetti:
        """Where classes are born, where they die or merge, and where those deaths overlap."""
        module = self.module(degree)
        syzygies = module.syzygies[np.isfinite(module.syzygies[:, 0])]
        return BigradedBetti(*(each * self.signs for each in (module.generators, module.relations, syzygies)))

    def gril(
        self, centers: ArrayLike, degree: int = 1, ranks: int = 5, ell: int = 2, worm: str = "band"
    ) -> np.ndarray:
        """(len(centers), ranks): the generalized rank invariant landscape (Xin et al. 2023), in grade units.

        Entry k - 1 is the supremum of the widths at which the rank over the worm is at least k, or 0.
        """
        check_worm(ell, worm)
        check_whole("ranks", ranks, 1, limits.RANKS)
        points = self.orient(centers, "centers", (None, 2))
        limits.check_limit(
            "bytes of GRIL values", 8 * len(points) * ranks, limits.FEATURE_BYTES, "Use fewer centers."
        )
        return landscapes.landscapes(self.module(degree), points, ranks, ell, worm)

    def gril_gradient(
        self, centers: ArrayLike, degree: int = 1, ranks: int = 5, ell: int = 2, worm: str = "band"
    ) -> GrilGradient:
        """`gril`, with the simplex that bounds each value and the derivatives by the grades."""
        values = self.gril(centers, degree, ranks, ell, worm)
        gradient = gril_gradient(
            self.cells, values, self.orient(centers, "centers", (None, 2)), degree, ell, worm
        )
        gradient.slopes[...] *= self.signs
        return gradient

    def generalized_rank(
        self, center: ArrayLike, width: float, degree: int = 1, ell: int = 2, worm: str = "band"
    ) -> int:
        """The rank of the map from the limit to the colimit of the module over one worm."""
        check_worm(ell, worm)
        if as_numbers("width", width, ()) < 0:
            raise InputError(f"A worm's width cannot be negative, and {width} is.")
        return landscapes.generalized_rank(
            self.module(degree), self.orient(center, "center"), width, ell, worm
        )
