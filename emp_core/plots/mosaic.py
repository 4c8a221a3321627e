"""The grid of subcomplexes: small drawings in one layout, each with its Betti numbers."""

import numpy as np
import plotly.graph_objects as go

from emp_core.analysis.cells import tiles
from emp_core.analysis.view import Cell, View
from emp_core.plots import drawing, heatmaps, molecules, theme
from emp_core.plots.complexes import visible
from emp_core.plots.heatmaps import Ruler
from emp_core.plots.layout import positions
from emp_core.plots.tables import Columns

_PER_TILE = drawing.Budget(nodes=160, edges=320, triangles=220)
_DIAMOND = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
_RASTER = 56
_SYMBOL_SIZE = 8


def subcomplex_grid(view: View, most: int = 6, cell: Cell | None = None) -> go.Figure:
    """The complex at up to about `most` thresholds of each function. `cell` is marked if it is drawn."""
    xs, ys = tiles(view, most)
    shape = np.array([len(xs), len(ys)])
    betti = [view.betti(degree)[np.ix_(xs, ys)] for degree in (0, 1)]
    # A drawing keeps its proportions in a long, thin tile.
    size = np.minimum(np.array([0.8, 0.68]) / shape, 0.9 / shape.max())
    points = (positions(view.graph) - 0.5) * size
    as_pixels = drawing.is_large_image(view.graph)

    nodes, edges, triangles, traces, elements, simplified = [], [], [], [], [], as_pixels
    for i, j in np.ndindex(*shape):
        part = visible(view, view.point((xs[i], ys[j])), _PER_TILE)
        placed = points + (np.array([i, j]) + np.array([0.5, 0.42])) / shape
        nodes.append(placed[part.vertices[~molecules.has_symbol(view.graph, part.vertices)]])
        edges.append(placed[part.edges])
        strokes = molecules.further_strokes(view.graph, placed, part.edges)
        edges[-1] = np.concatenate([edges[-1], *strokes])
        triangles.append(placed[part.triangles])
        if as_pixels:
            traces.append(drawing.pixels(placed, part.present, _RASTER))
        elements += molecules.symbols(view.graph, placed, part.vertices, _SYMBOL_SIZE, theme.H0)
        simplified |= bool(part.note)

    if elements:  # in one trace, since each costs the browser milliseconds
        traces.append(
            elements[0]
            | {key: [each for tile in elements for each in tile[key]] for key in ("x", "y", "text")}
        )

    radius = np.clip(0.085 / np.sqrt(max(len(nodes[-1]), 1)), 0.011, 0.04) / shape.max()
    if molecules.is_molecule(view.graph):
        radius /= 2
    shapes = [
        *drawing.areas(np.concatenate(triangles), theme.fade(theme.NEUTRAL, 0.4)),
        *drawing.lines(np.concatenate(edges), theme.NEUTRAL, 1 if len(edges[-1]) < 120 else 0.5),
        *drawing.areas(np.concatenate(nodes)[:, None] + 1.3 * radius * _DIAMOND, theme.H0),
    ]
    shapes = [each | {"layer": "above"} for each in shapes]
    if cell and cell[0] in xs and cell[1] in ys:
        shapes.append(heatmaps.box((xs.index(cell[0]), ys.index(cell[1])), (len(xs), len(ys))))

    across, up = map(Ruler.at, heatmaps.rulers(view), (xs, ys))
    background = heatmaps.trace(betti[1], "Components: %{customdata[2]}, cycles: %{z}", across, up)
    background |= {
        "zmin": 0,
        "zmax": int(betti[1].max()) or 1,
        "colorscale": [(0, theme.fade(theme.NEUTRAL, 0.08)), (1, theme.fade(theme.H1, 0.2))],
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "customdata": np.dstack([background["customdata"], betti[0].T]),
    }

    def table() -> Columns:
        return heatmaps.columns(across, up) | {f"betti {degree}": betti[degree].ravel() for degree in (0, 1)}

    return theme.figure(
        [background, *traces, _numbers(betti, 0), _numbers(betti, 1)],
        table,
        shapes=shapes,
        xaxis=across.axis(most + 1),
        yaxis=up.axis(most + 1),
        meta={"note": "The small drawings are simplified. The numbers are exact." if simplified else ""},
    )


def _numbers(both: list[np.ndarray], degree: int) -> drawing.Part:
    """Components in each tile's upper left corner, and cycles in its upper right one."""
    betti, digits = both[degree], sum(len(str(each.max())) for each in both)
    corners = (np.argwhere(betti >= 0) + np.array([(0.07, 0.93)[degree], 0.96])) / betti.shape
    return {
        "type": "scatter",
        "mode": "text",
        "x": corners[:, 0],
        "y": corners[:, 1],
        "text": [f"<b>{value}</b>" if value else "0" for value in betti.ravel()],
        "textposition": ("bottom right", "bottom left")[degree],
        "textfont": {"color": theme.DEGREE_COLORS[degree], "size": min(12, 100 // digits)},
        "hoverinfo": "skip",
        "showlegend": False,
    }
