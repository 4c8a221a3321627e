"""The peer's side of benchmarks.peers. It runs in multipers' own environment, and never imports emp_core.

Usage: peer_worker.py TASK INPUT.npz OUTPUT.npz

A task has several routes, and the fastest counts. Handing over a complex, and so building its `Slicer`, is
not timed, unless the route has to remove edges first.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import multipers
import numpy as np
from multipers.filtrations import DegreeRips, DelaunayLowerstar
from multipers.ops import minimal_presentation, one_criticalify
from multipers.point_measure import integrate_measure

Routes = dict[str, list[Callable[[], np.ndarray]]]  # for each route, one call for each graph


def graphs(given: Any) -> Iterator[Any]:
    for index in range(given["count"]):
        vertex_grades = given[f"vertex_grades{index}"]
        tree = multipers.SimplexTreeMulti(num_parameters=2, dtype=np.float64)
        tree.insert_batch(np.arange(len(vertex_grades), dtype=np.int32)[None], vertex_grades)
        tree.insert_batch(given[f"edges{index}"].T, given[f"edge_grades{index}"])
        yield tree


def filled(tree: Any, degree: int = 1) -> Any:
    tree = tree.copy()
    tree.expansion(degree + 1)
    return tree


def betti(given: Any) -> Routes:
    axes = [given["xs"], given["ys"]]

    def grids(cells: Any, **options: Any) -> np.ndarray:
        measures = multipers.signed_measure(cells, degrees=[0, 1], invariant="hilbert", n_jobs=1, **options)
        return np.array([integrate_measure(*measure, filtration_grid=axes) for measure in measures])

    slicers = [multipers.Slicer(filled(tree)) for tree in graphs(given)]
    return {
        "Slicer": [partial(grids, each) for each in slicers],
        "Slicer on the grid": [partial(grids, each.grid_squeeze(axes)) for each in slicers],
    }


def landscapes(given: Any) -> Routes:
    """One diagonal line per diagonal of the lattice, which is the fewest that can reach every center."""
    count, step = len(given["xs"]), given["xs"][0]
    box, lattice = np.array([[-step, -step], [2.0, 2.0]]), np.array([[step, step], [1 + step, 1 + step]])

    def values(cells: Any) -> np.ndarray:
        module = multipers.module_approximation(cells, box=box, max_error=step, n_jobs=1)
        found = [module.landscapes(k, ks=range(5), box=lattice, resolution=[count, count]) for k in (0, 1)]
        return np.moveaxis(found, 1, -1)

    return {
        "Slicer": [partial(values, multipers.Slicer(filled(tree), vineyard=True)) for tree in graphs(given)]
    }


def sizes(presented: Any, degree: int) -> np.ndarray:
    """The numbers of generators and relations, and the sum of all their grades."""
    kinds, grades = np.asarray(presented.get_dimensions()) - degree, np.asarray(presented.get_filtrations())
    return np.array([np.sum(kinds == 0), np.sum(kinds == 1), grades[kinds <= 1].sum()])


def presentation(given: Any) -> Routes:
    degree = int(given["degree"])

    def present(cells: Any, backend: str) -> np.ndarray:
        return sizes(minimal_presentation(cells, degree=degree, backend=backend, n_jobs=1), degree)

    def collapsed(tree: Any) -> np.ndarray:
        tree = tree.copy()
        tree.collapse_edges(-2, ignore_warning=True)
        return present(multipers.Slicer(filled(tree, degree)), "mpfree")

    [tree] = graphs(given)
    slicer = multipers.Slicer(filled(tree, degree))
    routes = {backend: [partial(present, slicer, backend)] for backend in ("2pac", "mpfree")}
    return {**routes, "collapse_edges, mpfree": [partial(collapsed, tree)]}


def degree_rips(given: Any) -> Routes:
    def counts(passes: int) -> np.ndarray:
        tree = DegreeRips(points=given["points"], ks=np.arange(len(given["points"])), collapse=passes)
        cells = one_criticalify(multipers.Slicer(filled(tree)))
        return np.bincount(minimal_presentation(cells, degree=1, n_jobs=1).get_dimensions(), minlength=4)[1:]

    return {f"DegreeRips, collapse={passes}": [partial(counts, passes)] for passes in (1, 2, 3)}


def alpha(given: Any) -> Routes:
    def holes() -> np.ndarray:
        """Betti numbers, since rounding decides whether the shortest-lived generators exist at all."""
        presented = DelaunayLowerstar(given["points"], given["values"], reduce_degree=1)
        [measure] = multipers.signed_measure(presented, degree=1, invariant="hilbert", n_jobs=1)
        return integrate_measure(*measure, filtration_grid=[given["ys"], given["xs"]]).T

    return {"DelaunayLowerstar": [holes]}


if __name__ == "__main__":
    task = {each.__name__: each for each in (betti, landscapes, presentation, degree_rips, alpha)}[
        sys.argv[1]
    ]
    runs = []
    for route, calls in task(dict(np.load(sys.argv[2]))).items():
        if len(calls) > 1:
            calls[0]()
        start = time.perf_counter()
        results = [call() for call in calls]
        runs.append((time.perf_counter() - start, route, np.concatenate([each.ravel() for each in results])))
    seconds, route, values = min(runs, key=lambda run: run[0])
    np.savez(sys.argv[3], seconds=seconds, route=route, values=values)
