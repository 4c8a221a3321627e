"""Figures and facts as one HTML file that opens offline. All text is plain, and stays so."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from importlib.resources import files
from urllib.parse import urlsplit

import plotly.graph_objects as go

from emp_core.plots.theme import note_of

_STATIC = files("emp_core.plots") / "static"


@dataclass(frozen=True)
class Panel:
    figure: go.Figure
    title: str = ""
    subtitle: str = ""
    explanation: str = ""


@dataclass(frozen=True)
class Section:
    """`code` is Python that draws the panels, and `link` an address at which the dashboard shows them."""

    title: str
    panels: Sequence[Panel] = ()
    facts: Mapping[str, str] = field(default_factory=dict)
    code: str = ""
    link: str = ""


def _tag(name: str, content: str, kind: str = "") -> str:
    """An element around plain text, or nothing if there is no text."""
    opening = f'{name} class="{kind}"' if kind else name
    return f"<{opening}>{escape(content)}</{name}>" if content else ""


def _facts(facts: Mapping[str, str]) -> str:
    rows = "".join(_tag("dt", name) + _tag("dd", value) for name, value in facts.items() if value)
    return rows and f"<dl>{rows}</dl>"


def _panel(panel: Panel) -> str:
    spec = panel.figure.to_json(validate=False).replace("<", "\\u003c")  # so that no name ends the element
    return (
        f"<figure><figcaption>{_tag('h3', panel.title)}{_tag('p', panel.subtitle)}</figcaption>"
        f'<div class="plot"></div><script type="application/json">{spec}</script>'
        f"{_tag('p', note_of(panel.figure), 'note')}{_tag('p', panel.explanation, 'explanation')}</figure>"
    )


def _section(section: Section) -> str:
    parts = [_tag("h2", section.title), _facts(section.facts)]
    parts += ['<div class="panels">', *map(_panel, section.panels), "</div>"]
    if section.code:
        summary = "<summary>The Python that draws these figures</summary>"
        parts.append(f"<details>{summary}{_tag('pre', section.code)}</details>")
    if urlsplit(section.link).scheme in ("http", "https"):
        parts.append(f'<p><a href="{escape(section.link)}">Open this view</a> in a running EMP Explorer.</p>')
    return "\n".join(["<section>", *parts, "</section>"])


def _policy(scripts: Sequence[str]) -> str:
    """The browser runs these scripts alone, and fetches nothing. Plotly's WebGL compiles its own code."""
    digests = (base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed} 'unsafe-eval'; style-src 'unsafe-inline'; "
        "img-src data: blob:; base-uri 'none'; form-action 'none'"
    )


def html_report(title: str, sections: Sequence[Section], facts: Mapping[str, str] | None = None) -> str:
    """The whole file, with Plotly's own script in it (about 5 MB). Write it as UTF-8."""
    from plotly.offline import get_plotlyjs

    # Browsers hash a script after making its line ends uniform, so the policy must see them that way.
    scripts = [get_plotlyjs().replace("\r\n", "\n"), (_STATIC / "report.js").read_text("utf-8")]
    head = [
        '<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_policy(scripts)}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        _tag("title", f"{title} · EMP Explorer"),
        f"<style>{(_STATIC / 'report.css').read_text('utf-8')}</style>",
    ]
    body = [
        f"<header>{_tag('p', 'EMP Explorer report')}{_tag('h1', title)}{_facts(facts or {})}</header>",
        "<noscript>The figures need JavaScript.</noscript>",
        *map(_section, sections),
        *(f"<script>{script}</script>" for script in scripts),
    ]
    return "\n".join(["<!doctype html>", '<html lang="en">', "<head>", *head, "</head>", "<body>", *body, ""])
