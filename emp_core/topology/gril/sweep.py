"""All landscape values at one center, from one pass over a module's generators and relations.

`times` holds one entry per relation, then per generator for A, then per generator for B. As a worm with
ell <= 2 shrinks to its center, the lower regions grow: a negative time is minus the width at which that
takes in the generator or relation. Classes that come from both A and B appear meanwhile, each with a
width. As the worm grows again, U takes in the other relations at their positive times, and cuts those
widths short.
"""

from typing import NamedTuple

import numpy as np

from emp_core.functions.bits import has
from emp_core.jit import inlined, inner_loop, kernel
from emp_core.topology.classes import FULL, Classes, new_classes, relate, restart, write_terms
from emp_core.topology.persistence import find_root

_DIGITS, _DIGIT_BITS = 3, 10
_RADIX_EVENTS = 400  # from which a radix sort is the quicker

BYTES_A_ROOM = 48  # what each unit of a Scratch's `room` takes


class Scratch(NamedTuple):
    times: np.ndarray
    order: np.ndarray  # of the times; kept from one center to the next, where it is nearly right
    keys: np.ndarray  # for a radix sort
    places: np.ndarray
    widths: np.ndarray  # the result
    life: np.ndarray
    reach: np.ndarray  # H0: the largest widths at which a component meets A and B
    parent: np.ndarray
    arrival: np.ndarray  # above H0: each generator's number in `lower`,
    arrived: np.ndarray  # the generator of each such number,
    numbers: np.ndarray  # each generator's number in `upper`,
    link_starts: np.ndarray  # and where each class has its generators in `links`, if it is a link
    links: np.ndarray
    terms: np.ndarray
    lower: Classes
    upper: Classes
    stop: np.ndarray


@kernel
def new_scratch(n: int, n_relations: int, degree: int, room: int, stop: np.ndarray) -> Scratch:
    """For a block of `n` generators. `room` is the size of the pools of sums."""
    n_times = n_relations + 2 * n
    order, table = np.empty(n_times if degree else n_relations, np.int32), np.empty(7 * n + 2, np.int32)
    for event in range(len(order)):
        order[event] = event
    return Scratch(
        np.empty(n_times),
        order,
        np.empty((2, len(order)), np.int64),
        np.empty(2**_DIGIT_BITS + 1 if len(order) >= _RADIX_EVENTS else 0, np.int32),
        np.empty(2 * n),
        np.empty(2 * n),
        np.empty((n, 2)),
        table[:n],
        table[n : 2 * n],
        table[2 * n : 3 * n],
        table[3 * n : 4 * n],
        table[4 * n : 6 * n + 1],
        np.empty(4 * room + n if degree else 0, np.int32),
        table[6 * n + 1 :],
        new_classes(n if degree else 0, room),
        new_classes(2 * n if degree else 0, room),
        stop,
    )


@inlined
def insertion_sort(times: np.ndarray, order: np.ndarray, gap: int, budget: int) -> bool:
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
def _radix_sort(times: np.ndarray, order: np.ndarray, keys: np.ndarray, places: np.ndarray) -> None:
    """By a fixed-point copy of the times, which leaves out of order only those that nearly tie."""
    n = len(order)
    low, high, largest = times[0], times[0], 2 ** (_DIGITS * _DIGIT_BITS) - 1
    for event in range(n):
        low, high = min(low, times[event]), max(high, times[event])
    for event in range(n):
        keys[0, event] = int((times[event] - low) / (high - low) * largest) << 32 | event
    for step in range(_DIGITS):
        source, target, shift = keys[step % 2], keys[1 - step % 2], 32 + _DIGIT_BITS * step
        for digit in range(len(places)):
            places[digit] = 0
        for key in source:
            places[(key >> shift & 2**_DIGIT_BITS - 1) + 1] += 1
        for digit in range(1, len(places)):
            places[digit] += places[digit - 1]
        for key in source:
            digit = key >> shift & 2**_DIGIT_BITS - 1
            target[places[digit]] = key
            places[digit] += 1
    for slot in range(n):
        order[slot] = keys[_DIGITS % 2, slot] & 2**32 - 1


