"""Weisfeiler and Lehman's color refinement on a whole collection at once, with 64-bit hashes as colors."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.data.graph import Element, is_numeric


def scrambled(values: np.ndarray) -> np.ndarray:
    """SplitMix64's finalizer. Sums of scrambled values tell multisets apart."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def _text_color(value: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(value).encode(), digest_size=8).digest())


def first_colors(data: Dataset, element: Element, names: Iterable[str]) -> np.ndarray:
    """A color for each node or edge, from these attributes. Numbers count to single precision."""
    starts = data.node_offsets if element == "node" else data.edge_offsets
    colors, text_color = np.zeros(starts[-1], np.uint64), cache(_text_color)
    for name in names:
        for graph, start in zip(data, starts.tolist(), strict=False):
            values = graph.attributes(element).get(name)
            if values is None:
                continue
            if is_numeric(values):
                rounded = (np.nan_to_num(values, nan=np.inf) + 0.0).view(np.uint64) + np.uint64(2**28)
                colors[start : start + len(values)] += rounded >> np.uint64(29)
            else:
                colors[start : start + len(values)] += np.fromiter(map(text_color, values), np.uint64)
        colors = scrambled(colors)
    return colors


def graph_of_nodes(data: Dataset) -> np.ndarray:
    return np.repeat(np.arange(len(data)), data.sizes[:, 0])


def refined(data: Dataset, nodes: np.ndarray, edges: np.ndarray, rounds: int) -> Iterator[np.ndarray]:
    """The nodes' colors after each round, in which a node takes in its neighbors' and its edges' colors."""
    u, v = data.edge_index.T + np.repeat(data.node_offsets[:-1], data.sizes[:, 1])
    for _ in range(rounds):
        heard = np.zeros(len(nodes), np.uint64)
        np.add.at(heard, u, scrambled(nodes[v] + edges))
        np.add.at(heard, v, scrambled(nodes[u] + edges))
        nodes = scrambled(scrambled(heard) + nodes)
        yield nodes
