"""Summands as colored regions of the grid."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis import summands
from emp_core.analysis.slices import Line
from emp_core.analysis.view import Cell, View
from emp_core.plots import drawing, heatmaps, theme
from emp_core.plots.drawing import Part
from emp_core.plots.tables import Columns

COLORS = ("#7a5cd6", "#19b3b3", "#d94f70", "#7fae1b", "#d9a520", "#8c6d4f", "#e58fd8")
_FOOTNOTES = {"interval": "", "no interval": "*", "not split": "?"}
_NUDGE = 0.003  # between outlines that would hide each other


def color_of(number: int) -> str:
    """Gray for the summands that do not lead."""
    return COLORS[number] if 0 <= number < summands.LEADING else theme.NEUTRAL


def shown_numbers(view: View, degree: int, only: int | None) -> tuple[int, ...]:
    return tuple(summands.leading(view, degree)) if only is None else (only,)


def drawn_color(number: int, degree: int) -> str:
    """One that does not lead is only ever drawn alone, in its degree's color."""
    return COLORS[number] if number < summands.LEADING else theme.DEGREE_COLORS[degree]


def _runs(inside: np.ndarray) -> np.ndarray:
    """(runs, 3): the row, start and end of each run of cells."""
    steps = np.diff(np.pad(inside, ((0, 0), (1, 1))).astype(np.int8))
    return np.column_stack([np.argwhere(steps > 0), np.argwhere(steps < 0)[:, 1]])


def _fill(inside: np.ndarray, color: str) -> list[Part]:
    i, low, high = _runs(inside).T
    corners = np.array([[i, low], [i + 1, low], [i + 1, high], [i, high]]).transpose(2, 0, 1)
    return drawing.areas(corners / inside.shape, color)


def _border(inside: np.ndarray) -> np.ndarray:
    """(segments, 2, 2) in the unit square."""
    sides = []
    for step, cells in ((1, inside), (-1, inside.T)):
        at, low, high = _runs(np.diff(np.pad(cells, ((1, 1), (0, 0))), axis=0)).T
        sides.append(np.array([[at, low], [at, high]]).transpose(2, 0, 1)[..., ::step])
    return np.concatenate(sides) / inside.shape


def _label(view: View, degree: int, number: int) -> str:
    return f"{number + 1}{_FOOTNOTES[summands.summand(view, degree, number).kind]}"


def _key(view: View, degree: int, numbers: list[int]) -> Part:
    entries = [
        f'<span style="color:{drawn_color(n, degree)}">■</span>{_label(view, degree, n)}' for n in numbers
    ]
    kinds = {summands.summand(view, degree, number).kind for number in numbers}
    return heatmaps.key(
        "  ".join(
            entries + [f" {mark} {kind}" for kind, mark in _FOOTNOTES.items() if mark and kind in kinds]
        )
    )


def _badges(view: View, degree: int, regions: dict[int, np.ndarray]) -> list[Part]:
    """Each summand's number where its region is least crowded, clear of the others and of the first cell."""

    def around(cell: Cell) -> np.ndarray:
        near = (
            np.abs(np.arange(size) - at) <= 0.05 * size for size, at in zip(view.shape, cell, strict=True)
        )
        return np.outer(*near)

    crowd = np.sum([counts > 0 for counts in regions.values()], axis=0)
    is_free, badges = np.ones(view.shape, bool), []
    crowd[around(summands.typical_cell(view, degree, min(regions)))] += len(regions)
    for number, counts in regions.items():
        if (room := (counts > 0) & is_free).any():
            cell = summands.heart(room, crowd == crowd[room].min())
            is_free &= ~around(cell)
            x, y = view.point(cell)
            style = {
                "bgcolor": drawn_color(number, degree),
                "font": {"color": "#ffffff", "size": 11},
                "borderpad": 1,
            }
            words = f"<b>\u00a0{_label(view, degree, number)}\u00a0</b>"
            badges.append({"text": words, "x": x, "y": y, "showarrow": False, **style})
    return badges


def _cells(view: View, degree: int, regions: dict[int, np.ndarray]) -> Part:
    """The classes of all other summands in gray. It carries every cell's hover label."""
    others, lines = view.betti(degree) - sum(regions.values()), np.full(view.shape, "", object)
    for number, counts in regions.items():
        words = [f"Summand {number + 1}: {count}<br>" if count else "" for count in range(counts.max() + 1)]
        lines += np.array(words, object)[counts]
    trace = heatmaps.trace(others, "%{text}Other summands: %{z}", *heatmaps.rulers(view))
    highest = max(int(others.max()), 1)
    scale = [
        (0, 0.05),
        (0.5 / highest, 0.05),
        (0.5 / highest + 1e-9, 0.25),
        (1, 0.6 if highest > 1 else 0.25),
    ]
    gray = [(at, theme.fade(theme.NEUTRAL, opacity)) for at, opacity in scale]
    return trace | {"text": lines.T, "colorscale": gray, "zmin": 0, "zmax": highest, "showscale": False}


def _note(view: View, degree: int, only: int | None) -> str:
    parts = summands.decomposition(view, degree).summands
    notes = []
    if only is None and len(parts) > summands.LEADING:
        notes.append(f"The {summands.LEADING} most lasting of {len(parts):,} have colors. The rest are gray.")
    if whole := [part for part in parts if not part.is_indecomposable]:
        generators = sum(len(part.generators) for part in whole)
        notes.append(
            f"Too large to split in time: {text.count(len(whole), 'block')} of {generators:,} generators."
        )
    return " ".join(notes)


def _table(view: View, degree: int, regions: dict[int, np.ndarray]) -> Columns:
    own = {
        f"summand {number + 1} ({summands.summand(view, degree, number).kind})": counts.ravel()
        for number, counts in regions.items()
    }
    others = view.betti(degree) - sum(regions.values())
    return heatmaps.columns(*heatmaps.rulers(view)) | own | {"other summands": others.ravel()}


def summand_regions(
    view: View, degree: int = 1, only: int | None = None, cells: Sequence[Cell] = (), line: Line | None = None
) -> go.Figure:
    """The most lasting summands, or `only` one, counted from 0. `cells` and `line` are marked on it.

    One that is no interval has a star and a dashed border, and is darker where it has several classes.
    """
    regions = {number: summands.region(view, degree, number) for number in shown_numbers(view, degree, only)}
    shapes = []
    for place, (number, counts) in enumerate(regions.items()):
        color, border = (
            drawn_color(number, degree),
            _border(counts > 0) * (1 - 2 * place * _NUDGE) + place * _NUDGE,
        )
        dash = "solid" if summands.summand(view, degree, number).is_interval else "5px,3px"
        shapes += _fill(counts > 0, theme.fade(color, 0.22)) + _fill(counts > 1, theme.fade(color, 0.35))
        shapes += drawing.lines(border, color, 1.8, dash)
    marks = [heatmaps.box(cell, view.shape) for cell in cells]
    marks += [heatmaps.outline(line.ends(), False)] if line else []
    labels = [drawing.notice(f"No {theme.DEGREE_PLURALS[degree]} anywhere")]
    if regions:
        labels = [_key(view, degree, list(regions)), *_badges(view, degree, regions)]
    return theme.figure(
        [_cells(view, degree, regions)],
        lambda: _table(view, degree, regions),
        shapes=[shape | {"layer": "above"} for shape in shapes] + marks,
        annotations=labels,
        margin={"t": 26, "r": 18},
        meta={"note": _note(view, degree, only)},
        **heatmaps.axes(view),
    )
