"""The distances between all graphs, as a heatmap."""

from __future__ import annotations

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis.distances import Distances
from emp_core.plots import points, theme
from emp_core.plots.drawing import Part
from emp_core.plots.tables import Columns

MOST_SHOWN = 400  # graphs, about one for each pixel
_MOST_NUMBERED = 16


def _by_similarity(matrix: np.ndarray, graphs: np.ndarray) -> np.ndarray:
    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    if len(graphs) < 3:
        return graphs
    condensed = squareform(matrix[np.ix_(graphs, graphs)], checks=False)
    return graphs[leaves_list(linkage(condensed, "average", optimal_ordering=True))]


def _arranged(distances: Distances, by: str | None) -> tuple[np.ndarray, list[tuple[str, int]], str]:
    """The graphs in the heatmap's order, the name and size of each block of them, and a note."""
    count = len(distances.data)
    graphs = np.sort(np.random.default_rng(0).permutation(count)[:MOST_SHOWN])
    note = f"A random {len(graphs)} of the {count:,} graphs are drawn." if len(graphs) < count else ""
    if by is None:
        return _by_similarity(distances.matrix, graphs), [], note
    column = points.column_coloring(distances.data, by)
    known, values = graphs[column.is_known[graphs]], column.values
    if column.classes is None:
        blocks = {f"{by} →": known[np.argsort(values[known], kind="stable")]}
    else:
        blocks = {
            name: _by_similarity(distances.matrix, known[values[known] == position])
            for position, name in enumerate(column.classes)
        }
    parts = [*blocks.items(), ("missing", np.setdiff1d(graphs, known))]
    sizes = [(name, len(members)) for name, members in parts if len(members)]
    return np.concatenate([members for _, members in parts]), sizes, note


def distance_heatmap(distances: Distances, by: str | None = None) -> go.Figure:
    """Similar graphs are put side by side, within the classes of the column `by`; or else in its order."""
    graphs, blocks, note = _arranged(distances, by)
    shown, names = distances.matrix[np.ix_(graphs, graphs)], graphs.astype(str).tolist()
    ends = np.cumsum([0, *(size for _, size in blocks)]) - 0.5
    axis: Part = {"type": "category", "showgrid": False, "constrain": "domain", "fixedrange": True}
    if blocks:
        # Plotly would take a whole number for the name of a graph, and put the label at that graph.
        middles = ((ends[:-1] + ends[1:]) / 2 + 0.001).tolist()
        axis |= {"tickvals": middles, "ticktext": [text.label(name[:24]) for name, _ in blocks]}
    elif len(graphs) > _MOST_NUMBERED:
        axis |= {"showticklabels": False, "title": {"text": "Graphs, with similar ones side by side"}}
    line = {"type": "line", "line": {"color": "#ffffff", "width": 1.5}}
    borders = [
        line | {f"{one}0": at, f"{one}1": at, f"{other}0": ends[0], f"{other}1": ends[-1]}
        for at in ends[1:-1].tolist()
        for one, other in ("xy", "yx")
    ]
    cells = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": shown,
        "zmin": 0,
        "zmax": float(np.quantile(shown, 0.99, method="higher") or shown.max() or 1),
        "colorscale": theme.VALUE_SCALE,
        "colorbar": theme.COLORBAR,
        "hovertemplate": "Graphs %{y} and %{x}: %{z:.4~g}<extra></extra>",
    }
    if not distances.matrix.any():
        note = "All distances are 0: these graphs do not differ in this. Try another pair or degree."

    def table() -> Columns:
        first, second = np.meshgrid(graphs, graphs, indexing="ij")
        return {"first graph": first.ravel(), "second graph": second.ravel(), "distance": shown.ravel()}

    up = axis | {"autorange": "reversed", "scaleanchor": "x"}
    return theme.figure([cells], table, xaxis=axis, yaxis=up, shapes=borders, meta={"note": note})
