"""Settings that live in the URL, and the widgets that show them.

A setting survives page switches, reloads and the back button, and travels with a link. Its text
comes from outside, so every read checks it and falls back to the default.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.session.messages import escape

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)

_ROUNDING = 0.005  # of a value that was dragged to its limit


@dataclass
class _Store:
    values: dict[str, str] = field(default_factory=dict)
    in_url: dict[str, str] | None = None
    outdated: list[dict[str, str]] = field(default_factory=list)  # URLs that the browser may still be sending
    paused: bool = False
    replaced: dict[str, object] = field(default_factory=dict)  # widgets' earlier values, until the run ends
    linked: set[str] = field(default_factory=set)  # settings that are as a link gave them
    refused: dict[str, str] = field(default_factory=dict)  # those of them that could not be used
    contexts: dict[tuple[str, ...], Hashable] = field(default_factory=dict)


def _store() -> _Store:
    return st.session_state.setdefault("settings", _Store())


def read_url() -> None:
    """Adopt the URL if the visitor changed it, by opening a link or going back. Page switches empty it."""
    store, url = _store(), st.query_params.to_dict()
    if url in store.outdated and not _is_going_back():  # a poll that left before the new URL had arrived
        return
    store.outdated.clear()
    if store.in_url is None or (url and url != store.in_url and store.values == store.in_url):
        store.values, store.in_url = url, dict(url)
        store.linked = set(url)
        keep_all()


def write_url() -> None:
    store = _store()
    store.replaced.clear()
    _say_refused(store)
    if store.paused:
        store.paused = False
        return
    if store.in_url and store.in_url != store.values:
        store.outdated.append(store.in_url)
    store.in_url = dict(store.values)
    if st.query_params.to_dict() != store.values:
        st.query_params.from_dict(store.values)


def refuse(name: str) -> None:
    """Note that a setting cannot be used as it is. If it came with a link, the visitor is told, once."""
    store = _store()
    if name in store.linked and name in store.values:
        store.linked.remove(name)
        store.refused[name] = store.values[name]


def _say_refused(store: _Store) -> None:
    if store.refused:
        listed = ", ".join(f"{name}={value[:40]}" for name, value in store.refused.items())
        message = f"This link has values that cannot be used here, so the page chose others: {listed}"
        st.toast(escape(message), icon=":material/link_off:", duration="long")
        store.refused.clear()


def skip_url() -> None:
    """Leave the URL as it is after this run, so that an animation does not fill the browser's history."""
    _store().paused = True


def changed() -> dict[str, str]:
    """The settings as the URL holds them."""
    return dict(_store().values)


def get(name: str, default: Value) -> Value:
    """A setting, read as the type of `default`: text, a flag, a number or a tuple of numbers."""
    try:
        return _parse(_store().values[name], default)
    except (KeyError, ValueError, OverflowError):
        refuse(name)
        return default


def put(**values: object) -> None:
    """Change settings; `None` returns one to its default. Call it in a callback, or before its widget."""
    _store().linked -= values.keys()
    for name, value in values.items():
        if value is None:
            _store().values.pop(name, None)
        else:
            _store().values[name] = _format(value)


def reset_when(context: Hashable, *names: str) -> None:
    """Return settings to their defaults whenever `context` changes, as a chosen cell when the grid does."""
    contexts = _store().contexts
    if contexts.setdefault(names, context) != context:
        contexts[names] = context
        put(**dict.fromkeys(names))


def keep_all() -> None:
    """Take the settings as belonging together, as those of a link do, so that none is reset."""
    _store().contexts.clear()


def chosen(name: str, options: Iterable[Value], default: Value | None = None) -> Value:
    """The option that a setting names; otherwise `default`, or else the first."""
    by_text = {_format(option): option for option in options}
    fallback = by_text.get(_format(default), next(iter(by_text.values())))
    if get(name, "") not in by_text:
        refuse(name)
    return by_text.get(get(name, ""), fallback)


def bounded(name: str, default: Number, lowest: Number, highest: Number) -> Number:
    given = get(name, default)
    if not lowest - _ROUNDING <= given <= highest + _ROUNDING:
        refuse(name)
    return min(max(given, lowest), highest)


def point(name: str, default: tuple[Number, Number], highest: Sequence[Number]) -> tuple[Number, Number]:
    """Two numbers, each from 0 to its highest: a cell of a grid, or a center."""
    given = get(name, default)
    x, y = (min(max(at, type(at)(0)), top) for at, top in zip(given, highest, strict=True))
    if (x, y) != given:
        refuse(name)
    return x, y


def choose(
    widget: Callable[..., Any],
    label: str,
    name: str,
    options: Iterable[Value],
    default: Value | None = None,
    **style: Any,
) -> Value:
    """Show `st.selectbox`, `st.radio`, `st.segmented_control` or `st.select_slider` for a setting."""
    options = list(options)
    value = chosen(name, options, default)
    if widget is st.segmented_control:
        style["required"] = True
    widget(label, options=options, **bind(name, value), **style)
    return value


def number(
    widget: Callable[..., Any],
    label: str,
    name: str,
    default: Number,
    lowest: Number,
    highest: Number,
    **style: Any,
) -> Number:
    """Show `st.slider` or `st.number_input` for a setting."""
    value = bounded(name, default, lowest, highest)
    if lowest == highest:  # Streamlit refuses a slider without a range
        highest, style["disabled"] = highest + 1, True
    widget(label, min_value=lowest, max_value=highest, **bind(name, value), **style)
    return value


def toggle(label: str, name: str, default: bool = False, **style: Any) -> bool:
    value = get(name, default)
    st.toggle(label, **bind(name, value), **style)
    return value


def bind(name: str, value: object, on_change: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """Widget arguments that show `value`, and hand a new one to `on_change` or else store it."""
    key = f"setting-{name}"
    handle = on_change or (lambda new: put(**{name: new}))
    replaced = _store().replaced
    if st.session_state.get(key, value) != value:
        replaced[key] = st.session_state[key]
    st.session_state[key] = value  # on every run, since a widget that is mounted anew starts empty

    def on_any_change() -> None:
        # A progress bar's poll carries every widget's value, and may have left before `value` arrived.
        # If the page was meanwhile run again from its middle, Streamlit makes the two one whole run.
        if _is_poll() or (key in replaced and st.session_state[key] == replaced[key]):
            st.session_state[key] = value
        else:
            handle(st.session_state[key])

    return {"key": key, "on_change": on_any_change}


def _is_poll() -> bool:
    """Whether only a fragment runs. No setting's widget is inside one, so none can have asked for that."""
    context = get_script_run_ctx()
    return bool(context and context.fragment_ids_this_run)


def _is_going_back() -> bool:
    """Or forward."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def _format(value: object) -> str:
    if isinstance(value, tuple | list):
        return "_".join(map(_format, value))
    return str(int(value) if isinstance(value, bool) else value)


def _parse(text: str, like: Any) -> Any:
    if isinstance(like, tuple):
        return tuple(_parse(part, item) for part, item in zip(text.split("_"), like, strict=True))
    if isinstance(like, str):
        return text
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return type(like)(float(text))
