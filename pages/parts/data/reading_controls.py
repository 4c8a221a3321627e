"""How an upload was read, and the controls that read it another way."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from emp_core.data.readers.options import KINDS, ROLES, SINGLE_ROLES
from emp_core.data.readers.reading import Reading
from pages.session import uploads
from pages.session.messages import escape

COLUMNS_AT_ONCE = 20
HEADERS = {True: "Names the columns", False: "Is data"}
DECIMALS = {None: "Automatic", ".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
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

Change = Callable[..., None]


def show_failure(upload: uploads.Upload) -> None:
    with st.container(border=True):
        st.warning(f"{escape(upload.error)}  \nYour data is unchanged.", icon=":material/info:")
        if any(reading.kinds or reading.settings for reading in upload.readings):
            _controls(upload)
        with st.container(horizontal=True):
            _offer_to_join(upload)
            st.button("Dismiss", on_click=uploads.dismiss)


def show(upload: uploads.Upload) -> None:
    summary = upload.readings[0].describe()
    if len(upload.readings) > 1:
        kinds = Counter(KINDS.get(reading.kind or "", reading.format) for reading in upload.readings)
        summary = ", ".join(f"{count:,} × {kind}" for kind, count in kinds.items())
    with st.container(horizontal=True, vertical_alignment="top", wrap=False):
        # The label changes with every new reading, and the expander has to stay open through that.
        with st.expander(f"**How it was read** · {escape(summary)}", expanded=bool(upload.per_file)):
            _controls(upload)
        _offer_to_join(upload)


def _offer_to_join(upload: uploads.Upload) -> None:
    if before := uploads.earlier(upload):
        st.button(
            f"Load it together with {escape(before.names[0])}",
            type="primary",
            help="As the node table or the class labels of your previous upload.",
            on_click=uploads.join,
            args=(before, upload),
        )


def _controls(upload: uploads.Upload) -> None:
    by_file = {reading.file: reading for reading in upload.readings}
    reading, alike = upload.readings[-1 if upload.error else 0], False
    if len(by_file) > 1:
        blamed = next((file for file in by_file if str(upload.error).startswith(file)), reading.file)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            key = f"reading-file-{hash((upload.names, blamed))}"
            reading = by_file[
                st.selectbox("File", list(by_file), list(by_file).index(blamed), key=key, width=420)
            ]
            alike = len(by_file) > 2 and st.checkbox("Change all files of its kind", True)
    if len(by_file) > 1 or upload.error:
        st.caption(escape(reading.describe()))

    def change(**options: Any) -> None:
        per_file = dict(upload.per_file)
        for other in upload.readings if alike else [reading]:
            if (other.format, other.kind) == (reading.format, reading.kind):
                merged = per_file.get(other.file, {}) | options
                per_file[other.file] = {name: value for name, value in merged.items() if value is not None}
        uploads.read_again(upload, per_file)

    prefix = f"{upload.token}-{list(by_file).index(reading.file)}"
    _file_options(reading, prefix, change)
    if reading.roles:
        _roles(reading, prefix, change)


def _select(label: str, options: Mapping[Any, str], value: Any, key: str, then: Change, **style: Any) -> None:
    choices = {title: choice for choice, title in options.items()}

    def changed() -> None:
        # Streamlit can call this for a widget that is gone, with the value that it was drawn with.
        title = st.session_state.get(key)
        if title in choices and choices[title] != value:
            then(choices[title])

    position = list(options).index(value) if value in options else None
    st.selectbox(label, list(choices), index=position, key=key, on_change=changed, **style)


def _file_options(reading: Reading, prefix: str, change: Change) -> None:
    def offer(setting: str, label: str, options: Mapping[Any, str], value: Any, width: int) -> None:
        forgotten = {"roles": None} if setting in ("kind", "header") else {}  # they were for other columns
        key = f"{setting}-{prefix}"
        _select(label, options, value, key, lambda new: change(**{setting: new}, **forgotten), width=width)

    with st.container(horizontal=True):
        if reading.kinds:
            offer("kind", "Kind", {kind: KINDS[kind] for kind in reading.kinds}, reading.kind, 300)
        if "header" in reading.settings:
            offer("header", "First row", HEADERS, reading.header, 180)
        if "decimal" in reading.settings:
            offer("decimal", "Decimal mark", DECIMALS, reading.options.decimal, 160)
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
                _select(
                    escape(column[:40]),
                    {role: role for role in ROLES},
                    reading.roles[column],
                    f"role-{i}-{prefix}",
                    lambda role, column=column: give(column, role),
                )
                cells = (row[i][:16] + "…" * (len(row[i]) > 16) for row in reading.preview)
                st.caption("  \n".join(escape(cell) or "·" for cell in cells))
