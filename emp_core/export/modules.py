"""Tables of the signed barcodes or the summands of a collection's graphs."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from emp_core import progress
from emp_core.data.graph import Graph
from emp_core.topology.bifiltration import Bifiltration

Graded = Callable[[Graph], Bifiltration]

_SIGNED = ["first at birth", "second at birth", "first at death", "second at death", "weight"]
_SUMMANDS = ["summand", "kind", "area", "generators", "relations"]


def _table(
    graphs: dict[int, Graph],
    graded: Graded,
    degrees: Sequence[int],
    rows_of: Callable[[Bifiltration, int], Iterator[Sequence[Any]]],
    columns: list[str],
) -> pd.DataFrame:
    rows = []
    for done, (number, graph) in enumerate(graphs.items()):
        with progress.stage(done / len(graphs), (done + 1) / len(graphs), "Computing the modules"):
            module = graded(graph)
            rows += [
                (number, graph.name, degree, *row) for degree in degrees for row in rows_of(module, degree)
            ]
    return pd.DataFrame(rows, columns=["graph", "name", "degree", *columns])


def signed_table(graphs: dict[int, Graph], graded: Graded, degrees: Sequence[int]) -> pd.DataFrame:
    """One row for each rectangle of these numbered graphs."""

    def rows_of(module: Bifiltration, degree: int) -> Iterator[Sequence[Any]]:
        for birth, death, weight in zip(
            *(each.tolist() for each in module.signed_barcode(degree)), strict=True
        ):
            yield *birth, *death, weight

    return _table(graphs, graded, degrees, rows_of, _SIGNED)


def summand_table(
    graphs: dict[int, Graph], graded: Graded, degrees: Sequence[int], seconds: float
) -> pd.DataFrame:
    """One row for each summand. Its generators and relations are JSON lists of grades."""

    def listed(grades: np.ndarray) -> str:
        return str(sorted((grades + 0.0).tolist()))

    def rows_of(module: Bifiltration, degree: int) -> Iterator[Sequence[Any]]:
        for number, part in enumerate(module.summands(degree, seconds), 1):
            yield number, part.kind, part.area, listed(part.generators), listed(part.relations)

    return _table(graphs, graded, degrees, rows_of, _SUMMANDS)
