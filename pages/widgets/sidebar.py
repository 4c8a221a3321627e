"""The one sidebar: data, graph, the pair of functions and the grid."""

import streamlit as st

from emp_core import text
from emp_core.features.grid import RULES
from pages.session import catalog, jobs, settings, shown, state, uploads
from pages.session.messages import escape, numbered_if_repeated
from pages.widgets.pickers import function_picker

_LISTED_GRAPHS = 300


def show() -> None:
    if notice := st.session_state.pop("notice", None):
        st.toast(escape(notice), duration="long")
    _data()
    choice = state.current()
    if st.session_state.setdefault("sidebar-choice", choice.key) != choice.key:
        st.session_state["sidebar-choice"] = choice.key
        jobs.stop_automatic()
    settings.reset_when(choice.key, "line_bar", "row_bar", "step")
    shown.so_far().data = choice.source.title
    shown.so_far().graph = choice.index if len(choice.data) > 1 else None
    with st.sidebar.container(gap="xsmall"):
        _subset(choice)
        _graph(choice)
        _pair(choice)
        _grid(choice)
    if jobs.running_elsewhere():
        with st.sidebar:
            _running_jobs()


def _data() -> None:
    titles, key = catalog.source_titles(), catalog.source_key()
    if settings.get("data", key) != key:
        st.info(
            f"This link names data that is not here, so {escape(titles[key])} is shown instead. Saved work "
            "belongs to the browser that made it, until it is deleted or expires. To send it to someone, "
            "download its project on the Data page.",
            icon=":material/info:",
        )
        catalog.choose_data(key)
    settings.put(data=key)
    st.sidebar.selectbox(
        "Data",
        list(titles),
        format_func=numbered_if_repeated(titles),
        help="A sample, or data that you uploaded on the Data page. Nobody else can see your uploads.",
        **settings.bind("data", key, catalog.choose_data),
    )


def _subset(choice: state.Choice) -> None:
    def show_all() -> None:
        uploads.prepare(choice.source, only=None)
        settings.put(graph=None)

    if "only" in choice.source.options:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.caption(f"A subset of {text.count(len(choice.data), 'graph')}")
            st.button("Use all", type="tertiary", on_click=show_all)


def _graph(choice: state.Choice) -> None:
    data, graph = choice.data, choice.graph
    help = f"Which of the {len(data):,} graphs the pictures show, counted from 0. All share one grid."
    facts = [text.count(graph.n_nodes, "point" if graph.kind == "points" else "node")]
    if graph.kind != "points":
        facts.append(text.count(graph.n_edges, "edge"))
    if len(data) > _LISTED_GRAPHS:
        settings.number(st.number_input, "Graph", "graph", 0, 0, len(data) - 1, help=help)
        facts += choice.about(choice.index)
    elif len(data) > 1:
        settings.choose(
            st.selectbox,
            "Graph",
            "graph",
            range(len(data)),
            choice.index,
            format_func=choice.describe,
            help=help,
        )
    about = escape(choice.source.sample.description) if choice.source.sample else None
    st.caption(escape(" · ".join(facts)), help=about)


def _pair(choice: state.Choice) -> None:
    first, second = choice.functions
    function_picker(
        "First function",
        "first",
        choice.source,
        first,
        "Runs along the horizontal axis. EMP holds it at each threshold in turn, to cut slices.",
    )
    function_picker(
        "Second function",
        "second",
        choice.source,
        second,
        "Runs along the vertical axis. EMP sweeps it within each slice, to get a barcode.",
    )
    st.button(
        "Swap",
        icon=":material/swap_vert:",
        width="stretch",
        help="Exchange the two functions.",
        on_click=lambda: settings.put(first=second, second=first),
    )


def _grid(choice: state.Choice) -> None:
    st.space("xxsmall")
    axes = choice.source.lesson.axes if choice.source.lesson else {}
    if axes:
        help = "On: the thresholds that the lesson used. Off: thresholds fitted to this example."
        settings.toggle("The lesson's grid", "lesson_grid", True, help=help)
    if not (choice.lesson_grid and all(name in axes for name in choice.functions)):
        _thresholds(choice)
    _triangles(choice)


def _thresholds(choice: state.Choice) -> None:
    settings.number(
        st.slider,
        "Resolution",
        "resolution",
        choice.resolution,
        *state.RESOLUTIONS,
        help="The most thresholds on each axis. A function with fewer distinct values may get fewer.",
    )
    settings.choose(
        st.selectbox,
        "Thresholds",
        "thresholds",
        RULES,
        choice.thresholds,
        format_func={"auto": "Automatic", "quantile": "Quantiles", "uniform": "Evenly spaced"}.get,
        help="Quantiles let about as many nodes or edges enter at each step. Automatic uses them for "
        "node and edge functions. It spaces an image's shades evenly, and distances evenly from 0 to the "
        "last scale at which something happens.",
    )


def _triangles(choice: state.Choice) -> None:
    settings.toggle(
        "Fill triangles",
        "cliques",
        choice.source.cliques,
        help="On: three joined nodes make a filled triangle, which is no cycle (the clique complex). "
        "Off: only nodes and edges, so a cycle never dies.",
    )


@st.fragment(run_every=1.0)
def _running_jobs() -> None:
    running = jobs.running_elsewhere()
    if not running:  # this ends the polling, and lets a finished upload in
        st.rerun()
    for job in running:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.caption(f"{escape(job.label)}: {job.fraction:.0%}")
            st.button("Stop", key=f"sidebar-stop-{id(job)}", type="tertiary", on_click=job.stop)
