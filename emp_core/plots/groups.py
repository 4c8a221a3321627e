"""A group test: where the groups differ, and the graphs behind one cell."""

import numpy as np
import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis.groups import Groups
from emp_core.analysis.view import Cell
from emp_core.errors import check_whole
from emp_core.learn.differences.result import GroupTest
from emp_core.plots import heatmaps, stacks, theme
from emp_core.plots.drawing import Part


def outlines(groups: Groups, degree: int) -> list[Part]:
    """Shapes on the unit square, round the cells that hold up after correction."""
    held = groups.test.significant[groups.stack.layer(degree)]
    padded, (m, n) = np.pad(held, 1), held.shape
    upright = (
        f"M{i / m:.4f},{j / n:.4f}V{(j + 1) / n:.4f}"
        for i, j in np.argwhere(np.diff(padded[:, 1:-1], axis=0))
    )
    level = (
        f"M{i / m:.4f},{j / n:.4f}H{(i + 1) / m:.4f}" for i, j in np.argwhere(np.diff(padded[1:-1], axis=1))
    )
    path = "".join([*upright, *level])
    return [{"type": "path", "path": path, "line": {"color": theme.INK, "width": 1.5}}] if path else []


def contrast(test: GroupTest) -> str:
    """What `difference` is, in words."""
    if len(test.groups) == 2:
        return " − ".join(
            str(name) if isinstance(name, str) else f"{test.by} {name}" for name in reversed(test.groups)
        )
    return "highest group − lowest" if test.groups else f"slope with {test.by}"


def group_difference(groups: Groups, degree: int = 1, cell: Cell | None = None) -> go.Figure:
    """The difference once the covariates are allowed for, with the cells that hold up outlined."""
    stack, test = groups.stack, groups.test
    values, p_values = (each[stack.layer(degree)] for each in (test.difference, test.cell_p_values))
    style = (
        heatmaps.diverging(values) if len(test.groups) < 3 else heatmaps.shading(degree, values.max(), False)
    )
    shapes = outlines(groups, degree) + ([] if cell is None else [heatmaps.box(cell, values.shape)])
    name = f"{stacks.value_name(stack.summary, degree)}, {contrast(test)}"
    return stacks.heatmap(stack, values, name, style, shapes, p_values)


def group_values(groups: Groups, cell: Cell, degree: int = 1) -> go.Figure:
    """Every graph's value in one cell, as it is and not adjusted. `customdata` is the graph's position."""
    stack, question = groups.stack, groups.question
    surfaces = stack.heatmaps.values[:, stack.layer(degree)]
    for at, size in zip(cell, surfaces.shape[1:], strict=True):
        check_whole("A cell's index", at, 0, size - 1)
    values, by, positions = surfaces[question.rows, *cell], question.by, stack.rows[question.rows]
    name, across = stacks.value_name(stack.summary, degree), by.values.astype(float)
    axis: Part = {"title": {"text": text.label(by.name)}}
    colors: str | list[str] = theme.DEGREE_COLORS[degree]
    means = []
    if by.classes is not None:
        colors = [theme.CLASS_COLORS[each % len(theme.CLASS_COLORS)] for each in by.values]
        across += np.random.default_rng(0).uniform(-0.3, 0.3, len(across))
        ticks = [text.label(f"{each} ({size:,})") for each, size in groups.test.groups.items()]
        axis |= {"tickvals": list(range(len(ticks))), "ticktext": ticks, "showgrid": False}
        for at in range(len(ticks)):
            mean = float(values[by.values == at].mean())
            line = {"color": theme.INK, "width": 2}
            means.append(
                {"type": "line", "x0": at - 0.38, "x1": at + 0.38, "y0": mean, "y1": mean, "line": line}
            )
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": across,
        "y": values,
        "customdata": positions.tolist(),
        "text": [text.label(stack.data[each].name) for each in positions],
        "marker": {"color": colors, "size": 7 if len(values) < 500 else 4, "opacity": 0.7},
        "hovertemplate": f"<b>Graph %{{customdata}}</b> %{{text}}<br>{name}: %{{y:.4~g}}<extra></extra>",
    }
    return theme.figure(
        [dots],
        lambda: {"graph": positions, by.name: stack.data.columns[by.name][positions], name: values},
        xaxis=axis,
        yaxis={"title": {"text": name}},
        shapes=means,
    )
