"""Whether an algebra over Z/2 is local, which proves that the module whose maps it holds is indecomposable.

A finite algebra is local if it is a field up to nilpotent elements. So the commutators must generate a
nilpotent ideal. Without them squaring is linear, and only 0 and 1 may be their own squares.
"""

import numpy as np

from emp_core.topology.summands.endomorphisms import Endomorphisms, solutions


def _span(vectors: np.ndarray) -> np.ndarray:
    """A basis, as rows, of the vectors along the last axis."""
    rows, basis = vectors.reshape(-1, vectors.shape[-1]) % 2 == 1, []
    while len(rows := rows[rows.any(axis=1)]):
        basis.append(rows[0].copy())
        rows[rows[:, rows[0].argmax()]] ^= basis[-1]
    return np.array(basis, float).reshape(-1, vectors.shape[-1])


def is_local(products: np.ndarray) -> bool:
    """`products[i, j]` has the coordinates of basis element i times basis element j."""
    size = len(products)
    ideal = _span(_span(products - products.swapaxes(0, 1)) @ products)
    power = ideal
    while len(power):
        higher = _span(power @ np.tensordot(ideal, products, 1))
        if len(higher) == len(power):
            return False
        power = higher
    squares = products[range(size), range(size)]
    return len(_span(np.vstack([ideal, squares - np.eye(size)]))) == size - 1


def top_products(maps: Endomorphisms) -> np.ndarray:
    """The multiplication table of the tops, in the basis that has one map for each free unknown."""
    size, top = len(maps.free), slice(maps.n_top)
    sources, images = maps.sources[top], maps.images[top]
    basis = np.array([solutions(maps, choices)[top] for choices in np.eye(size, dtype=np.int64)], float)
    tables = [
        basis[:, images == images[unknown]] @ basis[:, sources == sources[unknown]].T for unknown in maps.free
    ]
    return np.stack(tables, axis=-1) % 2
