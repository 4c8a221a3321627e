"""Which vertices and edges a homology class is made of.

A cycle is an array of rows of `Bifiltration.edges`. Inside this module, edges are positions in a
sweep, and a class is the set of living classes that add up to it, each named by the edge that bore it.
"""

from functools import reduce
from itertools import islice
from math import ceil
from operator import xor

import numpy as np

from emp_core.functions.adjacency import label_components
from emp_core.jit import kernel
from emp_core.topology.barcode import Barcode, reduce_sweep, sweep_by_time
from emp_core.topology.bifiltration import Bifiltration
from emp_core.topology.cavities import walls
from emp_core.topology.classes import Classes, write_terms
from emp_core.topology.complexes import Complex
from emp_core.topology.persistence import CELL, CREATOR, FACES, KILLER, Sweep
from emp_core.topology.trees import Loop, Trees

_SEARCH_STEPS = 20_000  # spent on shortening a basis; enough to make it the shortest on small graphs

Class = frozenset[int]
ZERO = Class()


def components(bifiltration: Bifiltration, x: float, y: float) -> np.ndarray:
    """Each vertex's component at (x, y), numbered from 0 for the largest, or -1 if it is not in yet."""
    vertices, edges, _ = bifiltration.contains(x, y)
    labels = label_components(len(vertices), bifiltration.edges[edges])
    by_size = np.argsort(-np.bincount(labels, vertices), kind="stable")
    return np.where(vertices, np.argsort(by_size)[labels], -1)


def add_if_independent(echelon: dict[int, Class], vector: Class) -> Class:
    """Reduce a vector by `echelon`, keep what is left under its largest member, and return that."""
    while vector and (pivot := max(vector)) in echelon:
        vector ^= echelon[pivot]
    if vector:
        echelon[pivot] = vector
    return vector


@kernel
def _pass_on(classes: Classes, signatures: np.ndarray) -> None:
    """Give each edge the exclusive or of the signatures of the older edges that its class is the sum of."""
    terms = np.empty(len(signatures), np.int32)
    for edge in range(len(signatures)):
        for older in terms[: write_terms(classes, edge, terms)]:
            signatures[edge] ^= signatures[older]


class Holes:
    """H1 at the end of a sweep: the class of a cycle, and short cycles.

    Each living class has 64 random bits as its signature, so that a kernel can tell loops apart
    without adding up their classes. Which loops are independent is decided on the classes themselves.
    """

    def __init__(self, sweep: Sweep) -> None:
        _, classes = reduce_sweep(sweep, 1)
        self.rows = sweep.edges[:, CELL].copy()
        self.living = np.flatnonzero(
            np.unpackbits(classes.living.astype("<i8").view(np.uint8), bitorder="little")
        )
        self._trees = Trees(len(sweep.vertices), sweep.edges[:, FACES:].copy())
        self._n_vertices, self._sums = len(sweep.vertices), classes
        self._terms = np.empty(len(self.rows), np.int32)
        self._known = {edge: Class([edge]) for edge in self.living.tolist()}
        self._signatures = np.zeros(len(self.rows), np.int64)
        self._signatures[self.living] = np.frombuffer(
            np.random.default_rng(0).bytes(8 * len(self.living)), np.int64
        )
        _pass_on(classes, self._signatures)

    @classmethod
    def within(cls, cells: Complex, present: list[np.ndarray]) -> "Holes":
        return cls(sweep_by_time(cells, [np.where(each, 0.0, np.inf) for each in present], 1)[0])

    def _marked(self, edges: np.ndarray) -> list[int]:
        """Those whose class is not zero."""
        return edges[self._signatures[edges] != 0].tolist()

    def class_of(self, cycle: np.ndarray) -> Class:
        known, sums, edges = self._known, self._sums, self._marked(cycle)
        waiting = [edge for edge in edges if edge not in known]
        while waiting:
            edge = waiting[-1]
            older = self._marked(self._terms[: write_terms(sums, edge, self._terms)])
            if unknown := [each for each in older if each not in known]:
                waiting += unknown
            else:
                known[waiting.pop()] = reduce(xor, map(known.__getitem__, older), ZERO)
        return reduce(xor, map(known.__getitem__, edges), ZERO)

    def rows_of(self, cycle: np.ndarray) -> np.ndarray:
        return np.sort(self.rows[cycle])

    def born_at(self, edge: int) -> np.ndarray:
        """The shortest cycle in which this edge is the youngest."""
        return self._trees.shortest_through(edge)

    def short_basis(self, most: int | None = None) -> list[np.ndarray]:
        """The shortest independent cycles among those that an edge closes in some breadth-first tree."""
        wanted = len(self.living) if most is None else min(most, len(self.living))
        trees, n = self._trees, self._n_vertices
        # Every hole has a marked edge.
        roots = trees.ends[np.concatenate([self.living, np.flatnonzero(self._signatures)]), 0]
        roots = roots[np.sort(np.unique(roots, return_index=True)[1])]
        steps = 1 + len(self.rows) + n
        affordable = 1 + _SEARCH_STEPS // steps
        shortest: dict[int, Loop] = {}
        for first in roots[:affordable]:
            trees.offer(np.append(first, roots), n, self._signatures, shortest)
        if affordable < len(roots):
            # A loop from a far root is a long noose, but it closes right behind its hole: look there.
            size = ceil(max(_SEARCH_STEPS, steps) * n / steps / max(wanted, 1))
            for loop in self._first_independent(shortest, wanted):
                trees.offer(trees.ends[loop.edge, :1], size, self._signatures, shortest)
        return sorted((loop.cycle() for loop in self._first_independent(shortest, wanted)), key=len)

    def _first_independent(self, loops: dict[int, Loop], count: int) -> list[Loop]:
        echelon: dict[int, Class] = {}
        by_length = sorted(loops.values(), key=lambda loop: loop[:2])
        independent = (loop for loop in by_length if add_if_independent(echelon, self.class_of(loop.cycle())))
        return list(islice(independent, count))


def cycle_basis(bifiltration: Bifiltration, x: float, y: float, most: int | None = None) -> list[np.ndarray]:
    """One short cycle for each independent hole at (x, y), shortest first, or `most` of them."""
    holes = Holes.within(bifiltration.cells, bifiltration.contains(x, y))
    return [holes.rows_of(cycle) for cycle in holes.short_basis(most)]


def representative(barcode: Barcode, index: int) -> np.ndarray:
    """What a bar is: in H0 its component's vertices just before it dies, in H1 a cycle, in H2 a wall.

    The cycle is complete when the bar is born, and bounds triangles from when it dies.
    """
    sweep, creator, killer = barcode.sweep, barcode.bars[index, CREATOR], barcode.bars[index, KILLER]
    if barcode.degree == 0:
        labels = label_components(len(sweep.vertices), sweep.edges[: killer if killer >= 0 else None, FACES:])
        return np.sort(sweep.vertices[labels == labels[creator], CELL])
    if barcode.degree == 2:
        return walls(barcode, np.array([index]))[0]
    holes = Holes(sweep._replace(triangles=sweep.triangles[: killer + 1]))
    cycle = holes.born_at(creator)
    while killer >= 0 and (left := holes.class_of(cycle)):  # it may have merged into older holes
        cycle = np.setxor1d(cycle, holes.born_at(max(left)))
    return holes.rows_of(cycle)
