"""A View's most lasting structure, which is what the pages open on.

A box is a range of slices and a range of the sweep. It holds k classes if, in each of its slices, k bars
span that range. The largest box for k shrinks as k grows, and it shrinks at a stroke where the classes
that mean something end and those of noise begin. That k, and its box, are the structure.
"""

from dataclasses import dataclass

import numpy as np

from emp_core.analysis.memory import remembered
from emp_core.analysis.view import Cell, View
from emp_core.topology.persistence import BIRTH, DEATH
from emp_core.topology.slices import COUNT

_MOST_CLASSES = 500
_MOST_THRESHOLDS = 100  # time and memory grow with the cube of this
_FIRST_SLICES = 12  # that a box is tried from
_ENDLESS = 0.1  # is added to a range of the sweep that runs to its end
# A box's size is its length times this power of its breadth. A ring among outliers is there in few slices.
_BREADTH_POWER = 0.15
# Under neighbors each outlier is a long component of the last few slices, so components go by their boxes'
# areas. This much counts as a whole cluster, or the one component of the large scales would dwarf the others.
_CLUSTER_AREA = 0.1
# A fall in size is measured against the size that is left, plus a share of the largest, plus a least size.
_SHARE_OF_LARGEST, _LEAST_SIZE = 0.05, 0.05
_STEEP_FALL, _SHARE_OF_STEEPEST = 0.55, 0.45
_FAINT = 0.1  # cycles in a box that is smaller give way to components that last
_HEIGHT_IN_BOX = 0.35  # early in the sweep, cycles still run close to the data


@dataclass(frozen=True, eq=False)
class Structure:
    """`count` classes that last from the cell `first` to the cell `last`."""

    degree: int
    count: int
    size: float  # of the largest box that holds any class
    first: Cell
    last: Cell
    cells: np.ndarray  # (cells, 2): those of the box that have the fewest other classes
    cell: Cell  # the one of them to show


def _tried(size: int) -> np.ndarray:
    """The thresholds of an axis at which a box may start or end."""
    return np.unique(np.linspace(0, size - 1, _MOST_THRESHOLDS).round().astype(int))


