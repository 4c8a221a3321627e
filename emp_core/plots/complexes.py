"""Drawings of one subcomplex, with its components and cycles, or with the class that a bar stands for."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis import slices, spelling
from emp_core.analysis.cells import cavities_at, cycles_at
from emp_core.analysis.slices import Bar, Line, Row
from emp_core.analysis.view import Cell, View
from emp_core.functions.values import function_values
from emp_core.plots import drafts, drawing, molecules, theme
from emp_core.plots.drawing import Part
from emp_core.plots.layout import turnable_positions
from emp_core.plots.tables import Columns
from emp_core.topology.bifiltration import Subcomplex
from emp_core.topology.cycles import components

_FILLED_EDGES = 4_000  # past this, listing a clique complex's triangles takes longer than a click may
_FAINT_EDGES = 800
_HOVERED_EDGES = 400
_WALL_TRIANGLES = 20_000  # of one cavity
_TOURS = ([0], [0, 1], [0, 1, 2, 0], [0, 1, 2, 0, 3, 1, 2, 3])  # along all the edges of a simplex
_LARGE = drawing.Budget(drawing.MOST_NODES, drawing.MOST_EDGES, drawing.MOST_TRIANGLES)


class Visible(NamedTuple):
    """The cells of a subcomplex that get drawn, as vertex positions, and a note on the rest."""

    present: np.ndarray  # all its vertices
    vertices: np.ndarray
    edges: np.ndarray
    triangles: np.ndarray
    note: str


def can_fill(view: View, n_edges: int) -> bool:
    return not drawing.is_large_image(view.graph) and (
        n_edges <= _FILLED_EDGES or not view.module.cells.cliques
    )


def within(view: View, part: Subcomplex, budget: drawing.Budget) -> Visible:
    """As much of a subcomplex as the budget allows."""
    if drawing.is_large_image(view.graph):
        note = "Simplified drawing: pixels stand for nodes, edges and triangles. The numbers are exact."
        return Visible(part.vertices, part.vertices[:0], view.module.edges[:0], part.triangles[:0], note)
    vertices, edges = drawing.sample(part.vertices, budget.nodes), drawing.sample(part.edges, budget.edges)
    triangles = part.triangles[drawing.sample(np.arange(len(part.triangles)), budget.triangles)]
    note = drawing.simplified(
        nodes=(len(vertices), len(part.vertices)),
        edges=(len(edges), len(part.edges)),
        triangles=(len(triangles), len(part.triangles) if can_fill(view, len(part.edges)) else None),
    )
    return Visible(part.vertices, vertices, view.module.edges[edges], triangles, note)


def visible(view: View, point: tuple[float, float], budget: drawing.Budget = _LARGE) -> Visible:
    part = view.module.subcomplex(*point, triangles=False)
    return within(view, view.module.subcomplex(*point) if can_fill(view, len(part.edges)) else part, budget)


def skeleton(view: View, points: np.ndarray, part: Visible, backdrop: bool = False) -> list[Part]:
    """The triangles and edges in gray, over a faint trace of the whole graph. A busy backdrop is paler."""
    strength = 0.45 if backdrop and len(part.edges) > _HOVERED_EDGES else 1
    whole = view.graph.edge_index if view.graph.n_edges <= _FAINT_EDGES else view.graph.edge_index[:0]
    width = drawing.edge_width(max(len(part.edges), len(whole)))
    faint, gray = theme.fade(theme.NEUTRAL, 0.16), theme.fade(theme.NEUTRAL, 0.9 * strength)
    return [
        *drawing.lines(points[whole], faint, 0.7 * width),
        *molecules.bond_marks(view.graph, points, whole, faint, 0.7 * width),
        *drawing.areas(points[part.triangles], theme.fade(theme.NEUTRAL, 0.28 * strength)),
        *drawing.lines(points[part.edges], gray, width),
        *molecules.bond_marks(view.graph, points, part.edges, gray, width),
    ]


def rings(view: View, points: np.ndarray, cycles: Sequence[np.ndarray], width: float = 3) -> list[Part]:
    """Cycles in shades of H1. Several are drawn a little inside their edges, so none hides another."""
    if not cycles:
        return []
    shades, sizes = theme.DEGREE_SHADES[1], np.array([len(cycle) for cycle in cycles])
    ends = points[view.module.edges[np.concatenate(cycles)]]
    cycle_of, starts = np.repeat(np.arange(len(cycles)), sizes), sizes.cumsum() - sizes
    if len(cycles) > 1 and not molecules.is_molecule(view.graph):  # there it would look like a bond
        middles = np.add.reduceat(ends.mean(axis=1), starts) / sizes[:, None]
        mean_edges = np.add.reduceat(np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1), starts) / sizes
        inward, shifts = middles[cycle_of, None] - ends, np.minimum(0.014, 0.15 * mean_edges)[cycle_of]
        lengths = np.linalg.norm(inward, axis=2, keepdims=True) + 1e-12
        ends = ends + inward * np.minimum(0.15, shifts[:, None, None] / lengths)
    width *= 1 if len(cycles) <= 12 else 0.55
    is_buried = view.graph.n_nodes > _HOVERED_EDGES and points.shape[1] == 2
    return [
        shape | {"layer": "above"} if is_buried else shape
        for first, shade in enumerate(shades[: len(cycles)])
        for shape in drawing.lines(ends[cycle_of % len(shades) == first], shade, width)
    ]


def walls(points: np.ndarray, cavities: Sequence[np.ndarray]) -> list[Part]:
    """Cavities as their triangles, in shades of H2."""
    drawn = (each[drawing.sample(np.arange(len(each)), _WALL_TRIANGLES)] for each in cavities)
    return [
        part
        for triangles, shade in zip(drawn, itertools.cycle(theme.DEGREE_SHADES[2]))
        for part in drawing.surface(points[triangles], shade)
    ]


def marked(points: np.ndarray, simplex: np.ndarray, color: str, name: str, scale: float = 1) -> Part:
    """One simplex, from its padded vertex positions. The two kinds of mark differ in shape as well."""
    corners = points[simplex[simplex >= 0]]
    ends = color == theme.DEATH
    marker: Part = {"color": color, "size": 15 * scale, "symbol": "square-open" if ends else "circle-open"}
    trace = drawing.dots(corners[_TOURS[len(corners) - 1]], line={"width": 2}, **marker)
    trace |= {"mode": "lines+markers", "name": name, "showlegend": True}
    if points.shape[1] == 3:
        return trace | {"line": {"color": color, "width": 7 * scale}}
    return trace | {
        "line": {"color": color, "width": 3.5 * scale, "dash": "3px,4px" if ends else "solid"},
        "fill": "toself" if len(corners) == 3 else "none",
        "fillcolor": theme.fade(color, 0.3),
    }


def _entries(view: View, grades: np.ndarray, own: dict[int, np.ndarray]) -> list[list[str]]:
    """Per axis, a line for each cell: its `own` value, or else the threshold at which it enters."""
    lines = []
    for axis, function in enumerate(view.functions):
        levels = np.rint(np.minimum(grades[:, axis], 1) * view.shape[axis]).astype(int)
        values = own.get(axis, view.axes[axis].take(levels, mode="clip"))
        title = text.label(function.title) + (":" if axis in own else ": in from")
        lines.append([f"{title} {value}" for value in spelling.exactly(function, values)])
    return lines


def _grades_at(view: View, point: tuple[float, float], dimension: int) -> np.ndarray:
    """Where cells enter. One with several grades has those of the row and the column through `point`."""
    if not view.module.has_several_grades:
        return view.module.cells.grades[dimension]
    lines = (((0, point[1]), (1, 0)), ((point[0], 0), (0, 1)))
    return np.column_stack([view.module.entry_times(*line)[dimension] for line in lines])


def _hover(
    view: View, point: tuple[float, float], names: list[str], domain: str, cells: np.ndarray
) -> list[str]:
    own = {
        axis: function_values(view.graph, function.base)[cells]
        for axis, function in enumerate(view.functions)
        if function.domain == domain and not function.counts_neighbors
    }
    grades = _grades_at(view, point, 0 if domain == "node" else 1)[cells]
    headings = [f"<b>{text.label(name)}</b>" for name in names]
    return ["<br>".join(lines) for lines in zip(headings, *_entries(view, grades, own), strict=True)]


def node_colors(shades: np.ndarray) -> list[str]:
    palette = np.array([*theme.DEGREE_SHADES[0], theme.NEUTRAL])
    return palette[np.where(shades < 0, -1, shades % (len(palette) - 1))].tolist()


def nodes(view: View, point: tuple[float, float], part: Visible, shades: np.ndarray) -> list[Part]:
    """Nodes in the shade of H0 that `shades` gives each, or gray for -1, and hover targets on edges."""
    graph, points = view.graph, turnable_positions(view.graph)
    size = drawing.node_size(min(graph.n_nodes, drawing.MOST_NODES))
    if drawing.is_large_image(view.graph):
        return [drawing.pixels(points, part.present, 512, shades[part.present])]
    traces = []
    if view.graph.n_nodes <= _HOVERED_EDGES:
        absent = np.delete(np.arange(graph.n_nodes), part.present)
        unnamed = absent[~molecules.has_symbol(graph, absent)]
        traces.append(drawing.dots(points[unnamed], size=0.6 * size, color=theme.fade(theme.NEUTRAL, 0.3)))
        traces += molecules.symbols(
            graph, points, absent, molecules.symbol_size(graph), theme.fade(theme.NEUTRAL, 0.7)
        )
    if len(part.edges) <= _HOVERED_EDGES and not drafts.is_drafting():
        rows = np.flatnonzero(view.module.contains(*point)[1])
        names = [" – ".join(view.names(edge)) for edge in part.edges]
        traces.append(
            drawing.dots(points[part.edges].mean(axis=1), _hover(view, point, names, "edge", rows), opacity=0)
        )
    hover = drafts.labels(lambda: _hover(view, point, view.names(part.vertices), "node", part.vertices))
    colors = node_colors(shades[part.vertices])
    sizes = molecules.node_sizes(graph, part.vertices, size)
    traces.append(
        drawing.dots(points[part.vertices], hover, size=sizes, color=colors, opacity=1, line={"width": 0})
    )
    return traces + molecules.symbols(graph, points, part.vertices, molecules.symbol_size(graph))


def _cells_table(view: View, cell: Cell, classes: dict[str, tuple[int, np.ndarray]]) -> Columns:
    """A cell's nodes and edges, any cavities' triangles, and which of the named classes each belongs to."""
    part = view.module.subcomplex(*view.point(cell), triangles=False)
    belongs: dict[tuple[int, ...], list[str]] = {}
    for name, (degree, chain) in classes.items():
        for simplex in _simplices(view, degree, chain).tolist():
            belongs.setdefault(tuple(simplex), []).append(name)
    cells = [tuple(each) for k in (0, 1) for each in _simplices(view, k, part[k]).tolist()]
    cells += (triangles := [simplex for simplex in belongs if len(simplex) == 3])
    labels = components(view.module, *view.point(cell)) + 1

    def corners(column: str, names: Sequence[Hashable]) -> Columns:
        columns = (column, f"other {column}", f"third {column}")[: 3 if triangles else 2]
        return {
            name: [str(names[each[place]]) if place < len(each) else "" for each in cells]
            for place, name in enumerate(columns)
        }

    graph = view.graph
    return {
        "cell": [("node", "edge", "triangle")[len(each) - 1] for each in cells],
        **corners("node", graph.nodes),
        "component": labels[[each[0] for each in cells]],
        "part of": ["; ".join(belongs.get(each, [])) for each in cells],
        **({} if graph.captions is graph.nodes else corners("name", graph.captions)),
    }


def _simplices(view: View, degree: int, chain: np.ndarray) -> np.ndarray:
    """A class as (simplices, degree + 1) vertex positions."""
    return view.module.edges[chain] if degree == 1 else chain.reshape(-1, degree + 1)


def subcomplex(view: View, cell: Cell, cavities: bool = False) -> go.Figure:
    """The complex at a cell, with its components colored and a short cycle around each independent hole.

    `cavities` also colors the triangles around each of those.
    """
    cell, point, points = (cell[0], cell[1]), view.point(cell), turnable_positions(view.graph)
    found = {1: cycles_at(view, cell), **({2: cavities_at(view, cell)} if cavities else {})}
    part, notes = visible(view, point), []
    classes: dict[str, tuple[int, np.ndarray]] = {}
    traces = nodes(view, point, part, components(view.module, *point))
    for degree, chains in found.items():
        if len(chains) < (count := view.betti(degree)[cell]):
            some = f"{len(chains)} {'short' if degree == 1 else 'small'} ones" if chains else "None"
            notes.append(f"{some} of the {count:,} {theme.DEGREE_PLURALS[degree]} are drawn.")
        classes |= {f"{theme.DEGREE_NOUNS[degree]} {n}": (degree, each) for n, each in enumerate(chains, 1)}
    if not molecules.is_molecule(view.graph):
        traces += drawing.names(view.graph, points, part.present)
    hollows = walls(points, found.get(2, []))
    return drawing.canvas(
        traces,
        [*skeleton(view, points, part, bool(hollows)), *hollows, *rings(view, points, found[1])],
        " ".join([*notes, part.note]),
        lambda: _cells_table(view, cell, classes),
        **drawing.named_frame(view.graph, points, part.present),
    )


def bar_on_graph(view: View, along: Line | Row, bar: Bar, step: int | None = None) -> go.Figure:
    """A bar's component, cycle or cavity, with the cells that create and kill it.

    The complex is the one at `step` along the line, by default the last in which the bar is alive. A
    cycle or cavity is left out before its birth, and dotted after its death.
    """
    cut, (degree, index) = slices.slice_of(view, along, bar[0] == 2), bar
    step = cut.last_alive(bar) if step is None else step
    cell, stage, noun = cut.cells[step], cut.stage(bar, step), theme.DEGREE_NOUNS[degree]
    point, points, chain = view.point(cell), turnable_positions(view.graph), slices.members(view, along, bar)
    if stage == "not born yet":
        chain = chain[:0]
    part, barcode = visible(view, point), cut.barcodes[degree]
    own = np.unique(_simplices(view, degree, chain))
    shades = np.full(len(points), -1)
    shades[own] = -1 if degree else 0
    if len(part.vertices):  # the bar's own nodes are drawn even where others are left out
        shown = drawing.sample(np.intersect1d(own, part.present), drawing.MOST_NODES // 3)
        part = part._replace(vertices=np.union1d(part.vertices, shown))
    traces = nodes(view, point, part, shades)
    creates = "Will create it" if stage == "not born yet" else "Creates it"
    traces.append(marked(points, barcode.creators[index], theme.BIRTH, creates))
    if np.isfinite(barcode.deaths[index]) and stage != "not born yet":
        traces.append(marked(points, barcode.killers[index], theme.DEATH, "Kills it"))
    shapes = skeleton(view, points, part, True)
    if degree and stage == "alive":
        shapes += rings(view, points, [chain], 4) if degree == 1 else walls(points, [chain])
    elif degree:
        ends = points[_simplices(view, degree, chain)]
        ends = ends if degree == 1 else drawing.sides(ends)
        shapes += drawing.lines(ends, theme.DEGREE_COLORS[degree], 2, "dot")
    return drawing.canvas(
        [*traces, *drawing.names(view.graph, points, own)],
        shapes,
        part.note if stage == "alive" else f"The {noun} is {stage} here. {part.note}",
        lambda: _cells_table(view, cell, {f"the bar's {noun}": (degree, chain)}),
        **drawing.named_frame(view.graph, points, own),
    )
