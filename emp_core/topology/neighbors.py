"""`neighbors`: at (k, t), the nodes with at least k neighbors in another function's graph at t."""

import numpy as np

from emp_core import limits
from emp_core.functions.adjacency import adjacency
from emp_core.topology.complexes import NEVER, Complex


def with_neighbors(cells: Complex, offsets: np.ndarray, axis: int, as_share: bool, degree: int) -> Complex:
    """A batch of graphs with one grade a cell, and with minus the number of neighbors put in on `axis`.

    A node gets a grade at each step of its count. `as_share` divides by the largest count in its graph.
    """
    sizes, n = np.diff(offsets, axis=0), len(cells.grades[0])
    advice = "Use fewer points, or thresholds that stop earlier."
    limits.check_limit("edges in one graph under neighbors", sizes[:, 1].max(), limits.COUNTED_EDGES, advice)
    times, ends = (
        cells.grades[1][:, 0],
        cells.edges + offsets[:-1, :1].repeat(sizes[:, 1], axis=0).astype(np.int32),
    )
    order = np.argsort(times)
    links = adjacency(n, ends[order])
    degrees = np.diff(links.starts)

    owners = np.arange(n, dtype=np.int32).repeat(degrees + 1)
    counts = np.arange(len(owners)) - (links.starts[:-1] + np.arange(n))[owners]
    reached = np.insert(times[order][links.edges], links.starts[:-1], cells.grades[0][:, 0])
    is_step = np.append((reached[1:] > reached[:-1]) | (counts[1:] == 0), True)[: len(owners)]
    owners, counts, reached = owners[is_step], counts[is_step], reached[is_step]

    units = np.ones(n)
    if as_share:
        graphs, largest = np.arange(len(sizes)).repeat(sizes[:, 0]), np.ones(len(sizes))
        np.maximum.at(largest, graphs, degrees)
        units = largest[graphs]
    most = np.full(len(times), (degrees / units).max(initial=0))  # an edge waits only for its ends
    columns = (-counts / units[owners], reached), (-most, times), (times[:0], times[:0])
    grades = tuple(np.column_stack(pair[::-1] if axis else pair) for pair in columns)
    edges = np.arange(len(times), dtype=np.int32)
    counted = Complex(grades, cells.faces, cells.cliques, (owners, edges, edges[:0]))
    return counted.with_no_tetrahedra() if degree == 2 and not cells.cliques else counted


def until_cone(leveled: Complex) -> Complex:
    """The same module, without what enters after one node is joined to all others, whatever the count.

    From there on every clique complex is a cone.
    """
    assert leveled.owners is not None
    n, (vertices, edges, triangles), owners = leveled.n_cells(0), leveled.grades[:3], leveled.owners
    for axis in (0, 1) if leveled.cliques and len(edges) == len(leveled.edges) else ():
        joins = np.where(edges[:, 1 - axis] == 0, edges[:, axis], NEVER)
        is_apex = np.bincount(leveled.edges.ravel(), minlength=n) == n - 1
        complete, is_first = np.full(n, NEVER, np.int32), vertices[:, 1 - axis] == 0
        np.minimum.at(complete, owners[0][is_first], vertices[is_first, axis])
        for ends in leveled.edges.T:
            np.maximum.at(complete, ends, joins)
        if (last := complete[is_apex].min(initial=NEVER)) != NEVER:
            early, kept = (
                np.where(vertices[:, [axis]] <= last, vertices, np.int32(NEVER)),
                edges[:, axis] <= last,
            )
            # A node keeps one grade at least, so that the others keep their numbers.
            stays = (early[:, 0] != NEVER) | (np.diff(owners[0], prepend=-1) > 0)
            return Complex(
                (early[stays], edges[kept], triangles),
                (leveled.faces[0], leveled.edges[kept], leveled.sides),
                True,
                (owners[0][stays], owners[1][: np.count_nonzero(kept)], owners[2]),
            )
    return leveled
