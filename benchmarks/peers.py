"""Betti grids, landscapes and presentations against multipers, each on one core, with outputs compared.

--python is an interpreter that has benchmarks/peer-requirements.txt.
"""

import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import emp_core as emp
from benchmarks import families
from benchmarks.families import WEIGHTS
from benchmarks.harness import (
    FUNCTIONS,
    SMALL_COLLECTIONS,
    duration,
    parser,
    print_table,
    ready_made,
    sample,
    timed,
    use_cores,
)
from emp_core.functions.values import clear_cache


@dataclass(frozen=True)
class Case:
    title: str
    input: str
    count: int  # of graphs
    ours: Callable[[], np.ndarray]
    task: str
    arrays: dict[str, np.ndarray]


def handed_over(modules: Sequence[emp.Bifiltration], **more: np.ndarray) -> dict[str, np.ndarray]:
    """The peer gets every vertex's and edge's grades ready-made, already on the grid."""
    arrays = {
        f"{name}{index}": getattr(module, name)
        for index, module in enumerate(modules)
        for name in ("vertex_grades", "edges", "edge_grades")
    }
    return arrays | more | {"count": np.array(len(modules))}


def collection_cases(name: str, data: emp.Dataset) -> Iterator[Case]:
    given = ready_made(data, "degree", "forman_ricci")
    betti = emp.EMP(FUNCTIONS, thresholds="uniform").fit(given)
    xs, ys = betti.grid_.axes
    arrays = handed_over([betti.grid_.bifiltration(graph) for graph in given], xs=xs, ys=ys)
    yield Case("Betti grid", name, len(data), partial(betti.fit_transform, given), "betti", arrays)

    given = ready_made(data, "hks", "forman_ricci")
    gril, steps = emp.GRIL(FUNCTIONS, ell=1, centers=50, scale="graph").fit(given), np.arange(1, 51) / 50
    arrays = handed_over([gril.grid_.unit_bifiltration(graph) for graph in given], xs=steps)
    yield Case("Landscapes", name, len(data), partial(gril.fit_transform, given), "landscapes", arrays)


def sizes(module: emp.Bifiltration, degree: int) -> np.ndarray:
    generators, relations, _ = module.bigraded_betti(degree)
    return np.array([len(generators), len(relations), generators.sum() + relations.sum()])


def dense_case(name: str, module: emp.Bifiltration, degree: int) -> Case:
    def ours() -> np.ndarray:
        return sizes(emp.Bifiltration(module.cells), degree)

    arrays = handed_over([module], degree=np.array(degree))
    return Case(f"H{degree} presentation", name, 1, ours, "presentation", arrays)


def regions_case(regions: int, degree: int) -> Case:
    data = families.correlations(regions)
    return dense_case(
        f"{regions} regions", emp.Grid.fit(data, WEIGHTS, 100).unit_bifiltration(data[0]), degree
    )


def neighbors_case(size: int) -> Case:
    [cloud] = families.noisy_circle(size)

    def ours() -> np.ndarray:
        clear_cache()
        return np.array(
            [len(each) for each in emp.bifiltration(cloud, "neighbors", "rips").bigraded_betti(1)]
        )

    arrays = {"points": cloud.coordinates}
    return Case("Degree-Rips and its H1 presentation", f"{size:,} points", 1, ours, "degree_rips", arrays)


def alpha_case(size: int) -> Case:
    [cloud] = families.noisy_circle(size)
    values = emp.function_values(cloud, "codensity")
    xs, ys = np.quantile(values, np.linspace(0.013, 0.987, 30)), np.geomspace(1e-3, 1, 30)
    arrays = {"points": cloud.coordinates, "values": values, "xs": xs, "ys": ys}

    def ours() -> np.ndarray:
        clear_cache()
        resolution = emp.bifiltration(cloud, "codensity", "alpha").bigraded_betti(1)
        bins = [np.append(-np.inf, axis) for axis in (xs, ys)]
        generators, relations, syzygies = (np.histogram2d(*grades.T, bins)[0] for grades in resolution)
        return (generators - relations + syzygies).cumsum(axis=0).cumsum(axis=1)

    return Case("alpha and its H1 presentation", f"{size:,} points", 1, ours, "alpha", arrays)


def cases(folder: Path) -> Iterator[Case]:
    for name in SMALL_COLLECTIONS:
        yield from collection_cases(name, sample(emp.load(folder / f"{name}.zip")))
    yield from (regions_case(100, 1), regions_case(160, 1), regions_case(60, 2))
    [cloud] = families.cloud(np.random.default_rng(0).normal(size=(100, 3)))
    yield dense_case("Rips, 100 points in space", emp.bifiltration(cloud, "codensity", "rips"), 2)
    yield from map(neighbors_case, (100, 300))
    yield from map(alpha_case, (10_000, 50_000))


def compare(python: Path, case: Case) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        given, found = Path(folder, "given.npz"), Path(folder, "found.npz")
        np.savez(given, **case.arrays)
        worker = Path(__file__).with_name("peer_worker.py")
        subprocess.run([python, "-P", worker, case.task, given, found], check=True, stdout=subprocess.DEVNULL)
        peer = dict(np.load(found))
    case.ours()
    seconds, ours = timed(case.ours)
    is_equal = np.isclose(ours.ravel(), peer["values"], rtol=1e-7, atol=1e-6)
    gap = np.abs(ours.ravel() - peer["values"]).max() / np.abs(ours).max()
    return [
        case.title,
        case.input,
        duration(seconds / case.count),
        duration(peer["seconds"] / case.count),
        str(peer["route"]),
        f"{peer['seconds'] / seconds:.0f}x",
        "equal" if is_equal.all() else f"{is_equal.mean():.2%} equal, off by up to {gap:.1g} of the largest",
    ]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--python", type=Path, required=True)
    options.add_argument("--only", default="", help="run just the cases whose work or input holds this")
    given = options.parse_args()
    use_cores(1)
    print_table(
        ["Work", "Input", "Ours, a graph", "multipers", "Its fastest route", "Ratio", "Outputs"],
        (
            compare(given.python, case)
            for case in cases(given.data)
            if given.only in f"{case.title} {case.input}"
        ),
    )
