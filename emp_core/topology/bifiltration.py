"""One complex with two grades per cell, and everything that can be asked of its homology."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from emp_core import limits
from emp_core.errors import InputError, as_numbers, check_degree, check_whole
from emp_core.topology import exchange
from emp_core.topology.barcode import Barcode, barcode_of
from emp_core.topology.cliques import list_triangles, with_triangles
from emp_core.topology.complexes import (
    Complex,
    from_levels,
    single_offsets,
    to_levels,
    to_ranks,
)
from emp_core.topology.gril import landscapes
from emp_core.topology.gril.gradient import GrilGradient, gril_gradient
from emp_core.topology.gril.worms import check_worm
from emp_core.topology.modules import Module, module_of, traced_module
from emp_core.topology.signed import SignedBarcode, signed_barcode
from emp_core.topology.simplices import complex_of
from emp_core.topology.slices import betti_curves, row_barcodes
from emp_core.topology.small import small_module, small_signed_barcode
from emp_core.topology.staircases import spelled_out
from emp_core.topology.summands.decomposition import SECONDS, decompose
from emp_core.topology.summands.summand import Summand
from emp_core.topology.tetrahedra import list_tetrahedra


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


def _with_cells(cells: Complex, faces: np.ndarray) -> Complex:
    """With the cells that have these faces on top. Each enters with its last face."""
    dimension = faces.shape[1] - 1
    if cells.owners is None:
        grades, owners = np.maximum.reduce([cells.grades[dimension - 1][face] for face in faces.T]), None
    else:
        grades = np.tile(np.min(cells.grades[0], axis=0, initial=np.inf), (len(faces), 1))
        owners = (*cells.owners[:dimension], np.arange(len(faces), dtype=np.int32))
    return Complex((*cells.grades[:dimension], grades), (*cells.faces[:dimension], faces), False, owners)


def _filled(cells: Complex, present: np.ndarray) -> Complex:
    """A clique complex with all the triangles among the edges that are `present`."""
    return _with_cells(cells, list_triangles(cells.n_cells(0), cells.edges, present))


class Bifiltration:
    """A simplicial complex that grows with two parameters. Coefficients are Z/2.

    Grades and points are in the functions' own units. An axis whose sign is -1 runs downward: a cell is
    in once the parameter is at or below its grade. `cells` holds the grades times the signs, up to the
    triangles. `solid` is the same with its tetrahedra, or gives that when H2 is first asked for.
    """

    def __init__(
        self,
        cells: Complex,
        signs: Sequence[int] = (1, 1),
        tolerances: Sequence[float] = (0.0, 0.0),
        names: Sequence[Hashable] | None = None,
        solid: Complex | Callable[[], Complex] | None = None,
    ) -> None:
        self.cells = cells.up_to_triangles()
        self._solid: Complex | Callable[[], Complex] = solid or cells
        self._brings_tetrahedra = isinstance(self._solid, Complex) and any(map(len, self._solid.grades[3:]))
        self.signs = np.array(signs)
        self.tolerances = np.array(tolerances)
        self.names = range(cells.n_cells(0)) if names is None else names
        self._modules: dict[int, Module] = {}
        self._listed: Complex | None = None
        self._reduced = None if cells.cliques else self.cells

    @classmethod
    def from_simplices(cls, simplices: Iterable[Iterable[Hashable]], grades: ArrayLike) -> Bifiltration:
        """From simplices such as [[0], [1], [0, 1]], in any order, and an (x, y) grade for each.

        A simplex with several grades is listed once for each.
        """
        cells, names = complex_of(simplices, grades)
        return cls(cells, names=names)

    @classmethod
    def from_gudhi(cls, first: Any, second: Any) -> Bifiltration:
        """From two `gudhi.SimplexTree`s on the same simplices, whose filtrations are the two grades."""
        return cls.from_simplices(*exchange.from_gudhi(first, second))

    @classmethod
    def from_multipers(cls, tree: Any) -> Bifiltration:
        """From a `multipers.SimplexTreeMulti` with two parameters."""
        return cls.from_simplices(*exchange.from_multipers(tree))

    def to_gudhi(self, degree: int | None = None) -> tuple[Any, Any]:
        """A `gudhi.SimplexTree` for each axis, on the vertices' positions. A descending axis is negated."""
        return exchange.to_gudhi(self.with_all_cells(degree))

    def to_multipers(self, degree: int | None = None) -> Any:
        """A `multipers.SimplexTreeMulti` on the vertices' positions. A descending axis is negated."""
        return exchange.to_multipers(self.with_all_cells(degree))

    def __repr__(self) -> str:
        return f"Bifiltration({len(self.names)} vertices, {len(self.edges)} edges)"

    def cells_for(self, degree: int) -> Complex:
        """`cells`, with the tetrahedra where the degree needs them."""
        check_degree(degree)
        if degree < 2 or self.cells.cliques:
            return self.cells
        if not isinstance(self._solid, Complex):
            self._solid = self._solid()
        return self._solid

    @property
    def has_several_grades(self) -> bool:
        """Whether a cell can enter at several grades, none of which lies above another."""
        return self.cells.owners is not None

    @property
    def edges(self) -> np.ndarray:
        return self.cells.edges

    @property
    def triangles(self) -> np.ndarray:
        """(triangles, 3) vertex positions. A clique complex lists them on first use."""
        return self.with_all_triangles().vertices(2)

    @property
    def vertex_grades(self) -> np.ndarray:
        return self._own_grades(0)

    @property
    def edge_grades(self) -> np.ndarray:
        return self._own_grades(1)

    @property
    def triangle_grades(self) -> np.ndarray:
        return self._own_grades(2)

    def _own_grades(self, dimension: int) -> np.ndarray:
        if self.has_several_grades:
            raise InputError("Here a cell has several grades. `simplices` and `grades` list them all.")
        return (self.with_all_triangles() if dimension == 2 else self.cells).grades[dimension] * self.signs

    @property
    def simplices(self) -> list[tuple[Hashable, ...]]:
        """Vertices, then edges, then triangles, each once for every grade. This is how cells are numbered."""
        cells = self.with_all_triangles()
        tables = (cells.vertices(k, cells.owners[k] if cells.owners else slice(None)) for k in range(3))
        return [tuple(self.names[v] for v in cell) for table in tables for cell in table.tolist()]

    @property
    def grades(self) -> np.ndarray:
        """(cells, 2), in the order of `simplices`."""
        return np.concatenate(self.with_all_triangles().grades) * self.signs

    def with_all_triangles(self) -> Complex:
        if self._listed is None:
            cells = self.cells
            if cells.cliques:
                cells = _filled(
                    cells, cells.holds([np.isfinite(each).all(axis=1) for each in cells.grades])[1]
                )
            self._listed = spelled_out(cells) if self.has_several_grades else cells
        return self._listed

    def with_all_cells(self, degree: int | None = None) -> Complex:
        """Those that another program needs up to this degree. By default 1, or 2 if tetrahedra were given."""
        if degree is None:
            degree = 2 if self._brings_tetrahedra else 1
        cells = self.cells_for(degree)
        if degree < 2:
            return self.with_all_triangles()
        if cells.cliques:
            cells = self.with_all_triangles()
            cells = _with_cells(cells, list_tetrahedra(cells.edges, cells.sides))
        return cells if cells.owners is None else spelled_out(cells)

    def orient(self, points: ArrayLike, name: str = "The point", shape: Any = (2,)) -> np.ndarray:
        """Points from the functions' own units to those of `cells`."""
        return as_numbers(name, points, shape) * self.signs

    def contains(self, x: float, y: float, degree: int = 1) -> list[np.ndarray]:
        """For each dimension of `cells_for(degree)`: whether each listed cell is in at (x, y)."""
        cells, corner = self.cells_for(degree), self.orient((x, y)) + self.tolerances
        return cells.holds([(each[:, 0] <= corner[0]) & (each[:, 1] <= corner[1]) for each in cells.grades])

    def subcomplex(self, x: float, y: float, triangles: bool = True) -> Subcomplex:
        """The cells that are in at (x, y). `triangles=False` skips listing those."""
        vertices, edges, listed = self.contains(x, y)
        if triangles and self.cells.cliques:
            corners = _filled(self.cells, edges).vertices(2)
        else:
            corners = self.cells.vertices(2, np.flatnonzero(listed & triangles))
        return Subcomplex(np.flatnonzero(vertices), np.flatnonzero(edges), corners)

    def betti(self, xs: ArrayLike, ys: ArrayLike, degree: int = 1) -> np.ndarray:
        """(len(xs), len(ys)): the number of components, holes or cavities (degree 0, 1, 2) at each point."""
        cells = self.cells_for(degree)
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
        leveled = to_levels(cells, [rows, columns])
        barcodes = row_barcodes(leveled, single_offsets(leveled), (len(rows), len(columns)), (degree,))
        curves = betti_curves(barcodes, len(columns)).astype(np.int64)
        return curves[np.ix_(barcodes.of_row[0, 0, row_of], column_of)]

    def rank(self, start: ArrayLike, end: ArrayLike, degree: int = 1) -> int:
        """How many independent classes at `start` are still there at `end`."""
        check_degree(degree)
        if (self.orient(start) > self.orient(end)).any():
            raise InputError("There is a map only to a point that comes no earlier on both axes.")
        early, late = (self.contains(x, y, degree) for x, y in np.array([start, end], float))
        times = [
            np.where(first, 0.0, np.where(second, 1.0, np.inf))
            for first, second in zip(early, late, strict=True)
        ]
        bars = barcode_of(self.cells_for(degree), times, degree)
        return int(np.count_nonzero((bars.births == 0) & (bars.deaths == np.inf)))

    def entry_times(self, origin: ArrayLike, direction: ArrayLike, degree: int = 1) -> list[np.ndarray]:
        """When the listed cells of `cells_for(degree)` enter along a line; see `barcode`."""
        start, step = self.orient(origin, "origin"), as_numbers("direction", direction, (2,))
        if (step < 0).any() or not step.any():
            raise InputError("A slice's direction needs two steps of 0 or more, not both 0.")

        def along(grades: np.ndarray, axis: int) -> np.ndarray:
            if step[axis] > 0:
                return (grades[:, axis] - start[axis]) / step[axis]
            return np.where(grades[:, axis] <= start[axis] + self.tolerances[axis], -np.inf, np.inf)

        cells = self.cells_for(degree)
        return cells.entries([np.maximum(along(grades, 0), along(grades, 1)) for grades in cells.grades])

    def barcode(self, origin: ArrayLike, direction: ArrayLike, degree: int = 1) -> Barcode:
        """The bars along the line origin + t * direction * signs, as values of t."""
        times = self.entry_times(origin, direction, degree)
        # A slanted line through a grade's corner reaches its two sides at times that differ by rounding.
        largest = max(np.abs(each[np.isfinite(each)]).max(initial=0.0) for each in times)
        return barcode_of(
            self.cells_for(degree), times, degree, 1e-14 * largest if np.all(direction) else 0.0
        )

    def reduced(self) -> Complex:
        """A complex with the same module and listed triangles, where only the edges that matter enter."""
        if self._reduced is None:
            leveled, axes = to_ranks(self.cells)
            leveled = with_triangles(leveled)
            self._reduced = leveled.regraded(*(from_levels(levels, axes) for levels in leveled.grades))
        return self._reduced

    def module(self, degree: int) -> Module:
        """The minimal presentation of the homology, with oriented grades."""
        check_degree(degree)
        if degree not in self._modules:
            self._modules[degree] = module_of(*to_ranks(self.cells_for(degree)), degree)
        return self._modules[degree]

    def traced_module(self, degree: int) -> tuple[Module, list[np.ndarray]]:
        """`module` in another basis, and each generator's cycle as (cells, degree + 1) vertex positions."""
        return traced_module(*to_ranks(self.cells_for(degree)), degree)

    def bigraded_betti(self, degree: int = 1) -> BigradedBetti:
        """Where classes are born, where they die or merge, and where those deaths overlap."""
        module = self.module(degree)
        syzygies = module.syzygies[np.isfinite(module.syzygies[:, 0])]
        return BigradedBetti(*(each * self.signs for each in (module.generators, module.relations, syzygies)))

    def signed_barcode(self, degree: int = 1) -> SignedBarcode:
        """The births, deaths and weights of rectangles. On a descending axis, comparisons are reversed.

        The rank from p to q is the sum of the weights of those with birth <= p and q < death.
        """
        quick = small_signed_barcode(self.cells_for(degree), degree, self.signs)
        return quick or signed_barcode(self.module(degree), self.signs)

    def summands(self, degree: int = 1, seconds: float = SECONDS) -> list[Summand]:
        """The indecomposable direct summands, the most lasting first.

        A block that is not split within `seconds` comes whole, and its `is_indecomposable` is False.
        """
        return decompose(self, small_module(self.cells_for(degree), degree) or self.module(degree), seconds)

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
        if self.has_several_grades:
            raise InputError("GRIL's gradient needs one grade for each cell, and here a cell has several.")
        values = self.gril(centers, degree, ranks, ell, worm)
        gradient = gril_gradient(
            self.cells_for(degree), values, self.orient(centers, "centers", (None, 2)), degree, ell, worm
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
