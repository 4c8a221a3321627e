"""Things to drag over a figure of the unit square, or to move with the arrow keys (static/tools.js)."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from emp_core.plots.worms import Worm
from pages.widgets.figures import Event, Tool

Cell = tuple[int, int]
Point = tuple[float, float]

_LABEL_ROOM = 0.07


def cell(shape: Sequence[int], chosen: Cell | None, on_change: Callable[[Cell], None]) -> Tool:
    """One cell of a grid of `shape`."""
    state = {"kind": "cells", "shape": list(shape), "cells": [chosen] if chosen else []}
    return Tool(state, lambda event: on_change(tuple(event["cells"][0])))


def row(rows: int, chosen: int | None, on_change: Callable[[int], None]) -> Tool:
    """One of `rows` rows."""
    return cell((1, rows), None if chosen is None else (0, chosen), lambda new: on_change(new[1]))


def two_cells(shape: Sequence[int], p: Cell, q: Cell, on_change: Callable[[Cell, Cell], None]) -> Tool:
    """Two cells. The one nearer to the pointer moves."""
    state = {"kind": "cells", "shape": list(shape), "cells": [p, q]}
    return Tool(state, lambda event: on_change(*map(tuple, event["cells"])))


def line(
    angle: float,
    offset: float,
    on_change: Callable[[float, float], None],
    position: Point | None = None,
    on_tick: Callable[[], None] | None = None,
) -> Tool:
    """A slice line, with a dot at `position`. `on_tick`, if given, is called a moment after each drawing."""

    def on_event(event: Event) -> None:
        if "angle" in event:
            on_change(event["angle"], event["offset"])
        elif on_tick:
            on_tick()

    state = {"kind": "line", "angle": angle, "offset": offset, "position": position}
    return Tool({**state, "playing": on_tick is not None}, on_event)


def worm_marks(family: Worm, width: float, maximal: dict[float, list[int]]) -> list[dict[str, Any]]:
    """Marks for `worm`: a solid worm of `width`, and a dashed one for each width in `maximal`, by rank."""
    marks: list[dict[str, Any]] = []
    labels: list[dict[str, Any]] = []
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


def worm(center: Point, marks: Sequence[dict[str, Any]], on_change: Callable[[Point], None]) -> Tool:
    """A center, with marks relative to it: {points, closed, dashed, filled}, or {points: [one], label}."""
    state = {"kind": "worm", "center": center, "marks": list(marks)}
    return Tool(state, lambda event: on_change(tuple(event["center"])))
