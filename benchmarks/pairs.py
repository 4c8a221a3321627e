"""How long the pair finder takes on two cores, from loaded data, with no function computed yet.

Times count from the start of the search, with CPU seconds in brackets. Peak memory is that of the process so
far, so give the largest collection last.
"""

import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import emp_core as emp
from benchmarks import harness
from emp_core import progress
from emp_core.functions import values
from emp_core.functions.registry import parse
from emp_core.learn.finder.ranking import PairRanking
from emp_core.learn.targets import target_columns
from emp_core.locations import app_folder


def clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.process_time()])


def peak_memory() -> str:
    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**30:.1f} GB"


def timeline(data: emp.Dataset, **experiment: Any) -> list[str]:
    """When each stage of a search with the defaults ends, and its longest wait for a chance to stop."""
    values.clear_cache()
    started, updates, reports = clocks(), [], []
    with progress.watch(lambda *_: reports.append(time.perf_counter())):
        ranking = emp.rank_pairs(
            data, **experiment, on_update=lambda so_far: updates.append((clocks(), so_far))
        )
    ended = clocks()

    def cheap_pairs(so_far: PairRanking) -> int:
        pairs = [entry.candidate.functions for entry in so_far.entries]
        return sum(all(parse(name).domain != "pair" for name in pair) for pair in pairs)

    cheap = next(at for at, so_far in updates if cheap_pairs(so_far) == cheap_pairs(ranking))
    refined = next(at for at, so_far in updates if so_far.is_refined)
    stages = ["{:.1f} s ({:.1f})".format(*(at - started)) for at in (cheap, refined, ended)]
    longest = harness.duration(np.diff(np.sort(reports)).max())
    return [f"{cheap_pairs(ranking)} of {len(ranking.table)}", *stages, longest, peak_memory()]


def on_scaffolds(path: Path) -> list[str]:
    """Every target of a table of molecules, on ten scaffold folds."""
    data = emp.load(path)
    return timeline(data, target=None if data.labels is not None else target_columns(data), split="scaffold")


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--collections", nargs="*", default=harness.SMALL_COLLECTIONS, metavar="NAME")
    parser.add_argument("--molecules", nargs="+", type=Path, default=[], metavar="FILE")
    options = parser.parse_args()
    harness.use_cores(2)
    emp.rank_pairs(
        emp.load(app_folder() / "sample_data/cores.zip")[::6], folds=2, trees=2
    )  # loads the kernels

    def rows() -> Iterator[list[str]]:
        for name in options.collections:
            yield [name, *timeline(emp.load(options.data / f"{name}.zip"))]
        for path in options.molecules:
            yield [path.stem, *on_scaffolds(path)]

    stages = ["Cheap pairs ranked", "All ranked and refined", "Held-out score"]
    harness.print_table(["Collection", "Cheap pairs", *stages, "Longest wait to stop", "Peak memory"], rows())


if __name__ == "__main__":
    main()
