"""The summands of a View: their regions, what they are on the graph, and which bars are theirs."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np

from emp_core.analysis.memory import remembered
from emp_core.analysis.ranks import in_cells
from emp_core.analysis.slices import Line, Row, slice_of
from emp_core.analysis.view import Cell, View
from emp_core.errors import check_whole
from emp_core.topology.cycles import components
from emp_core.topology.signed import SignedBarcode
from emp_core.topology.summands.decomposition import decompose
from emp_core.topology.summands.summand import Summand

LEADING = 7  # summands that get a color each
OTHER = -1
MOST_CLASSES = 40  # on one drawing


class Decomposition(NamedTuple):
    """The summands, the most lasting first, and the cycle of each of the whole module's generators."""

    summands: list[Summand]
    chains: list[np.ndarray]


class Class(NamedTuple):
    """One class of a summand, as rows of vertex positions: a component's nodes, edges or triangles."""

    summand: int
    simplices: np.ndarray


@remembered
def decomposition(view: View, degree: int) -> Decomposition:
    module, chains = view.module.traced_module(degree)
    return Decomposition(decompose(view.module, module, corner=np.ones(2)), chains)


def summand(view: View, degree: int, number: int) -> Summand:
    found = decomposition(view, degree).summands
    check_whole("summand", number, 0, len(found) - 1)
    return found[number]


def leading(view: View, degree: int) -> range:
    return range(min(len(decomposition(view, degree).summands), LEADING))


@remembered
def region(view: View, degree: int, number: int) -> np.ndarray:
    """A summand's number of classes in each cell."""
    return summand(view, degree, number).betti(*view.grid.unit_axes)


def heart(inside: np.ndarray, preferred: np.ndarray) -> Cell:
    """The cell deepest inside a region, and in its `preferred` part if it has one."""
    from scipy.ndimage import distance_transform_edt

    inside = inside & preferred if (inside & preferred).any() else inside
    depth = distance_transform_edt(np.pad(inside, 1), 1 / np.array(inside.shape))[1:-1, 1:-1]
    deepest = np.argwhere(depth >= 0.999 * depth.max())
    i, j = deepest[len(deepest) // 2].tolist()
    return i, j


def typical_cell(view: View, degree: int, number: int) -> Cell:
    """Where to look at a summand: where it is thickest, and if possible with few others."""
    own = region(view, degree, number)
    inside, others = own == own.max(), view.betti(degree) - own
    return heart(inside, others == others[inside].min())


def _chain(view: View, degree: int, part: Summand, generator: int) -> np.ndarray:
    chains = decomposition(view, degree).chains
    terms = np.sort(np.concatenate([chains[each] for each in part.sum_of(generator)]), axis=1)
    simplices, counts = np.unique(terms, axis=0, return_counts=True)
    return simplices[counts % 2 == 1]


@remembered
def classes_at(view: View, degree: int, cell: Cell, numbers: tuple[int, ...]) -> list[Class]:
    """A basis of each of these summands at a cell, as far as a drawing has room."""
    point = view.point(cell)
    parts = {
        number: summand(view, degree, number) for number in numbers if region(view, degree, number)[cell]
    }
    alive = [(number, generator) for number, part in parts.items() for generator in part.basis_at(*point)]
    found = [Class(n, _chain(view, degree, parts[n], generator)) for n, generator in alive[:MOST_CLASSES]]
    return found if degree else _as_components(view, point, found)


def _as_components(view: View, point: tuple[float, float], sums: list[Class]) -> list[Class]:
    """A class of H0 is a sum of components. As for a bar, the one that came last stands for it."""
    labels, found, taken = components(view.module, *point), [], set()
    entries = view.module.entry_times((0, 0), (1, 1))[0]
    births = np.full(labels.max() + 1, np.inf)
    np.minimum.at(births, labels[labels >= 0], entries[labels >= 0])
    for number, vertices in sums:
        terms = np.flatnonzero(np.bincount(labels[vertices[:, 0]]) % 2).tolist()
        label = max(terms, key=lambda each: (each not in taken, births[each], each))
        taken.add(label)
        found.append(Class(number, np.flatnonzero(labels == label)[:, None]))
    return found


@remembered
def _rectangles(view: View, degree: int) -> list[SignedBarcode]:
    return [
        in_cells(view, summand(view, degree, number).signed_barcode()) for number in leading(view, degree)
    ]


def prepare(view: View, degree: int) -> None:
    """Compute what `bar_summands` needs for any line, so that a drag finds it in the cache."""
    _rectangles(view, degree)


def bar_summands(view: View, along: Line | Row, degree: int) -> np.ndarray:
    """For each bar of a slice: the number of its summand if that is a leading one, and else OTHER.

    A summand's own bars are its rectangles, cut by the line. Equal bars are handed out in turn.
    """
    cut = slice_of(view, along, degree == 2)
    across, up = np.transpose(cut.cells)
    owners: dict[tuple[int, int], list[int]] = {}
    for number, (births, deaths, weights) in enumerate(_rectangles(view, degree)):
        starts = np.maximum(across.searchsorted(births[:, 0]), up.searchsorted(births[:, 1]))
        ends = np.minimum(across.searchsorted(deaths[:, 0]), up.searchsorted(deaths[:, 1]))
        is_endless = ((deaths == view.shape) | (along.direction == 0)).all(axis=1) & (ends == len(across))
        own: Counter[tuple[int, int]] = Counter()
        for start, end, weight in np.column_stack([starts, ends + is_endless, weights])[
            starts < ends
        ].tolist():
            own[start, end] += weight
        for span in own.elements():
            owners.setdefault(span, []).append(number)
    spans = cut.spans(degree)
    spans[:, 1] += np.isinf(cut.barcodes[degree].deaths)
    waiting = (owners.get((start, end)) for start, end in spans.tolist())
    return np.array([numbers.pop(0) if numbers else OTHER for numbers in waiting], int)
