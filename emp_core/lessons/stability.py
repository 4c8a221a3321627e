"""Lesson 7: how far noise in the grades moves Betti numbers, and how far it moves GRIL."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from emp_core.data.readers.images import image_graph
from emp_core.features.landscapes import lattice
from emp_core.lessons.example import Example

SIDE = 12
# Values are whole hundredths, like the thresholds, so that the grid adds no noise of its own.
RING, PLATEAU = 20, 70  # both values of the ring's nodes, and of all others
THRESHOLDS = np.arange(100) / 100
MOST_NOISE = 0.15


class Change(NamedTuple):
    """The largest differences from the example without noise."""

    betti: int  # of the number of cycles
    cell: tuple[int, int]  # where that is
    gril: float  # of the first five H1 landscapes, over 50 x 50 centers


def noisy_ring(noise: float, draw: int = 0) -> Example:
    """An early ring in a triangulated square, with both values of each node moved by at most `noise`."""
    square, reach = image_graph(np.zeros((SIDE, SIDE))), int(100 * noise + 1e-9)
    places = {name: square.node_attributes[name] for name in "xy"}
    from_border = np.min([np.minimum(each, SIDE - 1 - each) for each in places.values()], axis=0)
    moves = np.rint(reach * np.random.default_rng(draw).uniform(-1, 1, (2, square.n_nodes)))
    f, g = (np.where(from_border == 1, RING, PLATEAU) + moves) / 100
    name = "Noisy ring" if noise else "Clean ring"
    graph = replace(square, node_attributes={"f": f, "g": g, **places}, name=name, kind="graph")
    return Example.of(graph, ("node:f", "node:g"), THRESHOLDS, THRESHOLDS)


def clean_and_noisy(noise: float, draw: int = 0) -> tuple[Example, Example]:
    return noisy_ring(0), noisy_ring(noise, draw)


def change(noise: float, draw: int = 0) -> Change:
    clean, noisy = clean_and_noisy(noise, draw)
    jumps = np.abs(noisy.betti(1) - clean.betti(1))
    x, y = np.argwhere(jumps == jumps.max())[-1].tolist()
    before, after = (example.exact().gril(lattice(50), degree=1) for example in (clean, noisy))
    return Change(int(jumps.max()), (x, y), float(np.abs(after - before).max()))
