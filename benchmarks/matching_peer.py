"""The peer's side of benchmarks.matching. It runs in multipers' own environment, from JSON to JSON."""

import json
import sys
import time
from typing import Any

import multipers
import numpy as np
from multipers.distances import matching_distance
from multipers.ops import minimal_presentation


def slicer(generators: list, relations: list, columns: list) -> Any:
    dimensions = np.array([1] * len(generators) + [2] * len(relations), np.int32)
    kind = multipers.Slicer(return_type_only=True, dtype=np.float64)
    cells = kind([[]] * len(generators) + columns, dimensions, np.reshape(generators + relations, (-1, 2)))
    return minimal_presentation(cells, degree=1, n_jobs=1)


if __name__ == "__main__":
    error, given = json.load(sys.stdin)
    pairs = [[slicer(**side) for side in pair] for pair in given]
    start = time.process_time()
    # Its default depth may stop it short of the error, which only favors its time.
    found = [
        matching_distance(*pair, degree=1, strategy="hera", delta=error, hera_n_jobs=1) for pair in pairs
    ]
    print(json.dumps([time.process_time() - start, list(map(float, found))]))
