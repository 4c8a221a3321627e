"""A small upload whose answer is known."""

import numpy as np


def rings_csv(graphs=18):
    """Paths and rings of 6 to 8 nodes. The column `strength` is a weight only if the reader is told so."""
    rng, lines = np.random.default_rng(0), ["graph,label,source,target,strength"]
    for graph in range(graphs):
        size, is_ring = 6 + graph % 3, graph % 2
        for node in range(size - 1 + is_ring):
            ends = f"n{node},n{(node + 1) % size}"
            lines.append(f"g{graph},{'ring' if is_ring else 'path'},{ends},{rng.integers(1, 9)}")
    return "\n".join(lines).encode()
