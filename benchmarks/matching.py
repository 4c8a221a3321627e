"""The matching distance against Hera's, in multipers, each on one core and to the same error.

Both get the same minimal presentations, untimed. --python has benchmarks/peer-requirements.txt.
"""

import itertools
import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import emp_core as emp
from benchmarks import families
from benchmarks.harness import SMALL_COLLECTIONS, duration, parser, print_table, use_cores

PAIRS = 4
PATIENCE = 300  # seconds for Hera, on one row

Pair = tuple[emp.Bifiltration, emp.Bifiltration]


def cases(folder: Path) -> Iterator[tuple[str, int, list[Pair]]]:
    """Neighbors in a collection that are a finite distance apart, and not empty, which Hera refuses."""
    inputs = [(name, emp.load(folder / f"{name}.zip"), ("hks", "forman_ricci")) for name in SMALL_COLLECTIONS]
    clouds = emp.Dataset(families.noisy_circle(size)[0] for size in range(100, 101 + PAIRS))
    for name, data, functions in [*inputs, ("Rips, 100 points", clouds, ("codensity", "rips"))]:
        grid = emp.Grid.fit(data, functions, 50)
        modules = [grid.unit_bifiltration(graph) for graph in data[:100]]
        for degree in (0, 1):
            pairs = [
                pair
                for pair in itertools.pairwise(modules)
                if all(len(b.module(degree).generators) for b in pair)
                and 0 < emp.matching_distance(*pair, degree) < np.inf
            ]
            yield name, degree, pairs[:PAIRS]


def presented(b: emp.Bifiltration, degree: int) -> dict[str, list]:
    module = b.module(degree)
    firsts = np.repeat(module.generator_starts[:-1], np.diff(module.relation_starts))
    columns = [
        (module.members[module.starts[r] : module.starts[r + 1]] + first).tolist()
        for r, first in enumerate(firsts)
    ]
    return {
        "generators": module.generators.tolist(),
        "relations": module.relations.tolist(),
        "columns": columns,
    }


def compare(python: Path, name: str, degree: int, pairs: list[Pair], error: float) -> list[str]:
    start = time.process_time()
    for _ in range(20):
        found = [emp.matching_distance(*pair, degree, error) for pair in pairs]
    ours = (time.process_time() - start) / 20 / len(pairs)
    given = json.dumps([error, [[presented(b, degree) for b in pair] for pair in pairs]])
    command = [python, "-P", Path(__file__).with_name("matching_peer.py")]
    try:
        run = subprocess.run(
            command, input=given, text=True, check=True, stdout=subprocess.PIPE, timeout=PATIENCE
        )
    except subprocess.TimeoutExpired:
        return [name, f"H{degree}", duration(ours), f"over {PATIENCE} s in all", "", ""]
    seconds, distances = json.loads(run.stdout.splitlines()[-1])
    theirs, gap = seconds / len(pairs), np.abs(np.array(distances) / found - 1).max()
    return [name, f"H{degree}", duration(ours), duration(theirs), f"{theirs / ours:,.0f}x", f"{gap:.1%}"]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--python", type=Path, required=True)
    options.add_argument("--error", type=float, default=0.05)
    given = options.parse_args()
    use_cores(1)
    print_table(
        ["Input", "Degree", "Ours, CPU a pair", "Hera", "Ratio", "Largest gap"],
        (compare(given.python, *case, given.error) for case in cases(given.data)),
    )