@inlined
def sort_events(scratch: Scratch) -> None:
    """Insertion sort while the order is nearly right, and Shell sort when it is not. Many go by radix."""
    times, order = scratch.times, scratch.order
    if insertion_sort(times, order, 1, 3 * len(order) + 400):
        return
    if len(scratch.places):
        _radix_sort(times, order, scratch.keys, scratch.places)
        if insertion_sort(times, order, 1, 30 * len(order)):
            return
    gap = len(order)
    while gap > 1:
        gap = max(1, gap * 4 // 11)
        insertion_sort(times, order, gap, 2**62)


@inlined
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


@inlined
def _is_one_sided(members: np.ndarray, times: np.ndarray, n_relations: int, n: int, time: float) -> bool:
    """Whether all of a relation's generators are in A, or all in B, by this time. It then links nothing."""
    last_a = last_b = time
    for generator in members:
        last_a = max(last_a, times[n_relations + generator])
        last_b = max(last_b, times[n_relations + n + generator])
    return min(last_a, last_b) == time


@inner_loop
def _number_by_arrival(n_relations: int, floor: float, scratch: Scratch) -> None:
    """Number the generators as they first come into A or B, with those that never do last."""
    arrival, arrived, n, count = scratch.arrival, scratch.arrived, len(scratch.arrival), 0
    for generator in range(n):
        arrival[generator] = -1
    for event in scratch.order:
        if scratch.times[event] >= -floor:
            break
        generator = event - n_relations - (n if event >= n_relations + n else 0)
        if generator >= 0 and arrival[generator] < 0:
            arrival[generator], arrived[count] = count, generator
            count += 1
    for generator in range(n):
        if arrival[generator] < 0:
            arrival[generator], arrived[count] = count, generator
            count += 1


@inner_loop
def _relate_terms(classes: Classes, terms: np.ndarray) -> int:
    """One compiled copy of `relate`, which is long, for the three places here that need it."""
    return relate(classes, terms)


@inlined
def _relate(classes: Classes, members: np.ndarray, numbers: np.ndarray, terms: np.ndarray) -> int:
    for slot in range(len(members)):
        terms[slot] = numbers[members[slot]]
    return _relate_terms(classes, terms[: len(members)])


@inlined
def _write_link(pivot: int, n_relations: int, scratch: Scratch, end: int) -> int:
    """Append the generators of the relation that killed `pivot` in `lower` that came into A before B."""
    times, terms, n = scratch.times, scratch.terms, len(scratch.arrival)
    count = write_terms(scratch.lower, pivot, terms)
    terms[count] = pivot
    for term in terms[: count + 1]:
        generator = scratch.links[end] = scratch.arrived[term]
        end += times[n_relations + generator] <= times[n_relations + n + generator]
    return end


@inner_loop
def _find_classes(starts: np.ndarray, members: np.ndarray, floor: float, scratch: Scratch) -> int:
    """Number the classes that come from both A and B, longest-lived first. Returns their count, or FULL.

    One kind is a generator that is in both. The other is a link: the part in A of a sum of relations that
    lies in A and B together. `lower` has each such sum under the last of its generators to arrive.
    """
    times, arrival, lower = scratch.times, scratch.arrival, scratch.lower
    n, n_relations, n_arrived, count, end = len(arrival), len(starts) - 1, 0, 0, 0
    restart(lower, n, True)
    for generator in range(n):
        scratch.numbers[generator] = -1
    scratch.link_starts[0] = 0
    for event in scratch.order:
        time, pivot = times[event], -1
        if time >= -floor or scratch.stop[0]:
            break
        if event < n_relations:
            own = members[starts[event] : starts[event + 1]]
            if _is_one_sided(own, times, n_relations, n, time):
                continue
            pivot = _relate(lower, own, arrival, scratch.terms)
            if pivot == FULL:
                return FULL
            if not 0 <= pivot < n_arrived:
                continue
        else:
            generator = event - n_relations - (n if event >= n_relations + n else 0)
            if arrival[generator] < n_arrived:
                scratch.numbers[generator] = count
            else:
                pivot, n_arrived = n_arrived, n_arrived + 1
                if has(lower.living, pivot):
                    continue
        if pivot >= 0:
            if end + n > len(scratch.links):
                return FULL
            end = _write_link(pivot, n_relations, scratch, end)
            if end == scratch.link_starts[count]:
                continue
        scratch.link_starts[count + 1], scratch.life[count], scratch.widths[count] = end, -time, -time
        count += 1
    return count


@inner_loop
def _define_links(count: int, scratch: Scratch) -> bool:
    """Each link is a further generator, and a relation makes it the sum that it stands for."""
    terms = scratch.terms
    for number in range(count):
        members = scratch.links[scratch.link_starts[number] : scratch.link_starts[number + 1]]
        if len(members) == 0 or scratch.stop[0]:
            continue
        for slot in range(len(members)):
            terms[slot] = scratch.numbers[members[slot]]
        terms[len(members)] = number
        pivot = _relate_terms(scratch.upper, terms[: len(members) + 1])
        if pivot == FULL:
            return False
        if 0 <= pivot < count:
            scratch.widths[pivot] = 0.0
    return True


@inner_loop
def cycle_widths(starts: np.ndarray, members: np.ndarray, floor: float, scratch: Scratch) -> int:
    """Above degree 0. Returns the number of widths found, or FULL. Widths up to `floor` may be missing.

    With the classes numbered before the other generators, this is persistence in one parameter: a relation
    among classes alone cuts short the shortest-lived of them.
    """
    times, life, widths, numbers = scratch.times, scratch.life, scratch.widths, scratch.numbers
    n_relations = len(starts) - 1
    _number_by_arrival(n_relations, floor, scratch)
    count = _find_classes(starts, members, floor, scratch)
    if count <= 0:
        return count
    oldest, spare = 0, count
    for generator in scratch.arrived:
        if numbers[generator] < 0:
            numbers[generator] = spare
            spare += 1
    restart(scratch.upper, spare, True)
    if not _define_links(count, scratch):
        return FULL
    for event in scratch.order:
        while oldest < count and widths[oldest] < life[oldest]:
            oldest += 1
        if oldest == count or times[event] >= life[oldest] or scratch.stop[0]:
            break
        if event < n_relations:
            pivot = _relate(scratch.upper, members[starts[event] : starts[event + 1]], numbers, scratch.terms)
            if pivot == FULL:
                return FULL
            if 0 <= pivot < count:
                widths[pivot] = min(life[pivot], times[event])
    found = 0
    for number in range(count):
        widths[found] = widths[number]
        found += widths[found] > 0
    return found
