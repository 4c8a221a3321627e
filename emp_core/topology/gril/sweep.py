"""All landscape values at one center, from one pass over a module's generators and relations.

`times` holds one entry per relation, then per generator for A, then per generator for B. As a worm with
ell <= 2 shrinks to its center, the lower regions grow: a negative time is minus the width at which that
takes in the generator or relation. Classes that come from both A and B appear meanwhile, each with a
width. As the worm grows again, U takes in the other relations at their positive times, and cuts those
widths short.
"""

from typing import NamedTuple

import numpy as np

from emp_core.functions.bits import words_for
from emp_core.jit import inlined, inner_loop, kernel
from emp_core.topology.echelon import Echelon, add_bit, add_kept, clear, new_echelon, settle
from emp_core.topology.persistence import find_root


class Scratch(NamedTuple):
    times: np.ndarray
    order: np.ndarray  # of the times; kept from one center to the next, where it is nearly right
    widths: np.ndarray  # the result
    life: np.ndarray
    reach: np.ndarray  # H0: the largest widths at which a component meets A and B
    parent: np.ndarray
    lower: Echelon  # H1
    upper: Echelon


@kernel
def new_scratch(n_generators: int, n_relations: int, degree: int, most_bytes: int) -> Scratch:
    n_times = n_relations + 2 * n_generators
    order = np.empty(n_times if degree else n_relations, np.int32)
    for event in range(len(order)):
        order[event] = event
    words = 2 * words_for(n_generators) if degree else 0
    return Scratch(
        np.empty(n_times),
        order,
        np.empty(n_generators),
        np.empty(n_generators),
        np.empty((n_generators, 2)),
        np.empty(n_generators, np.int32),
        new_echelon(words, most_bytes // 2),
        new_echelon(words, most_bytes // 2),
    )


@inlined
def ran_out(scratch: Scratch) -> bool:
    """Whether some sweep needed more memory than it was given, so that its result is void."""
    return scratch.lower.used[1] + scratch.upper.used[1] > 0


@inlined
def _insertion_sort(times: np.ndarray, order: np.ndarray, gap: int, budget: int) -> bool:
    for i in range(gap, len(order)):
        event, slot = order[i], i
        time = times[event]
        while slot >= gap and times[order[slot - gap]] > time:
            order[slot] = order[slot - gap]
            slot -= gap
            budget -= 1
        order[slot] = event
        if budget < 0:
            return False
    return True


@inner_loop
def sort_events(times: np.ndarray, order: np.ndarray) -> None:
    """Insertion sort while the order is nearly right, and Shell sort when it is not."""
    if _insertion_sort(times, order, 1, 6 * len(order) + 100):
        return
    gap = len(order)
    while gap > 1:
        gap = max(1, gap * 4 // 11)
        _insertion_sort(times, order, gap, 2**62)


@inner_loop
def component_widths(members: np.ndarray, scratch: Scratch) -> int:
    """H0, where a relation joins two generators: union-find. Returns the number of widths found."""
    times, life, reach, parent = scratch.times, scratch.life, scratch.reach, scratch.parent
    n, n_relations = len(parent), len(scratch.order)
    longest, count = 0.0, 0
    for root in range(n):
        parent[root], reach[root, 0], reach[root, 1] = (
            root,
            -times[n_relations + root],
            -times[n_relations + n + root],
        )
        life[root] = min(reach[root, 0], reach[root, 1])
        longest = max(longest, life[root])
    for relation in scratch.order:
        time = times[relation]
        if time >= longest and time > 0:
            break
        a, b = find_root(parent, members[2 * relation]), find_root(parent, members[2 * relation + 1])
        if a == b:
            continue
        a, b = min(a, b), max(a, b)
        shorter = min(life[a], life[b])
        parent[b], life[a], life[b] = a, max(life[a], life[b]), 0.0
        if time <= 0:
            reach[a, 0], reach[a, 1] = max(reach[a, 0], reach[b, 0]), max(reach[a, 1], reach[b, 1])
            life[a] = max(life[a], min(-time, reach[a, 0], reach[a, 1]))
            longest = max(longest, life[a])
        elif shorter > 0:
            scratch.widths[count] = min(shorter, time)
            count += 1
    for root in range(n):
        if life[root] > 0:
            scratch.widths[count] = life[root]
            count += 1
    return count


@inner_loop
def cycle_widths(starts: np.ndarray, members: np.ndarray, scratch: Scratch) -> int:
    """H1, by elimination over bit vectors. Returns the number of widths found.

    The high half of a vector is a sum of generators, and the low half records where it came from. In
    `lower` that is its part from A, so a vector whose high half cancels is a class from both A and B.
    In `upper` it is a sum of those classes, so a vector whose high half cancels kills the shortest-lived.
    """
    times, life, lower, upper = scratch.times, scratch.life, scratch.lower, scratch.upper
    n, n_relations, half_words = len(life), len(starts) - 1, len(lower.vector) // 2
    half, count = 64 * half_words, 0
    clear(lower)
    clear(upper)
    for event in scratch.order:
        time = times[event]
        if (time > 0 and (count == 0 or time >= life[0])) or ran_out(scratch):
            break
        if event < n_relations:
            for slot in range(starts[event], starts[event + 1]):
                add_bit(upper, half + members[slot])
                if time < 0:
                    add_bit(lower, half + members[slot])
            killed = settle(upper)
            if 0 <= killed < half:
                scratch.widths[killed] = min(life[killed], time)
        elif time < 0:
            generator = event - n_relations
            if generator < n:
                add_bit(lower, generator)
            add_bit(lower, half + (generator if generator < n else generator - n))
        pivot = settle(lower)
        if 0 <= pivot < half:
            add_kept(upper, lower, pivot, half_words)
            add_bit(upper, count)
            life[count] = -time
            scratch.widths[count] = -time if settle(upper) >= half else 0.0
            count += 1
    found = 0
    for i in range(count):
        scratch.widths[found] = scratch.widths[i]
        found += scratch.widths[found] > 0
    return found
