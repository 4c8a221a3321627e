"""A module on new generators, each a sum of the old ones and of the same grade as the one it replaces."""

from typing import NamedTuple

import numpy as np
from numba import int64

from emp_core.jit import kernel
from emp_core.topology.columns import add_columns, flatten
from emp_core.topology.complexes import NEVER
from emp_core.topology.echelons import NONE, arranged, echelon_form, take_grades
from emp_core.topology.modules import Module, split
from emp_core.topology.presentation import Presentation


class Rebased(NamedTuple):
    """Generator g of `module` is the sum of the old generators members[starts[g] : starts[g + 1]]."""

    module: Module
    starts: np.ndarray
    members: np.ndarray


@kernel
def rebased(
    old: Presentation, columns: list[np.ndarray], at: list[int], sums: list[np.ndarray], stop: np.ndarray
) -> Rebased:
    """From relations among the new generators, at the grades of the old relations `at`. They may repeat
    each other. Every block comes minimal and arranged.
    """
    generators, relations = old.generators, take_grades(old.relations, np.array(at, np.int32), int64(0))
    starts, members = flatten(columns)
    module, order = arranged(Presentation(generators, relations, starts, members), int64(0))
    echelon = echelon_form(module, np.inf, int64(0), stop)

    # `split` wants levels, so every generator and relation gets one of its own.
    n, kept = len(generators), 0
    levels, syzygies = np.empty((n + len(columns), 2), np.int32), np.empty((len(columns), 2), np.int32)
    xs, ys = np.empty(len(levels)), np.empty(len(levels))
    for level in range(len(levels)):
        xs[level], ys[level] = module.generators[level] if level < n else module.relations[level - n]
        levels[level, :] = level
    for relation in range(len(columns)):
        if echelon.starts[relation] < echelon.starts[relation + 1]:
            height = echelon.vanished[relation]
            levels[n + kept, :] = n + relation
            syzygies[kept, 0], syzygies[kept, 1] = n + relation, NEVER if height == NONE else n + height
            columns[kept] = module.members[module.starts[relation] : module.starts[relation + 1]]
            kept += 1
    starts, members = flatten(columns[:kept])
    minimal = Presentation(levels[:n], levels[n : n + kept], starts, members)
    blocks = split(minimal, syzygies[:kept], xs, ys, int64(0))
    starts, members = flatten([sums[order[origin]] for origin in blocks.origins])
    return Rebased(blocks, starts, members)


@kernel
def composed(first: Rebased, then: Rebased) -> Rebased:
    """Two changes of basis as one. The sums of the `first` must be sorted."""
    sums = [first.members[:0]] * (len(then.starts) - 1)
    for new in range(len(sums)):
        for old in then.members[then.starts[new] : then.starts[new + 1]]:
            sums[new] = add_columns(sums[new], first.members[first.starts[old] : first.starts[old + 1]])
    starts, members = flatten(sums)
    return Rebased(then.module, starts, members)
