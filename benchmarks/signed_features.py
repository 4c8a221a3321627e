"""Whether the pair finder gains by also trying the Euler surface and the signed measures.

Held-out accuracy in percent, on ten folds, of the model over all pairs and of each fold's best pair.
"""

import time
from dataclasses import replace

import emp_core as emp
from benchmarks.harness import parser, print_table
from emp_core.features.families import FAMILIES

COLLECTIONS = ("MUTAG", "BZR_MD", "COX2", "DHFR", "IMDB-BINARY")


def search(data: emp.Dataset, signed: bool) -> list[str]:
    for name, family in FAMILIES.items():
        FAMILIES[name] = replace(family, searched=signed or not family.signed)
    start = time.process_time()
    ranking = emp.rank_pairs(data, metric="accuracy", n_jobs=1)
    seconds = time.process_time() - start
    return [f"{100 * ranking.score:.1f}", f"{100 * ranking.baselines['best_pair']:.1f}", f"{seconds:.0f} s"]


def compare(data: emp.Dataset) -> list[str]:
    emp.rank_pairs(data, nested=False, n_jobs=1)  # computes the functions, which both searches share
    return [f"{plain} → {more}" for plain, more in zip(search(data, False), search(data, True), strict=True)]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--collections", nargs="+", default=COLLECTIONS, metavar="NAME")
    given = options.parse_args()
    print_table(
        ["Collection", "All pairs", "Best pair", "CPU time"],
        ([name, *compare(emp.load(given.data / f"{name}.zip"))] for name in given.collections),
    )
