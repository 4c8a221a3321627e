"""Things to drag over a figure of the unit square, or to move with the arrow keys (static/tools.js).

`on_change` is called on release. `follow`, with the same arguments, gives what to show on the way there:
see `pages.widgets.frames`.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from emp_core.errors import InputError, as_numbers
from emp_core.plots.worms import Worm
from pages.widgets.frames import Event, Frame, Tool

Cell = tuple[int, int]
Point = tuple[float, float]
# A path {points, closed, dashed, filled, color, width}, or a label {points: [one], label}.
Mark = dict[str, Any]

_LABEL_ROOM = 0.07


def _tool(
    state: dict[str, Any],
    read: Callable[[Event], Sequence[Any]],
    on_change: Callable[..., None],
    follow: Callable[..., Frame] | None,
) -> Tool:
    """`read` takes the callbacks' arguments from what the browser sent."""
    following = None if follow is None else lambda event: follow(*read(event))
    return Tool(state, lambda event: on_change(*read(event)), following)


def _cells(event: Event, count: int, shape: Sequence[int]) -> list[Cell]:
    cells = as_numbers("The cells", event.get("cells", ()), (count, 2))
    if ((cells < 0) | (cells >= shape)).any():
        raise InputError("That cell is outside the grid.")
    return [(int(i), int(j)) for i, j in cells]


def cell(
    shape: Sequence[int],
    chosen: Cell | None,
    on_change: Callable[[Cell], None],
    follow: Callable[[Cell], Frame] | None = None,
) -> Tool:
    """One cell of a grid of `shape`."""
    state = {"kind": "cells", "shape": list(shape), "cells": [chosen] if chosen else []}
    return _tool(state, lambda event: _cells(event, 1, shape), on_change, follow)


def row(
    rows: int,
    chosen: int | None,
    on_change: Callable[[int], None],
    follow: Callable[[int], Frame] | None = None,
) -> Tool:
    """One of `rows` rows."""
    state = {"kind": "cells", "shape": [1, rows], "cells": [] if chosen is None else [(0, chosen)]}
    return _tool(state, lambda event: _cells(event, 1, (1, rows))[0][1:], on_change, follow)


def two_cells(
    shape: Sequence[int],
    p: Cell,
    q: Cell,
    on_change: Callable[[Cell, Cell], None],
    follow: Callable[[Cell, Cell], Frame] | None = None,
    marks: Sequence[Mark] = (),
) -> Tool:
    """Two cells, over `marks` in the unit square. The cell that is nearer to the pointer moves."""
    state = {"kind": "cells", "shape": list(shape), "cells": [p, q], "marks": list(marks)}
    return _tool(state, lambda event: _cells(event, 2, shape), on_change, follow)


def line(
    angle: float,
    offset: float,
    on_change: Callable[[float, float], None],
    position: Point | None = None,
    on_tick: Callable[[], None] | None = None,
    follow: Callable[[float, float], Frame] | None = None,
) -> Tool:
    """A slice line, with a dot at `position`. `on_tick`, if given, is called a moment after each drawing."""

    def read(event: Event) -> list[float]:
        return as_numbers("The angle and offset", [event.get("angle"), event.get("offset")], (2,)).tolist()

    def on_event(event: Event) -> None:
        if "angle" in event:
            on_change(event["angle"], event["offset"])
        elif on_tick:
            on_tick()

    state = {"kind": "line", "angle": angle, "offset": offset, "position": position}
    return replace(
        _tool(state | {"playing": on_tick is not None}, read, on_change, follow), on_event=on_event
    )


def worm_marks(family: Worm, width: float, maximal: dict[float, list[int]]) -> list[Mark]:
    """Marks for `worm`: a solid worm of `width`, and a dashed one for each width in `maximal`, by rank."""
    marks: list[Mark] = []
    labels: list[Mark] = []
    last_labeled = {1: math.inf, -1: math.inf}  # labels take alternate ends, and leave each other room
    for each, ranks in maximal.items():
        points = family.outline(each) - family.center
        marks.append({"points": points.tolist(), "closed": True, "dashed": True})
        side, reach = 1 if len(labels) % 2 else -1, family.ell * each
        if last_labeled[side] - reach > _LABEL_ROOM:
            last_labeled[side] = reach
            label = f"{ranks[0]}–{ranks[-1]}" if len(ranks) > 1 else f"{ranks[0]}"
            labels.append({"points": [[side * reach, -side * reach]], "label": label})
    if width > 0:
        points = family.outline(width) - family.center
        marks.append({"points": points.tolist(), "closed": True, "filled": True})
        corner = [-family.ell * width, (family.ell - 2) * width]
        if family.ell > 1:  # a square has one lowest corner
            labels += [{"points": [corner], "label": "A"}, {"points": [corner[::-1]], "label": "B"}]
    return marks + labels


def worm(
    center: Point,
    marks: Sequence[Mark],
    on_change: Callable[[Point], None],
    follow: Callable[[Point], Frame] | None = None,
) -> Tool:
    """A center, with marks that are relative to it."""

    def read(event: Event) -> list[Point]:
        x, y = as_numbers("The center", event.get("center", ()), (2,)).clip(0, 1).tolist()
        return [(x, y)]

    return _tool({"kind": "worm", "center": center, "marks": list(marks)}, read, on_change, follow)
