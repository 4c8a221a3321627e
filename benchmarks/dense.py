"""Dense networks and large blocks, through the library, with the functions computed and the grid fitted.

--files is a folder that holds wiki-Vote (SNAP); without it that case is skipped.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np

import emp_core as emp
from benchmarks import families
from benchmarks.families import WEIGHTS
from benchmarks.harness import duration, parser, print_table, use_cores
from emp_core import progress
from emp_core.data.loading import prepare
from emp_core.functions.values import clear_cache, collection_values

POINTS = ("codensity", "rips")
CHANNELS = ("node:red", "node:blue")

Case = tuple[str, str, Callable[[], object]]  # the input, the work, and its call


def features(name: str, data: emp.Dataset, *models: emp.EMP | emp.GRIL) -> Iterator[Case]:
    for model in models:
        work = "Betti grids" if isinstance(model, emp.EMP) else f"GRIL, ℓ = {model.ell}"
        yield name, work, partial(model.set_params(n_jobs=-1).fit_transform, data)


def curvatures(data: emp.Dataset) -> np.ndarray:
    return collection_values(data, "ollivier_ricci", n_jobs=-1)


def subjects(count: int, regions: int) -> emp.Dataset:
    """Every other subject has stronger networks."""
    labels = np.arange(count) % 2
    graphs = [
        families.correlations(regions, signal=0.5 + 0.02 * label, seed=seed)[0]
        for seed, label in enumerate(labels)
    ]
    return emp.Dataset(graphs, labels)


def cases(files: Path) -> Iterator[Case]:
    for regions in (200, 300, 1000):
        both = emp.EMP(WEIGHTS), emp.GRIL(WEIGHTS)
        yield from features(f"{regions:,} regions", families.correlations(regions), *both)
        yield from features(f"{regions:,} regions of noise", families.correlations(regions, signal=0), *both)
    two_weights = emp.GRIL(("edge:other", WEIGHTS[1]))
    yield from features("300 regions, two edge functions", families.correlations(300), two_weights)
    [cloud] = families.noisy_circle(1000)
    yield (
        "Rips, 1,000 points",
        "H1 presentation, no grid",
        lambda: emp.bifiltration(cloud, *POINTS).bigraded_betti(1),
    )
    for size in (3000, 10_000):
        yield from features(f"Rips, {size:,} points", families.noisy_circle(size), emp.EMP(POINTS))
    for density in (0.1, 0.15):
        network = prepare(families.correlations(1000), density=density)
        yield f"1,000 regions, {density:.0%} of the pairs", "Ollivier-Ricci", partial(curvatures, network)
    wheel = emp.Dataset.from_networkx([nx.wheel_graph(10_000)])
    yield "Wheel, 10,000 nodes", "Ollivier-Ricci", partial(curvatures, wheel)
    yield from features(
        "Noise, 100 × 100", families.noise_image(100), emp.GRIL(CHANNELS), emp.GRIL(CHANNELS, ell=3)
    )
    yield from features("Noise, 316 × 316", families.noise_image(316), emp.GRIL(CHANNELS))
    for size in (1000, 10_000):
        yield from features(
            f"Geometric, {size:,} nodes", families.geometric(size), emp.GRIL(("node:value", "edge:weight"))
        )
    for path in files.glob("*wiki-Vote.txt"):
        yield from features(
            "wiki-Vote, H1", emp.load(path), emp.GRIL(("degree", "forman_ricci"), degrees=(1,), resolution=50)
        )
    yield (
        "20 subjects of 100 regions",
        "Pairs ranked",
        partial(emp.rank_pairs, subjects(20, 100), nested=False),
    )
    yield "200 subjects of 100 regions", "Held-out score", partial(emp.rank_pairs, subjects(200, 100))


def measure(call: Callable[[], object]) -> list[str]:
    """The clock's and the cores' seconds, and the longest time in which the work could not be stopped."""
    clear_cache()
    times, cpu = [time.perf_counter()], time.process_time()
    with progress.watch(lambda *_: times.append(time.perf_counter())):
        call()
    times.append(time.perf_counter())
    return [
        duration(each)
        for each in (times[-1] - times[0], time.process_time() - cpu, np.diff(sorted(times)).max())
    ]


def load_kernels() -> None:
    emp.GRIL(WEIGHTS, ell=3).fit_transform(families.correlations(20))
    emp.GRIL(POINTS).fit_transform(families.noisy_circle(50))
    curvatures(prepare(families.correlations(20), density=0.3))
    emp.rank_pairs(subjects(12, 12), folds=2, trees=2)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--files", type=Path, help="folder of wiki-Vote (default: the data folder)")
    options.add_argument("--only", default="", help="run just the cases whose input holds this")
    given = options.parse_args()
    use_cores(2)
    load_kernels()
    print_table(
        ["Input", "Work", "Time", "CPU time", "Longest wait to stop"],
        (
            [name, work, *measure(call)]
            for name, work, call in cases(given.files or given.data)
            if given.only in name
        ),
    )
