"""The triangles of a clique complex, after removing the edges that cannot change its homology."""

import numpy as np
from numba import bool_

from emp_core import limits
from emp_core.functions.adjacency import group_by, upward_adjacency, visit_triangles
from emp_core.jit import inlined, inner_loop, kernel
from emp_core.topology.complexes import NEVER, Complex

_PASSES = 8
_BLOCK = 64  # neighbors compared at once, without branches


@kernel
def sort_by_level(levels: np.ndarray, major: int) -> np.ndarray:
    """The cells that ever enter, by their level on axis `major` and then on the other one."""
    keys, top = np.empty(len(levels), np.int32), 0
    for cell in range(len(levels)):
        keys[cell] = levels[cell, 1 - major]
        if keys[cell] != NEVER:
            top = max(top, levels[cell, 0], levels[cell, 1])
    order = group_by(keys, top + 1)[1]
    for position in range(len(order)):
        keys[position] = levels[order[position], major]
    final = group_by(keys[: len(order)], top + 1)[1]
    for position in range(len(order)):
        final[position] = order[final[position]]
    return final


@inlined
def _late_block(xs: np.ndarray, ys: np.ndarray, due_x: np.ndarray, due_y: np.ndarray, start: int) -> bool:
    late = False
    for offset in range(_BLOCK):
        z = np.uint64(start + offset)
        late |= (xs[z] > due_x[z]) | (ys[z] > due_y[z])
    return late


@inner_loop
def _is_dominated(
    xs: np.ndarray, ys: np.ndarray, u: int, v: int, due_x: np.ndarray, due_y: np.ndarray
) -> bool:
    """Whether some w is joined to u and v by uv's grade, and to each common neighbor z when that is due."""
    x, y, width = xs[u, v], ys[u, v], xs.shape[1]
    for z in range(width):
        due_x[z] = max(x, xs[u, z], xs[v, z])
        due_y[z] = max(y, ys[u, z], ys[v, z])
    trouble = 0  # where the last candidate failed, the next is likely to fail too
    for w in range(len(xs)):
        if due_x[w] != x or due_y[w] != y or w == u or w == v:  # noqa: SIM109
            continue
        for _ in range(width // _BLOCK):
            if _late_block(xs[w], ys[w], due_x, due_y, trouble):
                break
            trouble = trouble + _BLOCK if trouble + _BLOCK < width else 0
        else:
            return True
    return False


@kernel
def _remove_dominated(n_vertices: int, edges: np.ndarray, levels: np.ndarray, major: int) -> int:
    """Give filtration-dominated edges the level NEVER, latest first (Alonso, Kerber and Pritam 2023).

    Returns how many edges are left.
    """
    order = sort_by_level(levels, major)
    width = (n_vertices + _BLOCK - 1) // _BLOCK * _BLOCK
    xs, ys = np.full((n_vertices, width), NEVER, np.int32), np.full((n_vertices, width), NEVER, np.int32)
    for u in range(n_vertices):
        xs[u, u] = ys[u, u] = 0
    for edge in order:
        u, v = edges[edge, 0], edges[edge, 1]
        xs[u, v] = xs[v, u] = levels[edge, 0]
        ys[u, v] = ys[v, u] = levels[edge, 1]
    due_x, due_y = np.empty(width, np.int32), np.empty(width, np.int32)
    removed = 0
    for position in range(len(order) - 1, -1, -1):
        edge = order[position]
        u, v = edges[edge, 0], edges[edge, 1]
        if _is_dominated(xs, ys, u, v, due_x, due_y):
            xs[u, v] = xs[v, u] = ys[u, v] = ys[v, u] = levels[edge, 0] = levels[edge, 1] = NEVER
            removed += 1
    return len(order) - removed


@kernel
def _list_triangles(n_vertices: int, edges: np.ndarray, levels: np.ndarray, limit: int) -> np.ndarray:
    """The three edges of every triangle whose edges all enter. Past `limit`, the rows are empty."""
    kept, ends, count = np.empty(len(edges), np.int32), np.empty((len(edges), 2), np.int32), 0
    for edge in range(len(edges)):
        kept[count], ends[count, 0], ends[count, 1] = edge, edges[edge, 0], edges[edge, 1]
        count += levels[edge, 0] != NEVER
    upward, scratch = upward_adjacency(n_vertices, ends[:count]), np.empty(n_vertices, np.int32)
    for slot in range(count):
        upward.edges[slot] = kept[upward.edges[slot]]
    sides = np.empty(
        (min(4 * count, limit), 3), np.int32
    )  # enough for most graphs, which saves a second pass
    total = visit_triangles(upward, scratch, kept[:0], sides)
    if total > limit:
        return np.empty((total, 0), np.int32)  # raising here would leak the arrays
    if total > len(sides):
        sides = np.empty((total, 3), np.int32)
        visit_triangles(upward, scratch, kept[:0], sides)
    return sides[:total]


@kernel
def fill_cliques(cells: Complex, limit: int) -> Complex:
    """`with_triangles` for kernels. The caller must check the number of triangles against `limit`."""
    if not cells.cliques:
        return cells
    n, edges, levels = len(cells.grades[0]), cells.faces[1], cells.grades[1]
    if len(edges) > 3 * n and n * n < 64 * len(edges):  # dense enough to pay for n x n tables
        levels = levels.copy()
        before = len(edges)
        for attempt in range(_PASSES):  # which axis should lead depends on the functions, so take turns
            left = _remove_dominated(n, edges, levels, attempt % 2)
            if left <= 3 * n or (attempt > 0 and left > 0.9 * before):
                break
            before = left
    sides = _list_triangles(n, edges, levels, limit)
    listed = len(sides) if len(sides) <= limit else 0
    triangle_levels = np.empty((listed, 2), np.int32)
    for triangle in range(listed):
        a, b, c = sides[triangle, 0], sides[triangle, 1], sides[triangle, 2]
        for axis in range(2):
            triangle_levels[triangle, axis] = max(levels[a, axis], levels[b, axis], levels[c, axis])
    return Complex((cells.grades[0], levels, triangle_levels), (cells.faces[0], edges, sides), bool_(False))


def check_triangles(count: int) -> None:
    advice = (
        "Use a lower resolution, thresholds that stop earlier, or leave the triangles out (cliques=False)."
    )
    limits.check_limit("triangles", count, limits.TRIANGLES, advice)


def list_triangles(n_vertices: int, edges: np.ndarray, present: np.ndarray) -> np.ndarray:
    """The three edges of every triangle among the edges that are `present`."""
    levels = np.where(present, 0, NEVER).astype(np.int32).repeat(2).reshape(-1, 2)
    sides = _list_triangles(n_vertices, edges, levels, limits.TRIANGLES)
    check_triangles(len(sides))
    return sides


def with_triangles(cells: Complex) -> Complex:
    """A leveled complex with the same module, whose triangles are listed."""
    filled = fill_cliques(cells, limits.TRIANGLES)
    check_triangles(len(filled.faces[2]))
    return filled
