"""Noise against the bounds that hold, and the slice that jumps where none does."""

from __future__ import annotations

import plotly.graph_objects as go

from emp_core import text
from emp_core.analysis import noise as probing
from emp_core.analysis.noise import NOISES, USUAL
from emp_core.analysis.surfaces import surface_features
from emp_core.analysis.view import View
from emp_core.errors import check_choice
from emp_core.features import noise as trials
from emp_core.features.landscapes import lattice_steps
from emp_core.plots import comparison, heatmaps, theme
from emp_core.plots.heatmaps import Ruler

_PERCENT = {"tickformat": ".3~%", "fixedrange": True}


def noise_curve(view: View, probe: str, noise: float = USUAL, degree: int = 1, draw: int = 0) -> go.Figure:
    """The largest change at each amount of noise, and the bound. The point at `noise` is marked."""
    changes, bounds = probing.response(view, probe, degree, draw).changes, probing.bounds(view, probe)
    kind = probing.PROBES[probe]
    rule = (
        f"{'Bound' if kind.is_bounded else 'No bound'}: {'noise' if kind.on_raw_grades else 'noise + step'}"
    )
    line = {"type": "scatter", "x": NOISES, "hovertemplate": "Noise %{x:.3~%}: %{y:.3~%}"}
    shaded = {"fill": "tozeroy", "fillcolor": theme.fade(theme.NEUTRAL, 0.13)} if kind.is_bounded else {}
    traces = [
        line
        | {"name": rule, "y": bounds, "mode": "lines", **shaded}
        | {"line": {"color": theme.NEUTRAL, "dash": "solid" if kind.is_bounded else "dot", "width": 1.5}},
        line
        | {"name": "Change", "y": changes, "mode": "lines+markers", "cliponaxis": False}
        | {"line": {"color": theme.DEGREE_COLORS[degree]}},
        {
            "type": "scatter",
            "mode": "markers",
            "x": [noise],
            "y": [changes[probing.step_of(noise)]],
            "cliponaxis": False,
        }
        | {"marker": {"color": theme.INK, "symbol": "circle-open", "size": 13, "line": {"width": 2}}}
        | {"showlegend": False, "hoverinfo": "skip"},
    ]
    return theme.figure(
        traces,
        lambda: {"noise": NOISES, "largest change": changes, rule.lower(): bounds},
        xaxis={"title": {"text": "Noise, of the range"}, "range": [-0.002, NOISES[-1] + 0.004], **_PERCENT},
        yaxis={"range": [0, 1.06 * max(changes.max(), bounds.max())], **_PERCENT},
        legend={"itemclick": False, "itemdoubleclick": False, "traceorder": "reversed", "font": {"size": 11}},
    )


def noise_map(view: View, probe: str, noise: float = USUAL, degree: int = 1, draw: int = 0) -> go.Figure:
    """Where the summary moves: with noise less without. Full color is the bound, unless it is passed."""
    moves = probing.moves(view, probe, noise, degree, draw)
    xs, ys = view.axes[0], surface_features(view, "landscape").positions
    if probing.PROBES[probe].on_raw_grades:
        shares = lattice_steps(trials.CENTERS)
        xs, ys = (
            axis[0] + sign * span * shares
            for axis, sign, span in zip(view.axes, view.grid.signs, trials.ranges(view.grid), strict=True)
        )
    style = heatmaps.diverging(moves, probing.bounds(view, probe)[probing.step_of(noise)])
    style["colorbar"] = theme.COLORBAR | {"tickformat": ".3~%"}
    across, up = map(Ruler.of, view.functions, (xs, ys))
    return heatmaps.heatmap(moves, f"H{degree} change", across, up, style)


def noisy_slice(view: View, probe: str, noise: float = USUAL, degree: int = 1, draw: int = 0) -> go.Figure:
    """The row of the EMP landscape that changes most, without the noise and with it."""
    check_choice("probe", probe, [name for name, kind in probing.PROBES.items() if not kind.on_raw_grades])
    found, row = (
        probing.response(view, probe, degree, draw),
        probing.outcome(view, probe, noise, degree, draw).row,
    )
    curves = {"Without noise": found.clean[row], "With noise": found.noisy[probing.step_of(noise), row]}
    xs = surface_features(view, "landscape").positions
    traces = [
        {"type": "scatter", "mode": "lines", "name": name, "x": xs, "y": curve}
        | {"line": {"color": color, "dash": dash}, "hovertemplate": "%{x:.6~g}: %{y:.3~%}"}
        for (name, curve), color, dash in zip(
            curves.items(), comparison.COLORS, ("solid", "dash"), strict=True
        )
    ]
    return theme.figure(
        traces,
        lambda: {f"sweep: {view.functions[1].name}": xs, **curves},
        xaxis={
            "title": {"text": text.label(view.title(1))},
            "autorange": "reversed" if view.functions[1].descending else True,
        },
        yaxis={"rangemode": "nonnegative", **_PERCENT},
        legend={"font": {"size": 11}},
    )
