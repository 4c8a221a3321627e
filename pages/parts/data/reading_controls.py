"""How an upload was read, and the controls that read it another way."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from emp_core.data.readers.options import KINDS, ROLES, SINGLE_ROLES
from emp_core.data.readers.reading import Ambiguous, Reading
from pages.parts.data.controls import Change, select
from pages.session import uploads
from pages.session.loading_plan import LoadingPlan
from pages.session.messages import escape

COLUMNS_AT_ONCE = 20
HEADERS = {True: "Names the columns", False: "Is data"}
DECIMALS = {None: "Automatic", ".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
DATE_ORDERS = {None: "Automatic", True: "Day first", False: "Month first"}
WEIGHTS = {None: "Automatic", "distances": "Distances", "similarities": "Similarities"}
SIZES = {None: "Full size", 1_000_000: "1 megapixel", 250_000: "500 × 500", 65_536: "256 × 256"}
ENCODINGS = {
    None: "Automatic",
    "utf_8": "Unicode (UTF-8)",
    "utf_16_le": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
}
ROLE_HELP = "\n".join(f"- **{role}**: {meaning}." for role, meaning in ROLES.items())


def show_failure(plan: LoadingPlan) -> None:
    question = plan.error if isinstance(plan.error, Ambiguous) else None
    with st.container(border=True):
        if question:
            _ask(plan, question)
        else:
            st.warning(f"{escape(plan.error)}  \nYour data is unchanged.", icon=":material/info:")
        if plan.files and plan.as_read is None:
            _controls(plan)
        with st.container(horizontal=True):
            _offer_to_join(plan)
            st.button("Dismiss", on_click=uploads.dismiss)


def _ask(plan: LoadingPlan, question: Ambiguous) -> None:
    st.info(f"{escape(question.doubt)}. **How should it be read?**", icon=":material/help:")
    lines = next((reading.first_lines for reading in plan.readings if reading.file == question.file), [])
    if lines:
        st.code("\n".join(lines).expandtabs(), language=None, line_numbers=True)
    files = plan.files_in_question(question.file)
    with st.container(horizontal=True, vertical_alignment="center"):
        for i, (title, options) in enumerate(question.choices.items()):
            answer = (plan, plan.with_options(files, **options))
            st.button(escape(title), f"answer-{i}", type="primary", on_click=uploads.read_again, args=answer)
        if len(set(files)) > 1:
            st.caption(f"The answer holds for {len(set(files)):,} files.")
    st.caption("Or choose the settings yourself:")


def show(plan: LoadingPlan) -> None:
    summary = plan.readings[0].describe()
    if len(plan.readings) > 1:
        kinds = Counter(KINDS.get(reading.kind or "", reading.format) for reading in plan.readings)
        summary = ", ".join(f"{count:,} × {kind}" for kind, count in kinds.items())
    with st.container(horizontal=True, vertical_alignment="top", wrap=False):
        # The label changes with every new reading, and the expander has to stay open through that.
        with st.expander(f"**How it was read** · {escape(summary)}", expanded=bool(plan.per_file)):
            _controls(plan)
        _offer_to_join(plan)


def _offer_to_join(plan: LoadingPlan) -> None:
    if before := uploads.earlier(plan):
        old = before.superseded_by(plan)
        st.button(
            f"Load it together with {escape(before.names[0])}",
            type="primary",
            help=f"In the place of {escape(old[0])}."
            if old
            else "As its node table, or as its subjects’ table.",
            on_click=uploads.join,
            args=(before, plan),
        )


def _controls(plan: LoadingPlan) -> None:
    by_file = {reading.file: reading for reading in plan.readings}
    reading, alike = plan.readings[-1 if plan.error else 0], False
    if len(by_file) > 1:
        blamed = next((file for file in by_file if str(plan.error).startswith(file)), reading.file)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            key = f"reading-file-{hash((plan.names, blamed))}"
            reading = by_file[
                st.selectbox("File", list(by_file), list(by_file).index(blamed), key=key, width=420)
            ]
            alike = len(by_file) > 2 and st.checkbox("Change all files of its kind", True)
    if len(by_file) > 1 or (plan.error and not isinstance(plan.error, Ambiguous)):
        st.caption(escape(reading.describe()))

    def change(**options: Any) -> None:
        same = [
            other for other in plan.readings if (other.format, other.kind) == (reading.format, reading.kind)
        ]
        files = [other.file for other in same] if alike else [reading.file]
        uploads.read_again(plan, plan.with_options(files, **options))

    prefix = f"{plan.token}-{list(by_file).index(reading.file)}"
    _file_options(_without_doubted(reading, plan), prefix, change)
    if reading.roles:
        _roles(reading, prefix, change)


def _without_doubted(reading: Reading, plan: LoadingPlan) -> Reading:
    """A setting in question starts empty, since choosing what a control already shows does nothing."""
    if not isinstance(plan.error, Ambiguous) or plan.error.file != reading.file:
        return reading
    asked = {name for options in plan.error.choices.values() for name in options}
    return replace(
        reading,
        kind=None if "kind" in asked else reading.kind,
        header=None if "header" in asked else reading.header,
    )


def _file_options(reading: Reading, prefix: str, change: Change) -> None:
    def offer(setting: str, label: str, options: Mapping[Any, str], value: Any, width: int) -> None:
        forgotten = {"roles": None} if setting in ("kind", "header") else {}  # they were for other columns
        key = f"{setting}-{prefix}"
        select(label, options, value, key, lambda new: change(**{setting: new}, **forgotten), width=width)

    with st.container(horizontal=True):
        if reading.kinds:
            offer("kind", "Kind", {kind: KINDS[kind] for kind in reading.kinds}, reading.kind, 270)
        if "header" in reading.settings:
            offer("header", "First row", HEADERS, reading.header, 180)
        if "decimal" in reading.settings:
            offer("decimal", "Decimal mark", DECIMALS, reading.options.decimal, 160)
        if "day_first" in reading.settings:
            offer("day_first", "Dates", DATE_ORDERS, reading.options.day_first, 160)
        if "weights" in reading.settings or "weight" in reading.roles.values():
            offer("weights", "Weights", WEIGHTS, reading.options.weights, 160)
        if "pixels" in reading.settings:
            offer("pixels", "Size", SIZES, reading.options.pixels, 200)
        if reading.variables:
            offer(
                "variable",
                "Variable",
                {name: name for name in reading.variables},
                reading.options.variable,
                200,
            )
        if "encoding" in reading.settings:
            offer("encoding", "Encoding", ENCODINGS, reading.options.encoding, 180)


def _roles(reading: Reading, prefix: str, change: Change) -> None:
    def give(column: str, role: str) -> None:
        # The column that had this role gets a new guess, so that choosing the other end swaps the two.
        settled: Mapping[Any, str] = reading.roles if reading.kind else reading.options.roles
        kept = {name: old for name, old in settled.items() if old != role or role not in SINGLE_ROLES}
        change(roles=kept | {column: role})

    columns, start = list(reading.roles), 0
    if len(columns) > COLUMNS_AT_ONCE:
        start = st.selectbox(
            "Columns",
            range(0, len(columns), COLUMNS_AT_ONCE),
            format_func=lambda first: f"{first + 1} to {min(first + COLUMNS_AT_ONCE, len(columns))}",
            width=180,
        )
    st.caption("The role of each column, and its first values", help=ROLE_HELP)
    with st.container(horizontal=True):
        for i, column in list(enumerate(columns))[start : start + COLUMNS_AT_ONCE]:
            with st.container(width=150, gap="xxsmall"):
                select(
                    escape(column[:40]),
                    {role: role for role in ROLES},
                    reading.roles[column],
                    f"role-{i}-{prefix}",
                    lambda role, column=column: give(column, role),
                )
                cells = (row[i] if len(row[i]) <= 16 else f"{row[i][:16]}…" for row in reading.preview)
                st.caption("  \n".join(escape(cell) or "·" for cell in cells))
