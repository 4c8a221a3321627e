"""How long the pair finder takes on two cores, from loaded data, with no function computed yet.

Times count from the start of the search, with CPU seconds in brackets.
"""

import time
from pathlib import Path

import numpy as np

import emp_core as emp
from benchmarks import harness
from emp_core import progress
from emp_core.functions import values
from emp_core.functions.registry import parse
from emp_core.learn.finder.ranking import PairRanking


def clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.process_time()])


def timeline(data: emp.Dataset) -> list[str]:
    """When each stage of a search with the defaults ends, and its longest wait for a chance to stop."""
    values.clear_cache()
    started, updates, reports = clocks(), [], []
    with progress.watch(lambda *_: reports.append(time.perf_counter())):
        ranking = emp.rank_pairs(data, on_update=lambda so_far: updates.append((clocks(), so_far)))
    ended = clocks()

    def cheap_pairs(so_far: PairRanking) -> int:
        pairs = [entry.candidate.functions for entry in so_far.entries]
        return sum(all(parse(name).domain != "pair" for name in pair) for pair in pairs)

    cheap = next(at for at, so_far in updates if cheap_pairs(so_far) == cheap_pairs(ranking))
    refined = next(at for at, so_far in updates if so_far.is_refined)
    stages = ["{:.1f} s ({:.1f})".format(*(at - started)) for at in (cheap, refined, ended)]
    longest = harness.duration(np.diff(np.sort(reports)).max())
    return [f"{cheap_pairs(ranking)} of {len(ranking.table)}", *stages, longest]


def load_and_classify(path: Path) -> str:
    values.clear_cache()
    started = time.perf_counter()
    emp.classify(emp.load(path), emp.EMP())
    return harness.duration(time.perf_counter() - started)


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--collections", nargs="+", default=harness.SMALL_COLLECTIONS, metavar="NAME")
    options = parser.parse_args()
    harness.use_cores(2)
    paths = {name: options.data / f"{name}.zip" for name in options.collections}
    emp.rank_pairs(emp.load(next(iter(paths.values())))[:3].graphs, budget=0)  # loads the kernels

    headings = [
        "Collection",
        "Cheap pairs",
        "Cheap pairs ranked",
        "All ranked and refined",
        "Nested estimate",
    ]
    headings += ["Longest wait to stop", "Load and classify"]
    rows = ([name, *timeline(emp.load(path)), load_and_classify(path)] for name, path in paths.items())
    harness.print_table(headings, rows)


if __name__ == "__main__":
    main()
