"""One meaning per color, and the look that every figure shares.

Backgrounds are transparent and every color reads on white and on near-black, so one figure serves
both themes. The hues are taken from Okabe and Ito's palette for color-blind readers.
"""

import math
from collections.abc import Sequence
from typing import Any

# Plotly uses pandas if `sys.modules` has it, even while another thread is only halfway through its import.
import pandas  # noqa: F401
import plotly.graph_objects as go

from emp_core.analysis import spelling
from emp_core.functions.registry import Function
from emp_core.plots import drafts
from emp_core.plots.tables import Table

H0 = "#1f7fd0"  # components
H1 = "#e2680c"  # cycles
H2 = "#9b4dd6"  # cavities
BIRTH = "#009e73"  # what creates a class: generators, creating simplices
DEATH = "#cc5fa0"  # what ends one: relations, killing simplices, the simplex that stops a worm
SYZYGY = "#c9a800"  # second syzygies
NEUTRAL = "#8a8f9c"  # the complex itself, baselines
INK = "#20242e"  # text and whatever is selected; the dashboard swaps in its theme's text color

DEGREE_COLORS = (H0, H1, H2)
DEGREE_NAMES = ("H₀", "H₁", "H₂")
DEGREE_NOUNS = ("component", "cycle", "cavity")
DEGREE_PLURALS = ("components", "cycles", "cavities")
# Shades that tell one class from the next.
DEGREE_SHADES = (
    (H0, "#63c5ee", "#5a4fcf", "#2aa5b8", "#9fa8f5", "#3d5f9e"),
    (H1, "#f5b227", "#c23b22", "#f59a78", "#a3691a"),
    (H2, "#cf9bf2", "#6a2c9e", "#b57ab8"),
)
CLASS_COLORS = ("#7a5cd6", "#7fae1b", "#8c6d4f", "#19b3b3", "#d94f70", "#6b7a8f", "#d9b84a", "#b58fe0")
VALUE_SCALE = "Viridis"  # a function's values, scores
DIFFERENCE_SCALE = ((0, CLASS_COLORS[0]), (0.5, "rgba(138,143,156,0.08)"), (1, CLASS_COLORS[1]))

SOLID_SCALES = (  # by degree, for 3-D surfaces, which cannot be translucent
    ((0, "#c3c7d1"), (0.15, "#93bde4"), (0.6, H0), (1, "#12599c")),
    ((0, "#c3c7d1"), (0.15, "#efb88d"), (0.6, H1), (1, "#a84300")),
    ((0, "#c3c7d1"), (0.15, "#cdabe9"), (0.6, H2), (1, "#64249a")),
)
_PLAIN_COUNTS = 12


def fade(color: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def degree_scale(degree: int, zero: float = 0.0) -> list[tuple[float, str]]:
    """For an amount of one degree. Gray, up to the share `zero`, tells none from a little."""
    color, gray = DEGREE_COLORS[degree], fade(NEUTRAL, 0.08)
    return [(0, gray), (zero, gray), (zero + 1e-9, fade(color, 0.16 + 0.84 * zero)), (1, fade(color, 1))]


def count_scale(degree: int, highest: float) -> list[tuple[float, str]]:
    """For whole numbers. Large ones are compressed, or a few rings would pale beside a burst of noise."""
    scale = degree_scale(degree, zero=0.5 / highest)
    if highest <= _PLAIN_COUNTS:
        return scale
    counts = [2**power for power in range(math.ceil(math.log2(highest)))]
    strengths = [0.16 + 0.84 * math.log1p(count) / math.log1p(highest) for count in counts]
    steps = [
        (count / highest, fade(DEGREE_COLORS[degree], round(strength, 3)))
        for count, strength in zip(counts, strengths, strict=True)
    ]
    return [*scale[:-1], *steps, scale[-1]]


def ticks(
    positions: Sequence[float], values: Sequence[float], most: int = 7, function: Function | None = None
) -> dict[str, Any]:
    """Axis settings that show at most `most` of the values, with the first and the last."""
    last = len(values) - 1
    step = max(1, -(-last // (most - 1)))
    chosen = [*range(0, last - (step * 2 // 3), step), last]
    return {
        "tickvals": [positions[i] for i in chosen],
        "ticktext": spelling.briefly(function, [values[i] for i in chosen]),
    }


_AXIS = {
    "automargin": True,
    "gridcolor": fade(NEUTRAL, 0.18),
    "zeroline": False,
    "title": {"standoff": 6, "font": {"size": 13}},
}
_SCENE_AXIS = {"gridcolor": fade(NEUTRAL, 0.35), "showbackground": False, "tickfont": {"size": 10}}
_TEMPLATE = {
    "layout": {
        "font": {"family": '"Source Sans", "Source Sans Pro", sans-serif', "size": 12, "color": INK},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "colorway": CLASS_COLORS,
        "hovermode": "closest",
        "hoverlabel": {"align": "left", "bgcolor": "#2b303c", "font": {"color": "#ffffff"}},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "scene": {"xaxis": _SCENE_AXIS, "yaxis": _SCENE_AXIS, "zaxis": _SCENE_AXIS},
    }
}
COLORBAR = {"thickness": 8, "outlinewidth": 0, "xpad": 4, "ypad": 0, "tickfont": {"size": 11}}


def figure(traces: Sequence[Any] = (), table: Table | None = None, **layout: Any) -> go.Figure:
    """A figure in the shared look, from traces and a layout given as nested dicts.

    `table` gives the numbers behind it, if they are not simply its points: see `figure_table`.

    Plotly's validation takes longer than all the mathematics behind a click, so it is left to the
    tests. Without it there are no shortcuts: write `title={"text": ...}`, not `title=...`.
    """
    spec = {"data": list(traces), "layout": {"template": _TEMPLATE, **layout}}
    if drafts.is_drafting():
        return spec
    made = go.Figure(spec, _validate=False)
    for part in (made, made.layout, *made.data):
        part._validate = True  # so that a user's later edits have their shortcuts
    made._table = table
    return made


def note_of(figure: go.Figure) -> str:
    """What a figure says that it leaves out, from `meta={"note": ...}`."""
    return meta.get("note", "") if isinstance(meta := figure.layout.meta, dict) else ""
