"""What the chosen data holds: a drawing, its sizes, classes and attributes, and the reader's notes."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
import streamlit as st

from emp_core import text
from emp_core.data.dataset import Dataset
from emp_core.data.overview import AttributeSummary, attribute_summaries, class_counts
from emp_core.data.readers.dates import as_dates
from emp_core.data.windows import time_names
from emp_core.functions.registry import parse
from emp_core.plots.graphs import graph_values
from pages.parts.data import preparing
from pages.parts.data.controls import when_changed
from pages.session import jobs, settings, state, uploads
from pages.session.messages import calm, escape
from pages.session.source import Source
from pages.widgets import figures

MOST_ROWS = 100
NOUNS = {
    "graph": ("graph", "node"),
    "points": ("point cloud", "point"),
    "image": ("image", "pixel"),
    "complex": ("graph", "node"),
}


def show_drawing(choice: state.Choice) -> None:
    drawable = [name for name in choice.source.usable if parse(name).domain in ("node", "edge")]
    function = None
    if drawable:
        settings.reset_when(uploads.behind(choice.source).family or choice.source.key, "color")
        function = settings.choose(
            st.selectbox,
            "Color by",
            "color",
            drawable,
            parse(choice.functions[0]).base,
            format_func=lambda name: parse(name).title,
            help="Any function of the nodes or of the edges. Hover over the drawing for exact values.",
        )
    figures.show(
        partial(graph_values, choice.graph, function),
        "graph",
        parse(function).title if function else "The nodes and edges of the complex",
        help=parse(function).help if function else "",
        height=figures.fit(reserved=370 if choice.source.files else 310, least=320),
    )


def show_facts(source: Source) -> None:
    data = source.data
    st.subheader(escape(source.title), anchor=False)
    if source.sample:
        st.caption(escape(source.sample.description))
    elif source.is_loadable:
        st.caption("Rename, download or delete it under [Your work](#your-work).")
    st.markdown(_sizes(source))
    if time_names(data):
        st.caption(
            "These edges have times. The Collection page cuts them into windows and shows what changes."
        )
    with calm():
        preparing.show(source)
    if data.notes:
        st.info("\n".join(f"- {escape(note)}" for note in data.notes))

    classes, columns, attributes = jobs.compute("overview", source.key, partial(_overview, data), "Counting")
    if classes:
        rows = [(label, f"{count:,}", f"{count / len(data):.0%}") for label, count in classes.items()]
        _table(("Class", f"{NOUNS[data[0].kind][0].capitalize()}s", "Share"), rows)
    if columns:
        _table(("Column", "Values", "Missing"), columns)
    if attributes:
        _table(("Attribute", "Values", "Function"), [_attribute_row(a, source) for a in attributes])
    _coordinates(source, attributes)


def _overview(data: Dataset) -> tuple[dict[str, int], list[tuple[str, str, str]], list[AttributeSummary]]:
    """The classes, the table's other columns, and the attributes."""
    are_measured = data.labels is not None and data.labels.dtype.kind == "f"
    classes = {} if are_measured else class_counts(data)
    shown = [name for name in data.columns if not (classes and name == data.label_column)]
    return classes, [_column_row(name, data.columns[name]) for name in shown], attribute_summaries(data)


def _column_row(name: str, values: np.ndarray) -> tuple[str, str, str]:
    is_number = values.dtype.kind in "biuf"
    present = values[~np.isnan(values)] if is_number else values[values.astype(bool)]
    distinct = list(dict.fromkeys(present.tolist()))
    if is_number and len(distinct) > 3:
        shown = _span(name, min(distinct), max(distinct))
    else:
        shown = _examples([text.number(value) for value in sorted(distinct)] if is_number else distinct[:4])
    return name, shown, f"{len(values) - len(present):,}" if len(present) < len(values) else ""


def _examples(values: Sequence[object]) -> str:
    shown = ", ".join(map(str, values if len(values) <= 3 else [*values[:3], "…"]))
    return shown if len(shown) <= 24 else f"{shown[:22]}…"


def _span(name: str, lowest: float, highest: float) -> str:
    ends = as_dates(name, np.array([lowest, highest])) or [text.number(lowest), text.number(highest)]
    return " to ".join(dict.fromkeys(ends))


def _sizes(source: Source) -> str:
    data, kind = source.data, source.data[0].kind
    is_volume = kind == "image" and len(data[0].coordinate_names) == 3
    whole, part = ("volume", "voxel") if is_volume else NOUNS[kind]
    columns = [(part, data.sizes[:, 0]), ("edge", data.sizes[:, 1])][: 1 if kind == "points" else 2]
    if len(data) == 1:
        counts = [text.count(int(sizes[0]), noun) for noun, sizes in columns]
        if (cells := data[0].cells) is not None:
            counts.append(text.count(len(cells.triangles), "triangle"))
        return f"**{' · '.join(counts)}**"
    labeled = "labeled"
    if data.labels is None:
        labeled = (
            f"with a table of {text.count(len(data.columns), 'column')}"
            if data.columns
            else "no class labels"
        )
    each = [
        f"{sizes[0]:,} {noun}s"
        if sizes.min() == sizes.max()
        else f"{sizes.min():,} to {sizes.max():,} {noun}s (mean {sizes.mean():,.1f})"
        for noun, sizes in columns
    ]
    return f"**{text.count(len(data), whole)}, {labeled}**  \nEach has {' and '.join(each)}."


def _attribute_row(attribute: AttributeSummary, source: Source) -> tuple[str, str, str]:
    name = f"{attribute.element}:{attribute.name}"
    if attribute.span is None:
        return name, _examples(attribute.examples), "no: text"
    span = _span(attribute.name, *attribute.span)
    if attribute.gaps:
        return name, span, f"no: {attribute.gaps:,} missing or infinite"
    return name, span, "yes" if name in source.usable else "no"


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    """As Markdown, which needs no pandas."""
    rows = list(rows)
    lines = [headings, ["---"] * len(headings), *([escape(cell) for cell in row] for row in rows[:MOST_ROWS])]
    with st.container(height=400 if len(rows) > 12 else "content", border=False):
        st.markdown("\n".join(f"| {' | '.join(line)} |" for line in lines), width="stretch")
        if len(rows) > MOST_ROWS:
            st.caption(f"And {len(rows) - MOST_ROWS:,} more.")


def _coordinates(source: Source, attributes: list[AttributeSummary]) -> None:
    names = [a.name for a in attributes if a.element == "node" and f"node:{a.name}" in source.usable]
    if names in ([], ["label"]) or source.data[0].kind == "image":
        return
    chosen = [name for name in source.data[0].coordinate_names if name in names]
    st.multiselect(
        "Coordinates for codensity, Rips and alpha",
        names,
        chosen,
        help="These node attributes place the nodes as points. A latitude and a longitude lie on the globe.",
        **when_changed(f"coordinates-{source.key}", chosen, lambda new: uploads.prepare(source, points=new)),
    )
