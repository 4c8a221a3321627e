"""Download buttons, and the names of their files."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import astuple, is_dataclass
from functools import partial
from typing import Any

import streamlit as st

from emp_core.analysis.view import View
from pages.session import shown

_LONGEST_PART = 60  # bytes. Four times this, and a suffix, stay within the 255 that file systems allow.


def _stem(words: str, most_bytes: int) -> str:
    plain = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", words)).strip("_")
    return plain.encode()[:most_bytes].decode(errors="ignore")


def file_name(title: str, ending: str) -> str:
    """`ending` is a suffix, such as `.csv`, or a last word with its suffix."""
    stem = _stem(title, 3 * _LONGEST_PART) or "data"
    return stem + ending if ending.startswith(".") else f"{stem}_{ending}"


def _option(name: str, value: Any) -> str:
    """One argument of a plot function in words, or nothing if it only says that a thing is absent."""
    if value is None or value is False or (name, value) == ("level", 1):
        return ""
    if value is True:
        return name
    if name == "degree":
        return f"H{value}"
    if isinstance(value, str):
        return value
    if is_dataclass(value) and not isinstance(value, type):
        name, value = type(value).__name__.lower(), astuple(value)
    return f"{name} {value}".replace("-", "minus ")


def figure_name(title: str, source: Any) -> str:
    """Without a suffix: the data, what the figure is, and the arguments that tell it from its like."""
    seen = shown.so_far()
    data, what = seen.data, title
    options: Mapping[str, Any] = source.keywords if isinstance(source, partial) else {}
    view = source.args[0] if isinstance(source, partial) and source.args else None
    if data and isinstance(view, View):
        data += "" if seen.graph is None else f" graph {seen.graph}"
        pair = " x ".join(re.sub("^(node|edge):", "", name) for name in view.grid.functions)
        what = f"{source.func.__name__} {pair}"
        if len(view.grid.functions) > 2:
            options = {**options, "layer": view.layer}
    details = " ".join(_option(name, value) for name, value in options.items())
    parts = [_stem(data, _LONGEST_PART), _stem(what, 2 * _LONGEST_PART), _stem(details, _LONGEST_PART)]
    return "_".join(filter(None, parts)) or "figure"


def button(label: str, content: Any, name: str, help: str) -> None:
    st.download_button(label, content, name, help=help, icon=":material/download:", on_click="ignore")
