"""One direct summand, and the changes of basis that lead back from it to the whole module."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from emp_core import limits
from emp_core.errors import as_numbers
from emp_core.topology.echelons import echelon_form, standard_generators
from emp_core.topology.modules import block_of
from emp_core.topology.presentation import Presentation
from emp_core.topology.signed import SignedBarcode, signed_barcode
from emp_core.topology.summands.bases import Rebased
from emp_core.topology.summands.regions import signed_grades


class Basis(NamedTuple):
    """A block of `parent` on new generators. It starts at the parent's generator number `offset`."""

    rebased: Rebased
    parent: Basis | None = None
    offset: int = 0

    def original(self, generators: np.ndarray) -> np.ndarray:
        """A sum of generators as a sum of those that the work began with."""
        _, starts, members = self.rebased
        terms = [members[starts[generator] : starts[generator + 1]] for generator in generators]
        found, counts = np.unique(np.concatenate(terms), return_counts=True)
        total = found[counts % 2 == 1] + self.offset
        return self.parent.original(total) if self.parent else total


@dataclass(eq=False, repr=False, slots=True)
class Summand:
    """A direct summand of a module.

    `is_indecomposable` is False for a block that was too large to split, and `is_interval` then is too.
    An interval has one class at each point of its region. `area` is that region's, up to the last grades.
    """

    is_indecomposable: bool
    is_interval: bool
    area: float
    _basis: Basis
    _index: int
    _signs: np.ndarray
    _tolerances: np.ndarray

    @property
    def kind(self) -> str:
        if not self.is_indecomposable:
            return "not split"
        return "interval" if self.is_interval else "no interval"

    def __repr__(self) -> str:
        return f"Summand({self.kind}, generators={len(self.generators)}, relations={len(self.relations)})"

    @property
    def presentation(self) -> Presentation:
        """A minimal one, with oriented grades."""
        return block_of(self._basis.rebased.module, self._index)

    @property
    def generators(self) -> np.ndarray:
        """(count, 2): where its classes are born."""
        return self.presentation.generators * self._signs

    @property
    def relations(self) -> np.ndarray:
        """(count, 2): where they die or merge."""
        return self.presentation.relations * self._signs

    def basis_at(self, x: float, y: float) -> list[int]:
        """Generators whose classes are a basis of the summand at (x, y)."""
        corner, block = np.multiply((x, y), self._signs) + self._tolerances, self.presentation
        form = echelon_form(block, np.inf, 0, np.zeros(1, np.int8))
        return standard_generators(block, form, corner[0], corner[1]).tolist()

    def signed_barcode(self) -> SignedBarcode:
        """Its share of the ranks."""
        module, own = self._basis.rebased.module, slice(self._index, self._index + 2)
        starts = {name: getattr(module, name)[own] for name in ("generator_starts", "relation_starts")}
        return signed_barcode(module._replace(**starts), self._signs)

    def sum_of(self, generator: int) -> np.ndarray:
        """The generators of the whole module that add up to this generator of the summand."""
        start = self._basis.rebased.module.generator_starts[self._index]
        return self._basis.original(np.array([start + generator]))

    def betti(self, xs: ArrayLike, ys: ArrayLike) -> np.ndarray:
        """(len(xs), len(ys)): its share of the Betti number at each point."""
        axes = [
            as_numbers(name, values, (None,), finite=False) * sign + tolerance
            for name, values, sign, tolerance in zip(
                ("xs", "ys"), (xs, ys), self._signs, self._tolerances, strict=True
            )
        ]
        size = 16 * len(axes[0]) * len(axes[1])
        limits.check_limit("bytes of Betti numbers", size, limits.FEATURE_BYTES, "Use fewer points.")
        grades, (rows, columns) = signed_grades(self._basis.rebased.module, self._index), map(np.sort, axes)
        steps = np.zeros((len(rows) + 1, len(columns) + 1), np.int64)
        cells = rows.searchsorted(grades[:, 0]), columns.searchsorted(grades[:, 1])
        np.add.at(steps, cells, grades[:, 2].astype(np.int64))
        return steps.cumsum(0).cumsum(1)[np.ix_(rows.searchsorted(axes[0]), columns.searchsorted(axes[1]))]
