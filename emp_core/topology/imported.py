"""The batch of complexes that files brought with them."""

from collections.abc import Sequence

import numpy as np

from emp_core.data.dataset import Dataset, offsets
from emp_core.functions.adjacency import triangle_sides
from emp_core.topology.complexes import NO_FACES, Complex


def imported(
    data: Dataset, values: Sequence[np.ndarray], cliques: bool, n_dimensions: int
) -> tuple[Complex, np.ndarray]:
    """`values` has each axis of all graphs' `Cells.grades`. Without `cliques`, it ends at the edges."""
    own = [graph.cells for graph in data if graph.cells]
    sides = [triangle_sides(g.n_nodes, g.edge_index, g.cells.triangles) for g in data if g.cells]
    faces = [
        NO_FACES,
        data.edge_index,
        np.concatenate(sides),
        np.concatenate([each.tetrahedra for each in own]),
    ]
    higher = (offsets([len(each.triangles) for each in own]), offsets([len(each.tetrahedra) for each in own]))
    starts = np.column_stack([data.node_offsets, data.edge_offsets, *higher])
    dimensions, cells = np.concatenate([each.owners for each in own]).T
    graphs = np.arange(len(own)).repeat([len(each.owners) for each in own])
    cells = (cells + starts[graphs, dimensions]).astype(np.int32)
    if not cliques:
        starts[:, 2:], faces[2:] = 0, [each[:0] for each in faces[2:]]
    rows = [np.flatnonzero(dimensions == k)[: None if starts[-1, k] else 0] for k in range(n_dimensions)]
    table, starts = np.column_stack(values), starts[:, :n_dimensions].copy()
    owners = tuple(cells[each] for each in rows) if sum(map(len, rows)) > starts[-1].sum() else None
    return Complex(tuple(table[each] for each in rows), tuple(faces[:n_dimensions]), False, owners), starts
