"""The peer's side of benchmarks.modules. It runs in multipers' own environment, and never imports emp_core.

Usage: python -m benchmarks.module_worker TASK INPUT.npz OUTPUT.npz

The fastest route counts. Each starts from a ready `Slicer`, whose triangles are listed already.
Its exact decomposition, `ops.aida`, lacks files that it needs for tied grades, so it is not among them.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import multipers
import numpy as np
from multipers.ops import minimal_presentation

from benchmarks.peer_worker import filled, graphs

Route = Callable[[Any], Any]


def presented(cells: Any) -> list[Any]:
    return [minimal_presentation(cells, degree=degree, n_jobs=1) for degree in (0, 1)]


def ranks(cells: Any, degrees: list[int]) -> list[Any]:
    return list(multipers.signed_measure(cells, degrees=degrees, invariant="rank", n_jobs=1))


def ranks_of_presentations(cells: Any) -> list[Any]:
    nothing = np.empty((0, 4)), np.empty(0)
    return [
        ranks(each, [degree])[0] if len(each) else nothing for degree, each in enumerate(presented(cells))
    ]


def rectangles(measures: list[Any]) -> list[np.ndarray]:
    return [np.column_stack([np.reshape(ends, (-1, 4)), weights]) for ends, weights in measures]


def approximation(cells: Any) -> Any:
    return multipers.module_approximation(
        cells, box=np.array([[-0.02] * 2, [1.0] * 2]), max_error=0.02, n_jobs=1
    )


def approximated_presentations(cells: Any) -> list[Any]:
    return [approximation(multipers.Slicer(each, vineyard=True)) for each in presented(cells) if len(each)]


TASKS: dict[str, tuple[dict[str, Route], Callable[[Any], list[np.ndarray]]]] = {
    "signed": (
        {"Slicer": lambda cells: ranks(cells, [0, 1]), "minimal presentation": ranks_of_presentations},
        rectangles,
    ),
    "summands": (
        {"Slicer": approximation, "minimal presentation": approximated_presentations},
        lambda module: [],
    ),
}

if __name__ == "__main__":
    routes, as_rows = TASKS[sys.argv[1]]
    trees = graphs(dict(np.load(sys.argv[2])))
    slicers, runs = (
        [multipers.Slicer(filled(tree), vineyard=sys.argv[1] == "summands") for tree in trees],
        [],
    )
    for name, route in routes.items():
        if len(slicers) > 1:
            route(slicers[0])
        start = time.process_time()
        results = list(map(route, slicers))
        runs.append((time.process_time() - start, name, results))
    seconds, name, results = min(runs, key=lambda run: run[0])
    np.savez(sys.argv[3], *(rows for each in results for rows in as_rows(each)), seconds=seconds, route=name)
