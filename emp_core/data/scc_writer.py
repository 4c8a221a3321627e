"""A bifiltration as text in the scc2020 format, which `load`, mpfree and multipers read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from emp_core.data.rivet_writer import formatted_lines, grade_texts, listed_cells


def scc_text(bifiltration: Any, labels: Sequence[str] = ("x", "y"), degree: int | None = None) -> str:
    """The cells of a `Bifiltration`, from the highest dimension down, each with its grade and its faces.

    A descending axis is negated, since not every program obeys the format's flag for one.
    """
    cells = listed_cells(bifiltration, degree)
    axes = (
        f"{'minus ' if sign < 0 else ''}{' '.join(label.split())}"
        for label, sign in zip(labels, bifiltration.signs, strict=True)
    )
    dimensions = range(len(cells.grades))[::-1]
    sizes = " ".join(str(cells.n_cells(dimension)) for dimension in dimensions)
    parts, grades = [f"scc2020\n# {', '.join(axes)}\n2\n{sizes} 0\n"], list(grade_texts(cells))
    for dimension in dimensions[:-1]:
        line = "%s ;" + " %d" * (dimension + 1) + "\n"
        parts += formatted_lines(line, grades[dimension], np.sort(cells.faces[dimension], axis=1))
    return "".join([*parts, *formatted_lines("%s ;\n", grades[0])])
