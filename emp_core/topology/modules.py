"""A persistence module as a minimal presentation, split into blocks that no relation connects."""

from typing import NamedTuple

import numpy as np
from numba import int32

from emp_core import parallel
from emp_core.functions.adjacency import group_by
from emp_core.jit import kernel
from emp_core.topology.cliques import NO_LUNES, lune_axis, with_triangles
from emp_core.topology.complexes import NEVER, Complex, entering
from emp_core.topology.persistence import find_root
from emp_core.topology.presentation import Presentation, cancel, minimize, minimize_graph, present
from emp_core.topology.tetrahedra import work_of
from emp_core.topology.traced import Chains, traced

_MANY_EDGES = 1_000_000


class Module(NamedTuple):
    """A minimal presentation with real grades, in blocks. Members count from their block's start."""

    generators: np.ndarray
    relations: np.ndarray
    syzygies: np.ndarray  # one for each relation, in its block; infinite for none
    starts: np.ndarray
    members: np.ndarray
    generator_starts: np.ndarray
    relation_starts: np.ndarray
    degree: int
    origins: np.ndarray  # each generator's position before the blocks were sorted


@kernel
def _grades_at(levels: np.ndarray, order: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    grades = np.empty((len(order), 2))
    for i in range(len(order)):
        x, y = levels[order[i], 0], levels[order[i], 1]
        grades[i, 0], grades[i, 1] = (np.inf, np.inf) if y == NEVER else (xs[x], ys[y])
    return grades


@kernel
def split(minimal: Presentation, syzygies: np.ndarray, xs: np.ndarray, ys: np.ndarray, degree: int) -> Module:
    n, starts, members = len(minimal.generators), minimal.starts, minimal.members
    parent, blocks = np.empty(n, np.int32), np.empty(len(minimal.relations), np.int32)
    for generator in range(n):
        parent[generator] = generator
    for relation in range(len(blocks)):
        for slot in range(starts[relation] + 1, starts[relation + 1]):
            parent[find_root(parent, members[slot])] = find_root(parent, members[slot - 1])
    for generator in range(n):
        parent[generator] = find_root(parent, int32(generator))
    for relation in range(len(blocks)):
        blocks[relation] = parent[members[starts[relation]]]
    generator_starts, generators = group_by(parent, n)
    relation_starts, relations = group_by(blocks, n)

    local = np.empty(n, np.int32)
    for position in range(n):
        local[generators[position]] = position - generator_starts[parent[generators[position]]]
    new_starts, new_members, size = np.zeros(len(starts), np.int64), np.empty(len(members), np.int32), 0
    for position in range(len(relations)):
        for slot in range(starts[relations[position]], starts[relations[position] + 1]):
            new_members[size] = local[members[slot]]
            size += 1
        new_starts[position + 1] = size
    return Module(
        _grades_at(minimal.generators, generators, xs, ys),
        _grades_at(minimal.relations, relations, xs, ys),
        _grades_at(syzygies, relations, xs, ys),
        new_starts,
        new_members,
        generator_starts,
        relation_starts,
        degree,
        generators,
    )


def _traced_module(
    leveled: Complex, axes: list[np.ndarray], degree: int
) -> tuple[Module, Chains, np.ndarray]:
    """The module, cycles, and the number of each generator's cycle."""

    def work(stop: np.ndarray) -> tuple[Module, Chains, np.ndarray]:
        found, chains = traced(leveled, int(degree), stop)
        found, kept = cancel(found, stop)
        minimal, syzygies = (minimize if degree else minimize_graph)(found, stop)
        module = split(minimal, syzygies, axes[0], axes[1], int(degree))
        return module, chains, kept[module.origins]

    rows = 1 if leveled.owners is None else min(map(len, axes))
    return parallel.stoppable(work, size=rows * work_of(leveled, degree))


def traced_module(leveled: Complex, axes: list[np.ndarray], degree: int) -> tuple[Module, list[np.ndarray]]:
    """`module_of` in some basis, and the (cells, degree + 1) vertex positions of each generator's cycle."""
    module, chains, numbers = _traced_module(leveled, axes, degree)
    return module, chains.pick(numbers)


def module_of(leveled: Complex, axes: list[np.ndarray], degree: int) -> Module:
    """The homology of a leveled complex whose levels stand for these grades."""
    if degree == 2 or leveled.owners is not None:
        return _traced_module(leveled, axes, degree)[0]
    is_huge = leveled.cliques and len(leveled.edges) > _MANY_EDGES and lune_axis(leveled) != NO_LUNES
    if is_huge:  # few of its edges are left, and a presentation takes much room for each
        leveled = entering(with_triangles(leveled))
    cells = with_triangles(leveled) if degree else leveled
    minimal, syzygies = parallel.stoppable(present, cells, int(degree), size=cells.size)
    return split(minimal, syzygies, axes[0], axes[1], int(degree))


@kernel
def block_of(module: Module, index: int) -> Presentation:
    first, last = module.relation_starts[index], module.relation_starts[index + 1]
    starts = module.starts[first : last + 1].copy()
    for relation in range(len(starts)):
        starts[relation] -= module.starts[first]
    return Presentation(
        module.generators[module.generator_starts[index] : module.generator_starts[index + 1]],
        module.relations[first:last],
        starts,
        module.members[module.starts[first] : module.starts[last]],
    )


@kernel
def syzygies_of(module: Module, index: int) -> np.ndarray:
    return module.syzygies[module.relation_starts[index] : module.relation_starts[index + 1]]
