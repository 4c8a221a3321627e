"""Large inputs on two cores, each in a process of its own so that its peak memory is its own.

--files is a folder that holds wiki-Vote (SNAP) and the 177-region fMRI matrix; docs/benchmarks.md says
where they come from. A case whose file is missing is skipped.
"""

import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from PIL import Image

import emp_core as emp
from benchmarks.families import attachment, noisy_circle
from benchmarks.harness import duration, parser, print_table
from emp_core.functions.registry import FUNCTIONS
from emp_core.functions.values import clear_cache


def photograph(side: int) -> emp.Dataset:
    from io import BytesIO

    from sklearn.datasets import load_sample_image

    file = BytesIO()
    Image.fromarray(load_sample_image("china.jpg")).resize((side, side)).save(file, "PNG")
    return emp.load(("china.png", file.getvalue()))


def betti_seconds(
    source: Callable[[], emp.Dataset], functions: tuple[str, str], with_loading: bool
) -> tuple[float, float]:
    """Seconds for both Betti grids at 50 x 50, the functions included, and the process's peak bytes."""
    model = emp.EMP(functions, n_jobs=2)
    warm_up(functions)
    start = time.perf_counter()
    data = source()
    start = start if with_loading else time.perf_counter()
    assert model.fit_transform(data).any()
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def warm_up(functions: tuple[str, ...]) -> None:
    """Load the kernels and libraries that these functions need."""
    names = [name for name in functions if not name.startswith(("node:", "edge:"))]
    graph, points = attachment(600)[0], noisy_circle(120)[0].node_attributes
    small = emp.Graph(graph.nodes, graph.edge_index, points, {"weight": np.ones(graph.n_edges)})
    emp.EMP(names or ["degree"]).fit_transform([small])


def grids(data: Path, files: Path, only: str) -> Iterator[list[str]]:
    def loader(folder: Path, pattern: str) -> Callable[[], emp.Dataset] | None:
        return next((partial(emp.load, path) for path in folder.glob(pattern)), None)

    structure = ("degree", "forman_ricci")
    cases = [
        ("REDDIT-MULTI-5K, from the zip", loader(data, "REDDIT-MULTI-5K.zip"), ("katz", "forman_ricci"), 60),
        ("PROTEINS", loader(data, "PROTEINS.zip"), ("closeness", "power:edge_betweenness"), 2),
        ("wiki-Vote", loader(files, "*wiki-Vote.txt"), structure, 5),
        ("fMRI matrix", loader(files, "*fmri*"), ("weighted_degree", "edge:weight:desc"), 2),
        ("100,000 edges", partial(attachment, 10**5), structure, None),
        ("1,000,000 edges", partial(attachment, 10**6), structure, 30),
        ("300 points", partial(noisy_circle, 300), ("codensity", "rips"), 0.5),
        ("1,000 points", partial(noisy_circle, 1000), ("codensity", "rips"), 10),
        ("3,000 points", partial(noisy_circle, 3000), ("codensity", "rips"), None),
        ("10,000 points", partial(noisy_circle, 10**4), ("codensity", "alpha"), 5),
        ("100,000 points", partial(noisy_circle, 10**5), ("codensity", "alpha"), None),
        ("256 x 256 photograph", partial(photograph, 256), ("node:red", "node:blue"), 2),
        ("810 x 810 photograph", partial(photograph, 810), ("node:red", "node:blue"), None),
    ]
    for title, source, functions, target in cases:
        if source is not None and only in title:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                seconds, peak = process.submit(betti_seconds, source, functions, "zip" in title).result()
            goal = "" if target is None else duration(target)
            yield [title, " x ".join(functions), duration(seconds), goal, f"{peak / 2**20:,.0f} MB"]


def raw_gril() -> Iterator[list[str]]:
    """With no grid, nearly every grade is a row of its own."""
    emp.bifiltration(noisy_circle(120)[0], "codensity", "alpha").gril([[1, 1]])
    for size in (1_000, 10_000):
        module = emp.bifiltration(noisy_circle(size)[0], "codensity", "alpha")
        steps = np.quantile(module.edge_grades, np.linspace(0.05, 0.95, 10), axis=0)
        start = time.perf_counter()
        relations = len(module.bigraded_betti(1).relations)
        presented = time.perf_counter()
        module.gril(list(product(*steps.T)), degree=1)
        seconds = presented - start, time.perf_counter() - presented
        yield [f"{size:,}", f"{relations:,}", *map(duration, seconds)]


def every_function(data: Path) -> Iterator[list[str]]:
    graph = max(emp.load(data / "REDDIT-BINARY.zip"), key=lambda graph: graph.n_nodes)
    for name, function in FUNCTIONS.items():
        if function.needs == "edges":
            warm_up((name,))
            clear_cache()
            start = time.perf_counter()
            emp.function_values(graph, name)
            yield [name, duration(time.perf_counter() - start)]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--files", type=Path, help="folder of the two networks (default: the data folder)")
    options.add_argument("--only", default="", help="run just the cases whose title holds this")
    given = options.parse_args()
    print_table(
        ["Input", "Functions", "Time", "Target", "Peak memory"],
        grids(given.data, given.files or given.data, given.only),
    )
    if not given.only:
        print_table(["Points", "Relations", "Presentation", "100 centers"], raw_gril())
        print_table(["Function, on the largest REDDIT graph", "Time"], every_function(given.data))
