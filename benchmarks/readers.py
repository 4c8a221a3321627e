"""How long `load` takes: python -m benchmarks.readers [FOLDER OF TU ZIPS AND molecules/*.csv]"""

import json
import sys
import time
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.io import savemat

from emp_core import load
from emp_core.locations import data_folder


def inputs(folder: Path) -> Iterator[tuple[str, bytes]]:
    rng = np.random.default_rng(0)
    ends, weights = rng.integers(200_000, size=(10**6, 2)).tolist(), rng.random(10**6)
    rows = (f"n{u},n{v},{weight:.5f}\n" for (u, v), weight in zip(ends, weights, strict=True))
    yield "edges.csv", ("source,target,weight\n" + "".join(rows)).encode()

    file, matrix = BytesIO(), rng.random((1000, 1000))
    np.savetxt(file, matrix + matrix.T, "%.4f", ",")
    yield "matrix.csv", file.getvalue()

    graph = nx.gnm_random_graph(20_000, 100_000, seed=0)
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights.tolist(), strict=False)), "weight")
    for suffix, write in {"graphml": nx.write_graphml, "gml": nx.write_gml, "net": nx.write_pajek}.items():
        file = BytesIO()
        write(graph, file)
        yield f"graph.{suffix}", file.getvalue()
    yield "graph.json", json.dumps(nx.node_link_data(graph, edges="links")).encode()

    subjects = np.array([np.corrcoef(rng.normal(size=(100, 200))) for _ in range(200)])
    file = BytesIO()
    savemat(file, {"connectivity": np.moveaxis(subjects, 0, -1)}, do_compression=True)
    yield "subjects.mat", file.getvalue()

    for path in sorted(folder.glob("molecules/*.csv")):
        yield path.name, path.read_bytes()

    for name in ("MUTAG", "PROTEINS", "REDDIT-MULTI-5K"):
        if (path := folder / f"{name}.zip").is_file():
            yield path.name, path.read_bytes()


def main() -> None:
    load(("imports.csv", b"a,b\n"))
    print("| File | MB | Graphs | Edges | CPU seconds |\n|---|---|---|---|---|")
    for name, content in inputs(Path(sys.argv[1]) if len(sys.argv) > 1 else data_folder()):
        start = time.process_time()
        data = load((name, content))
        seconds = time.process_time() - start
        sizes = f"{len(content) / 2**20:.2f} | {len(data):,} | {data.edge_offsets[-1]:,}"
        print(f"| {name} | {sizes} | {seconds:.2f} |")


if __name__ == "__main__":
    main()