def _spanning(view: View, degree: int, slices: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """(slices, steps, steps): how many bars of a slice are alive at both an earlier and a later step."""
    barcodes = view.barcodes(view.sweep, degree)
    counts = np.zeros((len(slices), len(steps), len(steps) + 1), np.int32)
    for table, barcode in zip(counts, barcodes.of_row[0, 0, slices], strict=True):
        bars = barcodes.bars[barcodes.starts[barcode] : barcodes.starts[barcode + 1]]
        np.add.at(table, tuple(np.searchsorted(steps, bars[:, [BIRTH, DEATH]]).T), bars[:, COUNT])
    born_by = counts.cumsum(axis=1, dtype=np.int32)
    dead_from = born_by[:, :, ::-1].cumsum(axis=2, dtype=np.int32)[:, :, ::-1]
    return dead_from[:, :, 1:]


def _is_measured(view: View) -> bool:
    """Whether the sweep is a scale or a shade: its units mean something, and noise makes brief cycles."""
    return view.functions[view.sweep].domain == "pair" or view.graph.kind == "image"


def _is_by_neighbors(view: View) -> bool:
    """Then the last slice, with all the outliers, deserves no favor."""
    return view.functions[1 - view.sweep].counts_neighbors


def _goes_by_area(view: View, degree: int) -> bool:
    return degree == 0 and _is_by_neighbors(view) and _is_measured(view)


def _lengths(view: View, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Of ranges of the sweep, with the whole as about 1."""
    thresholds = view.grid.oriented[view.sweep - 2]
    steps = len(thresholds)
    places = np.arange(steps) / steps
    if steps > 1 and _is_measured(view):
        places = (thresholds - thresholds[0]) / np.ptp(thresholds) * places[-1]
    early, late = places[starts], places[ends] + 0.25 / steps + np.where(ends == steps - 1, _ENDLESS, 0.0)
    if view.functions[view.sweep].domain == "pair":
        # Holes among outliers are large too, but they die soon after their birth, for their size.
        return (late - early) * (1 - early / late)
    return late - early


def _largest_boxes(view: View, degree: int) -> tuple[np.ndarray, np.ndarray]:
    """For k = 0, 1 and on: the size of the largest box that holds just k, and its (2, 2) slices and steps."""
    slices, steps = _tried(view.shape[1 - view.sweep]), _tried(view.shape[view.sweep])
    early, late = np.triu_indices(len(steps))
    spanning = np.minimum(_spanning(view, degree, slices, steps)[:, early, late], _MOST_CLASSES)
    starts, ends, count = steps[early], steps[late], len(slices)
    lengths = _lengths(view, starts, ends)
    sizes, boxes = np.zeros(_MOST_CLASSES + 1), np.zeros((_MOST_CLASSES + 1, 2, 2), int)
    for first in sorted({*range(0, count, max(1, count // _FIRST_SLICES)), count - 1}):
        held = np.minimum.accumulate(spanning[first:])  # for each last slice, and each range of the sweep
        breadths = np.arange(1, len(held) + 1) / count
        if not _is_by_neighbors(view):
            breadths[-1] += 1  # the last slice is the whole data, and goes on for ever
        if view.graph.kind == "image":  # a part of a picture has pieces that the whole has not
            breadths[:-1] = 0
        tried = np.outer(breadths if _goes_by_area(view, degree) else breadths**_BREADTH_POWER, lengths)
        np.maximum.at(sizes, held.ravel(), tried.ravel())
        more, span = np.nonzero(tried == sizes[held])
        corners = [np.full(len(more), slices[first]), starts[span], slices[first + more], ends[span]]
        boxes[held[more, span]] = np.column_stack(corners).reshape(-1, 2, 2)
    return sizes, boxes


def _lasting_count(sizes: np.ndarray) -> int:
    """The last k after which the sizes fall steeply. Where they never do, as in noise, the largest box's."""
    at_least = np.maximum.accumulate(sizes[:0:-1])[::-1]
    falls = -np.diff(at_least) / (at_least[1:] + _SHARE_OF_LARGEST * at_least[0] + _LEAST_SIZE)
    # Among many classes, a fall can be an accident of the thresholds, so it has to be steeper there.
    needed = np.maximum(
        _STEEP_FALL * np.arange(1, len(falls) + 1) ** (1 / 3), _SHARE_OF_STEEPEST * falls.max()
    )
    steep = np.flatnonzero(falls >= needed)
    return 1 + int(steep[-1] if len(steep) else sizes[1:].argmax())


@remembered
def structure(view: View, degree: int) -> Structure | None:
    """The classes of one degree that last, or `None` if there is no class anywhere."""
    if not view.betti(degree).any():
        return None
    sizes, boxes = _largest_boxes(view, degree)
    weights = np.minimum(sizes / _CLUSTER_AREA, 1) if _goes_by_area(view, degree) else sizes
    count = _lasting_count(weights) if sizes[1:].any() else 0
    if count == 0:
        return _single_cell(view, degree)
    first, last = boxes[count] if view.sweep == 1 else boxes[count, :, ::-1]
    betti = view.betti(degree)[first[0] : last[0] + 1, first[1] : last[1] + 1]
    cells = first + np.argwhere(betti == betti.min())
    wanted = (first + last) / 2 if _is_by_neighbors(view) else last.astype(float)
    wanted[view.sweep] = first[view.sweep] + _HEIGHT_IN_BOX * (last - first)[view.sweep]
    i, j = cells[(((cells - wanted) / view.shape) ** 2).sum(axis=1).argmin()].tolist()
    return Structure(
        degree, count, float(sizes[1:].max()), tuple(first.tolist()), tuple(last.tolist()), cells, (i, j)
    )


def _single_cell(view: View, degree: int) -> Structure:
    """For classes that no box holds, such as those that only a part of a picture has."""
    betti = view.betti(degree)
    i, j = np.argwhere(betti == betti.max())[-1].tolist()
    return Structure(degree, int(betti.max()), 0.0, (i, j), (i, j), np.array([[i, j]]), (i, j))


def main_structure(view: View, cavities: bool = False) -> Structure | None:
    """Of `cavities` if there are any, or else of cycles, unless they are faint and several components last.

    `None` for an empty graph.
    """
    if cavities and (hollows := structure(view, 2)):
        return hollows
    cycles = structure(view, 1)
    if cycles and (cycles.size >= _FAINT or not _is_measured(view)):
        return cycles
    components = structure(view, 0)
    return components if cycles is None or (components and components.count > 1) else cycles


def opening_cell(view: View, cavities: bool = False) -> Cell:
    found = main_structure(view, cavities)
    return found.cell if found else (view.shape[0] - 1, view.shape[1] - 1)
