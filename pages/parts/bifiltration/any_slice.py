"""A line of any non-negative slope through the grid, its barcode, and the complex growing along it."""

from functools import partial
from typing import Any

import streamlit as st

from emp_core import plots
from emp_core.analysis.slices import Bar, Line, opening_line, opening_step, slice_of
from emp_core.analysis.summands import prepare
from emp_core.analysis.view import View
from emp_core.glossary import define
from emp_core.plots.theme import DEGREE_NAMES
from pages.session import jobs, settings
from pages.session.messages import calm
from pages.session.state import Choice
from pages.widgets import bars, betti, figures, frames, tools
from pages.widgets.pickers import degree_picker

HINT = "Drag the line, or one of its ends to turn it. Click a bar to see it on the graph."
HELP = f"{define('slice')} On the heatmap, the left and right keys turn the line, and up and down move it."


def show(choice: Choice, view: View) -> None:
    left, middle, right = st.columns([1.08, 1, 1.08])
    with left:
        plane, controls = st.container(), st.container(gap="xsmall")
    switches = controls.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
    with switches:
        degree = degree_picker(view.degrees)
        help = f"Give each bar the color of its summand. {define('summand')}"
        colored = degree if settings.toggle("Summands", "summands", help=help) else None
    cavities, is_placed = degree == 2, {"angle", "offset"} & settings.changed().keys()
    usual = Line() if is_placed else betti.opening(view, partial(opening_line, cavities=cavities), cavities)
    with switches, st.popover("Type the line", type="tertiary"):
        line = _line_controls(usual)
    if colored is not None:
        with plane:
            jobs.compute("split", (view.key, degree), partial(prepare, view, degree), "Splitting the module")
        prepare(view, degree)  # so that the cache holds it for a drag
    settings.reset_when((choice.key, choice.index, line), "line_bar", "step")
    position = on_tick = None
    with middle, calm():
        cut = bars.slice_of(view, line, cavities)
        last = len(cut.cells) - 1
        usual_step = betti.opening(view, partial(opening_step, along=line, cavities=cavities), cavities)
        bar, step = bars.chosen_bar(cut, "line_bar"), settings.bounded("step", usual_step, 0, last)
        playing = st.session_state.get("playing") == (view.key, line) and step < last
        position, on_tick = (
            cut.points[step].tolist(),
            partial(settings.put, step=step + 1) if playing else None,
        )

        def pick(new: Bar | None) -> None:
            settings.put(line_bar=new, step=cut.last_alive(new) if new else step)

        def play() -> None:
            st.session_state["playing"] = None if playing else (view.key, line)
            settings.put(step=step if playing or (step < last and "step" in settings.changed()) else 0)

        if playing:
            settings.skip_url()
        else:
            st.session_state.pop("playing", None)
        panels = bars.panels(view, line, step, bar, cavities, colored)
        with st.container(gap="xsmall"):
            bars.show_bars(panels, "barcode", pick, figures.fit(0.54, 200))
            bars.show_bars(panels, "diagram", pick, figures.fit(0.46, 200))
        with right, st.container(gap="xsmall"):
            drawn = bars.show_graph(panels, figures.fit(0.74, 230, 260))
            settings.number(
                st.slider,
                "Step along the line",
                "step",
                step,
                0,
                last,
                help="The cells that the line crosses, in turn.",
            )
            with st.container(
                horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"
            ):
                bars.bar_picker(cut, bar, pick)
                st.button(
                    "Pause" if playing else "Play",
                    key="play",
                    icon=":material/pause:" if playing else ":material/play_arrow:",
                    help="Walk along the line and watch the complex grow.",
                    on_click=play,
                )
            if bar and drawn:
                with controls, frames.area("story"):
                    bars.tell_bar(view, line, bar)
    frame = partial(follow, view, cavities=cavities, colored=colored)
    options: dict[str, Any] = {
        "height": figures.fit(0.68, 210, 260),
        "tool": tools.line(line.angle, line.offset, _move, position, on_tick, frame),
        "marks": {"line": line},
    }
    with plane:
        if colored is None:
            betti.show(view, degree, "plane", **options)
        else:
            regions = partial(plots.summand_regions, view, degree=degree)
            help = f"{define('summand')} The line cuts each region in the bars of that color."
            figures.show(regions, "plane", f"Summands of {DEGREE_NAMES[degree]}", help=help, **options)


def follow(
    view: View, angle: float, offset: float, cavities: bool = False, colored: int | None = None
) -> frames.Frame:
    line = Line(angle, offset)
    step = opening_step(view, line, cavities)
    tool = tools.line(angle, offset, _move, slice_of(view, line).points[step].tolist())
    return {**bars.panels(view, line, step, None, cavities, colored), "plane": tool, "story": None}


def _move(angle: float, offset: float) -> None:
    settings.put(angle=angle, offset=offset)


def _line_controls(usual: Line) -> Line:
    angle = settings.bounded("angle", float(usual.angle), 0.0, 90.0)
    reach = Line(angle).reach
    offset = settings.bounded("offset", usual.offset, -reach, reach)
    st.number_input(
        "Angle",
        0.0,
        90.0,
        step=5.0,
        format="%g",
        help="In degrees. At 90 the first function is held, as in a row of EMP; at 0, the second.",
        **settings.bind("angle", angle, lambda new: _move(new, offset)),
    )
    st.number_input(
        "Offset",
        -reach,
        reach,
        step=0.02,
        format="%g",
        help="How far the line passes to the upper left of the grid's middle, with the grid's side as 1.",
        **settings.bind("offset", offset, lambda new: _move(angle, new)),
    )
    return Line(angle, offset)
