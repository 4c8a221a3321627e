"""The map of large collections, and the distances between all graphs. Run: python -m benchmarks.collection"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial

import networkx as nx
import numpy as np

import emp_core as emp
from benchmarks.harness import duration, print_table
from emp_core.analysis.distances import KINDS, distance_matrix
from emp_core.analysis.graph_map import GraphMap
from emp_core.data.samples import samples
from emp_core.functions.suitable import usual_pair
from emp_core.functions.values import clear_cache

GROUPS = ["C", "CC", "O", "N", "C(=O)", "C(=O)N", "C(C)", "C(F)", "C(Cl)", "S(=O)(=O)", "C=C"]
RINGS = ["c1ccc(cc1)", "c1cnc(nc1)", "C1CCN(CC1)", "c1ccc(s1)"]


def small_worlds(count: int) -> emp.Dataset:
    """Of 20 to 60 nodes, with random values on nodes and edges, so that all 50 x 50 cells differ."""
    random, graphs = np.random.default_rng(0), []
    for seed in range(count):
        graph = nx.watts_strogatz_graph(int(random.integers(20, 61)), 4, 0.2, seed)
        nx.set_node_attributes(graph, dict(enumerate(random.random(len(graph)))), "value")
        nx.set_edge_attributes(
            graph, dict(zip(graph.edges, random.random(2 * len(graph)), strict=True)), "weight"
        )
        graphs.append(graph)
    return emp.Dataset.from_networkx(graphs)


def molecules(count: int) -> emp.Dataset:
    """Chains of common groups, 5 to 13 of them."""
    random = np.random.default_rng(0)
    return emp.Dataset.from_smiles(
        ["".join(random.choice(GROUPS + RINGS, random.integers(5, 14))) for _ in range(count)]
    )


def cpu_time(work: Callable[[], object]) -> float:
    clear_cache()
    start = time.process_time()
    work()
    return time.process_time() - start


def peak_memory() -> str:
    """Of the whole process so far, with the data."""
    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**30:.2f} GB"


def map_row(title: str, data: emp.Dataset, pair: tuple[str, str] | None = None) -> list[str]:
    features = emp.EMP(pair or usual_pair(data))
    GraphMap(data[:20], features)
    seconds = cpu_time(lambda: GraphMap(data, features, n_jobs=1).table)
    memory, atlas = peak_memory(), GraphMap(data, features)
    return [title, duration(seconds), duration(cpu_time(atlas.clusters)), memory]


def distance_row(key: str) -> list[str]:
    sample = samples()[key]
    data, features, times = sample.load(), emp.EMP(sample.functions or ()), []
    for kind in KINDS:
        distance_matrix(data[:3], features, kind)
        times.append(cpu_time(partial(distance_matrix, data, features, kind, n_jobs=1)))
    return [f"{key}, {len(data)} graphs", *map(duration, times)]


if __name__ == "__main__":
    rows = [map_row("5,000 small worlds", small_worlds(5_000), ("node:value", "edge:weight"))]
    rows.append(map_row("40,000 molecules", molecules(40_000)))
    print_table(["Collection", "Map and table", "Clusters", "Peak memory"], rows)
    print_table(
        ["Sample", *(kind.title for kind in KINDS.values())], map(distance_row, ["subjects", "cores"])
    )
