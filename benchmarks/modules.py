"""Signed barcodes and summands of H0 and H1 against multipers, in CPU seconds, with outputs compared.

--python is an interpreter that has benchmarks/peer-requirements.txt. Both sides get grades on a 50 x 50 grid.
"""

import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import emp_core as emp
from benchmarks import families
from benchmarks.harness import SMALL_COLLECTIONS, duration, parser, print_table, sample, use_cores
from benchmarks.peers import handed_over


class Work(NamedTuple):
    title: str
    ours: Callable[[emp.Bifiltration, int], Any]
    as_rows: Callable[[Any], np.ndarray] | None  # as the worker writes them, with a weight last


WORKS = {
    "signed": Work("Signed barcode", emp.Bifiltration.signed_barcode, np.column_stack),
    "summands": Work("Summands", emp.Bifiltration.summands, None),
}


def inputs(folder: Path) -> Iterator[tuple[str, emp.Dataset, tuple[str, str]]]:
    for name in SMALL_COLLECTIONS:
        yield name, sample(emp.load(folder / f"{name}.zip")), ("hks", "forman_ricci")
    yield "Rips, 60 points", families.noisy_circle(60), ("codensity", "rips")
    yield "Correlations, 40 regions", families.correlations(40), families.WEIGHTS


def tally(rows: np.ndarray) -> dict[tuple[float, ...], float]:
    total: Counter[tuple[float, ...]] = Counter()
    for *key, weight in rows.round(6).tolist():
        total[tuple(key)] += weight
    return {key: weight for key, weight in total.items() if weight}


def compare(python: Path, task: str, name: str, modules: list[emp.Bifiltration]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        given, found = Path(folder, "given.npz"), Path(folder, "found.npz")
        np.savez(given, **handed_over(modules))
        command = [python, "-m", "benchmarks.module_worker", task, given, found]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, timeout=600)
        peer = dict(np.load(found))
    work, times = WORKS[task], []
    for _ in range(4):  # the first run loads the kernels
        fresh, start = [emp.Bifiltration(each.cells) for each in modules], time.process_time()
        ours = [work.ours(each, degree) for each in fresh for degree in (0, 1)]
        times.append(time.process_time() - start)
    seconds, outputs = float(np.median(times[1:])), "exact against approximate"
    if work.as_rows:
        equal = sum(tally(work.as_rows(each)) == tally(peer[f"arr_{i}"]) for i, each in enumerate(ours))
        outputs = "equal" if equal == len(ours) else f"{equal} of {len(ours)} equal"
    each_graph = [duration(each / len(modules)) for each in (seconds, peer["seconds"])]
    return [work.title, name, *each_graph, str(peer["route"]), f"{peer['seconds'] / seconds:.1f}x", outputs]


def rows(folder: Path, python: Path, only: str) -> Iterator[list[str]]:
    for name, data, functions in inputs(folder):
        grid = emp.Grid.fit(data, functions, 50)
        for task in WORKS:
            if only in f"{task} {name}":
                yield compare(python, task, name, [grid.unit_bifiltration(graph) for graph in data])


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--python", type=Path, required=True)
    options.add_argument("--only", default="", help="run just the cases whose task or input holds this")
    given = options.parse_args()
    use_cores(1)
    print_table(
        ["Work", "Input", "Ours, a graph", "multipers", "Its route", "Ratio", "Outputs"],
        rows(given.data, given.python, given.only),
    )
