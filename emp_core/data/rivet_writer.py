"""A bifiltration as text in RIVET's format, which `load` and RIVET both read."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from emp_core.limits import check_limit
from emp_core.progress import report

MOST_SIMPLICES = 5_000_000
_CHUNK = 100_000


def rivet_text(bifiltration: Any, labels: Sequence[str] = ("x", "y")) -> str:
    """One line per simplex of a `Bifiltration`, in its own units. Vertex i is the graph's node i.

    A descending axis is marked as reversed.
    """
    check_simplices(len(bifiltration.grades))
    parts = ["--datatype bifiltration\n"]
    for axis, label, sign in zip("xy", labels, bifiltration.signs, strict=True):
        parts.append(f"--{axis}label {' '.join(label.split()) or axis}\n")
        if sign < 0:
            parts.append(f"--{axis}reverse\n")
    parts.append("\n")
    vertices = np.arange(len(bifiltration.vertex_grades))[:, None]
    texts = np.split(grade_texts(bifiltration.grades), np.cumsum([len(vertices), len(bifiltration.edges)]))
    for cells, grades in zip((vertices, bifiltration.edges, bifiltration.triangles), texts, strict=True):
        parts += formatted_lines("%d " * cells.shape[1] + "; %s %s\n", np.sort(cells, axis=1), grades)
    return "".join(parts)


def check_simplices(count: int) -> None:
    advice = "Leave the triangles out, or use alpha in place of rips."
    check_limit("simplices for a file", count, MOST_SIMPLICES, advice)


def grade_texts(grades: np.ndarray) -> np.ndarray:
    """The shortest digits that give each float back, without an exponent."""
    values, codes = np.unique(grades, return_inverse=True)
    texts = np.array([np.format_float_positional(value + 0.0, trim="-") for value in values], object)
    return texts[codes.reshape(-1, 2)]


def formatted_lines(line: str, *tables: np.ndarray) -> Iterator[str]:
    """The template filled in from each row of the tables, many lines at a time."""
    for start in range(0, len(tables[0]), _CHUNK):
        report(start / len(tables[0]), "Writing simplices")
        fields = np.hstack([table[start : start + _CHUNK].astype(object) for table in tables])
        yield line * len(fields) % tuple(fields.flat)
