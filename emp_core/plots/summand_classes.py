"""What summands are on the graph: their components, cycles or cavities at one cell."""

import numpy as np
import plotly.graph_objects as go

from emp_core.analysis import summands
from emp_core.analysis.view import Cell, View
from emp_core.plots import complexes, drawing, theme
from emp_core.plots.layout import turnable_positions
from emp_core.plots.summands import drawn_color, shown_numbers
from emp_core.plots.tables import Columns


def _table(view: View, degree: int, classes: list[summands.Class]) -> Columns:
    rows = [
        (number + 1, place, " – ".join(view.names(simplex)))
        for place, (number, simplices) in enumerate(classes, 1)
        for simplex in simplices
    ]
    names = ("summand", theme.DEGREE_NOUNS[degree], ("node", "edge", "triangle")[degree])
    return {name: [row[column] for row in rows] for column, name in enumerate(names)}


def summands_on_graph(view: View, degree: int, cell: Cell, only: int | None = None) -> go.Figure:
    """The complex at a cell, with the classes of the most lasting summands, or `only` one, in color."""
    cell, point, points = (cell[0], cell[1]), view.point(cell), turnable_positions(view.graph)
    numbers, part = shown_numbers(view, degree, only), complexes.visible(view, point)
    classes = summands.classes_at(view, degree, cell, numbers)
    traces = complexes.nodes(view, point, part, np.full(len(points), -1))
    shapes = complexes.skeleton(view, points, part, True)
    for place, (number, simplices) in enumerate(classes):
        color = drawn_color(number, degree)
        if degree == 0:
            size = drawing.node_size(min(len(points), drawing.MOST_NODES)) + 3
            nodes = drawing.sample(simplices[:, 0], drawing.MOST_NODES)
            traces.append(drawing.dots(points[nodes], color=color, size=size, opacity=1))
        elif degree == 1:
            width = max(4.5 - 0.7 * place, 2)  # so that an edge of two cycles shows both
            raised = {"layer": "above"} if points.shape[1] == 2 else {}
            shapes += [each | raised for each in drawing.lines(points[simplices], color, width)]
        else:
            shapes += drawing.surface(points[simplices], color)

    alive, note = sum(summands.region(view, degree, number)[cell] for number in numbers), part.note
    if len(classes) < alive:
        note = f"{len(classes)} of the {alive:,} {theme.DEGREE_PLURALS[degree]} are drawn. {note}"
    named = [each.simplices.ravel() for each in classes if view.graph.kind != "points"]  # which would overlap
    own = np.unique(np.concatenate([np.empty(0, int), *named]))
    return drawing.canvas(
        [*traces, *drawing.names(view.graph, points, own)],
        shapes,
        note,
        lambda: _table(view, degree, classes),
        **drawing.named_frame(view.graph, points, own),
    )
