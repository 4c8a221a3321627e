"""How long `load` takes, and the longest time in which it cannot be stopped.

The files are seeded, and then come the molecules/*.csv and three TU zips of the data folder.
"""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.files import FILES
from benchmarks.harness import duration, parser, print_table
from emp_core import load, progress


def inputs(folder: Path, size: int) -> Iterator[tuple[str, bytes]]:
    for name, write in FILES.items():
        load((name, write(10_000)))  # for the imports
        yield name, write(size)
    zips = (folder / f"{name}.zip" for name in ("MUTAG", "PROTEINS", "REDDIT-MULTI-5K"))
    for path in [*sorted(folder.glob("molecules/*.csv")), *filter(Path.is_file, zips)]:
        yield path.name, path.read_bytes()


def measure(name: str, content: bytes) -> list[str]:
    times = [time.process_time()]
    with progress.watch(lambda *_: times.append(time.process_time())):
        data = load((name, content))
    times.append(time.process_time())
    sizes = f"{len(content) / 2**20:.1f}", f"{len(data):,}", f"{data.edge_offsets[-1]:,}"
    return [name, *sizes, duration(times[-1] - times[0]), duration(np.diff(times).max())]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument(
        "--size", type=int, default=10**6, help="edges in a seeded file (default: a million)"
    )
    given = options.parse_args()
    print_table(
        ["File", "MB", "Graphs", "Edges", "CPU time", "Longest wait to stop"],
        (measure(*file) for file in inputs(given.data, given.size)),
    )
