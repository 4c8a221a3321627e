"""A timed graph's windows: their timeline, its changes, and the nodes in a window's cycles."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from emp_core import plots, text
from emp_core.analysis import slices
from emp_core.analysis.cells import cycles_at
from emp_core.analysis.timeline import Timeline
from emp_core.analysis.view import Cell, View
from emp_core.data import windows
from emp_core.functions.suitable import degrees_of
from emp_core.learn.changes import Change
from emp_core.plots import stacks
from pages.parts.collection import features
from pages.session import jobs, navigation, settings, shown
from pages.session.messages import calm, escape
from pages.session.state import Choice
from pages.widgets import figures, group_test, tools, windowing
from pages.widgets.frames import Frame, Panel
from pages.widgets.pickers import degree_picker

HELP = "the topology of a timed graph, window by window, with its largest changes."

_FRAME_SECONDS = 0.5
_MOST_FRAMES = 80
_CYCLES_SHOWN = 3


def applies(choice: Choice) -> bool:
    return bool(windows.time_names(choice.data)) or windows.spans(choice.data) is not None


def show(choice: Choice, toolbar: DeltaGenerator) -> None:
    if windows.spans(choice.data) is None:
        st.markdown("These edges have times. Cut them into windows to see how the graph changes.")
        with st.container(width=380):
            windowing.controls(choice.source)
        return
    with toolbar:
        summary = features.pick(choice)
        degree = degree_picker(degrees_of(choice.data, choice.functions, choice.cliques))
        with st.popover(escape(f"Windows: {choice.data.options.get('window', '')}")):
            windowing.controls(choice.source)
    beyond_size = settings.get("beyond_size", False)
    line = Timeline(group_test.stack_of(choice, summary, degree), beyond_size)
    changes = jobs.compute("changes", line.key, lambda: line.changes, "Looking for changes")
    if changes and "graph" not in settings.changed():
        settings.put(graph=changes[0].window)
        st.rerun()
    shown.tell("Largest changes", " ".join(map(str, changes)) or "None")

    is_playing = st.session_state.get("time-playing", (None, 0))[0] == line.key
    with toolbar:
        st.button(
            "Pause" if is_playing else "Play",
            key="time-play",
            icon=":material/pause:" if is_playing else ":material/play_arrow:",
            help="Play the surface through time.",
            on_click=_pause
            if is_playing
            else partial(st.session_state.update, {"time-playing": (line.key, -1)}),
        )
    with st.container(gap="xsmall"):
        words, switch = st.columns([3.6, 1], vertical_alignment="center", gap="xsmall")
        with words:
            _say_change(choice, line)
        if beyond_size or any(change.goes_with_size for change in changes):
            switch.toggle(
                "Look past the volume",
                help="Look for changes only in what a window's number of edges does not explain.",
                **settings.bind(
                    "beyond_size", beyond_size, lambda on: settings.put(beyond_size=on, graph=None)
                ),
            )
        if is_playing:
            st.fragment(partial(_play, line, degree), run_every=_FRAME_SECONDS)()
        else:
            _still(choice, line, degree, toolbar)


def _say_change(choice: Choice, line: Timeline) -> None:
    if change := line.nearest_change(choice.index):
        st.markdown(f"**Change {line.changes.index(change) + 1} of {len(line.changes)}.** {escape(change)}")
    if f"edge:{choice.data.options.get('time')}" in (name.removesuffix(":desc") for name in choice.functions):
        st.caption("The time itself differs in every window. For the time within one, choose “elapsed”.")


def _surface(line: Timeline, window: int, degree: int) -> Panel:
    graph = line.stack.data[window]
    sizes = f"{text.count(graph.n_nodes, 'node')}, {text.count(graph.n_edges, 'edge')}"
    call = partial(plots.window_surface, line, window=window, degree=degree)
    return Panel(
        call, f"{stacks.layer_name(line.stack, degree)} in window {window}", f"{graph.name}: {sizes}"
    )


def _show_timeline(line: Timeline, window: int, degree: int, is_playing: bool = False) -> None:
    def follow(cell: Cell) -> Frame:
        return {"window-surface": _surface(line, cell[0], degree), "window-complex": None}

    def choose(cell: Cell) -> None:
        st.session_state.pop("time-playing", None)
        settings.put(graph=cell[0])

    figures.show(
        partial(plots.timeline, line),
        "timeline",
        "Timeline",
        help="The mean of each window's surface, and its number of edges, scaled to their peaks. "
        "Numbered lines mark where the whole surface changes most, and for longest; a dotted one may be "
        "noise. Click or drag to choose a window, or use the arrow keys.",
        height=figures.fit(0.38, 340, 150),
        tool=tools.cell((len(line.stack.data), 1), (window, 0), choose, None if is_playing else follow),
        marks={"window": window},
    )


_HEIGHT = figures.fit(0.62, 340, 210)
_SURFACE_HELP = "This window's surface, on the color scale of all windows."


def _still(choice: Choice, line: Timeline, degree: int, toolbar: DeltaGenerator) -> None:
    stack, window = line.stack, choice.index
    shape = stack.heatmaps.values.shape[2:]
    settings.reset_when((stack.key, degree), "t_cell")
    cell = settings.point("t_cell", line.telling_cell(window, degree), [size - 1 for size in shape])
    chooser = tools.cell(shape, cell, lambda new: settings.put(t_cell=new))
    toolbar.button(
        "Open",
        icon=":material/arrow_forward:",
        help="Show this window and cell on the Bifiltration page. The other pages show the window too.",
        on_click=partial(navigation.open_page, "bifiltration", cell=stack.grid_cell(cell), view=None),
    )
    _show_timeline(line, window, degree)
    left, middle, right = st.columns([1, 1, 1.15], gap="xsmall")
    with left:
        help = f"{_SURFACE_HELP} Click a cell to see its complex."
        panel = _surface(line, window, degree)
        figures.show(panel, "window-surface", help=help, height=_HEIGHT, tool=chooser, marks={"cell": cell})
    with middle:
        change = line.nearest_change(window)
        figures.show(
            partial(plots.change_surface, line, window=change.window if change else window, degree=degree),
            "change-surface",
            f"What changed{f' at window {change.window}' if change else ''}",
            subtitle=_sides(change) if change else "",
            help="Green cells rose at the change, and purple ones fell. Click one for its complex.",
            height=_HEIGHT,
            tool=chooser,
            marks={"cell": cell},
        )
    with right, calm():
        view, at = choice.view(), stack.grid_cell(cell)
        help = "The window's complex at the chosen cell, with its cycles in orange. Hover for a node's name."
        call, where = partial(plots.subcomplex, view, cell=at), stacks.describe(stack, cell)
        if not figures.show(call, "window-complex", "Its complex", subtitle=where, help=help, height=_HEIGHT):
            return
    _say_cycles(choice.view(), stack.grid_cell(cell))


def _sides(change: Change) -> str:
    return f"Mean of {text.count(len(change.after), 'window')} after − {len(change.before):,} before"


def _say_cycles(view: View, cell: Cell) -> None:
    cycles = sorted(cycles_at(view, cell), key=len, reverse=True)
    spelled = [escape(slices.spell(view, 1, edges, 20)) for edges in cycles[:_CYCLES_SHOWN]]
    total = int(view.betti(1)[cell])
    heading = text.count(total, "cycle") + (", such as" if total > len(spelled) > 0 else "")
    if len(spelled) > 1:
        st.markdown("  \n".join([f"**{heading}:**", *spelled]))
    else:
        st.markdown(f"**{heading}:** {spelled[0]}" if spelled else f"**{heading} at this cell.**")


def _pause() -> None:
    _, window = st.session_state.pop("time-playing", (None, None))
    if window is not None:
        settings.put(graph=max(window, 0))


def _play(line: Timeline, degree: int) -> None:
    """One frame. Only this fragment runs, so a frame costs little more than its heatmap."""
    key, window = st.session_state.get("time-playing", (None, 0))
    last = len(line.stack.data) - 1
    if key != line.key or window == last:
        _pause()
        st.rerun()
    window = min(window + 1 + (last // _MOST_FRAMES if window >= 0 else 0), last)
    st.session_state["time-playing"] = key, window
    _show_timeline(line, window, degree, is_playing=True)
    with st.columns([1, 1.6, 1])[1]:
        figures.show(_surface(line, window, degree), "window-surface", help=_SURFACE_HELP, height=_HEIGHT)
