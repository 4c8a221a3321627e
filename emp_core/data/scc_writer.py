"""A bifiltration as text in the scc2020 format, which `load`, mpfree and multipers read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from emp_core.data.rivet_writer import check_simplices, formatted_lines, grade_texts


def scc_text(bifiltration: Any, labels: Sequence[str] = ("x", "y")) -> str:
    """The triangles, edges and vertices of a `Bifiltration`, each with its grade and its faces.

    A descending axis is negated, since not every program obeys the format's flag for one.
    """
    check_simplices(len(bifiltration.grades))
    texts = grade_texts(bifiltration.grades * bifiltration.signs)
    n_vertices, edges = len(bifiltration.vertex_grades), np.sort(bifiltration.edges, axis=1)
    faces = [np.empty((n_vertices, 0), int), edges, _sides(bifiltration.triangles, edges, n_vertices)]
    axes = (
        f"{'minus ' if sign < 0 else ''}{' '.join(label.split())}"
        for label, sign in zip(labels, bifiltration.signs, strict=True)
    )
    parts = [f"scc2020\n# {', '.join(axes)}\n2\n{len(faces[2])} {len(edges)} {n_vertices} 0\n"]
    grades = np.split(texts, np.cumsum([n_vertices, len(edges)]))
    for dimension in (2, 1, 0):
        line = "%s %s ;" + " %d" * faces[dimension].shape[1] + "\n"
        parts += formatted_lines(line, grades[dimension], faces[dimension])
    return "".join(parts)


def _sides(triangles: np.ndarray, edges: np.ndarray, n_vertices: int) -> np.ndarray:
    """Each triangle's three rows of `edges`, ascending."""
    corners = np.sort(triangles, axis=1).astype(np.int64)
    keys = edges[:, 0].astype(np.int64) * n_vertices + edges[:, 1]
    order = np.argsort(keys)
    wanted = corners[:, [0, 0, 1]] * n_vertices + corners[:, [1, 2, 2]]
    return np.sort(order[np.searchsorted(keys, wanted, sorter=order)], axis=1)
